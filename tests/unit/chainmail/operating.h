/* Helpers with which the ChainMail tests set up an operation. */
#ifndef TRC_TESTS_CHAINMAIL_OPERATING_H
#define TRC_TESTS_CHAINMAIL_OPERATING_H

#include "fixtures/random_operations.h"
#include "unit/unit.h"

static inline void update(chainmail_fixture *fixture)
{
    if (chainmail_fixture_update(fixture) != TRC_OK)
        fail_msg("%s", fixture->error.message);
}

static inline void open_at_random(chainmail_fixture *fixture, uint64_t *seed)
{
    chainmail_fixture_open(fixture, &random_patient(seed)->scan);
    for (surgery_part part = 0; part < SURGERY_PARTS; part++)
        random_surgery(fixture, part, seed);
}

static inline void add_pull(chainmail_fixture *fixture, trc_pull pull)
{
    fixture->pulls[fixture->setup.pull_count++] = pull;
}

/* Adds a tissue whose stretch, compression and shear are all `limit`. */
static inline void add_tissue(chainmail_fixture *fixture, double lowest, double limit)
{
    fixture->tissues[fixture->setup.tissue_count++] = (trc_tissue){lowest, limit, limit, limit};
}

static inline void set_stride(chainmail_fixture *fixture, int stride)
{
    for (int axis = 0; axis < 3; axis++)
        fixture->setup.node_stride[axis] = stride;
}

/* Adds an incision through `point` that spans any test scan. Its normal is (1, `lean_y`,
 * `lean_z`). */
static inline void cut_across(chainmail_fixture *fixture, const double point[3], double lean_y,
                              double lean_z)
{
    const double far = 100, x = point[0] + far * (lean_y + lean_z);
    fixture->incisions[fixture->setup.incision_count++] =
        (trc_incision){{x, point[1] - far, point[2] - far},
                       {x - 2 * far * lean_y, point[1] + far, point[2] - far},
                       {-2 * far * lean_z, 0, 2 * far}};
}

#endif
