/* Gathers the points of a loop from its chains. */
#include "contour/measure/ring.h"

#include "contour/march/workers.h"

/* Returns the chain after `node` in its loop. At the loop's end it returns -1, or with
 * `all_outer_loops` the region's next outer loop. */
static int32_t following(const trc_layer_loops *loops, int32_t node, bool all_outer_loops)
{
    const trc_loop_node *at = &loops->nodes[node];
    return at->next != at->loop ? at->next
           : all_outer_loops    ? loops->sums[at->loop].next_outer
                                : -1;
}

trc_contour_ring TRC_KERNEL(trc_gather_ring)(const trc_layer_loops *loops, int32_t node,
                                             bool all_outer_loops)
{
    trc_contour_ring ring = {0};
    for (int32_t at = node; at >= 0; at = following(loops, at, all_outer_loops))
        ring.count += trc_chain_path_of(loops, at).chain->count - 1;
    /* Each point takes two doubles, and four more for the hulls in trc_ring_diameter(). */
    double *memory = trc_contour_scratch(loops->job, ring.count + 1, sizeof(double[6]));
    if (!memory)
        return ring;
    double *xs = ring.x = memory + 1, *ys = ring.y = xs + ring.count + 1;
    for (int32_t at = node; at >= 0; at = following(loops, at, all_outer_loops)) {
        trc_chain_path path = trc_chain_path_of(loops, at);
        ring.origin = at == node ? trc_chain_point(&path, 0) : ring.origin;
        double wide = loops->job->metric[0], skew = loops->job->metric[1],
               tall = loops->job->metric[2];
        for (int32_t i = 1, count = path.chain->count; i < count; i++) {
            trc_slice_point position = trc_chain_point(&path, i);
            *xs++ = wide * (position.x - ring.origin.x) + skew * (position.y - ring.origin.y);
            *ys++ = tall * (position.y - ring.origin.y);
        }
    }
    ring.x[-1] = xs[-1], ring.y[-1] = ys[-1];
    return ring;
}
