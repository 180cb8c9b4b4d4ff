/* Downsamples a scan to one material for each node: the stiffest of the voxels around it. */
#include "chainmail/lattice/materials.h"

#include <stdlib.h>
#include <string.h>

/* Orders the materials so that the stiffest is a maximum. Air has priority 0. */
typedef struct priority_table {
    uint8_t priority_of[TRC_TISSUE_MATERIALS], material_of[TRC_TISSUE_MATERIALS];
    uint8_t distant_cap; /* the highest priority that a voxel gives to any but its nearest nodes */
} priority_table;

static priority_table find_priorities(const trc_lattice *lattice)
{
    priority_table priorities = {0};
    for (int material = 1; material < lattice->material_count; material++) {
        int priority = 1;
        for (int other = 1; other < lattice->material_count; other++)
            priority += trc_softness(lattice, other) > trc_softness(lattice, material) ||
                        (trc_softness(lattice, other) == trc_softness(lattice, material) &&
                         other < material);
        priorities.priority_of[material] = (uint8_t)priority;
        priorities.material_of[priority] = (uint8_t)material;
    }
    int beside = lattice->table.material_beside_bone;
    priorities.distant_cap = beside ? priorities.priority_of[beside] : UINT8_MAX;
    return priorities;
}

static void read_priorities(const trc_lattice *lattice, const priority_table *priorities, int y,
                            int z, uint8_t *restrict row)
{
    double values[TRC_MAX_VOLUME_SIDE];
    uint8_t materials[TRC_MAX_VOLUME_SIDE];
    int width = lattice->scan.size[0];
    trc_read_voxel_materials(lattice, (int[]){0, y, z}, width, values, materials);
    if (lattice->material_count > 16) {
        for (int x = 0; x < width; x++)
            row[x] = priorities->priority_of[materials[x]];
        return;
    }
    memset(row, 0, width);
    for (int material = 1; material < lattice->material_count; material++) {
        uint8_t priority = priorities->priority_of[material];
        for (int x = 0; x < width; x++)
            row[x] = materials[x] == material ? priority : row[x];
    }
}

/* Raises `highest` to the priorities in `row`, capped at `most`. */
static void raise_row(uint8_t *restrict highest, const uint8_t *restrict row, uint8_t most,
                      int width)
{
    for (int x = 0; x < width; x++) {
        uint8_t priority = row[x] < most ? row[x] : most;
        highest[x] = priority > highest[x] ? priority : highest[x];
    }
}

/* Sets the range of voxels along `axis` whose interpolation gives weight to node `number`, counted
 * from 0. */
static void find_support(const trc_lattice *lattice, int axis, int number, int *first, int *end)
{
    int stride = lattice->stride[axis], size = lattice->scan.size[axis];
    *first = number ? (number - 1) * stride + 1 : 0;
    *end = (number + 1) * stride < size ? (number + 1) * stride : size;
}

/* Returns whether node `number` is as near to `voxel` along `axis` as any other. */
static bool is_nearest(const trc_lattice *lattice, int axis, int number, int voxel)
{
    return 2 * abs(voxel - number * lattice->stride[axis]) <= lattice->stride[axis];
}

/* Returns whether this rank holds the node's whole support along `axis`. Every node's support is
 * held by some rank. */
static bool is_held(const trc_lattice *lattice, int axis, int number)
{
    trc_box held = trc_volume_held(&lattice->scan);
    int first = 0, end = 0;
    find_support(lattice, axis, number, &first, &end);
    return first >= held.low[axis] && end <= held.high[axis];
}

/* Finishes a row of nodes by taking maxima along x. `highest` already has those along y and z. */
static void write_nodes(const trc_lattice *lattice, const priority_table *priorities,
                        const uint8_t *highest, int y, int z)
{
    ptrdiff_t node = trc_node_at(lattice, (int[]){1, y + 1, z + 1});
    for (int number = 0; number < lattice->nodes[0]; number++, node++) {
        int priority = 0, x = 0, end = 0;
        for (find_support(lattice, 0, number, &x, &end); x < end; x++) {
            bool capped =
                highest[x] > priorities->distant_cap && !is_nearest(lattice, 0, number, x);
            int given = capped ? priorities->distant_cap : highest[x];
            priority = given > priority ? given : priority;
        }
        if (!lattice->scan.ranks || (is_held(lattice, 0, number) && is_held(lattice, 1, y)))
            lattice->materials[node] = priorities->material_of[priority];
    }
}

void TRC_KERNEL(trc_downsample_slice)(const void *job, int slice)
{
    const trc_lattice *lattice = job;
    if (!is_held(lattice, 2, slice))
        return;
    priority_table priorities = find_priorities(lattice);
    /* A row of voxels lies between two rows of nodes, so two running maxima are kept. */
    uint8_t row[TRC_MAX_VOLUME_SIDE], highest[2][TRC_MAX_VOLUME_SIDE];
    int width = lattice->scan.size[0], stride = lattice->stride[1], first = 0, end = 0;
    find_support(lattice, 2, slice, &first, &end);
    memset(highest[0], 0, width);
    for (int number = 0; number < lattice->nodes[1]; number++) {
        memset(highest[1 - number % 2], 0, width);
        for (int y = number * stride; y < (number + 1) * stride && y < lattice->scan.size[1]; y++)
            for (int z = first; z < end; z++) {
                read_priorities(lattice, &priorities, y, z, row);
                for (int n = number; n <= number + (y % stride > 0); n++) {
                    bool nearest = is_nearest(lattice, 1, n, y) && is_nearest(lattice, 2, slice, z);
                    raise_row(highest[n % 2], row, nearest ? UINT8_MAX : priorities.distant_cap,
                              width);
                }
            }
        write_nodes(lattice, &priorities, highest[number % 2], number, slice);
    }
}
