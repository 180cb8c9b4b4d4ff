/* Groups the voxels of a seam by the nodes that they follow, and moves each group. */
#include "chainmail/resample/cut_planes.h"

#include <math.h>
#include <stdlib.h>

/* Those that have a shortest way to `start` along intact links. */
static uint8_t corners_beside(const trc_lattice *lattice, ptrdiff_t cell, int start)
{
    int members = 1 << start;
    for (int flipped = 1; flipped < 8; flipped++) {
        int corner = start ^ flipped,
            links = lattice->links[cell + trc_corner_step(lattice, corner)];
        for (int axis = 0; axis < 3; axis++) {
            int direction = 2 * axis + !(corner >> axis & 1);
            members |= (flipped >> axis & members >> (corner ^ 1 << axis) & links >> direction & 1)
                       << corner;
        }
    }
    return (uint8_t)members;
}

/* A sliver between blades holds no node. All of it goes with one side: that of the corner which is
 * lowest under the first blade among the cell's `voxels`. */
static int32_t adopt_slivers(const trc_mesh *mesh, const trc_owners *owners, ptrdiff_t cell,
                             trc_box voxels)
{
    const trc_lattice *lattice = mesh->lattice;
    const double slant[3] = {1, 0.71, 0.31}, *normal = slant;
    TRC_FOR_BOX (at, voxels)
        if (normal == slant && trc_owned(owners, at)->blade >= 0)
            normal =
                ((const trc_blade *)mesh->cuts->blades.items)[trc_owned(owners, at)->blade].normal;
    double least = INFINITY, sign = trc_dot(normal, slant) < 0 ? -1 : 1;
    ptrdiff_t lowest = cell;
    for (int corner = 0; corner < 8; corner++) {
        double height = 0;
        for (int axis = 0; axis < 3; axis++)
            height += sign * normal[axis] * (corner >> axis & 1) * lattice->stride[axis];
        if (height < least && lattice->kinds[cell + trc_corner_step(lattice, corner)]) {
            least = height;
            lowest = cell + trc_corner_step(lattice, corner);
        }
    }
    return (int32_t)lowest;
}

/* The members of a voxel's piece, negated, or else its owner. */
static int32_t name_piece(const trc_lattice *lattice, ptrdiff_t cell, const uint8_t members[8],
                          const trc_owned_voxel *voxel, int32_t adopter)
{
    int32_t owner = voxel->owner >= 0 ? voxel->owner : adopter;
    if (lattice->links[owner] & TRC_IS_RIGID && trc_kind_is_rigid(lattice, voxel->kind))
        return owner;
    for (int corner = 0; corner < 8; corner++)
        if (owner == cell + trc_corner_step(lattice, corner))
            return -members[corner];
    return owner;
}

typedef struct sorting {
    const trc_mesh *mesh;
    trc_mesh_brick *brick;
    trc_owners owners;
    int32_t *names; /* for each voxel of the cell; zero once it has a patch, or needs none */
} sorting;

/* A voxel on a cell's upper face is another cell's. If that is plain, the voxel may still be the
 * last before the blade, and so needs a patch. */
static bool needs_patch(const sorting *job, const int place[3], const int within[3], bool *vacates)
{
    const trc_lattice *lattice = job->mesh->lattice;
    int next[3];
    *vacates = true;
    for (int axis = 0; axis < 3; axis++) {
        next[axis] = place[axis] + (within[axis] == lattice->stride[axis]);
        *vacates &= next[axis] == place[axis];
    }
    return *vacates || lattice->cells[trc_node_at(lattice, next)] != TRC_CELL_SEAM;
}

static void name_pieces(const sorting *job, const int place[3], trc_box cell, trc_box voxels)
{
    const trc_lattice *lattice = job->mesh->lattice;
    ptrdiff_t node = trc_node_at(lattice, place);
    uint8_t members[8];
    for (int corner = 0; corner < 8; corner++)
        members[corner] = corners_beside(lattice, node, corner);
    int32_t *name = job->names, adopter = adopt_slivers(job->mesh, &job->owners, node, voxels);
    TRC_FOR_BOX (at, voxels) {
        const int within[3] = {at[0] - cell.low[0], at[1] - cell.low[1], at[2] - cell.low[2]};
        trc_owned_voxel *voxel = trc_owned(&job->owners, at);
        bool vacates = false, needed = needs_patch(job, place, within, &vacates) && !voxel->visited;
        voxel->visited |= needed;
        *name++ = needed ? name_piece(lattice, node, members, voxel, adopter) : 0;
    }
}

static bool add_piece(const sorting *job, const int place[3], trc_box cell, trc_box voxels,
                      int32_t wanted)
{
    trc_list *patches = &job->brick->patches;
    trc_piece piece = {.place = {place[0], place[1], place[2]},
                       .owner = wanted,
                       .members = wanted < 0 ? -wanted : 0,
                       .first_patch = (uint32_t)patches->count};
    int32_t *name = job->names;
    TRC_FOR_BOX (at, voxels) {
        if (*name++ != wanted)
            continue;
        name[-1] = 0;
        trc_patch patch = {.voxel = {at[0], at[1], at[2]}, .vacates = trc_box_holds(cell, at)};
        trc_find_faces(&job->owners, job->mesh->cuts, &patch);
        if ((patch.vacates || patch.face_count) && !trc_list_append(patches, &patch, sizeof patch))
            return false;
    }
    piece.patch_count = (uint32_t)patches->count - piece.first_patch;
    return !piece.patch_count || trc_list_append(&job->brick->pieces, &piece, sizeof piece);
}

static bool sort_cell(const sorting *job, const int place[3])
{
    const trc_lattice *lattice = job->mesh->lattice;
    trc_box places = {{place[0], place[1], place[2]}, {place[0] + 1, place[1] + 1, place[2] + 1}};
    trc_box cell = trc_cell_voxels(lattice, places), voxels = cell;
    for (int axis = 0; axis < 3; axis++)
        voxels.high[axis]++;
    voxels = trc_box_intersect(voxels, trc_box_of_size(lattice->scan.size));
    name_pieces(job, place, cell, voxels);
    for (size_t i = 0; i < trc_box_count(voxels); i++)
        if (job->names[i] && !add_piece(job, place, cell, voxels, job->names[i]))
            return false;
    return true;
}

bool trc_mesh_patch(const trc_mesh *mesh, trc_mesh_brick *brick)
{
    const trc_lattice *lattice = mesh->lattice;
    const int *stride = lattice->stride;
    size_t most = (size_t)(stride[0] + 1) * (stride[1] + 1) * (stride[2] + 1);
    sorting job = {.mesh = mesh, .brick = brick, .names = calloc(most, sizeof *job.names)};
    bool fits = trc_find_owners(mesh, brick, &job.owners) && job.names;
    TRC_FOR_BOX (place, brick->seams)
        if (fits && lattice->cells[trc_node_at(lattice, place)] == TRC_CELL_SEAM)
            fits = sort_cell(&job, place);
    free(job.owners.voxels);
    free(job.names);
    return fits;
}

/* Adds what `node` expects of each corner that is no member, from its own intact links. */
static void extrapolate(const trc_motion *motion, ptrdiff_t node, const int from[3],
                        trc_piece *piece, float weights[8])
{
    const trc_lattice *lattice = motion->lattice;
    int links = lattice->links[node] & TRC_IS_RIGID ? 0 : lattice->links[node];
    float slopes[3][3];
    for (int along = 0; along < 3; along++) {
        int down = links >> 2 * along & 1, up = links >> (2 * along + 1) & 1;
        for (int axis = 0; axis < 3; axis++) {
            const float *here = motion->along[axis] + node;
            slopes[axis][along] =
                (here[up * lattice->steps[along]] - here[-down * lattice->steps[along]]) *
                (up & down ? 0.5F : 1);
        }
    }
    for (int corner = 0; corner < 8; corner++) {
        if (piece->members >> corner & 1)
            continue;
        float x = (float)((corner & 1) - from[0]), y = (float)((corner >> 1 & 1) - from[1]),
              z = (float)((corner >> 2) - from[2]), squared = x * x + y * y + z * z;
        /* The nearest all but decides, so that neighbouring cells agree. */
        float weight = 1 / (squared * squared * squared + 0x1p-10F);
        weights[corner] += weight;
        for (int axis = 0; axis < 3; axis++)
            piece->corners[corner][axis] +=
                weight * (motion->along[axis][node] + slopes[axis][0] * x + slopes[axis][1] * y +
                          slopes[axis][2] * z);
    }
}

static void bound(trc_piece *piece, const trc_lattice *lattice)
{
    const int *stride = lattice->stride;
    piece->moves = false;
    for (int axis = 0; axis < 3; axis++) {
        float least = piece->corners[0][axis], most = least;
        for (int corner = 1; corner < 8; corner++) {
            float shift = piece->corners[corner][axis];
            least = shift < least ? shift : least;
            most = shift > most ? shift : most;
        }
        piece->moves |= least != 0 || most != 0;
        /* Patches are drawn a few voxels wide, and stretched. The voxels' own place counts too. */
        float margin = 4 + 2 * (most - least);
        int first = (piece->place[axis] - 1) * stride[axis];
        piece->reach.low[axis] = first + (int)((least < 0 ? least : 0) - margin);
        piece->reach.high[axis] = first + stride[axis] + (int)((most > 0 ? most : 0) + margin);
    }
}

void trc_piece_place(trc_piece *piece, const trc_motion *motion)
{
    const trc_lattice *lattice = motion->lattice;
    ptrdiff_t cell = trc_node_at(lattice, piece->place);
    float weights[8] = {0};
    memset(piece->corners, 0, sizeof piece->corners);
    if (!piece->members) {
        int from[3];
        trc_place_of(lattice, piece->owner, from);
        for (int axis = 0; axis < 3; axis++)
            from[axis] -= piece->place[axis];
        extrapolate(motion, piece->owner, from, piece, weights);
    }
    for (uint32_t members = piece->members; members; members &= members - 1) {
        int corner = __builtin_ctz(members);
        ptrdiff_t node = cell + trc_corner_step(lattice, corner);
        if (piece->members != UINT8_MAX)
            extrapolate(motion, node, (int[]){corner & 1, corner >> 1 & 1, corner >> 2}, piece,
                        weights);
        weights[corner] = 1;
        for (int axis = 0; axis < 3; axis++)
            piece->corners[corner][axis] = motion->along[axis][node];
    }
    for (int corner = 0; corner < 8; corner++)
        for (int axis = 0; axis < 3; axis++)
            piece->corners[corner][axis] /= weights[corner] * (float)lattice->spacing[axis];
    bound(piece, lattice);
}
