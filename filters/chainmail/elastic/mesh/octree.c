/* Chooses the leaves of an octree over the soft tissue. A node's *coarseness* says how large a
 * block it can bear. It grows with the node's distances from the handles and from the cuts,
 * measured along links, so tissue behind a cut or a skull counts as far away. Blocks are split in
 * order of side over coarseness, until there are as many as the solver can take. */
#include "chainmail/elastic/mesh/mesh.h"

enum {
    MOST_BLOCKS = 3600,
    MOST_ROOTS = 512,
    MOST_LEVELS = 16,
    NO_TISSUE = UINT16_MAX,
    /* In links: the distances at which coarseness has doubled, and those at which it stops. */
    HANDLE_SCALE = 24,
    CUT_SCALE = 3,
    FAR_FROM_HANDLES = 120,
    FAR_FROM_CUTS = 24
};

/* Each level has the least coarseness in each block of side 2^level. */
typedef struct pyramid {
    uint16_t *levels[MOST_LEVELS];
    trc_box boxes[MOST_LEVELS];
    int top;
} pyramid;

/* Runs a breadth-first search along links from the first `count` nodes of `queue`, through the
 * roles up to `highest_role` but never through what stays still. `nearness` falls by one with
 * each link, from the value that the first nodes have, and is zero for nodes that are not reached.
 */
static void spread(const trc_mesh *mesh, int32_t *queue, size_t count, int highest_role,
                   uint8_t *nearness)
{
    const trc_lattice *lattice = mesh->lattice;
    for (size_t next = 0; next < count && nearness[queue[next]] > 1; next++)
        for (int links = lattice->links[queue[next]] & TRC_ALL_LINKS; links; links &= links - 1) {
            ptrdiff_t other = trc_linked_node(lattice, queue[next], links);
            if (nearness[other] || mesh->roles[other] == TRC_ROLE_BODY ||
                mesh->roles[other] > highest_role)
                continue;
            nearness[other] = nearness[queue[next]] - 1;
            queue[count++] = (int32_t)other;
        }
}

static void find_nearness(const trc_mesh *mesh, int32_t *queue, uint8_t *to_handles,
                          uint8_t *to_cuts)
{
    const trc_lattice *lattice = mesh->lattice;
    int last_held = 0;
    for (int i = 0; i < mesh->grip_count; i++)
        last_held = mesh->grips[i].body > last_held ? mesh->grips[i].body : last_held;
    size_t count = 0;
    for (int body = 1; body <= last_held; body++)
        TRC_FOR_BOX (index, mesh->bodies[body].indices) {
            ptrdiff_t node = trc_node_at(lattice, index);
            if (mesh->roles[node] != TRC_ROLE_BODY + body)
                continue;
            to_handles[node] = FAR_FROM_HANDLES;
            to_cuts[node] = FAR_FROM_CUTS;
            queue[count++] = (int32_t)node;
        }
    spread(mesh, queue, count, UINT8_MAX, to_handles);
    for (ptrdiff_t node = 0; node < lattice->count; node++)
        if (mesh->roles[node] == TRC_ROLE_SOFT && trc_has_severed_link(lattice, node)) {
            to_cuts[node] = FAR_FROM_CUTS;
            queue[count++] = (int32_t)node;
        }
    spread(mesh, queue, count, TRC_ROLE_SOFT, to_cuts);
}

static void fill_finest_level(const trc_mesh *mesh, const uint8_t *to_handles,
                              const uint8_t *to_cuts, uint16_t *restrict coarseness)
{
    const int *nodes = mesh->lattice->nodes;
    const uint8_t *roles = mesh->roles;
    for (int z = 1; z <= nodes[2]; z++)
        for (int y = 1; y <= nodes[1]; y++, coarseness += nodes[0]) {
            ptrdiff_t first = trc_node_at(mesh->lattice, (int[]){1, y, z});
            for (ptrdiff_t x = 0, width = nodes[0]; x < width; x++) {
                uint16_t value = (HANDLE_SCALE + FAR_FROM_HANDLES - to_handles[first + x]) *
                                 (CUT_SCALE + FAR_FROM_CUTS - to_cuts[first + x]);
                coarseness[x] = roles[first + x] == TRC_ROLE_SOFT ? value : NO_TISSUE;
            }
        }
}

static bool add_level(pyramid *pyramid, trc_arena *scratch)
{
    const int *size = pyramid->boxes[pyramid->top].high;
    const uint16_t *fine = pyramid->levels[pyramid->top++];
    trc_box box = {{0}, {(size[0] + 1) / 2, (size[1] + 1) / 2, (size[2] + 1) / 2}};
    uint16_t *coarse = trc_arena_take(scratch, trc_box_count(box), sizeof *coarse);
    if (!coarse)
        return false;
    pyramid->boxes[pyramid->top] = box;
    pyramid->levels[pyramid->top] = memset(coarse, 0xff, trc_box_count(box) * sizeof *coarse);
    for (int z = 0; z < size[2]; z++)
        for (int y = 0; y < size[1]; y++, fine += size[0]) {
            uint16_t *row = coarse + trc_box_index(box, (int[]){0, y / 2, z / 2});
            for (int x = 0; x < size[0]; x++)
                row[x / 2] = fine[x] < row[x / 2] ? fine[x] : row[x / 2];
        }
    return true;
}

typedef struct leaf_search {
    const pyramid *pyramid;
    float limit;       /* a block is split if its coarseness over its side is below this */
    trc_block *leaves; /* or NULL, only to count them */
    int count;
} leaf_search;

// NOLINTNEXTLINE(misc-no-recursion): an octree has few levels
static void find_leaves(leaf_search *search, int level, trc_box blocks)
{
    const pyramid *pyramid = search->pyramid;
    blocks = trc_box_intersect(blocks, pyramid->boxes[level]);
    TRC_FOR_BOX (at, blocks) {
        int coarseness = pyramid->levels[level][trc_box_index(pyramid->boxes[level], at)];
        if (coarseness == NO_TISSUE || search->count > MOST_BLOCKS)
            continue;
        if (level > 0 && (float)coarseness < search->limit * (float)(1 << level)) {
            const int low[3] = {2 * at[0], 2 * at[1], 2 * at[2]};
            find_leaves(search, level - 1, trc_box_shift((trc_box){{0}, {2, 2, 2}}, low, 1));
            continue;
        }
        if (search->leaves)
            search->leaves[search->count] = (trc_block){
                {(at[0] << level) + 1, (at[1] << level) + 1, (at[2] << level) + 1}, 1 << level};
        search->count++;
    }
}

bool trc_choose_blocks(const trc_mesh *mesh, trc_list *blocks, trc_arena *scratch)
{
    const trc_lattice *lattice = mesh->lattice;
    pyramid pyramid = {.boxes = {trc_box_of_size(lattice->nodes)}};
    int32_t *queue = trc_arena_take(scratch, lattice->count, sizeof *queue);
    uint8_t *to_handles = trc_arena_take(scratch, lattice->count, 1);
    uint8_t *to_cuts = trc_arena_take(scratch, lattice->count, 1);
    pyramid.levels[0] = trc_arena_take(scratch, lattice->count, sizeof(uint16_t));
    if (scratch->failed || !trc_list_reserve(blocks, MOST_BLOCKS + 1, sizeof(trc_block)))
        return false;
    find_nearness(mesh, queue, to_handles, to_cuts);
    fill_finest_level(mesh, to_handles, to_cuts, pyramid.levels[0]);
    while (trc_box_count(pyramid.boxes[pyramid.top]) > MOST_ROOTS)
        if (!add_level(&pyramid, scratch))
            return false;
    /* This bisects for the greatest limit that fits. */
    float fits = 0x1p-16F, too_many = NO_TISSUE;
    for (int step = 0; step < 12; step++) {
        leaf_search trial = {&pyramid, sqrtf(fits * too_many), NULL, 0};
        find_leaves(&trial, pyramid.top, pyramid.boxes[pyramid.top]);
        *(trial.count <= MOST_BLOCKS ? &fits : &too_many) = trial.limit;
    }
    leaf_search search = {&pyramid, fits, blocks->items, 0};
    find_leaves(&search, pyramid.top, pyramid.boxes[pyramid.top]);
    blocks->count = search.count;
    return true;
}
