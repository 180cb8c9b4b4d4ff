/* Gathers a layer's loops into regions: those with a span between them, or that touch, are one. */
#include "contour/loops.h"

#include <math.h>

static void absorb(trc_tally *region, const trc_tally *part)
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

void TRC_KERNEL(trc_unite_layer)(const void *contourer, int number)
{
    trc_loops loops = trc_loops_of(contourer, number);
    for (int strip = 0; strip < loops.job->strip_count; strip++) {
        const trc_span *spans = trc_items(&loops.patches[strip], TRC_SPANS);
        int32_t first = trc_first_link(&loops, strip);
        for (int32_t i = 0; i < loops.patches[strip].counts[TRC_SPANS]; i++)
            trc_unite(loops.links, first + spans[i].fragments[0], first + spans[i].fragments[1]);
    }
    for (const trc_start *start = loops.starts; start < loops.starts + loops.layer->start_count;
         start++)
        if (!isnan(start->sample))
            absorb(&loops.tallies[start->fragment], &(trc_tally){.samples = {start->sample, 1}});
    /* A parent comes before its children, so it has found its root by then. */
    for (int32_t link = 0; link < loops.layer->fragment_count; link++) {
        int32_t root = loops.links[link].parent = loops.links[loops.links[link].parent].parent;
        trc_tally *part = &loops.tallies[link], *region = &loops.tallies[root];
        if (loops.links[link].loop == link && !part->holes) {
            part->next_outer = region->first_outer;
            region->first_outer = link;
        }
        if (root != link)
            absorb(region, part);
        loops.layer->region_count += root == link;
    }
}

static trc_region describe(const trc_loops *loops, int32_t root, int slice)
{
    const trc_contourer *job = loops->job;
    const trc_tally *tally = &loops->tallies[root];
    trc_region region = {.slice = slice + job->request.numbers[job->request.axis],
                         .holes = tally->holes,
                         .value = trc_path_of(loops, root).fragment->owner,
                         .area = tally->area,
                         .perimeter = tally->perimeter,
                         .diameter = tally->diameter,
                         .mean = tally->samples.total / tally->samples.count};
    double y = tally->moments[1] / tally->area / job->metric[2];
    double x = (tally->moments[0] / tally->area - job->metric[1] * y) / job->metric[0];
    for (int axis = 0; axis < 3; axis++)
        region.centroid[axis] = job->to_world[3][axis] + slice * job->to_world[2][axis] +
                                y * job->to_world[1][axis] + x * job->to_world[0][axis];
    if (tally->first_outer >= 0 && loops->tallies[tally->first_outer].next_outer >= 0) {
        trc_ring ring = TRC_KERNEL(trc_gather_loop)(loops, tally->first_outer, true);
        region.diameter = ring.x ? TRC_KERNEL(trc_diameter_of)(ring) : NAN;
    }
    return region;
}

void TRC_KERNEL(trc_describe_layer)(const void *contourer, int number)
{
    trc_loops loops = trc_loops_of(contourer, number);
    trc_region *regions = (trc_region *)loops.job->regions.data + loops.layer->first_region;
    for (int32_t link = 0; link < loops.layer->fragment_count; link++)
        if (loops.links[link].parent == link)
            *regions++ = describe(&loops, link, trc_slice_of(loops.job, number));
}
