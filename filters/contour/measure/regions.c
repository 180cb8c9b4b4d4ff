/* Groups a layer's loops into regions, and describes each region. Two loops belong to one region if
 * they touch or have a span between them. That pairs holes with outer loops, with no
 * point-in-polygon test. */
#include "contour/measure/measure.h"
#include "contour/measure/ring.h"

#include <math.h>

static void add_sums(trc_region_sums *region, const trc_region_sums *part)
{
    region->area += part->area;
    region->moments[0] += part->moments[0];
    region->moments[1] += part->moments[1];
    region->perimeter += part->perimeter;
    region->diameter = part->diameter > region->diameter ? part->diameter : region->diameter;
    region->samples.total += part->samples.total;
    region->samples.count += part->samples.count;
    region->holes += part->holes;
}

void TRC_KERNEL(trc_group_regions)(const void *contourer, int number)
{
    trc_layer_loops loops = trc_loops_of_layer(contourer, number);
    for (int strip = 0; strip < loops.job->strip_count; strip++) {
        const trc_scanline_span *spans = trc_strip_items(&loops.meshes[strip], TRC_STRIP_SPANS);
        int32_t first = trc_first_loop_node(&loops, strip);
        for (int32_t i = 0; i < loops.meshes[strip].counts[TRC_STRIP_SPANS]; i++)
            trc_unite_regions(loops.nodes, first + spans[i].chains[0], first + spans[i].chains[1]);
    }
    for (const trc_chain_start *start = loops.starts;
         start < loops.starts + loops.layer->start_count; start++)
        if (!isnan(start->sample))
            add_sums(&loops.sums[start->chain], &(trc_region_sums){.samples = {start->sample, 1}});
    /* Adds each loop's sums to those of its root. A parent has a lower index than its children, so
     * it points at the root by the time that they are reached. */
    for (int32_t node = 0; node < loops.layer->chain_count; node++) {
        int32_t root = loops.nodes[node].parent = loops.nodes[loops.nodes[node].parent].parent;
        trc_region_sums *part = &loops.sums[node], *region = &loops.sums[root];
        if (loops.nodes[node].loop == node && !part->holes) {
            part->next_outer = region->first_outer;
            region->first_outer = node;
        }
        if (root != node)
            add_sums(region, part);
        loops.layer->region_count += root == node;
    }
}

static trc_region describe(const trc_layer_loops *loops, int32_t root, int slice)
{
    const trc_contourer *job = loops->job;
    const trc_region_sums *sums = &loops->sums[root];
    trc_region region = {.slice = slice + job->request.numbers[job->request.axis],
                         .holes = sums->holes,
                         .value = trc_chain_path_of(loops, root).chain->value,
                         .area = sums->area,
                         .perimeter = sums->perimeter,
                         .diameter = sums->diameter,
                         .mean = sums->samples.total / sums->samples.count};
    double y = sums->moments[1] / sums->area / job->metric[2];
    double x = (sums->moments[0] / sums->area - job->metric[1] * y) / job->metric[0];
    for (int axis = 0; axis < 3; axis++)
        region.centroid[axis] = job->to_world[3][axis] + slice * job->to_world[2][axis] +
                                y * job->to_world[1][axis] + x * job->to_world[0][axis];
    /* If the region has several outer loops, its diameter may run from one to another. */
    if (sums->first_outer >= 0 && loops->sums[sums->first_outer].next_outer >= 0) {
        trc_contour_ring ring = TRC_KERNEL(trc_gather_ring)(loops, sums->first_outer, true);
        region.diameter = ring.x ? TRC_KERNEL(trc_ring_diameter)(ring) : NAN;
    }
    return region;
}

void TRC_KERNEL(trc_describe_regions)(const void *contourer, int number)
{
    trc_layer_loops loops = trc_loops_of_layer(contourer, number);
    trc_region *regions = (trc_region *)loops.job->regions.data + loops.layer->first_region;
    for (int32_t node = 0; node < loops.layer->chain_count; node++)
        if (loops.nodes[node].parent == node)
            *regions++ = describe(&loops, node, trc_layer_slice(loops.job, number));
}
