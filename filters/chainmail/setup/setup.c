/* Makes the parts of a setup, and stages it for the lattice. */
#include "chainmail/setup/setup.h"

#include <string.h>

trc_chainmail_setup trc_chainmail_setup_default(void)
{
    return (trc_chainmail_setup){.fraction = 1, .relaxation = 4};
}

trc_incision trc_incision_inwards(const trc_volume *scan, const double start[3],
                                  const double end[3], double depth)
{
    double bounds[6], along[3], inwards[3], across[3];
    trc_volume_bounds(scan, bounds);
    for (size_t axis = 0; axis < 3; axis++) {
        along[axis] = end[axis] - start[axis];
        inwards[axis] = (bounds[2 * axis] + bounds[2 * axis + 1]) / 2 - start[axis];
    }
    trc_normalize(along);
    trc_normalize(inwards);
    trc_cross(along, inwards, across);
    /* If the line passes through the middle, the blade points along z, or failing that along y. */
    for (int axis = 2; axis > 0 && trc_dot(across, across) < 1e-12; axis--)
        trc_cross(along, (double[]){0, axis == 1, axis == 2}, across);
    trc_cross(across, along, inwards);
    trc_normalize(inwards);
    trc_incision blade;
    for (int axis = 0; axis < 3; axis++) {
        blade.start[axis] = start[axis] - depth * inwards[axis];
        blade.end[axis] = end[axis] - depth * inwards[axis];
        blade.depth[axis] = 2 * depth * inwards[axis];
    }
    return blade;
}

void trc_stage_setup(const trc_chainmail_setup *setup, trc_staged_setup *staged)
{
    trc_chainmail_setup *s = &staged->setup;
    *s = *setup;
    if (s->model != TRC_MODEL_ELASTIC) {
        s->waypoint_count = 0;
        s->labels = NULL;
        return;
    }
    s->label_material_count = s->labels ? s->label_material_count : 0;
    for (int i = 0; i < s->pull_count; i++)
        staged->handles[i] = s->pulls[i];
    for (int i = 0; i < s->placement_count; i++) {
        trc_pull *handle = &staged->handles[s->pull_count++];
        memcpy(handle->grab, s->placements[i].grab, sizeof handle->grab);
        memcpy(handle->move, s->placements[i].move, sizeof handle->move);
        handle->radius = s->placements[i].radius;
    }
    /* The lattice needs to know only which tissue is stiffer than which, and which is rigid. */
    for (int row = 0; row < s->material_count; row++) {
        int stiffer = 0;
        for (int other = 0; other < s->material_count; other++)
            stiffer += s->materials[other].young > s->materials[row].young;
        double limit = s->materials[row].young > 0 ? 1 + stiffer : 0;
        staged->tissues[row] = (trc_tissue){s->materials[row].lowest, limit, limit, limit};
    }
    s->pulls = staged->handles;
    s->tissues = staged->tissues;
    s->tissue_count = s->material_count;
}
