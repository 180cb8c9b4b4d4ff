/* Seeded random scenes for shear-warp, with every feature in any combination. */
#ifndef TRC_TESTS_RANDOM_STUDIO_H
#define TRC_TESTS_RANDOM_STUDIO_H

#include "support/phantoms.h"
#include "support/random.h"

static inline bool one_in(uint64_t *seed, int count)
{
    return random_below(seed, count) == 0;
}

studio *random_scene(uint64_t seed);

/* `placed` is the volume where the view puts it. */
void place_camera(studio *s, uint64_t *seed, const trc_volume *placed);
void add_surface(studio *s, uint64_t *seed);

#endif
