/* Reduces a scan to the tissue of each node. */
#include "chainmail/lattice/materials.h"

#include <stdlib.h>
#include <string.h>

/* Air has rank 0, and the stiffest tissue the highest. */
typedef struct ranking {
    uint8_t rank_of[TRC_KINDS], kind_of[TRC_KINDS];
    uint8_t most_from_afar; /* the highest rank that a voxel gives a node that is not its nearest */
} ranking;

static ranking rank_kinds(const trc_lattice *lattice)
{
    ranking ranks = {0};
    for (int kind = 1; kind < lattice->kind_count; kind++) {
        int rank = 1;
        for (int other = 1; other < lattice->kind_count; other++)
            rank += trc_softness(lattice, other) > trc_softness(lattice, kind) ||
                    (trc_softness(lattice, other) == trc_softness(lattice, kind) && other < kind);
        ranks.rank_of[kind] = (uint8_t)rank;
        ranks.kind_of[rank] = (uint8_t)kind;
    }
    int beside = lattice->table.kind_beside_bone;
    ranks.most_from_afar = beside ? ranks.rank_of[beside] : UINT8_MAX;
    return ranks;
}

static void rank_row(const trc_lattice *lattice, const ranking *ranks, int y, int z,
                     uint8_t *restrict row)
{
    double values[TRC_MAX_VOLUME_SIDE];
    uint8_t kinds[TRC_MAX_VOLUME_SIDE];
    int width = lattice->scan.size[0];
    trc_read_kinds(lattice, (int[]){0, y, z}, width, values, kinds);
    if (lattice->kind_count > 16) {
        for (int x = 0; x < width; x++)
            row[x] = ranks->rank_of[kinds[x]];
        return;
    }
    memset(row, 0, width);
    for (int kind = 1; kind < lattice->kind_count; kind++) {
        uint8_t rank = ranks->rank_of[kind];
        for (int x = 0; x < width; x++)
            row[x] = kinds[x] == kind ? rank : row[x];
    }
}

static void raise_row(uint8_t *restrict highest, const uint8_t *restrict row, uint8_t most,
                      int width)
{
    for (int x = 0; x < width; x++) {
        uint8_t rank = row[x] < most ? row[x] : most;
        highest[x] = rank > highest[x] ? rank : highest[x];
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

static void write_nodes(const trc_lattice *lattice, const ranking *ranks, const uint8_t *highest,
                        int y, int z)
{
    ptrdiff_t node = trc_node_at(lattice, (int[]){1, y + 1, z + 1});
    for (int number = 0; number < lattice->nodes[0]; number++, node++) {
        int rank = 0, x = 0, end = 0;
        for (find_support(lattice, 0, number, &x, &end); x < end; x++) {
            bool capped = highest[x] > ranks->most_from_afar && !is_nearest(lattice, 0, number, x);
            int given = capped ? ranks->most_from_afar : highest[x];
            rank = given > rank ? given : rank;
        }
        if (!lattice->scan.ranks || (is_held(lattice, 0, number) && is_held(lattice, 1, y)))
            lattice->kinds[node] = ranks->kind_of[rank];
    }
}

void TRC_KERNEL(trc_reduce_slice)(const void *job, int slice)
{
    const trc_lattice *lattice = job;
    if (!is_held(lattice, 2, slice))
        return;
    ranking ranks = rank_kinds(lattice);
    /* For the two rows of nodes that a row of voxels lies between. */
    uint8_t row[TRC_MAX_VOLUME_SIDE], highest[2][TRC_MAX_VOLUME_SIDE];
    int width = lattice->scan.size[0], stride = lattice->stride[1], first = 0, end = 0;
    find_support(lattice, 2, slice, &first, &end);
    memset(highest[0], 0, width);
    for (int number = 0; number < lattice->nodes[1]; number++) {
        memset(highest[1 - number % 2], 0, width);
        for (int y = number * stride; y < (number + 1) * stride && y < lattice->scan.size[1]; y++)
            for (int z = first; z < end; z++) {
                rank_row(lattice, &ranks, y, z, row);
                for (int n = number; n <= number + (y % stride > 0); n++) {
                    bool nearest = is_nearest(lattice, 1, n, y) && is_nearest(lattice, 2, slice, z);
                    raise_row(highest[n % 2], row, nearest ? UINT8_MAX : ranks.most_from_afar,
                              width);
                }
            }
        write_nodes(lattice, &ranks, highest[number % 2], number, slice);
    }
}
