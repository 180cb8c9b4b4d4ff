/* Measures the loops that start in a strip mesh, and adds up the samples inside its regions. */
#include "base/simd/simd.h"
#include "base/volume_line.h"
#include "contour/march/march.h"
#include "contour/march/workers.h"
#include "contour/measure/measure.h"
#include "contour/measure/ring.h"

#include <math.h>

/* Finds a loop's area and first moments by the shoelace formula, and its perimeter and diameter. A
 * hole runs clockwise, so its area is negative. Returns false if memory runs out. */
static bool measure_loop(const trc_layer_loops *loops, int32_t node)
{
    trc_contour_ring ring = TRC_KERNEL(trc_gather_ring)(loops, node, false);
    if (!ring.x)
        return false;
    double twice_area = 0, x = 0, y = 0, perimeter = 0;
#pragma omp simd reduction(+ : twice_area, x, y, perimeter)
    for (ptrdiff_t i = 0; i < ring.count; i++) {
        double ax = ring.x[i - 1], ay = ring.y[i - 1], bx = ring.x[i], by = ring.y[i];
        double cross = ax * by - bx * ay;
        twice_area += cross;
        x += (ax + bx) * cross;
        y += (ay + by) * cross;
        perimeter += sqrt((bx - ax) * (bx - ax) + (by - ay) * (by - ay));
    }
    trc_slice_point origin = ring.origin;
    const double *metric = loops->job->metric;
    trc_region_sums *sums = &loops->sums[node];
    sums->area = twice_area / 2;
    sums->moments[0] = x / 6 + sums->area * (metric[0] * origin.x + metric[1] * origin.y);
    sums->moments[1] = y / 6 + sums->area * metric[2] * origin.y;
    sums->perimeter = perimeter;
    sums->holes = twice_area < 0;
    sums->diameter = twice_area < 0 ? 0 : TRC_KERNEL(trc_ring_diameter)(ring);
    return true;
}

/* Adds the samples from `first` to `last` to `sum`, except for NaN. It masks whole vectors, since
 * most spans are too short for a scalar tail to pay. So it reads up to a vector past `last`. */
static inline void add_samples(const double *samples, int first, int last, trc_sample_sum *sum)
{
    enum { LANES = TRC_LANES / 2 };
    typedef int64_t mask __attribute__((vector_size(sizeof(trc_doubles))));
    static const double lanes[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    trc_doubles totals = {0};
    int count = 0;
    for (int x = first; x <= last; x += LANES) {
        trc_doubles values = (trc_doubles)trc_load(samples + x);
        mask counts = (values >= -INFINITY) & ((trc_doubles)trc_load(lanes) <= (double)(last - x));
        totals += (trc_doubles)((mask)values & counts);
        count +=
            LANES - __builtin_popcount(trc_doubles_equal((trc_doubles)counts, (trc_doubles){0}));
    }
    double total = 0;
    for (int lane = 0; lane < LANES; lane++)
        total += totals[lane];
    sum->total += total;
    sum->count += count;
}

/* Adds up the samples in the strip's regions. A sample that lies exactly on an outline starts a
 * chain, so it is stored with that start and blanked here. Every other sample of a region lies in a
 * span. */
static void sum_samples(const trc_layer_loops *loops, int layer, int strip, double *samples)
{
    const trc_contourer *job = loops->job;
    const trc_strip_mesh *mesh = &loops->meshes[strip];
    const trc_scanline_span *spans = trc_strip_items(mesh, TRC_STRIP_SPANS);
    int first_row = trc_strip_first_row(job, strip), next = 0;
    int rows = trc_strip_row_count(job, strip) + (strip + 1 == job->strip_count);
    trc_chain_start *start =
        loops->starts + trc_find_chain_start(loops, (trc_chain_start){.position = {-1, first_row}});
    const trc_chain_start *end = loops->starts + loops->layer->start_count;
    const double *levels = job->levels + layer % job->layers_per_slice;
    for (int row = 0; row < rows; row++) {
        int y = first_row + row;
        while (start < end && start->position.y < y)
            start++;
        if (!(next < mesh->counts[TRC_STRIP_SPANS] && spans[next].row == row) &&
            !(start < end && start->position.y == y))
            continue;
        trc_volume_read_line(&job->request.volume,
                             trc_slice_row_start(job, trc_layer_slice(job, layer), y),
                             job->steps[0], job->width, samples);
        for (; start < end && start->position.y == y; start++) {
            int x = (int)start->position.x;
            if (x != start->position.x ||
                trc_region_value_of(job, levels, job->multi_valued ? job->level_count : 1,
                                    samples[x]) != start->value)
                continue;
            start->sample = samples[x];
            samples[x] = NAN;
        }
        for (; next < mesh->counts[TRC_STRIP_SPANS] && spans[next].row == row; next++)
            add_samples(
                samples, spans[next].first, spans[next].last,
                &loops->sums[trc_first_loop_node(loops, strip) + spans[next].chains[0]].samples);
    }
}

void TRC_KERNEL(trc_measure_strip)(const void *contourer, int item)
{
    const trc_contourer *job = contourer;
    int layer = item / job->strip_count, strip = item % job->strip_count;
    trc_layer_loops loops = trc_loops_of_layer(job, layer);
    int32_t first = trc_first_loop_node(&loops, strip);
    for (int32_t node = first; node < first + loops.meshes[strip].counts[TRC_STRIP_CHAINS];
         node++) {
        loops.sums[node] = (trc_region_sums){.first_outer = -1, .next_outer = -1};
        if (loops.nodes[node].loop == node && !measure_loop(&loops, node))
            return;
    }
    double *samples = trc_contour_scratch(job, job->width + TRC_LANES, sizeof *samples);
    if (samples)
        sum_samples(&loops, layer, strip, samples);
}
