/* Reduces a scan to the tissue of each node. */
#include "chainmail/lattice.h"

#include <string.h>

/* Air has rank 0, and the stiffest tissue the highest. */
typedef struct ranking {
    uint8_t rank_of[TRC_KINDS], kind_of[TRC_KINDS];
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
    return ranks;
}

static void rank_row(const trc_lattice *lattice, const ranking *ranks, int y, int z,
                     int32_t *restrict row)
{
    double values[TRC_MAX_VOLUME_SIDE];
    int width = lattice->scan.size[0];
    trc_volume_read_row(&lattice->scan, y, z, values);
    if (lattice->kind_count > 16) {
        for (int x = 0; x < width; x++)
            row[x] = ranks->rank_of[trc_kind_of(lattice, values[x])];
        return;
    }
    memset(row, 0, width * sizeof *row);
    for (int kind = 1; kind < lattice->kind_count; kind++) {
        double lowest = lattice->lowest[kind];
        int32_t rank = ranks->rank_of[kind];
        for (int x = 0; x < width; x++)
            row[x] = values[x] >= lowest ? rank : row[x];
    }
}

static void raise_row(int32_t *restrict highest, const int32_t *restrict row, int width)
{
    for (int x = 0; x < width; x++)
        highest[x] = row[x] > highest[x] ? row[x] : highest[x];
}

/* The voxels that node `number` has any weight in. */
static void find_support(const trc_lattice *lattice, int axis, int number, int *first, int *end)
{
    int stride = lattice->stride[axis], size = lattice->scan.size[axis];
    *first = number ? (number - 1) * stride + 1 : 0;
    *end = (number + 1) * stride < size ? (number + 1) * stride : size;
}

/* Whether this rank has all those voxels. Some rank has, for each node. */
static bool is_held(const trc_lattice *lattice, int axis, int number)
{
    trc_box held = trc_volume_held(&lattice->scan);
    int first = 0, end = 0;
    find_support(lattice, axis, number, &first, &end);
    return first >= held.low[axis] && end <= held.high[axis];
}

static void write_nodes(const trc_lattice *lattice, const ranking *ranks, const int32_t *highest,
                        int y, int z)
{
    ptrdiff_t node = trc_node_at(lattice, (int[]){1, y + 1, z + 1});
    for (int number = 0; number < lattice->nodes[0]; number++, node++) {
        int rank = 0, x = 0, end = 0;
        for (find_support(lattice, 0, number, &x, &end); x < end; x++)
            rank = highest[x] > rank ? highest[x] : rank;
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
    int32_t row[TRC_MAX_VOLUME_SIDE], highest[2][TRC_MAX_VOLUME_SIDE];
    int width = lattice->scan.size[0], stride = lattice->stride[1], first = 0, end = 0;
    find_support(lattice, 2, slice, &first, &end);
    memset(highest[0], 0, width * sizeof *row);
    for (int number = 0; number < lattice->nodes[1]; number++) {
        int32_t *here = highest[number % 2], *next = highest[1 - number % 2];
        memset(next, 0, width * sizeof *row);
        for (int y = number * stride; y < (number + 1) * stride && y < lattice->scan.size[1]; y++)
            for (int z = first; z < end; z++) {
                rank_row(lattice, &ranks, y, z, row);
                raise_row(here, row, width);
                if (y % stride)
                    raise_row(next, row, width);
            }
        write_nodes(lattice, &ranks, here, number, slice);
    }
}
