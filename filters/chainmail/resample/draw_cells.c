#include "chainmail/resample/draw_cells.h"

#include "base/simd/functions.h"
#include "chainmail/resample/fragments.h"

enum { TETRAHEDRA = 6 };

/* For each tetrahedron, the order of the axes along which its edges lead from corner 0 to corner
 * 7. */
static const int ORDERS[TETRAHEDRA][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                          {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
/* Voxels are tested this far off their centres, so that one on a face between two cells falls into
 * only one of them. */
static const float OFF_CENTRE[3] = {1.0e-3F, 0.7e-3F, 1.3e-3F};
/* Cells overlap by this much, so that rounding leaves no crack between them. */
static const float OVERLAP = 1e-4F;

/* TRC_LANES deformed cells. Everything is in voxels. */
typedef struct cells {
    trc_floats origin[3];       /* corner 0 at rest, relative to the tile */
    trc_floats shift[3];        /* the displacement of corner 0 */
    trc_floats corners[8][3];   /* the moved corners, relative to the moved corner 0 */
    trc_floats low[3], high[3]; /* the range of voxels to test, relative to `origin` */
} cells;

/* Loads the cells from node index `index` on. Returns the lanes whose cells overlap the tile. */
TRC_INLINE trc_mask load(const trc_voxel_tile *tile, const int index[3], cells *loaded)
{
    const trc_displacement_field *field = tile->output->field;
    const trc_lattice *lattice = field->lattice;
    trc_mask inside = trc_mask_from_bits(UINT16_MAX);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        const float *displacement = field->displacement[axis] + trc_node_at(lattice, index);
        float scale = 1 / (float)lattice->spacing[axis], stride = (float)lattice->stride[axis];
        /* These fetch the same row of a later brick. */
        __builtin_prefetch(displacement + trc_corner_step(lattice, 6) + 2 * TRC_BRICK_WIDTH);
        __builtin_prefetch(displacement + 2 * TRC_BRICK_WIDTH);
        trc_floats first = trc_load(displacement), least = {0}, most = {0};
#pragma GCC unroll 7
        for (int corner = 1; corner < 8; corner++) {
            trc_floats at =
                (trc_load(displacement + trc_corner_step(lattice, corner)) - first) * scale +
                (corner >> axis & 1 ? stride : 0);
            loaded->corners[corner][axis] = at;
            least = trc_min(least, at);
            most = trc_max(most, at);
        }
        trc_floats origin = (trc_to_floats(trc_lane_numbers() * !axis + index[axis]) - 1) * stride -
                            (float)tile->box.low[axis];
        trc_floats shift = first * scale - OFF_CENTRE[axis];
        float last = (float)(tile->box.high[axis] - tile->box.low[axis] - 1);
        loaded->origin[axis] = origin;
        loaded->shift[axis] = shift;
        loaded->low[axis] = trc_max(-trc_floor(OVERLAP - least - shift), -origin);
        loaded->high[axis] = trc_min(trc_floor(OVERLAP + most + shift), last - origin) + 0.5F;
        inside &= trc_less(loaded->low[axis], loaded->high[axis]);
    }
    return inside;
}

TRC_INLINE trc_vectors cross(trc_vectors a, trc_vectors b)
{
    return (trc_vectors){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

TRC_INLINE trc_vectors edge(const cells *loaded, int from, int to)
{
    const trc_floats *a = loaded->corners[from], *b = loaded->corners[to];
    return from ? (trc_vectors){b[0] - a[0], b[1] - a[1], b[2] - a[2]}
                : (trc_vectors){b[0], b[1], b[2]};
}

/* Inverts the matrix of a tetrahedron's edges. The dot product of a point with row i is then its
 * coordinate along edge i. A flat tetrahedron gives NaN, and so covers nothing. */
TRC_INLINE void invert(const cells *loaded, const int order[3], trc_vectors rows[3])
{
    int first = 1 << order[0], second = first | 1 << order[1];
    trc_vectors edges[3] = {edge(loaded, 0, first), edge(loaded, first, second),
                            edge(loaded, second, 7)};
    trc_floats scale = 1 / trc_vectors_dot(edges[0], cross(edges[1], edges[2]));
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        rows[i] = trc_vectors_scale(cross(edges[(i + 1) % 3], edges[(i + 2) % 3]), scale);
}

/* Returns the lanes whose cell contains `point`. Sets `within` to where the point lay in the cell
 * at rest, from 0 to 1 along each axis. */
TRC_INLINE trc_mask locate(trc_vectors inverses[TETRAHEDRA][3], trc_vectors point,
                           trc_floats within[3])
{
    trc_mask found = {0};
#pragma GCC unroll 6
    for (int tetrahedron = 0; tetrahedron < TETRAHEDRA; tetrahedron++) {
        trc_floats along[3];
        for (int i = 0; i < 3; i++)
            along[i] = trc_vectors_dot(inverses[tetrahedron][i], point);
        trc_mask inside = trc_less(along[0], trc_broadcast(1 + OVERLAP)) &
                          trc_less(along[1], along[0] + OVERLAP) &
                          trc_less(along[2], along[1] + OVERLAP) &
                          trc_less(trc_broadcast(-OVERLAP), along[2]);
        for (int i = 0; i < 3; i++) {
            int axis = ORDERS[tetrahedron][i];
            within[axis] = tetrahedron ? trc_select(inside, along[i], within[axis]) : along[i];
        }
        found |= inside;
    }
    return found;
}

TRC_INLINE void draw(trc_voxel_tile *tile, const cells *loaded, trc_mask lanes)
{
    const int *stride = tile->output->embedding->lattice->stride;
    const float sides[3] = {(float)stride[0], (float)stride[1], (float)stride[2]};
    trc_vectors inverses[TETRAHEDRA][3];
#pragma GCC unroll 6
    for (int tetrahedron = 0; tetrahedron < TETRAHEDRA; tetrahedron++)
        invert(loaded, ORDERS[tetrahedron], inverses[tetrahedron]);
    const trc_floats *low = loaded->low, *high = loaded->high, *shift = loaded->shift;
    trc_floats origin = loaded->origin[0] + loaded->origin[1] * TRC_VOXEL_TILE_WIDTH +
                        loaded->origin[2] * TRC_VOXEL_TILE_SLICE;
    trc_mask in_z, in_y, in_x;
    for (trc_floats z = low[2]; trc_any(in_z = lanes & trc_less(z, high[2])); z += 1)
        for (trc_floats y = low[1]; trc_any(in_y = in_z & trc_less(y, high[1])); y += 1)
            for (trc_floats x = low[0]; trc_any(in_x = in_y & trc_less(x, high[0])); x += 1) {
                trc_floats within[3];
                trc_vectors point = {x - shift[0], y - shift[1], z - shift[2]};
                uint32_t bits = trc_movemask(in_x & locate(inverses, point, within));
                const trc_floats offsets[3] = {within[0] * sides[0] - x, within[1] * sides[1] - y,
                                               within[2] * sides[2] - z};
                trc_floats slots = origin + x + y * TRC_VOXEL_TILE_WIDTH + z * TRC_VOXEL_TILE_SLICE;
                trc_add_fragments(&tile->fragments, bits,
                                  trc_to_ints(trc_select_or_zero(in_x, slots)), offsets);
                trc_flush_if_full(tile);
            }
}

void TRC_KERNEL(trc_draw_cells)(trc_voxel_tile *tile, const int index[3], uint32_t chosen)
{
    for (int x = 0; x < TRC_BRICK_WIDTH; x += TRC_LANES) {
        trc_mask lanes = trc_mask_from_bits(chosen >> x);
        if (!trc_any(lanes))
            continue;
        cells loaded;
        lanes &= load(tile, (int[]){index[0] + x, index[1], index[2]}, &loaded);
        if (trc_any(lanes))
            draw(tile, &loaded, lanes);
    }
}
