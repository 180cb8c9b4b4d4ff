/* The lattice: its nodes, their materials, and the links between them.
 *
 * A *node index* is a node's position (i, j, k) in the lattice. A ring of air surrounds the real
 * nodes, so the node at voxel 0 has the index (1, 1, 1). A variable called `node` is an offset into
 * the flat arrays. Those fill whole bricks and have margins, so the neighbours of any node can be
 * read. The *cell* at an index is the box between that node and the next ones up each axis. */
#ifndef TRC_CHAINMAIL_LATTICE_NODES_H
#define TRC_CHAINMAIL_LATTICE_NODES_H

#include "anatomy/anatomy.h"
#include "base/buffer.h"
#include "base/simd/dispatch.h"
#include "chainmail/chainmail.h"

/* Tissue at rest is skipped a brick at a time. A brick is 16 x 4 x 4 nodes. A *row* of a brick runs
 * along x, and a *layer* is all the bricks at one z. */
enum {
    TRC_BRICK_WIDTH = 16,
    TRC_BRICK_SIDE = 4,
    TRC_BRICK_ROWS = TRC_BRICK_SIDE * TRC_BRICK_SIDE,
    TRC_BRICK_NODES = TRC_BRICK_WIDTH * TRC_BRICK_ROWS
};

/* Direction d runs along axis d / 2, and upwards if d is odd. Bit d of a node's byte in `links`
 * says that its link in that direction is intact. The two top bits describe the node itself. */
enum { TRC_DIRECTIONS = 6, TRC_ALL_LINKS = 63, TRC_IS_TISSUE = 64, TRC_IS_RIGID = 128 };

/* The limits of a link, as in trc_tissue. */
enum { TRC_STRETCH, TRC_COMPRESSION, TRC_SHEAR, TRC_LIMITS };

/* The values in `cells`. A cut cell is one whose corners may part, because a blade or a release
 * severs it or because it bridges two bodies. */
enum { TRC_CELL_AIR, TRC_CELL_INTACT, TRC_CELL_CUT };

/* A *material* is the number of a tissue plus one, or zero for air. */
enum { TRC_TISSUE_MATERIALS = TRC_MAX_TISSUES + 1 };

/* The tissues, and the rules that give each voxel one of them. */
typedef struct trc_tissue_table {
    const trc_tissue *tissues;
    int count;
    int sorted_count; /* the first so many tissues are chosen by a voxel's value */
    /* The other fields are for presets. If there is an anatomy, it gives the material of every part
     * but soft tissue, which still goes by its value. */
    bool is_preset;
    const trc_anatomy *anatomy;
    uint8_t material_of_part[TRC_PART_BONE + 1];
    uint8_t
        /* The material that a voxel of bone gives to nodes other than its nearest ones, or 0 if the
         * table has no bone. */
        material_beside_bone;
    double background; /* the value to use for air if the scan shows none */
} trc_tissue_table;

typedef struct trc_lattice {
    trc_volume scan;
    trc_matrix world_to_index;
    double spacing[3]; /* between voxels, in world units */
    /* Along each axis: the voxels between nodes, the number of real nodes, and the number of
     * bricks. */
    int stride[3], nodes[3], bricks[3];
    int brick_count;
    /* The offset between neighbours along each axis in an array, and the length of an array. */
    ptrdiff_t steps[3], count;

    trc_tissue_table table;
    int material_count;
    /* For each material: its lowest value, and half of each limit. A link adds the halves of its
     * two ends. */
    double lowest[TRC_TISSUE_MATERIALS];
    float half_limits[TRC_LIMITS][TRC_TISSUE_MATERIALS];

    uint8_t *materials, *links, *cells;
    trc_buffer memory;
} trc_lattice;

/* Sets `bricks` to the number along each axis, and returns their product. */
size_t trc_count_bricks(const int nodes[3], int bricks[3]);

/* Builds a lattice for `scan`, without links. Each node gets the stiffest material in the cells
 * around it, so that thin bone survives. Under a preset, bone makes only its nearest nodes rigid,
 * because ribs would otherwise come out twice as thick.
 *
 * `lattice` must be zeroed or hold an earlier lattice. It borrows the table's anatomy. */
trc_status trc_lattice_downsample(trc_lattice *lattice, const trc_volume *scan,
                                  const trc_chainmail_layout *layout, const trc_tissue_table *table,
                                  trc_progress progress, trc_error *error);

/* Links all neighbouring nodes of tissue, which undoes any cut. */
void trc_lattice_link(trc_lattice *lattice);

/* Combines the cuts of all ranks: a link is severed, or a cell is cut, if it is on any rank. All
 * ranks must call it. */
trc_status trc_lattice_merge_cuts(const trc_lattice *lattice, trc_error *error);

/* Gives each brick's byte in `bits` the bits of its 26 neighbours too. */
void trc_dilate_bricks(const trc_lattice *lattice, uint8_t *bits);

void trc_lattice_free(trc_lattice *lattice);

/* Returns the number of spare items before the nodes in an array, and again after them. */
static inline size_t trc_node_margin(const trc_lattice *lattice)
{
    return (size_t)(lattice->steps[2] + lattice->steps[1]) + 2 * (size_t)TRC_BRICK_WIDTH;
}

/* Makes `count` zeroed arrays in `memory`, with an item of `size` bytes for each node. */
trc_status trc_node_arrays(const trc_lattice *lattice, trc_buffer *memory, size_t size, int count,
                           void *arrays[], trc_error *error);

/* Returns the material of one voxel of the scan, and sets `value` to its value. materials.h reads
 * whole rows. */
int trc_voxel_material(const trc_lattice *lattice, const int voxel[3], double *value);

/* Returns a number that is greater for softer materials, and zero for rigid ones and air. */
static inline float trc_softness(const trc_lattice *lattice, int material)
{
    const float(*half)[TRC_TISSUE_MATERIALS] = lattice->half_limits;
    return half[TRC_STRETCH][material] + half[TRC_COMPRESSION][material] +
           half[TRC_SHEAR][material];
}

static inline bool trc_material_is_rigid(const trc_lattice *lattice, int material)
{
    return material && trc_softness(lattice, material) == 0;
}

/* Returns whether a voxel of bone can be interpolated from a soft node. That happens under a
 * preset, at strides above 2. */
static inline bool trc_bone_follows_soft_nodes(const trc_lattice *lattice)
{
    int beside = lattice->table.material_beside_bone;
    return beside && !trc_material_is_rigid(lattice, beside) &&
           (lattice->stride[0] > 2 || lattice->stride[1] > 2 || lattice->stride[2] > 2);
}

/* Returns the length at rest of a link along `axis`, in world units. */
static inline float trc_link_length(const trc_lattice *lattice, int axis)
{
    return (float)(lattice->spacing[axis] * lattice->stride[axis]);
}

/* Returns the bit of `links` for the link to the previous node along `axis`. */
static inline int trc_link_down(int axis)
{
    return 1 << 2 * axis;
}

/* Returns the bit of `links` for the link to the next node along `axis`. */
static inline int trc_link_up(int axis)
{
    return 2 << 2 * axis;
}

/* Returns the offset from a node to its neighbour in `direction`. */
static inline ptrdiff_t trc_neighbour_step(const trc_lattice *lattice, int direction)
{
    return direction % 2 ? lattice->steps[direction / 2] : -lattice->steps[direction / 2];
}

/* Returns the neighbour of `node` along the first link that is set in `links`. */
static inline ptrdiff_t trc_linked_node(const trc_lattice *lattice, ptrdiff_t node, int links)
{
    return node + trc_neighbour_step(lattice, __builtin_ctz(links));
}

/* Returns whether a cut or a release has parted a node from any tissue beside it. */
static inline bool trc_has_severed_link(const trc_lattice *lattice, ptrdiff_t node)
{
    int links = lattice->links[node];
    for (int missing = links ? ~links & TRC_ALL_LINKS : 0; missing; missing &= missing - 1)
        if (lattice->materials[trc_linked_node(lattice, node, missing)])
            return true;
    return false;
}

static inline ptrdiff_t trc_node_at(const trc_lattice *lattice, const int index[3])
{
    return index[0] + index[1] * lattice->steps[1] + index[2] * lattice->steps[2];
}

static inline void trc_node_index_of(const trc_lattice *lattice, ptrdiff_t node, int index[3])
{
    /* TRC_MAX_NODES lets this divide in 32 bits, which is several times as fast. */
    uint32_t in_slice = (uint32_t)node % (uint32_t)lattice->steps[2];
    index[0] = (int)(in_slice % (uint32_t)lattice->steps[1]);
    index[1] = (int)(in_slice / (uint32_t)lattice->steps[1]);
    index[2] = (int)((uint32_t)node / (uint32_t)lattice->steps[2]);
}

/* Returns the offset from a cell's first node to one of its eight corners. Bit a of `corner` is a
 * step up axis a. */
static inline ptrdiff_t trc_corner_step(const trc_lattice *lattice, int corner)
{
    return trc_node_at(lattice, (int[]){corner & 1, corner >> 1 & 1, corner >> 2});
}

/* Returns the node indices inside the ring of air. */
static inline trc_box trc_real_indices(const trc_lattice *lattice)
{
    return trc_box_shift(trc_box_of_size(lattice->nodes), (int[]){1, 1, 1}, 1);
}

static inline trc_box trc_brick_indices(const trc_lattice *lattice, int brick)
{
    const int *count = lattice->bricks;
    int x = brick % count[0] * TRC_BRICK_WIDTH, y = brick / count[0] % count[1] * TRC_BRICK_SIDE,
        z = brick / count[0] / count[1] * TRC_BRICK_SIDE;
    return (trc_box){{x, y, z}, {x + TRC_BRICK_WIDTH, y + TRC_BRICK_SIDE, z + TRC_BRICK_SIDE}};
}

static inline int trc_brick_at(const trc_lattice *lattice, const int index[3])
{
    int row = index[2] / TRC_BRICK_SIDE * lattice->bricks[1] + index[1] / TRC_BRICK_SIDE;
    return row * lattice->bricks[0] + index[0] / TRC_BRICK_WIDTH;
}

/* Returns the first node in a row of the brick at `indices`. Rows are numbered along y and then
 * z. */
static inline ptrdiff_t trc_brick_row(const trc_lattice *lattice, trc_box indices, int row)
{
    return trc_node_at(lattice, indices.low) +
           trc_node_at(lattice, (int[]){0, row % TRC_BRICK_SIDE, row / TRC_BRICK_SIDE});
}

/* Returns the voxels of the cells at `indices`. The voxels on a cell's upper faces belong to the
 * next cell. */
static inline trc_box trc_cell_voxels(const trc_lattice *lattice, trc_box indices)
{
    for (int axis = 0; axis < 3; axis++) {
        indices.low[axis] = (indices.low[axis] - 1) * lattice->stride[axis];
        indices.high[axis] = (indices.high[axis] - 1) * lattice->stride[axis];
    }
    return indices;
}

/* Returns the node that is nearest to a voxel of the scan. */
static inline ptrdiff_t trc_nearest_node(const trc_lattice *lattice, const int voxel[3])
{
    int index[3];
    for (int axis = 0; axis < 3; axis++)
        index[axis] = (voxel[axis] + lattice->stride[axis] / 2) / lattice->stride[axis] + 1;
    return trc_node_at(lattice, index);
}

static inline bool trc_same_ball(trc_ball a, trc_ball b)
{
    return a.centre[0] == b.centre[0] && a.centre[1] == b.centre[1] && a.centre[2] == b.centre[2] &&
           a.radius == b.radius;
}

static inline trc_ball trc_grab_ball(const trc_pull *pull)
{
    return (trc_ball){{pull->grab[0], pull->grab[1], pull->grab[2]}, pull->radius};
}

/* Returns the indices within `bounds` that are in or next to `ball`, on a grid with `stride` voxels
 * between its points. */
trc_box trc_ball_indices(const trc_lattice *lattice, const int stride[3], trc_ball ball,
                         trc_box bounds);

/* Returns the world distance from `point` to `index`, on a grid with `stride` voxels between its
 * points. */
double trc_distance_to_index(const trc_lattice *lattice, const int stride[3], const double index[3],
                             const double point[3]);

/* Fills one z slice of `materials`. The job is the lattice. */
TRC_DECLARE_KERNEL(trc_downsample_slice);

#endif
