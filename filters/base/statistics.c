#include "base/statistics.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ROWS = 1024 };

/* Returns element `step` of a low-discrepancy sequence of indices below `count`. It steps by the
 * golden ratio, which cannot alias with the size of a slice. */
static int scatter(int step, int count)
{
    return (int)(fmod(step * 0.6180339887498949, 1) * count);
}

int trc_count_sample_rows(const trc_volume *volume)
{
    int64_t rows = (int64_t)volume->size[1] * volume->size[2];
    return rows < MOST_ROWS ? (int)rows : MOST_ROWS;
}

static void sample_span(const trc_volume *volume, int number, int first, int count, double *values)
{
    int rows = volume->size[1] * volume->size[2];
    int chosen = rows <= MOST_ROWS ? number : scatter(number, rows);
    trc_volume_read_span(volume, (int[]){first, chosen % volume->size[1], chosen / volume->size[1]},
                         count, values);
}

void trc_read_sample_row(const trc_volume *volume, int number, int count, double *values)
{
    sample_span(volume, number, (volume->size[0] - count) / 2, count, values);
    trc_volume_complete(volume, values, count);
}

static int compare_values(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

void trc_sort_values(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_values);
}

size_t trc_sort_unique(double *values, size_t count)
{
    trc_sort_values(values, count);
    size_t kept = count > 0;
    for (size_t i = 1; i < count; i++)
        if (values[i] != values[kept - 1])
            values[kept++] = values[i];
    return kept;
}

trc_value_summary trc_summarize_values(const trc_volume *volume)
{
    enum { MOST_SAMPLES = 8192 };
    trc_value_range range = trc_volume_range(volume);
    if (range.lowest > range.highest)
        return (trc_value_summary){0};
    double kept[MOST_SAMPLES];
    int rows_sampled = trc_count_sample_rows(volume), count = 0;
    int per_row = MOST_SAMPLES / rows_sampled < volume->size[0] ? MOST_SAMPLES / rows_sampled
                                                                : volume->size[0];
    for (int i = 0; i < rows_sampled * per_row; i++)
        sample_span(volume, i / per_row, scatter(i, volume->size[0]), 1, &kept[i]);
    trc_volume_complete(volume, kept, (size_t)rows_sampled * per_row);
    for (int i = 0; i < rows_sampled * per_row; i++)
        if (kept[i] > range.lowest && kept[i] <= range.highest)
            kept[count++] = kept[i];
    trc_sort_values(kept, count);
    return (trc_value_summary){range.lowest, range.highest,
                               count ? kept[count * 99 / 100] : range.highest};
}

bool trc_is_hounsfield(trc_value_summary values)
{
    return values.lowest <= -500 && values.highest >= 300;
}

bool trc_holds_labels(const trc_volume *volume)
{
    enum { FEW_LABELS = 32 };
    double row[TRC_MAX_VOLUME_SIDE], seen[FEW_LABELS + 1];
    int width = volume->size[0] < TRC_MAX_VOLUME_SIDE ? volume->size[0] : TRC_MAX_VOLUME_SIDE;
    int distinct = 0, same = 0, different = 0;
    for (int number = 0; number < trc_count_sample_rows(volume); number++) {
        trc_read_sample_row(volume, number, width, row);
        for (int x = 0; x < width; x++) {
            if (isnan(row[x]))
                continue;
            if (row[x] <= -500 || row[x] != floor(row[x]))
                return false;
            /* The background, which a row starts in, is left out: it is uniform in many scans
             * too. */
            if (row[x] != row[0])
                ++*(row[x] == row[x - 1] ? &same : &different);
            int known = 0;
            while (distinct <= FEW_LABELS && known < distinct && seen[known] != row[x])
                known++;
            if (known == distinct)
                seen[distinct++] = row[x];
        }
    }
    return distinct <= FEW_LABELS || same > 2 * different;
}
