#include "chainmail/resample/cut_planes.h"

#include <math.h>

typedef struct cluster {
    const trc_lattice *lattice;
    const trc_owned_voxel *voxels[TRC_CLUSTER];
    uint32_t tissue, released, rigid_side;
} cluster;

static double towards(int bit, const double direction[3])
{
    int offset[3];
    trc_cluster_offset(bit, offset);
    return offset[0] * direction[0] + offset[1] * direction[1] + offset[2] * direction[2];
}

static void add_face(trc_patch *patch, const double inwards[3], double depth)
{
    trc_cut_face *face = &patch->faces[patch->face_count++];
    for (int axis = 0; axis < 3; axis++)
        face->inwards[axis] = (int8_t)lround(inwards[axis] * TRC_FACE_UNIT);
    /* A voxel is inside its own faces, even with the blade through its centre. */
    face->depth = (uint8_t)fmin(fmax(round(depth * TRC_FACE_UNIT + 0.01), 1), UINT8_MAX);
}

/* Takes the planes of the nearest blades until they part the patch from all of `across`. With
 * nothing across, a blade just beyond the cluster still bounds the patch. */
static void add_blade_faces(const cluster *around, const trc_cuts *cuts, uint32_t across,
                            trc_patch *patch)
{
    for (int i = 0; i < TRC_CLUSTER && patch->face_count < (across ? TRC_MOST_FACES - 1 : 1); i++) {
        int32_t number = around->voxels[(TRC_CLUSTER_MIDDLE + i) % TRC_CLUSTER]->blade;
        if (number < 0)
            continue;
        const trc_blade *blade = (const trc_blade *)cuts->blades.items + number;
        double inwards[3],
            depth = trc_blade_height(blade,
                                     (double[]){patch->voxel[0], patch->voxel[1], patch->voxel[2]});
        for (int axis = 0; axis < 3; axis++)
            inwards[axis] = depth < 0 ? -blade->normal[axis] : blade->normal[axis];
        uint32_t before = across;
        for (uint32_t rest = across; rest; rest &= rest - 1)
            if (fabs(depth) + towards(__builtin_ctz(rest), inwards) < 0)
                across &= ~(rest & -rest);
        double corner = fabs(inwards[0]) + fabs(inwards[1]) + fabs(inwards[2]);
        if (across != before || (!across && fabs(depth) > corner))
            add_face(patch, inwards, fabs(depth));
    }
}

/* How far from `here` to `there` the values pass from one tissue into another. */
static double crossing(const trc_lattice *lattice, const trc_owned_voxel *here,
                       const trc_owned_voxel *there)
{
    bool rigid = trc_kind_is_rigid(lattice, here->kind);
    if (rigid == trc_kind_is_rigid(lattice, there->kind))
        return 0.5;
    int bone = rigid ? here->kind : there->kind, soft = rigid ? there->kind : here->kind;
    double border = lattice->lowest[bone > soft || lattice->table.is_preset ? bone : bone + 1];
    return fmin(fmax((border - here->value) / (there->value - here->value), 0), 1);
}

/* The surface of the bone, from the gradient and from where the values cross into it. */
static void add_bone_face(const cluster *around, uint32_t across, trc_patch *patch)
{
    const trc_owned_voxel *here = around->voxels[TRC_CLUSTER_MIDDLE];
    double gradient[3] = {0}, rise = 0, depth = INFINITY;
    for (int bit = 0; bit < TRC_CLUSTER; bit++) {
        int offset[3];
        trc_cluster_offset(bit, offset);
        int steps = !!offset[0] + !!offset[1] + !!offset[2];
        double change = around->tissue >> bit & 1 ? around->voxels[bit]->value - here->value : 0;
        for (int axis = 0; axis < 3; axis++)
            gradient[axis] += offset[axis] * change / (1 << steps);
        rise += across >> bit & 1 ? change : 0;
    }
    if (!(trc_normalize(gradient) > 0) || !trc_all_finite(gradient, 3))
        return;
    for (int axis = 0; rise > 0 && axis < 3; axis++)
        gradient[axis] *= -1;
    for (; across; across &= across - 1) {
        int bit = __builtin_ctz(across);
        double gap = -towards(bit, gradient);
        if (gap > 0.4)
            depth = fmin(depth, gap * crossing(around->lattice, here, around->voxels[bit]));
    }
    if (depth < INFINITY)
        add_face(patch, gradient, depth);
}

void trc_find_faces(const trc_owners *owners, const trc_cuts *cuts, trc_patch *patch)
{
    const uint32_t middle = 1U << TRC_CLUSTER_MIDDLE, beside = 020252020;
    const trc_owned_voxel *here =
        trc_owned(owners, (int[]){patch->voxel[0], patch->voxel[1], patch->voxel[2]});
    cluster around = {.lattice = owners->lattice};
    uint32_t linked[3] = {0};
#pragma GCC unroll 27
    for (int bit = 0; bit < TRC_CLUSTER; bit++) {
        int offset[3];
        trc_cluster_offset(bit, offset);
        const trc_owned_voxel *voxel = around.voxels[bit] =
            here + offset[0] + offset[1] * owners->steps[1] + offset[2] * owners->steps[2];
        around.tissue |= (uint32_t)(voxel->kind != 0) << bit;
        around.released |= (uint32_t)voxel->released << bit;
        if (here->released && voxel->owner >= 0)
            around.rigid_side |= (uint32_t)(owners->lattice->links[voxel->owner] / TRC_IS_RIGID)
                                 << bit;
        for (int axis = 0; axis < 3; axis++)
            linked[axis] |= (voxel->links >> (2 * axis + 1) & 1U) << bit;
    }
    uint32_t uncut = trc_cluster_connect(middle, linked);
    bool rigid = around.rigid_side & middle;
    uint32_t parted = here->released ? around.tissue & around.released &
                                           (rigid ? ~around.rigid_side : around.rigid_side)
                                     : 0;
    /* Air beside one body is part of its blurred edge. */
    uint32_t near = around.tissue & uncut & ~parted & (here->kind ? middle : beside);
    for (int axis = 0, step = 1; axis < 3; axis++, step *= 3)
        linked[axis] &= around.tissue & around.tissue >> step;
    uint32_t body = trc_cluster_connect(near & -near, linked);
    if (!near || near & ~body)
        return;
    add_blade_faces(&around, cuts, TRC_WHOLE_CLUSTER & ~uncut, patch);
    if (parted && here->kind)
        add_bone_face(&around, parted, patch);
    patch->parted = parted;
    /* Bone keeps its blurred edge too, while soft tissue takes no bone with it. */
    patch->sheet = TRC_WHOLE_CLUSTER & ((body & ~(rigid ? 0 : parted)) | ~around.tissue);
}
