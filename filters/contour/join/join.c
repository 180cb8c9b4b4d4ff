/* Joins a layer's chains into closed loops, across strips and through junctions. Then it splits the
 * loops into the output's lines. */
#include "contour/join/join.h"

#include "contour/march/workers.h"

#include <math.h>
#include <stdlib.h>

static int compare_starts(const void *first, const void *second)
{
    const trc_chain_start *a = first, *b = second;
    if (a->position.y != b->position.y)
        return a->position.y < b->position.y ? -1 : 1;
    if (a->position.x != b->position.x)
        return a->position.x < b->position.x ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

/* Breaks ties by chain, so that the order does not depend on how qsort() works. */
static int order_starts(const void *first, const void *second)
{
    int order = compare_starts(first, second);
    return order
               ? order
               : ((const trc_chain_start *)first)->chain - ((const trc_chain_start *)second)->chain;
}

int32_t trc_find_chain_start(const trc_layer_loops *loops, trc_chain_start start)
{
    int32_t low = 0, high = loops->layer->start_count;
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        if (compare_starts(&loops->starts[middle], &start) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Initialises each chain's node, and lists the starts of the open chains in sorted order. A closed
 * chain needs no joining: it is a loop and a line already. */
static void list_starts(const trc_layer_loops *loops)
{
    trc_contour_layer *layer = loops->layer;
    for (int32_t strip = 0, node = 0; strip < loops->job->strip_count; strip++) {
        const trc_iso_chain *chains = trc_strip_items(&loops->meshes[strip], TRC_STRIP_CHAINS);
        for (int32_t i = 0; i < loops->meshes[strip].counts[TRC_STRIP_CHAINS]; i++, node++) {
            if (chains[i].closed) {
                loops->nodes[node] = (trc_loop_node){.strip = strip,
                                                     .next = node,
                                                     .loop = node,
                                                     .parent = node,
                                                     .line = layer->line_count++,
                                                     .corner = layer->corner_count,
                                                     .ends_line = true};
                layer->corner_count += chains[i].count;
                continue;
            }
            loops->nodes[node] =
                (trc_loop_node){.strip = strip, .next = -1, .loop = -1, .parent = node, .line = -1};
            trc_chain_path path = trc_chain_path_of(loops, node);
            loops->starts[layer->start_count++] =
                (trc_chain_start){trc_chain_point(&path, 0), chains[i].value, node, NAN};
        }
    }
    qsort(loops->starts, layer->start_count, sizeof(trc_chain_start), order_starts);
}

/* Returns a pseudo-angle from 0 to 4, which rises with the anticlockwise angle from `back` to
 * `on`. */
static double pseudo_angle(trc_slice_point back, trc_slice_point on)
{
    double cross = back.x * on.y - back.y * on.x, dot = back.x * on.x + back.y * on.y;
    double ratio = dot / (fabs(cross) + fabs(dot));
    return cross >= 0 ? 1 - ratio : 3 + ratio;
}

/* Chooses the chain that follows chain `node`, and returns its index in `starts`, or -1 if none is
 * free. Where several leave one junction it takes the sharpest right turn. That follows the
 * outside, so regions that touch at a point count as one. Sets `point` to the index of the first
 * start at that junction, which identifies the junction. */
static int32_t choose_next(const trc_layer_loops *loops, int32_t node, int32_t *point)
{
    trc_chain_path path = trc_chain_path_of(loops, node);
    trc_chain_start end = {trc_chain_point(&path, path.chain->count - 1), path.chain->value, 0, 0};
    trc_slice_point before = trc_chain_point(&path, path.chain->count - 2);
    trc_slice_point back = {before.x - end.position.x, before.y - end.position.y};
    int32_t best = -1;
    double least = 5;
    *point = trc_find_chain_start(loops, end);
    for (int32_t i = *point;
         i < loops->layer->start_count && compare_starts(&loops->starts[i], &end) == 0; i++) {
        trc_unite_regions(loops->nodes, node, loops->starts[i].chain);
        if (loops->nodes[loops->starts[i].chain].loop != -1)
            continue;
        trc_chain_path next = trc_chain_path_of(loops, loops->starts[i].chain);
        trc_slice_point after = trc_chain_point(&next, 1);
        double turn = pseudo_angle(
            back, (trc_slice_point){after.x - end.position.x, after.y - end.position.y});
        if (turn < least)
            least = turn, best = i;
    }
    return best;
}

/* Links `members` into a loop, and numbers its lines. Chains on the boundary of the data are not
 * drawn, so they split the loop into open lines. A loop without any is one closed line. */
static void close_loop(const trc_layer_loops *loops, const int32_t *members, int32_t count)
{
    trc_contour_layer *layer = loops->layer;
    int32_t start = 0;
    for (int32_t i = 0; i < count; i++) {
        loops->nodes[members[i]].next = members[(i + 1) % count];
        loops->nodes[members[i]].loop = members[0];
        start = trc_chain_path_of(loops, members[i]).chain->on_boundary ? i + 1 : start;
    }
    bool begun = false;
    for (int32_t i = 0; i < count; i++) {
        trc_loop_node *node = &loops->nodes[members[(start + i) % count]];
        const trc_iso_chain *chain = trc_chain_path_of(loops, (int32_t)(node - loops->nodes)).chain;
        if (chain->on_boundary)
            continue;
        node->line = begun ? -1 : layer->line_count++;
        node->corner = layer->corner_count;
        node->ends_line = i + 1 == count || trc_chain_path_of(loops, node->next).chain->on_boundary;
        layer->corner_count += chain->count - !node->ends_line;
        begun = !node->ends_line;
    }
}

/* Walks from chain to chain, and keeps the trail on a stack. When the trail returns to a point that
 * is on it, the chains since that point form a loop, and are popped. */
void trc_join_chains(const void *contourer, int number)
{
    enum { ON_TRAIL = -2 };
    trc_layer_loops loops = trc_loops_of_layer(contourer, number);
    list_starts(&loops);
    int32_t count = loops.layer->start_count;
    int32_t *trail = trc_contour_scratch(contourer, count, sizeof(int32_t[3]));
    if (!trail)
        return;
    /* `points` has the junction at each depth of the trail, and `depths` the reverse, or -1. */
    int32_t *points = trail + count, *depths = points + count;
    for (int32_t i = 0; i < count; i++)
        depths[i] = -1;
    for (int32_t first = 0; first < count; first++) {
        if (loops.nodes[loops.starts[first].chain].loop != -1)
            continue;
        int32_t depth = 0, point = trc_find_chain_start(&loops, loops.starts[first]);
        for (int32_t next = first; next >= 0;) {
            int32_t node = trail[depth] = loops.starts[next].chain;
            loops.nodes[node].loop = ON_TRAIL;
            points[depth] = point;
            depths[point] = depth++;
            next = choose_next(&loops, node, &point);
            int32_t earlier = depths[point];
            if (earlier < 0)
                continue;
            close_loop(&loops, trail + earlier, depth - earlier);
            while (depth > earlier)
                depths[points[--depth]] = -1;
            next = depth ? next : -1;
        }
    }
}
