/* Turns a strip's samples into planes of bits, so that marching can skip 64 cells at a time. */
#include "base/simd/simd.h"
#include "base/volume_line.h"
#include "contour/strip.h"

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

/* Compares 64 numbers with those at `others`, or if there are none with `level`. */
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
    memset(strip->bits, 0, sizeof(uint64_t) * (trc_plane_at(strip, TRC_PLANES, -1) - strip->bits));
    for (int row = -1; row <= strip->rows + 1; row++) {
        double *samples = trc_samples_at(strip, row);
        int y = first_row + row, count = y >= 0 && y < job->height ? job->width : 0;
        if (count)
            trc_volume_read_line(&job->request.volume, trc_row_start(job, slice, y), job->steps[0],
                                 count, samples);
        if (job->mask.used)
            apply_mask(job->mask, samples, count);
        for (int x = count; x < strip->stride; x++)
            samples[x] = NAN;
        uint64_t *valid = trc_plane_at(strip, TRC_VALID, row);
        for (ptrdiff_t word = 0; word < strip->words; word++)
            valid[word] = compare(samples + 64 * word, NULL, -INFINITY, false);
        if (job->level_count > 1)
            find_range(samples, count, strip->ranges[row + 1]);
        if (row < 0)
            continue;
        const uint64_t *below = trc_plane_at(strip, TRC_VALID, row - 1);
        uint64_t *usable = trc_plane_at(strip, TRC_USABLE, row - 1);
        for (int w = 0; w < strip->words; w++)
            usable[w] = valid[w] & trc_from_right(valid + w) & below[w] & trc_from_right(below + w);
    }
}

static void classify_at_level(const trc_strip *strip, int row)
{
    const double *samples = trc_samples_at(strip, row), *range = strip->ranges[row + 1];
    double level = strip->levels[0];
    uint64_t *inside = trc_plane_at(strip, TRC_INSIDE, row);
    uint64_t *equal = trc_plane_at(strip, TRC_EQUAL, row);
    bool beyond = strip->job->level_count > 1 && (level < range[0] || level > range[1]);
    for (ptrdiff_t w = 0; w < strip->words; w++) {
        inside[w] =
            beyond ? -(uint64_t)(level < range[0]) : compare(samples + 64 * w, NULL, level, false);
        equal[w] = beyond || !inside[w] ? 0 : compare(samples + 64 * w, NULL, level, true);
    }
    uint64_t *across = trc_plane_at(strip, TRC_ACROSS, row);
    for (int w = 0; w < strip->words; w++)
        across[w] = inside[w] ^ trc_from_right(inside + w);
    for (int w = 0; row >= 0 && w < strip->words; w++)
        trc_plane_at(strip, TRC_UPWARD, row - 1)[w] =
            inside[w] ^ trc_plane_at(strip, TRC_INSIDE, row - 1)[w];
}

static void count_levels(const trc_strip *strip, int row, double *classes)
{
    const double *samples = trc_samples_at(strip, row), *range = strip->ranges[row + 1];
    uint64_t *equal = trc_plane_at(strip, TRC_EQUAL, row);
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

static void classify_tiles(const trc_strip *strip, int row)
{
    const trc_contourer *job = strip->job;
    bool labels = job->request.mode == TRC_CONTOUR_LABELS;
    double *classes =
        labels ? trc_samples_at(strip, row) : strip->classes + (row & 1) * strip->stride;
    const double *below =
        labels ? classes - (row >= 0) * strip->stride : strip->classes + (~row & 1) * strip->stride;
    if (!labels)
        count_levels(strip, row, classes);
    for (ptrdiff_t w = 0; w < strip->words; w++) {
        const double *own = classes + 64 * w;
        trc_plane_at(strip, TRC_INSIDE, row)[w] =
            labels ? ~compare(own, NULL, job->request.background, true)
                   : compare(own, NULL, 1, false) &
                         ~compare(own, NULL, strip->level_count + job->open_top, false);
        trc_plane_at(strip, TRC_ACROSS, row)[w] = ~compare(own, own + 1, 0, true);
        if (row >= 0)
            trc_plane_at(strip, TRC_UPWARD, row - 1)[w] = ~compare(own, below + 64 * w, 0, true);
    }
}

/* The planes' rows follow each other with an empty word between, so one loop does for them all. */
typedef struct plane {
    uint64_t *at;
    ptrdiff_t up;
} plane;

TRC_INLINE plane plane_of(const trc_strip *strip, int number)
{
    return (plane){trc_plane_at(strip, number, 0), strip->words + 1};
}

TRC_INLINE uint64_t at_any_corner(plane p, ptrdiff_t w)
{
    return p.at[w] | trc_from_right(p.at + w) | p.at[w + p.up] | trc_from_right(p.at + w + p.up);
}

TRC_INLINE uint64_t at_every_side(plane p, ptrdiff_t w)
{
    return trc_from_left(p.at + w) & trc_from_right(p.at + w) & p.at[w - p.up] & p.at[w + p.up];
}

TRC_INLINE uint64_t find_mixed(plane across, plane upward, ptrdiff_t w)
{
    return across.at[w] | across.at[w + across.up] | upward.at[w];
}

void TRC_KERNEL(trc_classify_strip)(const trc_strip *strip)
{
    const trc_contourer *job = strip->job;
    for (int row = -1; row <= strip->rows + 1; row++)
        (job->tiles ? classify_tiles : classify_at_level)(strip, row);
    plane inside = plane_of(strip, TRC_INSIDE), equal = plane_of(strip, TRC_EQUAL);
    plane across = plane_of(strip, TRC_ACROSS), upward = plane_of(strip, TRC_UPWARD);
    plane usable = plane_of(strip, TRC_USABLE), whole = plane_of(strip, TRC_WHOLE);
    uint64_t *plain = plane_of(strip, TRC_PLAIN).at, *odd = plane_of(strip, TRC_ODD).at;
    ptrdiff_t up = whole.up, end = strip->rows * up;
#pragma omp simd
    for (ptrdiff_t w = -up; w < end + up; w++)
        whole.at[w] = usable.at[w] & inside.at[w] & ~find_mixed(across, upward, w);
    uint64_t rings = -(uint64_t)job->rings, outlines = -(uint64_t)job->outlines;
    uint64_t tiles = -(uint64_t)job->tiles;
#pragma omp simd
    for (ptrdiff_t w = 0; w < end; w++) {
        uint64_t mixed = usable.at[w] & find_mixed(across, upward, w);
        uint64_t unusual = at_any_corner(equal, w) | (rings & ~at_every_side(usable, w));
        plain[w] = mixed & ~unusual & ~tiles;
        odd[w] =
            (mixed & ~plain[w]) | (whole.at[w] & outlines & unusual & ~at_every_side(whole, w));
    }
}
