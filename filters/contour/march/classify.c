/* Loads a strip's samples and classifies them into bit planes (see strip.h), so that marching can
 * skip 64 cells at a time. */
#include "base/simd/simd.h"
#include "base/volume_line.h"
#include "contour/march/strip.h"

enum { LANES = TRC_LANES / 2 };

typedef int64_t double_mask __attribute__((vector_size(sizeof(trc_doubles))));

TRC_INLINE trc_doubles load(const double *source)
{
    return (trc_doubles)trc_load(source);
}

TRC_INLINE trc_doubles splat(double x)
{
    return x - (trc_doubles){0};
}

/* Compares 64 numbers with those at `others`, or with `level` if `others` is NULL. Returns a bit
 * for each that is equal or, without `equal`, greater or equal. */
TRC_INLINE uint64_t compare(const double *numbers, const double *others, double level, bool equal)
{
    uint64_t bits = 0;
#pragma GCC unroll 32
    for (int i = 0; i < 64; i += LANES) {
        trc_doubles a = load(numbers + i), b = others ? load(others + i) : splat(level);
        bits |= (uint64_t)(equal ? trc_doubles_equal(a, b) : trc_doubles_at_least(a, b)) << i;
    }
    return bits;
}

static void find_range(const double *samples, int count, double range[2])
{
    double low = INFINITY, high = -INFINITY;
#pragma omp simd reduction(min : low) reduction(max : high)
    for (int x = 0; x < count; x++) {
        low = samples[x] < low ? samples[x] : low;
        high = samples[x] > high ? samples[x] : high;
    }
    range[0] = low, range[1] = high;
}

/* Replaces the samples as trc_background_mask describes. A NaN sample stays NaN. */
static void apply_mask(trc_background_mask mask, double *samples, int count)
{
    bool keeps = isnan(mask.inside);
    for (int x = 0; x < count; x++) {
        double inside = (keeps | (samples[x] != samples[x])) ? samples[x] : mask.inside;
        samples[x] = samples[x] == mask.background ? mask.outside : inside;
    }
}

void TRC_KERNEL(trc_load_strip)(trc_strip *strip, int slice, int first_row)
{
    const trc_contourer *job = strip->job;
    memset(strip->bits, 0,
           sizeof(uint64_t) * (trc_strip_bits(strip, TRC_BIT_PLANE_COUNT, -1) - strip->bits));
    for (int row = -1; row <= strip->rows + 1; row++) {
        double *samples = trc_strip_samples(strip, row);
        int y = first_row + row, count = y >= 0 && y < job->height ? job->width : 0;
        if (count)
            trc_volume_read_line(&job->request.volume, trc_slice_row_start(job, slice, y),
                                 job->steps[0], count, samples);
        if (job->mask.used)
            apply_mask(job->mask, samples, count);
        for (int x = count; x < strip->stride; x++)
            samples[x] = NAN;
        uint64_t *valid = trc_strip_bits(strip, TRC_BIT_VALID, row);
        for (ptrdiff_t word = 0; word < strip->words; word++)
            valid[word] = compare(samples + 64 * word, NULL, -INFINITY, false);
        if (job->level_count > 1)
            find_range(samples, count, strip->ranges[row + 1]);
        if (row < 0)
            continue;
        const uint64_t *below = trc_strip_bits(strip, TRC_BIT_VALID, row - 1);
        uint64_t *valid_cells = trc_strip_bits(strip, TRC_BIT_VALID_CELL, row - 1);
        for (int w = 0; w < strip->words; w++)
            valid_cells[w] = valid[w] & trc_right_neighbour_bits(valid + w) & below[w] &
                             trc_right_neighbour_bits(below + w);
    }
}

/* Classifies one row of samples against a single level. If the level lies beyond the row's range,
 * no sample needs comparing. */
static void classify_at_level(const trc_strip *strip, int row)
{
    const double *samples = trc_strip_samples(strip, row), *range = strip->ranges[row + 1];
    double level = strip->levels[0];
    uint64_t *inside = trc_strip_bits(strip, TRC_BIT_INSIDE, row);
    uint64_t *equal = trc_strip_bits(strip, TRC_BIT_ON_LEVEL, row);
    bool out_of_range = strip->job->level_count > 1 && (level < range[0] || level > range[1]);
    for (ptrdiff_t w = 0; w < strip->words; w++) {
        inside[w] = out_of_range ? -(uint64_t)(level < range[0])
                                 : compare(samples + 64 * w, NULL, level, false);
        equal[w] = out_of_range || !inside[w] ? 0 : compare(samples + 64 * w, NULL, level, true);
    }
    uint64_t *x_crossings = trc_strip_bits(strip, TRC_BIT_X_CROSSING, row);
    for (int w = 0; w < strip->words; w++)
        x_crossings[w] = inside[w] ^ trc_right_neighbour_bits(inside + w);
    for (int w = 0; row >= 0 && w < strip->words; w++)
        trc_strip_bits(strip, TRC_BIT_Y_CROSSING, row - 1)[w] =
            inside[w] ^ trc_strip_bits(strip, TRC_BIT_INSIDE, row - 1)[w];
}

/* Sets each sample's class in one row to the number of levels that it is at or above, and marks the
 * samples that equal a level. */
static void count_levels(const trc_strip *strip, int row, double *classes)
{
    const double *samples = trc_strip_samples(strip, row), *range = strip->ranges[row + 1];
    uint64_t *equal = trc_strip_bits(strip, TRC_BIT_ON_LEVEL, row);
    int next = 0;
    while (next < strip->level_count && strip->levels[next] < range[0])
        next++;
    for (int x = 0; x < strip->stride; x++)
        classes[x] = next;
    memset(equal, 0, sizeof *equal * strip->words);
    for (; next < strip->level_count && strip->levels[next] <= range[1]; next++) {
        double level = strip->levels[next];
        for (int x = 0; x < 64 * strip->words; x += LANES) {
            double_mask one = (load(samples + x) >= level) & (double_mask)splat(1);
            trc_store(classes + x, (trc_ints)(load(classes + x) + (trc_doubles)one));
        }
        for (ptrdiff_t w = 0; w < strip->words; w++)
            equal[w] |= compare(samples + 64 * w, NULL, level, true);
    }
}

/* Classifies one row of samples into bands or labels. */
static void classify_bands_or_labels(const trc_strip *strip, int row)
{
    const trc_contourer *job = strip->job;
    bool labels = job->request.mode == TRC_CONTOUR_LABELS;
    double *classes =
        labels ? trc_strip_samples(strip, row) : strip->classes + (row & 1) * strip->stride;
    const double *below =
        labels ? classes - (row >= 0) * strip->stride : strip->classes + (~row & 1) * strip->stride;
    if (!labels)
        count_levels(strip, row, classes);
    for (ptrdiff_t w = 0; w < strip->words; w++) {
        const double *own = classes + 64 * w;
        trc_strip_bits(strip, TRC_BIT_INSIDE, row)[w] =
            labels ? ~compare(own, NULL, job->request.background, true)
                   : compare(own, NULL, 1, false) &
                         ~compare(own, NULL, strip->level_count + job->open_top, false);
        trc_strip_bits(strip, TRC_BIT_X_CROSSING, row)[w] = ~compare(own, own + 1, 0, true);
        if (row >= 0)
            trc_strip_bits(strip, TRC_BIT_Y_CROSSING, row - 1)[w] =
                ~compare(own, below + 64 * w, 0, true);
    }
}

/* A bit plane as one flat array, in which `up` words lead to the next row. An empty word separates
 * the rows, so a single loop can run through all of them. */
typedef struct plane {
    uint64_t *at;
    ptrdiff_t up;
} plane;

TRC_INLINE plane plane_of(const trc_strip *strip, int number)
{
    return (plane){trc_strip_bits(strip, number, 0), strip->words + 1};
}

/* Marks the cells of word `w` of which any corner is set in the plane. */
TRC_INLINE uint64_t at_any_corner(plane p, ptrdiff_t w)
{
    return p.at[w] | trc_right_neighbour_bits(p.at + w) | p.at[w + p.up] |
           trc_right_neighbour_bits(p.at + w + p.up);
}

/* Marks the cells of word `w` of which all four neighbours are set in the plane. */
TRC_INLINE uint64_t at_every_side(plane p, ptrdiff_t w)
{
    return trc_left_neighbour_bits(p.at + w) & trc_right_neighbour_bits(p.at + w) & p.at[w - p.up] &
           p.at[w + p.up];
}

/* Marks the cells of word `w` whose corners are not all of one class. Three sides suffice, since a
 * class cannot change on the fourth alone. */
TRC_INLINE uint64_t find_mixed(plane x_crossings, plane y_crossings, ptrdiff_t w)
{
    return x_crossings.at[w] | x_crossings.at[w + x_crossings.up] | y_crossings.at[w];
}

void TRC_KERNEL(trc_classify_strip)(const trc_strip *strip)
{
    const trc_contourer *job = strip->job;
    for (int row = -1; row <= strip->rows + 1; row++)
        (job->multi_valued ? classify_bands_or_labels : classify_at_level)(strip, row);
    plane inside = plane_of(strip, TRC_BIT_INSIDE), equal = plane_of(strip, TRC_BIT_ON_LEVEL);
    plane x_crossings = plane_of(strip, TRC_BIT_X_CROSSING),
          y_crossings = plane_of(strip, TRC_BIT_Y_CROSSING);
    plane valid_cells = plane_of(strip, TRC_BIT_VALID_CELL),
          full = plane_of(strip, TRC_BIT_FULL_CELL);
    uint64_t *regular = plane_of(strip, TRC_BIT_REGULAR_CELL).at,
             *irregular = plane_of(strip, TRC_BIT_IRREGULAR_CELL).at;
    ptrdiff_t up = full.up, end = strip->rows * up;
#pragma omp simd
    for (ptrdiff_t w = -up; w < end + up; w++)
        full.at[w] = valid_cells.at[w] & inside.at[w] & ~find_mixed(x_crossings, y_crossings, w);
    /* The job's options become masks of all ones or all zeros, so that the loop has no branch. */
    uint64_t needs_loops = -(uint64_t)job->needs_loops,
             needs_segments = -(uint64_t)job->needs_segments;
    uint64_t multi_valued = -(uint64_t)job->multi_valued;
#pragma omp simd
    for (ptrdiff_t w = 0; w < end; w++) {
        uint64_t mixed = valid_cells.at[w] & find_mixed(x_crossings, y_crossings, w);
        uint64_t on_boundary = needs_loops & ~at_every_side(valid_cells, w);
        uint64_t special = at_any_corner(equal, w) | on_boundary;
        regular[w] = mixed & ~special & ~multi_valued;
        /* An outline can run along a side of a full cell, unless full cells surround it. */
        uint64_t full_with_outline =
            full.at[w] & needs_segments & special & ~at_every_side(full, w);
        irregular[w] = (mixed & ~regular[w]) | full_with_outline;
    }
}
