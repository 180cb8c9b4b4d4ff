#include "support/surgery.h"

#include "support/random.h"

#include <math.h>

patient *patient_open(int width, int height, int depth)
{
    static patient only;
    only.scan = trc_volume_default(only.voxels, TRC_FLOAT32, (int[]){width, height, depth});
    patient_fill(&only, trc_box_of_size(only.scan.size), AIR);
    return &only;
}

float *patient_voxel(patient *patient, const int at[3])
{
    return patient->voxels + trc_box_index(trc_box_of_size(patient->scan.size), at);
}

void patient_fill(patient *patient, trc_box box, float value)
{
    box = trc_box_intersect(box, trc_box_of_size(patient->scan.size));
    TRC_FOR_BOX (at, box)
        *patient_voxel(patient, at) = value;
}

static void place_obliquely(trc_volume *scan, uint64_t *seed)
{
    double axes[3][3];
    random_rotation(seed, axes);
    for (int axis = 0; axis < 3; axis++) {
        double spacing = uniform(seed, 0.6, 1.6) * (random_below(seed, 2) ? 1 : -1);
        for (int row = 0; row < 3; row++)
            scan->index_to_world.m[row][axis] = axes[axis][row] * spacing;
        scan->index_to_world.m[axis][3] = uniform(seed, -100, 100);
    }
}

patient *random_patient(uint64_t *seed)
{
    int size[3] = {6 + random_below(seed, 34), 6 + random_below(seed, 16),
                   6 + random_below(seed, 12)};
    if (random_below(seed, 6) == 0)
        size[random_below(seed, 3)] = 1 + random_below(seed, 2);
    patient *patient = patient_open(size[0], size[1], size[2]);
    place_obliquely(&patient->scan, seed);
    trc_box all = trc_box_of_size(size);
    for (int ball = 0; ball < 12; ball++) {
        double centre[3], radius = uniform(seed, 2, 16 - ball);
        for (int axis = 0; axis < 3; axis++)
            centre[axis] = uniform(seed, 0, size[axis] - 1);
        float value = ball % 4 == 2 ? AIR : (float)uniform(seed, 0, 1000);
        TRC_FOR_BOX (at, all)
            if (hypot(hypot(at[0] - centre[0], at[1] - centre[1]), at[2] - centre[2]) < radius)
                *patient_voxel(patient, at) = value;
    }
    return patient;
}

static void point_on_tissue(const rig *rig, uint64_t *seed, double point[3])
{
    const trc_volume *scan = &rig->channels[0].source;
    double voxel[3], value = AIR;
    while (value < 0) {
        int at[3];
        for (int axis = 0; axis < 3; axis++)
            voxel[axis] =
                (at[axis] = random_below(seed, scan->size[axis])) + uniform(seed, -0.4, 0.4);
        trc_volume_read_span(scan, at, 1, &value);
    }
    trc_matrix_apply(&scan->index_to_world, voxel, point);
}

static void random_tissues(rig *rig, uint64_t *seed)
{
    int count = rig->setup.tissue_count =
        1 + random_below(seed, random_below(seed, 4) ? 4 : RIG_ROWS);
    for (int row = 0; row < count; row++) {
        trc_tissue *tissue = &rig->tissues[row];
        *tissue = (trc_tissue){row ? 1000.0 * row / count : -500, uniform(seed, 0, 1.2),
                               uniform(seed, 0, 0.9), uniform(seed, 0, 0.8)};
        int special = random_below(seed, 8);
        if (special < 3)
            tissue->compression = tissue->stretch *= special == 2;
        if (special < 2 || special == 3)
            tissue->shear = 0;
    }
    for (int axis = 0; axis < 3; axis++)
        rig->setup.node_stride[axis] = 1 + random_below(seed, 3);
}

static void random_incisions(rig *rig, uint64_t *seed)
{
    rig->setup.incision_count = random_below(seed, 4);
    for (trc_incision *cut = rig->incisions; cut < rig->incisions + RIG_ROWS; cut++) {
        double middle[3], along[3], length = uniform(seed, 3, 40), depth = uniform(seed, 3, 40);
        point_on_tissue(rig, seed, middle);
        random_direction(seed, along);
        random_direction(seed, cut->depth);
        for (int axis = 0; axis < 3; axis++) {
            cut->depth[axis] *= depth;
            cut->start[axis] = middle[axis] - (length * along[axis] + cut->depth[axis]) / 2;
            cut->end[axis] = cut->start[axis] + length * along[axis];
        }
    }
}

static double random_radius(uint64_t *seed, double most)
{
    return random_below(seed, 3) ? uniform(seed, 0, most) : 0;
}

void random_surgery(rig *rig, surgery_part part, uint64_t *seed)
{
    trc_chainmail_setup *setup = &rig->setup;
    if (part == SURGERY_TISSUES)
        random_tissues(rig, seed);
    if (part == SURGERY_INCISIONS)
        random_incisions(rig, seed);
    if (part == SURGERY_RELEASES)
        setup->release_count = random_below(seed, 3);
    if (part == SURGERY_PINS) {
        setup->pin_count = random_below(seed, 3);
        setup->anchor = random_below(seed, 2);
    }
    if (part == SURGERY_GRABS)
        setup->pull_count = 1 + random_below(seed, 4);
    for (int row = 0; row < 4; row++) {
        trc_ball *ball = part == SURGERY_PINS ? &rig->pins[row] : &rig->releases[row];
        trc_pull *pull = &rig->pulls[row];
        if (part == SURGERY_RELEASES || part == SURGERY_PINS) {
            point_on_tissue(rig, seed, ball->centre);
            ball->radius = random_radius(seed, part == SURGERY_PINS ? 4 : 25);
        }
        if (part == SURGERY_GRABS && (random_below(seed, 2) || pull->grab[0] == 0)) {
            point_on_tissue(rig, seed, pull->grab);
            pull->radius = random_radius(seed, 4);
        }
        for (int axis = 0; part == SURGERY_MOVES && axis < 3; axis++)
            pull->move[axis] = uniform(seed, -6, 6);
    }
    if (part == SURGERY_MOVES)
        setup->fraction = random_below(seed, 2) ? 1 : uniform(seed, 0, 1);
}
