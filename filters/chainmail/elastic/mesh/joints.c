/* The joints are taken to lie in two sheets, parallel to the body's middle plane. At the back those
 * pass just outside the transverse processes, and at the front through the cartilages and the
 * collar bones. Positions here are in the world, whose z runs along the table, and lengths are in
 * millimetres. */
#include "chainmail/elastic/mesh/joints.h"

static const double JOINT_FROM_MIDDLE = 37, SPINE_HALF_WIDTH = 16;
/* The ribs reach this far past the lungs along z. */
static const double PAST_LUNGS = 50;
static const double LEAST_LUNG_ML = 300;

/* The middle is found for each of several levels along z, among bins that span 120 mm. */
enum { LEVELS = 8, BINS = 31, BIN_WIDTH = 4, SKIP = 2 };

typedef struct chest_frame {
    double low, high;       /* its range of z */
    double centre[2];       /* of the tissue in that range */
    double across[2];       /* the direction in which that tissue is widest */
    double middles[LEVELS]; /* how far across the middle plane lies from the centre */
    double back;            /* a number whose sign is the side that the spine is on */
} chest_frame;

/* A point's distances from the centre across the body and through it, and its level from 0. */
typedef struct chest_point {
    double across, through, level;
} chest_point;

static void world_position(const trc_lattice *lattice, const int index[3], double point[3])
{
    double voxel[3];
    for (int axis = 0; axis < 3; axis++)
        voxel[axis] = (index[axis] - 1) * lattice->stride[axis];
    trc_matrix_apply(&lattice->scan.index_to_world, voxel, point);
}

/* Calls `visit` for a sample of the nodes that have `material`, or any tissue if that is 0. */
static void visit_sample(const trc_lattice *lattice, int material,
                         void (*visit)(void *sums, const double point[3]), void *sums)
{
    for (int z = 1; z <= lattice->nodes[2]; z += SKIP)
        for (int y = 1; y <= lattice->nodes[1]; y += SKIP)
            for (int x = 1; x <= lattice->nodes[0]; x += SKIP) {
                const int index[3] = {x, y, z},
                          own = lattice->materials[trc_node_at(lattice, index)];
                double point[3];
                if (!own || (material && own != material))
                    continue;
                world_position(lattice, index, point);
                visit(sums, point);
            }
}

typedef struct chest_sums {
    chest_frame *frame;
    double lung, count, x, y, xx, xy, yy;
    int bone[LEVELS][BINS];
} chest_sums;

static void add_lung(void *context, const double point[3])
{
    chest_sums *sums = context;
    sums->frame->low = fmin(sums->frame->low, point[2] - PAST_LUNGS);
    sums->frame->high = fmax(sums->frame->high, point[2] + PAST_LUNGS);
    sums->lung++;
}

static void add_tissue(void *context, const double point[3])
{
    chest_sums *sums = context;
    if (point[2] < sums->frame->low || point[2] > sums->frame->high)
        return;
    sums->count++;
    sums->x += point[0], sums->y += point[1];
    sums->xx += point[0] * point[0], sums->xy += point[0] * point[1],
        sums->yy += point[1] * point[1];
}

static chest_point to_chest(const chest_frame *frame, const double point[3])
{
    double x = point[0] - frame->centre[0], y = point[1] - frame->centre[1];
    return (chest_point){x * frame->across[0] + y * frame->across[1],
                         y * frame->across[0] - x * frame->across[1],
                         (point[2] - frame->low) / (frame->high - frame->low) * (LEVELS - 1)};
}

/* A node counts for the levels on both sides of it. */
static void add_bone(void *context, const double point[3])
{
    chest_sums *sums = context;
    chest_point at = to_chest(sums->frame, point);
    double bin = at.across / BIN_WIDTH + BINS / 2.0;
    if (!(bin >= 0 && bin < BINS && at.level >= 0 && at.level < LEVELS - 1))
        return;
    sums->bone[(int)at.level][(int)bin]++;
    sums->bone[(int)at.level + 1][(int)bin]++;
    sums->frame->back += at.through;
}

/* Returns the middle of the spine's width that has the most bone. */
static double find_middle(const int bone[BINS])
{
    const int half = (int)SPINE_HALF_WIDTH / BIN_WIDTH;
    int best = BINS / 2, most = 0;
    for (int bin = half; bin < BINS - half; bin++) {
        int sum = 0;
        for (int i = -half; i <= half; i++)
            sum += bone[bin + i];
        if (sum > most)
            most = sum, best = bin;
    }
    return (best + 0.5 - BINS / 2.0) * BIN_WIDTH;
}

static bool find_chest(const trc_mesh *mesh, chest_frame *frame)
{
    const trc_lattice *lattice = mesh->lattice;
    const uint8_t *materials = lattice->table.material_of_part;
    *frame = (chest_frame){.low = INFINITY, .high = -INFINITY};
    chest_sums sums = {.frame = frame};
    if (materials[TRC_PART_LUNG])
        visit_sample(lattice, materials[TRC_PART_LUNG], add_lung, &sums);
    if (sums.lung * pow(SKIP * mesh->unit, 3) / 1000 < LEAST_LUNG_ML)
        return false;
    visit_sample(lattice, 0, add_tissue, &sums);
    double x = frame->centre[0] = sums.x / sums.count, y = frame->centre[1] = sums.y / sums.count;
    double angle = atan2(2 * (sums.xy / sums.count - x * y),
                         (sums.xx - sums.yy) / sums.count - x * x + y * y) /
                   2;
    frame->across[0] = cos(angle), frame->across[1] = sin(angle);
    visit_sample(lattice, materials[TRC_PART_BONE], add_bone, &sums);
    for (int level = 0; level < LEVELS; level++)
        frame->middles[level] = find_middle(sums.bone[level]);
    return true;
}

static bool is_near_pin(const trc_mesh *mesh, const trc_chainmail_setup *setup,
                        const double point[3])
{
    for (const trc_ball *pin = setup->pins; pin < setup->pins + setup->pin_count; pin++)
        if (hypot(hypot(point[0] - pin->centre[0], point[1] - pin->centre[1]),
                  point[2] - pin->centre[2]) <= pin->radius + mesh->unit)
            return true;
    return false;
}

void trc_open_joints(const trc_mesh *mesh, const trc_chainmail_setup *setup)
{
    const trc_lattice *lattice = mesh->lattice;
    chest_frame frame;
    if (!find_chest(mesh, &frame))
        return;
    trc_box all = trc_real_indices(lattice);
    TRC_FOR_BOX (index, all) {
        ptrdiff_t node = trc_node_at(lattice, index);
        double point[3];
        if (!(lattice->links[node] & TRC_IS_RIGID))
            continue;
        world_position(lattice, index, point);
        chest_point at = to_chest(&frame, point);
        double aside = INFINITY;
        if (at.level >= 0 && at.level < LEVELS - 1) {
            const double *middles = frame.middles + (int)at.level;
            aside = fabs(at.across - middles[0] - (middles[1] - middles[0]) * fmod(at.level, 1));
        }
        bool is_spine = aside < SPINE_HALF_WIDTH && at.through * frame.back > 0;
        if (!is_spine && !is_near_pin(mesh, setup, point))
            mesh->roles[node] = fabs(aside - JOINT_FROM_MIDDLE) < 1.2 * mesh->unit
                                    ? TRC_ROLE_SOFT
                                    : TRC_ROLE_LOOSE_BONE;
    }
}
