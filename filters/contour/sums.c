/* Measures the loops that start in a patch, and adds up the samples in its regions. */
#include "base/simd/simd.h"
#include "base/volume_line.h"
#include "contour/loops.h"
#include "contour/strip.h"

static bool measure_loop(const trc_loops *loops, int32_t link)
{
    trc_ring ring = TRC_KERNEL(trc_gather_loop)(loops, link, false);
    if (!ring.x)
        return false;
    double twice = 0, x = 0, y = 0, perimeter = 0;
#pragma omp simd reduction(+ : twice, x, y, perimeter)
    for (ptrdiff_t i = 0; i < ring.count; i++) {
        double ax = ring.x[i - 1], ay = ring.y[i - 1], bx = ring.x[i], by = ring.y[i];
        double cross = ax * by - bx * ay;
        twice += cross;
        x += (ax + bx) * cross;
        y += (ay + by) * cross;
        perimeter += sqrt((bx - ax) * (bx - ax) + (by - ay) * (by - ay));
    }
    trc_spot origin = ring.origin;
    const double *metric = loops->job->metric;
    trc_tally *tally = &loops->tallies[link];
    tally->area = twice / 2;
    tally->moments[0] = x / 6 + tally->area * (metric[0] * origin.x + metric[1] * origin.y);
    tally->moments[1] = y / 6 + tally->area * metric[2] * origin.y;
    tally->perimeter = perimeter;
    tally->holes = twice < 0;
    tally->diameter = twice < 0 ? 0 : TRC_KERNEL(trc_diameter_of)(ring);
    return true;
}

/* A vector at a time, since most spans are short. It reads past `last`. */
static inline void add_samples(const double *samples, int first, int last, trc_sum *sum)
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

/* A sample on an outline starts a fragment, and counts for that; any other lies in a span. */
static void sum_samples(const trc_loops *loops, int layer, int strip, double *samples)
{
    const trc_contourer *job = loops->job;
    const trc_patch *patch = &loops->patches[strip];
    const trc_span *spans = trc_items(patch, TRC_SPANS);
    int first_row = trc_first_row(job, strip), next = 0;
    int rows = trc_rows_in(job, strip) + (strip + 1 == job->strip_count);
    trc_start *start = loops->starts + trc_find_start(loops, (trc_start){.spot = {-1, first_row}});
    const trc_start *end = loops->starts + loops->layer->start_count;
    const double *levels = job->levels + layer % job->layers_per_slice;
    for (int row = 0; row < rows; row++) {
        int y = first_row + row;
        while (start < end && start->spot.y < y)
            start++;
        if (!(next < patch->counts[TRC_SPANS] && spans[next].row == row) &&
            !(start < end && start->spot.y == y))
            continue;
        trc_volume_read_line(&job->request.volume, trc_row_start(job, trc_slice_of(job, layer), y),
                             job->steps[0], job->width, samples);
        for (; start < end && start->spot.y == y; start++) {
            int x = (int)start->spot.x;
            if (x != start->spot.x || trc_owner_of(job, levels, job->tiles ? job->level_count : 1,
                                                   samples[x]) != start->owner)
                continue;
            start->sample = samples[x];
            samples[x] = NAN;
        }
        for (; next < patch->counts[TRC_SPANS] && spans[next].row == row; next++)
            add_samples(
                samples, spans[next].first, spans[next].last,
                &loops->tallies[trc_first_link(loops, strip) + spans[next].fragments[0]].samples);
    }
}

void TRC_KERNEL(trc_sum_patch)(const void *contourer, int item)
{
    const trc_contourer *job = contourer;
    int layer = item / job->strip_count, strip = item % job->strip_count;
    trc_loops loops = trc_loops_of(job, layer);
    int32_t first = trc_first_link(&loops, strip);
    for (int32_t link = first; link < first + loops.patches[strip].counts[TRC_FRAGMENTS]; link++) {
        loops.tallies[link] = (trc_tally){.first_outer = -1, .next_outer = -1};
        if (loops.links[link].loop == link && !measure_loop(&loops, link))
            return;
    }
    double *samples = trc_spare(job, job->width + TRC_LANES, sizeof *samples);
    if (samples)
        sum_samples(&loops, layer, strip, samples);
}
