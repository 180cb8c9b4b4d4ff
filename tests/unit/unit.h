/* What every unit test includes: cmocka, and assertions that print their numbers on failure. */
#ifndef TRC_TESTS_UNIT_H
#define TRC_TESTS_UNIT_H

#include "fixtures/random.h"
#include "fixtures/shearwarp.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

/* Fails unless `value` is from `low` to `high`. NaN always fails. */
static inline void check_between(double value, double low, double high, const char *text, int line)
{
    if (!(value >= low && value <= high))
        fail_msg("line %d: %s is %g, outside %g to %g", line, text, value, low, high);
}

#define assert_at_least(value, low) check_between(value, low, INFINITY, #value, __LINE__)
#define assert_near(value, expected, error)                                                        \
    check_between(value, (expected) - (error), (expected) + (error), #value, __LINE__)

/* Renders a shear-warp fixture, which has to succeed. */
static inline void draw(shearwarp_fixture *fixture)
{
    if (shearwarp_fixture_render(fixture) != TRC_OK)
        fail_msg("%s", fixture->error.message);
}

/* Renders, checks that the picture is not blank, and returns a copy that lasts until the next
 * call. */
static inline const uint8_t *draw_and_keep(shearwarp_fixture *fixture)
{
    static uint8_t kept[FIXTURE_BYTES];
    draw(fixture);
    assert_at_least(largest_difference(fixture->pixels, memset(kept, 0, sizeof kept)), 50);
    return memcpy(kept, fixture->pixels, sizeof kept);
}

#endif
