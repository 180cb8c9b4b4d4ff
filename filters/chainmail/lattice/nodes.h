/* The nodes of the model, their tissue and their links.
 *
 * A ring of air surrounds the real nodes, so a node's *place* is its number plus one. Arrays are
 * flat, fill whole bricks, and have margins, so any node's neighbours can be read. The *cell* at a
 * place lies between it and the next places up. */
#ifndef TRC_CHAINMAIL_LATTICE_NODES_H
#define TRC_CHAINMAIL_LATTICE_NODES_H

#include "anatomy/anatomy.h"
#include "base/buffer.h"
#include "base/simd/dispatch.h"
#include "chainmail/chainmail.h"

/* Bricks are the unit in which tissue at rest is skipped. */
enum {
    TRC_BRICK_WIDTH = 16,
    TRC_BRICK_SIDE = 4,
    TRC_BRICK_ROWS = TRC_BRICK_SIDE * TRC_BRICK_SIDE,
    TRC_BRICK_NODES = TRC_BRICK_WIDTH * TRC_BRICK_ROWS
};

/* Direction d is along axis d / 2, upwards if d is odd. Bit d of `links` is an intact link. */
enum { TRC_DIRECTIONS = 6, TRC_ALL_LINKS = 63, TRC_IS_TISSUE = 64, TRC_IS_RIGID = 128 };

enum { TRC_STRETCH, TRC_COMPRESSION, TRC_SHEAR, TRC_LIMITS };

/* A seam is a cell whose corners may part: one that is cut, or that bridges two bodies. */
enum { TRC_CELL_AIR, TRC_CELL_INTACT, TRC_CELL_CUT };

/* A *kind* is a tissue's row plus one, or zero for air. */
enum { TRC_TISSUE_MATERIALS = TRC_MAX_TISSUES + 1 };

/* The tissues, and how a voxel gets its own. */
typedef struct trc_tissue_table {
    const trc_tissue *tissues;
    int count;
    int sorted_count; /* the first so many go by a voxel's value */
    /* The rest is for presets. With an anatomy, only soft tissue goes by its value. */
    bool is_preset;
    const trc_anatomy *anatomy;
    uint8_t material_of_part[TRC_PART_BONE + 1];
    uint8_t
        material_beside_bone; /* what a voxel of bone makes of all but its nearest nodes, or 0 */
    double background;        /* stands for air if the scan shows none */
} trc_tissue_table;

typedef struct trc_lattice {
    trc_volume scan;
    trc_matrix world_to_index;
    double spacing[3]; /* of voxels */
    int stride[3], nodes[3], bricks[3];
    int brick_count;
    ptrdiff_t steps[3], count; /* between neighbours in an array, and of its items */

    trc_tissue_table table;
    int material_count;
    double lowest[TRC_TISSUE_MATERIALS];
    float half_limits[TRC_LIMITS][TRC_TISSUE_MATERIALS];

    uint8_t *materials, *links, *cells;
    trc_buffer memory;
} trc_lattice;

/* Gives the bricks along each axis, and returns their product. */
size_t trc_count_bricks(const int nodes[3], int bricks[3]);

/* Gives each node the stiffest tissue in the cells around it, so that thin bone survives. Under a
 * preset, bone makes only its nearest nodes rigid, or ribs would come out twice as thick. `lattice`
 * starts zeroed, or holds an earlier one. It borrows the table's anatomy. */
trc_status trc_lattice_downsample(trc_lattice *lattice, const trc_volume *scan,
                                  const trc_chainmail_layout *layout, const trc_tissue_table *table,
                                  trc_progress progress, trc_error *error);

/* Links all neighbouring tissue, which undoes any cut. */
void trc_lattice_link(trc_lattice *lattice);

/* Collective. Severs each link, and marks each seam, that any rank has. */
trc_status trc_lattice_merge_cuts(const trc_lattice *lattice, trc_error *error);

/* Gives each brick's byte in `bits` the bits of its 26 neighbours too. */
void trc_dilate_bricks(const trc_lattice *lattice, uint8_t *bits);

void trc_lattice_free(trc_lattice *lattice);

/* The items before and after the nodes in an array. */
static inline size_t trc_node_margin(const trc_lattice *lattice)
{
    return (size_t)(lattice->steps[2] + lattice->steps[1]) + 2 * (size_t)TRC_BRICK_WIDTH;
}

/* Makes `count` zeroed arrays in `memory`, with an item of `size` bytes for each node. */
trc_status trc_node_arrays(const trc_lattice *lattice, trc_buffer *memory, size_t size, int count,
                           void *arrays[], trc_error *error);

/* Gives the kind and the value of one voxel of the scan. See kinds.h for rows. */
int trc_voxel_material(const trc_lattice *lattice, const int voxel[3], double *value);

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

/* Whether a voxel of bone can have weight in a node that is not rigid. */
static inline bool trc_bone_follows_soft_nodes(const trc_lattice *lattice)
{
    int beside = lattice->table.material_beside_bone;
    return beside && !trc_material_is_rigid(lattice, beside) &&
           (lattice->stride[0] > 2 || lattice->stride[1] > 2 || lattice->stride[2] > 2);
}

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

static inline ptrdiff_t trc_node_at(const trc_lattice *lattice, const int index[3])
{
    return index[0] + index[1] * lattice->steps[1] + index[2] * lattice->steps[2];
}

static inline void trc_node_index_of(const trc_lattice *lattice, ptrdiff_t node, int index[3])
{
    index[0] = (int)(node % lattice->steps[1]);
    index[1] = (int)(node % lattice->steps[2] / lattice->steps[1]);
    index[2] = (int)(node / lattice->steps[2]);
}

/* Bit a of `corner` is a step along axis a. */
static inline ptrdiff_t trc_corner_step(const trc_lattice *lattice, int corner)
{
    return trc_node_at(lattice, (int[]){corner & 1, corner >> 1 & 1, corner >> 2});
}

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

/* The first node of one of a brick's rows, which go along y and then z. */
static inline ptrdiff_t trc_brick_row(const trc_lattice *lattice, trc_box indices, int row)
{
    return trc_node_at(lattice, indices.low) +
           trc_node_at(lattice, (int[]){0, row % TRC_BRICK_SIDE, row / TRC_BRICK_SIDE});
}

/* The voxels of the cells at `places`, without their upper faces. */
static inline trc_box trc_cell_voxels(const trc_lattice *lattice, trc_box indices)
{
    for (int axis = 0; axis < 3; axis++) {
        indices.low[axis] = (indices.low[axis] - 1) * lattice->stride[axis];
        indices.high[axis] = (indices.high[axis] - 1) * lattice->stride[axis];
    }
    return indices;
}

static inline trc_ball trc_grab_ball(const trc_pull *pull)
{
    return (trc_ball){{pull->grab[0], pull->grab[1], pull->grab[2]}, pull->radius};
}

/* The places of a grid with `stride` that are in or next to `ball`, within `bounds`. */
trc_box trc_ball_indices(const trc_lattice *lattice, const int stride[3], trc_ball ball,
                         trc_box bounds);

/* From `point` to a place on a grid with `stride`. */
double trc_distance_to_index(const trc_lattice *lattice, const int stride[3], const double index[3],
                             const double point[3]);

/* Fills one slice of `kinds`. The job is the lattice. */
TRC_DECLARE_KERNEL(trc_downsample_slice);

#endif
