/* embedding.h defines splats and subcells, and owners.h defines a voxel's owner. Corner c of a cell
 * is on the upper side along each axis whose bit is set in c. */
#include "chainmail/resample/subcells.h"

#include "chainmail/resample/cut_planes.h"

#include <math.h>
#include <stdlib.h>

/* Returns a mask of the corners of `cell` that corner `start` reaches along intact links without a
 * detour, so by at most one step along each axis. */
static uint8_t connected_corners(const trc_lattice *lattice, ptrdiff_t cell, int start)
{
    int members = 1 << start;
    /* `away` has a bit for each axis along which a corner differs from `start`. Counting it up
     * visits each corner after all those that are a step nearer to `start`. */
    for (int away = 1; away < 8; away++) {
        int corner = start ^ away;
        int links = lattice->links[cell + trc_corner_step(lattice, corner)];
        for (int axis = 0; axis < 3; axis++) {
            int neighbour = corner ^ (1 << axis);
            int towards_neighbour = 2 * axis + (neighbour > corner);
            bool neighbour_is_nearer = away >> axis & 1;
            bool neighbour_is_member = members >> neighbour & 1;
            bool is_linked = links >> towards_neighbour & 1;
            members |= (neighbour_is_nearer & neighbour_is_member & is_linked) << corner;
        }
    }
    return (uint8_t)members;
}

/* Returns the node that the cell's voxels follow if they have no owner, as in a sliver between two
 * blades. The whole sliver has to go with one side, so this finds the first blade that cuts
 * `voxels`, and takes the corner of tissue that lies furthest below it. */
static int32_t adopt_slivers(const trc_embedding *embedding, const trc_owners *owners,
                             ptrdiff_t cell, trc_box voxels)
{
    const trc_lattice *lattice = embedding->lattice;
    /* This direction decides which side of a blade is below, and serves as the normal if there is
     * no blade. */
    const double oblique[3] = {1, 0.71, 0.31}, *normal = oblique;
    TRC_FOR_BOX (at, voxels)
        if (normal == oblique && trc_owned(owners, at)->blade >= 0)
            normal =
                ((const trc_blade *)embedding->cuts->blades.items)[trc_owned(owners, at)->blade]
                    .normal;
    double least = INFINITY, sign = trc_dot(normal, oblique) < 0 ? -1 : 1;
    ptrdiff_t lowest = cell;
    for (int corner = 0; corner < 8; corner++) {
        double height = 0;
        for (int axis = 0; axis < 3; axis++)
            height += sign * normal[axis] * (corner >> axis & 1) * lattice->stride[axis];
        if (height < least && lattice->materials[cell + trc_corner_step(lattice, corner)]) {
            least = height;
            lowest = cell + trc_corner_step(lattice, corner);
        }
    }
    return (int32_t)lowest;
}

/* Returns a key that is equal for voxels that move together: a node, or minus a mask of cell
 * corners. Rigid voxels follow their owner alone, and so keep their shape. */
static int32_t subcell_key(const trc_lattice *lattice, ptrdiff_t cell, const uint8_t members[8],
                           const trc_owned_voxel *voxel, int32_t adopter)
{
    int32_t owner = voxel->owner >= 0 ? voxel->owner : adopter;
    if (lattice->links[owner] & TRC_IS_RIGID && trc_material_is_rigid(lattice, voxel->material))
        return owner;
    for (int corner = 0; corner < 8; corner++)
        if (owner == cell + trc_corner_step(lattice, corner))
            return -members[corner];
    return owner;
}

typedef struct splitting {
    const trc_embedding *embedding;
    trc_embedded_brick *brick;
    trc_owners owners;
    /* The key of each voxel of the cell. It is zero if the voxel needs no splat, or has one
     * already. */
    int32_t *keys;
} splitting;

/* Returns whether the cell at `index` has to make a splat for the voxel at offset `within`. Sets
 * `vacates` if the voxel is the cell's own. A voxel on an upper face belongs to the next cell. If
 * that cell is not cut, it makes no splats. The voxel may still border the blade, so this cell
 * makes its splat. */
static bool needs_splat(const splitting *job, const int index[3], const int within[3],
                        bool *vacates)
{
    const trc_lattice *lattice = job->embedding->lattice;
    int next[3];
    *vacates = true;
    for (int axis = 0; axis < 3; axis++) {
        next[axis] = index[axis] + (within[axis] == lattice->stride[axis]);
        *vacates &= next[axis] == index[axis];
    }
    return *vacates || lattice->cells[trc_node_at(lattice, next)] != TRC_CELL_CUT;
}

static void assign_keys(const splitting *job, const int index[3], trc_box cell, trc_box voxels)
{
    const trc_lattice *lattice = job->embedding->lattice;
    ptrdiff_t node = trc_node_at(lattice, index);
    uint8_t members[8];
    for (int corner = 0; corner < 8; corner++)
        members[corner] = connected_corners(lattice, node, corner);
    int32_t *key = job->keys, adopter = adopt_slivers(job->embedding, &job->owners, node, voxels);
    TRC_FOR_BOX (at, voxels) {
        const int within[3] = {at[0] - cell.low[0], at[1] - cell.low[1], at[2] - cell.low[2]};
        trc_owned_voxel *voxel = trc_owned(&job->owners, at);
        bool vacates = false, needed = needs_splat(job, index, within, &vacates) && !voxel->visited;
        voxel->visited |= needed;
        *key++ = needed ? subcell_key(lattice, node, members, voxel, adopter) : 0;
    }
}

/* Makes a subcell of the voxels whose key is `wanted`. Returns false if memory runs out. */
static bool add_subcell(const splitting *job, const int index[3], trc_box cell, trc_box voxels,
                        int32_t wanted)
{
    trc_list *splats = &job->brick->splats;
    trc_subcell subcell = {.index = {index[0], index[1], index[2]},
                           .owner = wanted,
                           .members = wanted < 0 ? -wanted : 0,
                           .first_splat = (uint32_t)splats->count};
    int32_t *key = job->keys;
    TRC_FOR_BOX (at, voxels) {
        if (*key++ != wanted)
            continue;
        key[-1] = 0;
        trc_voxel_splat splat = {.voxel = {at[0], at[1], at[2]},
                                 .vacates = trc_box_holds(cell, at)};
        trc_find_cut_planes(&job->owners, job->embedding->cuts, &splat, subcell.facing);
        subcell.is_sawn |= splat.sawn_planes != 0;
        if ((splat.vacates || splat.plane_count) && !trc_list_append(splats, &splat, sizeof splat))
            return false;
    }
    job->brick->is_sawn |= subcell.is_sawn;
    subcell.splat_count = (uint32_t)splats->count - subcell.first_splat;
    return !subcell.splat_count || trc_list_append(&job->brick->subcells, &subcell, sizeof subcell);
}

static bool split_cell(const splitting *job, const int index[3])
{
    const trc_lattice *lattice = job->embedding->lattice;
    trc_box indices = {{index[0], index[1], index[2]}, {index[0] + 1, index[1] + 1, index[2] + 1}};
    trc_box cell = trc_cell_voxels(lattice, indices), voxels = cell;
    for (int axis = 0; axis < 3; axis++)
        voxels.high[axis]++;
    voxels = trc_box_intersect(voxels, trc_box_of_size(lattice->scan.size));
    assign_keys(job, index, cell, voxels);
    for (size_t i = 0; i < trc_box_count(voxels); i++)
        if (job->keys[i] && !add_subcell(job, index, cell, voxels, job->keys[i]))
            return false;
    return true;
}

bool trc_split_cut_cells(const trc_embedding *embedding, trc_embedded_brick *brick)
{
    const trc_lattice *lattice = embedding->lattice;
    const int *stride = lattice->stride;
    size_t most = (size_t)(stride[0] + 1) * (stride[1] + 1) * (stride[2] + 1);
    splitting job = {
        .embedding = embedding, .brick = brick, .keys = calloc(most, sizeof *job.keys)};
    bool has_memory = trc_find_owners(embedding, brick, &job.owners) && job.keys;
    TRC_FOR_BOX (index, brick->cut_cells)
        if (has_memory && lattice->cells[trc_node_at(lattice, index)] == TRC_CELL_CUT)
            has_memory = split_cell(&job, index);
    free(job.owners.voxels);
    free(job.keys);
    return has_memory;
}

/* Extrapolates the displacement of `node` to each corner that is not a member. The weighted results
 * are added to the subcell's corners, and their weights to `weights`. `from` is the node's index
 * relative to the cell. */
static void extrapolate(const trc_displacement_field *field, ptrdiff_t node, const int from[3],
                        trc_subcell *subcell, float weights[8])
{
    float slopes[3][3];
    trc_displacement_slopes(field, node, slopes);
    for (int corner = 0; corner < 8; corner++) {
        if (subcell->members >> corner & 1)
            continue;
        float x = (float)((corner & 1) - from[0]), y = (float)((corner >> 1 & 1) - from[1]),
              z = (float)((corner >> 2) - from[2]), squared = x * x + y * y + z * z;
        /* The weight falls with the sixth power of distance. The nearest node then dominates, so
         * neighbouring cells agree. */
        float weight = 1 / (squared * squared * squared + 0x1p-10F);
        weights[corner] += weight;
        for (int axis = 0; axis < 3; axis++)
            subcell->corners[corner][axis] +=
                weight * (field->displacement[axis][node] + slopes[axis][0] * x +
                          slopes[axis][1] * y + slopes[axis][2] * z);
    }
}

/* Sets the subcell's `moves` and `bounds` from its corners. */
static void bound(trc_subcell *subcell, const trc_lattice *lattice)
{
    const int *stride = lattice->stride;
    subcell->moves = subcell->is_sawn;
    for (int axis = 0; axis < 3; axis++) {
        float least = subcell->corners[0][axis], most = least;
        for (int corner = 1; corner < 8; corner++) {
            float shift = subcell->corners[corner][axis];
            least = shift < least ? shift : least;
            most = shift > most ? shift : most;
        }
        subcell->moves |= least != 0 || most != 0;
        /* Splats are a few voxels wide, and wider where they are stretched. The bounds also include
         * where they were at rest. */
        float margin = 4 + 2 * (most - least);
        /* Node index 1 is at voxel 0, because a ring of air surrounds the lattice. */
        int first = (subcell->index[axis] - 1) * stride[axis];
        subcell->bounds.low[axis] = first + (int)((least < 0 ? least : 0) - margin);
        subcell->bounds.high[axis] = first + stride[axis] + (int)((most > 0 ? most : 0) + margin);
    }
}

/* Returns how far the subcell has parted from `node`, in voxels. It extends the subcell's motion to
 * that node. */
static float measure_opening(const trc_subcell *subcell, const trc_displacement_field *field,
                             int32_t node)
{
    int index[3];
    trc_node_index_of(field->lattice, node, index);
    float squares = 0;
    for (int axis = 0; axis < 3; axis++) {
        float first = subcell->corners[0][axis];
        float gap = first - field->displacement[axis][node] / (float)field->lattice->spacing[axis];
        for (int along = 0; along < 3; along++)
            gap += (subcell->corners[1 << along][axis] - first) *
                   (float)(index[along] - subcell->index[along]);
        squares += gap * gap;
    }
    return sqrtf(squares);
}

/* Returns whether a node that the subcell follows, or the tissue around one, may have moved. */
static bool may_move(const trc_subcell *subcell, const trc_displacement_field *field)
{
    ptrdiff_t cell = trc_node_at(field->lattice, subcell->index);
    bool moves = !subcell->members && trc_may_move(field, subcell->owner);
    for (uint32_t members = subcell->members; members && !moves; members &= members - 1)
        moves = trc_may_move(field, cell + trc_corner_step(field->lattice, __builtin_ctz(members)));
    return moves;
}

static void move_corners(trc_subcell *subcell, const trc_displacement_field *field)
{
    const trc_lattice *lattice = field->lattice;
    ptrdiff_t cell = trc_node_at(lattice, subcell->index);
    float weights[8] = {0};
    if (!subcell->members) {
        int from[3];
        trc_node_index_of(lattice, subcell->owner, from);
        for (int axis = 0; axis < 3; axis++)
            from[axis] -= subcell->index[axis];
        extrapolate(field, subcell->owner, from, subcell, weights);
    }
    for (uint32_t members = subcell->members; members; members &= members - 1) {
        int corner = __builtin_ctz(members);
        ptrdiff_t node = cell + trc_corner_step(lattice, corner);
        if (subcell->members != UINT8_MAX)
            extrapolate(field, node, (int[]){corner & 1, corner >> 1 & 1, corner >> 2}, subcell,
                        weights);
        weights[corner] = 1;
        for (int axis = 0; axis < 3; axis++)
            subcell->corners[corner][axis] = field->displacement[axis][node];
    }
    /* Turns the weighted sums into means, and world units into voxels. */
    for (int corner = 0; corner < 8; corner++)
        for (int axis = 0; axis < 3; axis++)
            subcell->corners[corner][axis] /= weights[corner] * (float)lattice->spacing[axis];
}

void trc_subcell_displace(trc_subcell *subcell, const trc_displacement_field *field)
{
    memset(subcell->corners, 0, sizeof subcell->corners);
    if (may_move(subcell, field))
        move_corners(subcell, field);
    bound(subcell, field->lattice);
    subcell->opening = subcell->facing[0] > 0 || subcell->facing[1] > 0 ? 0 : 1;
    for (int i = 0; field->slopes && i < 2; i++)
        if (subcell->facing[i] > 0)
            subcell->opening =
                fmaxf(subcell->opening, measure_opening(subcell, field, subcell->facing[i]));
}
