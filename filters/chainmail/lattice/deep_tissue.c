#include "chainmail/lattice/deep_tissue.h"

#include <stdlib.h>
#include <string.h>

/* A breadth-first search inwards. The queue ends up holding the nodes by rising depth. */
typedef struct search {
    uint8_t *visited;
    int32_t *queue;
    size_t count;
} search;

static void visit(search *search, ptrdiff_t node)
{
    if (!search->visited[node])
        search->queue[search->count++] = (int32_t)node;
    search->visited[node] = true;
}

static void visit_grab(search *search, const trc_lattice *lattice, const trc_pull *pull)
{
    trc_ball ball = trc_grab_ball(pull);
    trc_box box = trc_ball_indices(lattice, lattice->stride, ball, trc_real_indices(lattice));
    TRC_FOR_BOX (index, box)
        if (lattice->materials[trc_node_at(lattice, index)])
            visit(search, trc_node_at(lattice, index));
}

bool trc_mark_deepest(const trc_lattice *lattice, const trc_pull *pulls, int pull_count,
                      uint8_t *marks, uint8_t mark)
{
    size_t count = (uint32_t)lattice->count;
    search search = {marks, malloc(count * sizeof(int32_t)), 0};
    if (!search.queue)
        return false;
    for (ptrdiff_t node = 0; node < lattice->count; node++)
        if (lattice->materials[node] && (lattice->links[node] & TRC_ALL_LINKS) != TRC_ALL_LINKS)
            visit(&search, node);
    for (int pull = 0; pull < pull_count; pull++)
        visit_grab(&search, lattice, &pulls[pull]);
    /* `starts` says where each depth begins in the queue. No node is deeper than half the lattice's
     * side. */
    int32_t starts[TRC_MAX_VOLUME_SIDE / 2 + 2];
    int depths = 0;
    for (size_t next = 0; next < search.count;) {
        starts[depths++] = (int32_t)next;
        for (size_t end = search.count; next < end; next++)
            for (int direction = 0; direction < TRC_DIRECTIONS; direction++)
                if (lattice->links[search.queue[next]] >> direction & 1)
                    visit(&search, search.queue[next] + trc_neighbour_step(lattice, direction));
    }
    memset(marks, 0, count);
    int least_depth = (7 * (depths - 1) + 9) / 10; /* 70% of the greatest, rounded up */
    for (size_t i = depths > 1 ? (size_t)starts[least_depth] : search.count; i < search.count; i++)
        marks[search.queue[i]] = mark;
    free(search.queue);
    return true;
}
