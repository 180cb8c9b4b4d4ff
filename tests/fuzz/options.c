/* Sets a core's options to arbitrary values, one after another, and runs its case in between. This
 * is a libFuzzer target. With TRC_SEEDED it is a program that tries the same inputs in every
 * run. */
#include "cases/cases.h"
#include "fixtures/random.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* An input is a byte that chooses the case, followed by edits. The four bytes of an edit choose an
 * option, one of its numbers, a way to make the new value, and that value. */
enum { EDIT_BYTES = 4, MOST_EDITS = 12 };

static double choose_double(double old, uint8_t how, uint8_t which)
{
    static const double edge_cases[] = {0,       -0.0,   1,        -1,     0.5,  1e-9, 1e-30,
                                        1e-300,  5e-324, 1e4,      1e9,    1e18, 3e38, 1e100,
                                        DBL_MAX, NAN,    INFINITY, 0x1p31, 90,   180};
    switch (how % 4) {
    case 0:
        return edge_cases[which % (sizeof edge_cases / sizeof *edge_cases)] *
               (which & 128 ? -1 : 1);
    case 1:
        return (which - 96) / 4.0;
    case 2:
        return old + (which - 128) / 128.0;
    default:
        return old * pow(10, (which - 128) / 8.0);
    }
}

static void apply_edit(const case_option *option, const uint8_t *edit)
{
    static const int edge_cases[] = {INT_MIN, INT_MIN + 1, -1000,       33,
                                     1001,    65536,       INT_MAX - 1, INT_MAX};
    size_t size = option->kind == OPTION_DOUBLE ? sizeof(double)
                  : option->kind == OPTION_BOOL ? 1
                                                : 4;
    void *at = (char *)option->first + edit[1] % (option->bytes / size) * size;
    if (option->kind == OPTION_DOUBLE) {
        *(double *)at = choose_double(*(double *)at, edit[2], edit[3]);
    } else if (option->kind == OPTION_FLOAT) {
        double value = choose_double(*(float *)at, edit[2], edit[3]);
        *(float *)at = fabs(value) > FLT_MAX ? (value < 0 ? -INFINITY : INFINITY) : (float)value;
    } else if (option->kind == OPTION_BOOL) {
        *(bool *)at = !*(bool *)at;
    } else {
        *(int *)at = option->kind == OPTION_COUNT ? edit[3] % (option->most + 2) - 1
                     : edit[2] % 4                ? edit[3] % (edit[2] % 2 ? 6 : 12) - 1
                                                  : edge_cases[edit[3] % 8];
    }
}

static const case_option *pick_option(const case_option *fuzzed_options, uint8_t which)
{
    size_t count = 1;
    while (fuzzed_options[count].first)
        count++;
    return fuzzed_options + which % count;
}

/* A core may refuse its options, but must then give a message. */
static void run(const core_case *which)
{
    trc_error error = {""};
    if (case_run(which, (trc_progress){0}, &error) != TRC_OK && strlen(error.message) < 12)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 1 || size > 1 + EDIT_BYTES * MOST_EDITS)
        return 0;
    const core_case *which = cases[data[0] % CASE_COUNT];
    case_start(which);
    for (const uint8_t *edit = data + 1; edit + EDIT_BYTES <= data + size; edit += EDIT_BYTES) {
        bool on_volume = which->reads_volume && edit[0] >= 200;
        if (edit[2] >= 224)
            run(which);
        if (on_volume)
            which->close();
        apply_edit(pick_option(on_volume ? volume_options : which->fuzzed_options, edit[0]), edit);
    }
    run(which);
    which->close();
    return 0;
}

#ifdef TRC_SEEDED
int main(void)
{
    for (uint64_t round = 0, seed = 1; round < 3000; round++) {
        uint8_t data[1 + EDIT_BYTES * 4] = {round % CASE_COUNT};
        for (size_t i = 1; i < sizeof data; i++)
            data[i] = (uint8_t)random_below(&seed, 256);
        LLVMFuzzerTestOneInput(data, 1 + EDIT_BYTES * (1 + (size_t)random_below(&seed, 4)));
    }
    return 0;
}
#endif
