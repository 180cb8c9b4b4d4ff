/* What the ChainMail tests share. */
#ifndef TRC_TESTS_OPERATING_H
#define TRC_TESTS_OPERATING_H

#include "support/surgery.h"
#include "unit/unit.h"

static inline void update(rig *rig)
{
    if (rig_update(rig) != TRC_OK)
        fail_msg("%s", rig->error.message);
}

static inline void open_at_random(rig *rig, uint64_t *seed)
{
    rig_open(rig, &random_patient(seed)->scan);
    for (surgery_part part = 0; part < SURGERY_PARTS; part++)
        random_surgery(rig, part, seed);
}

static inline void add_pull(rig *rig, trc_pull pull)
{
    rig->pulls[rig->setup.pull_count++] = pull;
}

static inline void add_tissue(rig *rig, double lowest, double limit)
{
    rig->tissues[rig->setup.tissue_count++] = (trc_tissue){lowest, limit, limit, limit};
}

static inline void set_stride(rig *rig, int stride)
{
    for (int axis = 0; axis < 3; axis++)
        rig->setup.node_stride[axis] = stride;
}

/* A blade through `point` that spans any patient, with the normal (1, `lean_y`, `lean_z`). */
static inline void cut_across(rig *rig, const double point[3], double lean_y, double lean_z)
{
    const double far = 100, x = point[0] + far * (lean_y + lean_z);
    rig->incisions[rig->setup.incision_count++] =
        (trc_incision){{x, point[1] - far, point[2] - far},
                       {x - 2 * far * lean_y, point[1] + far, point[2] - far},
                       {-2 * far * lean_z, 0, 2 * far}};
}

#endif
