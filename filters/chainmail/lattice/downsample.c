/* Reduces a scan to the tissue of each node. */
#include "chainmail/lattice/materials.h"

#include <stdlib.h>
#include <string.h>

/* Air has rank 0, and the stiffest tissue the highest. */
typedef struct priority_table {
    uint8_t priority_of[TRC_TISSUE_MATERIALS], material_of[TRC_TISSUE_MATERIALS];
    uint8_t most_from_afar; /* the highest rank that a voxel gives a node that is not its nearest */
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
    priorities.most_from_afar = beside ? priorities.priority_of[beside] : UINT8_MAX;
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

static void raise_row(uint8_t *restrict highest, const uint8_t *restrict row, uint8_t most,
                      int width)
{
    for (int x = 0; x < width; x++) {
        uint8_t priority = row[x] < most ? row[x] : most;
        highest[x] = priority > highest[x] ? priority : highest[x];
    }
}

/* The voxels that node `number` has any weight in. */
static void find_support(const trc_lattice *lattice, int axis, int number, int *first, int *end)
{
    int stride = lattice->stride[axis], size = lattice->scan.size[axis];
    *first = number ? (number - 1) * stride + 1 : 0;
    *end = (number + 1) * stride < size ? (number + 1) * stride : size;
}

/* Whether no other node is nearer to `voxel` along `axis`. */
static bool is_nearest(const trc_lattice *lattice, int axis, int number, int voxel)
{
    return 2 * abs(voxel - number * lattice->stride[axis]) <= lattice->stride[axis];
}

/* Whether this rank has all those voxels. Some rank has, for each node. */
static bool is_held(const trc_lattice *lattice, int axis, int number)
{
    trc_box held = trc_volume_held(&lattice->scan);
    int first = 0, end = 0;
    find_support(lattice, axis, number, &first, &end);
    return first >= held.low[axis] && end <= held.high[axis];
}

static void write_nodes(const trc_lattice *lattice, const priority_table *priorities,
                        const uint8_t *highest, int y, int z)
{
    ptrdiff_t node = trc_node_at(lattice, (int[]){1, y + 1, z + 1});
    for (int number = 0; number < lattice->nodes[0]; number++, node++) {
        int priority = 0, x = 0, end = 0;
        for (find_support(lattice, 0, number, &x, &end); x < end; x++) {
            bool capped =
                highest[x] > priorities->most_from_afar && !is_nearest(lattice, 0, number, x);
            int given = capped ? priorities->most_from_afar : highest[x];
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
    /* For the two rows of nodes that a row of voxels lies between. */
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
                    raise_row(highest[n % 2], row, nearest ? UINT8_MAX : priorities.most_from_afar,
                              width);
                }
            }
        write_nodes(lattice, &priorities, highest[number % 2], number, slice);
    }
}
