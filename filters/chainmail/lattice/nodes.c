#include "chainmail/lattice/nodes.h"

#include "base/os/threads.h"
#include "chainmail/lattice/materials.h"

#include <math.h>
#include <string.h>

size_t trc_count_bricks(const int nodes[3], int bricks[3])
{
    size_t count = 1;
    for (int axis = 0; axis < 3; axis++)
        count *= bricks[axis] = (nodes[axis] + 1) / (axis ? TRC_BRICK_SIDE : TRC_BRICK_WIDTH) + 1;
    return count;
}

trc_status trc_node_arrays(const trc_lattice *lattice, trc_buffer *memory, size_t size, int count,
                           void *arrays[], trc_error *error)
{
    size_t margin = trc_node_margin(lattice) * size, each = lattice->count * size + 2 * margin;
    TRC_TRY(trc_buffer_reserve(memory, count, each, "the lattice", error));
#pragma omp parallel for num_threads(trc_thread_count())
    for (int i = 0; i < count; i++)
        arrays[i] = (char *)memset((char *)memory->data + i * each, 0, each) + margin;
    return TRC_OK;
}

static void set_dimensions(trc_lattice *lattice, const trc_volume *scan,
                           const trc_chainmail_layout *layout, const trc_tissue_table *table)
{
    const trc_tissue *tissues = table->tissues;
    lattice->scan = *scan;
    trc_matrix_invert(&scan->index_to_world, &lattice->world_to_index);
    lattice->brick_count = (int)trc_count_bricks(layout->nodes, lattice->bricks);
    lattice->count = 1;
    for (int axis = 0; axis < 3; axis++) {
        lattice->spacing[axis] = trc_volume_spacing(scan, axis);
        lattice->stride[axis] = layout->node_stride[axis];
        lattice->nodes[axis] = layout->nodes[axis];
        lattice->steps[axis] = lattice->count;
        lattice->count *= lattice->bricks[axis] * (axis ? TRC_BRICK_SIDE : TRC_BRICK_WIDTH);
    }
    lattice->table = *table;
    lattice->table.tissues = NULL;
    lattice->material_count = table->count + 1;
    for (int row = 0; row < table->count; row++) {
        lattice->lowest[row + 1] = tissues[row].lowest;
        lattice->half_limits[TRC_STRETCH][row + 1] = (float)(tissues[row].stretch / 2);
        lattice->half_limits[TRC_COMPRESSION][row + 1] = (float)(tissues[row].compression / 2);
        lattice->half_limits[TRC_SHEAR][row + 1] = (float)(tissues[row].shear / 2);
    }
}

trc_status trc_lattice_downsample(trc_lattice *lattice, const trc_volume *scan,
                                  const trc_chainmail_layout *layout, const trc_tissue_table *table,
                                  trc_progress progress, trc_error *error)
{
    trc_simd simd = TRC_SIMD_BASELINE;
    TRC_TRY(trc_simd_choose(&simd, error));
    set_dimensions(lattice, scan, layout, table);
    void *bytes[3];
    TRC_TRY(trc_node_arrays(lattice, &lattice->memory, 1, 3, bytes, error));
    lattice->materials = bytes[0];
    lattice->links = bytes[1];
    lattice->cells = bytes[2];
    TRC_TRY(trc_for_each(lattice->nodes[2], TRC_DISPATCH(trc_downsample_slice, simd), lattice,
                         progress, error));
    return trc_ranks_reduce(scan->ranks, TRC_BITWISE_OR, lattice->materials, lattice->count, error);
}

trc_status trc_lattice_merge_cuts(const trc_lattice *lattice, trc_error *error)
{
    trc_ranks *ranks = lattice->scan.ranks;
    if (!ranks)
        return TRC_OK;
    /* Ranks can only combine bits by OR, so for the exchange a set bit means a severed link. */
    for (ptrdiff_t node = 0; node < lattice->count; node++)
        lattice->links[node] ^= TRC_ALL_LINKS;
    TRC_TRY(trc_ranks_reduce(ranks, TRC_BITWISE_OR, lattice->links, lattice->count, error));
    TRC_TRY(trc_ranks_reduce(ranks, TRC_BITWISE_OR, lattice->cells, lattice->count, error));
    for (ptrdiff_t node = 0; node < lattice->count; node++) {
        lattice->links[node] ^= TRC_ALL_LINKS;
        lattice->cells[node] =
            lattice->cells[node] & TRC_CELL_CUT ? TRC_CELL_CUT : lattice->cells[node];
    }
    return TRC_OK;
}

/* Sets the links and the cells of the z slice that starts at node `first`. `flags` has the two top
 * bits of `links` for each material. */
static void link_slice(const trc_lattice *lattice, ptrdiff_t first, const uint8_t *flags)
{
    const uint8_t *restrict material = lattice->materials + first;
    uint8_t *restrict links = lattice->links + first, *restrict cells = lattice->cells + first;
    ptrdiff_t y = lattice->steps[1], z = lattice->steps[2];
    for (ptrdiff_t i = 0; i < z; i++) {
        uint8_t around = (material[i - 1] ? 1 : 0) | (material[i + 1] ? 2 : 0) |
                         (material[i - y] ? 4 : 0) | (material[i + y] ? 8 : 0) |
                         (material[i - z] ? 16 : 0) | (material[i + z] ? 32 : 0);
        links[i] = material[i] ? around : 0;
        uint8_t corners = material[i] | material[i + 1] | material[i + y] | material[i + y + 1] |
                          material[i + z] | material[i + z + 1] | material[i + z + y] |
                          material[i + z + y + 1];
        cells[i] = corners ? TRC_CELL_INTACT : TRC_CELL_AIR;
    }
    for (ptrdiff_t i = 0; i < z; i++)
        links[i] |= flags[material[i]];
}

void trc_lattice_link(trc_lattice *lattice)
{
    uint8_t flags[TRC_TISSUE_MATERIALS] = {0};
    for (int material = 1; material < lattice->material_count; material++)
        flags[material] =
            TRC_IS_TISSUE | (trc_material_is_rigid(lattice, material) ? TRC_IS_RIGID : 0);
#pragma omp parallel for num_threads(trc_thread_count())
    for (int z = 0; z <= lattice->nodes[2]; z++)
        link_slice(lattice, z * lattice->steps[2], flags);
}

void trc_dilate_bricks(const trc_lattice *lattice, uint8_t *bits)
{
    ptrdiff_t step = 1;
    for (int axis = 0; axis < 3; step *= lattice->bricks[axis++]) {
        ptrdiff_t span = step * lattice->bricks[axis];
        for (uint8_t *block = bits; block < bits + lattice->brick_count; block += span) {
            for (ptrdiff_t i = 0; i < span - step; i++)
                block[i] |= block[i + step];
            for (ptrdiff_t i = span - 1; i >= step; i--)
                block[i] |= block[i - step];
        }
    }
}

void trc_lattice_free(trc_lattice *lattice)
{
    trc_buffer_free(&lattice->memory);
}

int trc_voxel_material(const trc_lattice *lattice, const int voxel[3], double *value)
{
    uint8_t material = 0;
    trc_read_voxel_materials(lattice, voxel, 1, value, &material);
    return material;
}

trc_box trc_ball_indices(const trc_lattice *lattice, const int stride[3], trc_ball ball,
                         trc_box bounds)
{
    double centre[3];
    trc_matrix_apply(&lattice->world_to_index, ball.centre, centre);
    trc_box box;
    for (int axis = 0; axis < 3; axis++) {
        const double *row = lattice->world_to_index.m[axis];
        double reach = ball.radius * sqrt(trc_dot(row, row));
        double low = floor((centre[axis] - reach) / stride[axis]) + 1;
        double high = ceil((centre[axis] + reach) / stride[axis]) + 2;
        box.low[axis] = (int)fmin(fmax(low, bounds.low[axis]), bounds.high[axis]);
        box.high[axis] = (int)fmin(fmax(high, bounds.low[axis]), bounds.high[axis]);
    }
    return box;
}

double trc_distance_to_index(const trc_lattice *lattice, const int stride[3], const double index[3],
                             const double point[3])
{
    double voxel[3], offset[3];
    for (int axis = 0; axis < 3; axis++)
        voxel[axis] = (index[axis] - 1) * stride[axis];
    for (int axis = 0; axis < 3; axis++) {
        const double *row = lattice->scan.index_to_world.m[axis];
        offset[axis] =
            row[0] * voxel[0] + row[1] * voxel[1] + row[2] * voxel[2] + row[3] - point[axis];
    }
    return sqrt(offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2]);
}
