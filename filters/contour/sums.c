/* Measures the loops that start in a patch, and adds up the samples in its regions. */
#include "base/volume_line.h"
#include "contour/loops.h"
#include "contour/strip.h"

static bool measure_loop(const trc_loops *loops, int32_t link)
{
    trc_spot origin;
    size_t count = 0;
    trc_spot *points = trc_gather_loop(loops, link, false, &origin, &count);
    if (!points)
        return false;
    double twice = 0, x = 0, y = 0, perimeter = 0;
    trc_spot a = points[count - 1];
    for (size_t i = 0; i < count; a = points[i++]) {
        trc_spot b = points[i];
        double cross = a.x * b.y - b.x * a.y;
        twice += cross;
        x += (a.x + b.x) * cross;
        y += (a.y + b.y) * cross;
        perimeter += sqrt((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
    }
    const double *metric = loops->job->metric;
    trc_tally *tally = &loops->tallies[link];
    tally->area = twice / 2;
    tally->moments[0] = x / 6 + tally->area * (metric[0] * origin.x + metric[1] * origin.y);
    tally->moments[1] = y / 6 + tally->area * metric[2] * origin.y;
    tally->perimeter = perimeter;
    tally->holes = twice < 0;
    tally->diameter = twice < 0 ? 0 : trc_diameter_of(points, count);
    return true;
}

static inline void add_samples(const double *samples, int first, int last, trc_sum *sum)
{
    double total = 0, count = 0;
#pragma omp simd reduction(+ : total, count) if (last - first > 16)
    for (int x = first; x <= last; x++) {
        total += isnan(samples[x]) ? 0 : samples[x];
        count += isnan(samples[x]) ? 0 : 1;
    }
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
        trc_volume_read_line(&job->request.volume,
                             trc_slice_of(job, layer) * job->steps[2] + y * job->steps[1],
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
    double *samples = trc_spare(job, job->width, sizeof *samples);
    if (samples)
        sum_samples(&loops, layer, strip, samples);
}
