#include "support/slab.h"

#include <math.h>
#include <stdlib.h>

void slab_open(slab *slab, int width, int height, int depth)
{
    *slab = (struct slab){.samples = calloc((size_t)width * height * depth, sizeof(double)),
                          .values = {0.5}};
    trc_volume volume =
        trc_volume_default(slab->samples, TRC_FLOAT64, (int[]){width, height, depth});
    slab->request = trc_contour_request_default(&volume);
    slab->request.values = slab->values;
    slab->request.value_count = 1;
    if (!slab->samples || trc_contourer_create(&slab->contourer, NULL) != TRC_OK)
        abort();
}

static void free_output(trc_contours *out)
{
    free(out->points);
    free(out->offsets);
    free(out->corners);
    free(out->values);
    free(out->slices);
    *out = (trc_contours){0};
}

/* Exactly, so that a sanitizer sees any write past the end. */
static void *allocate(size_t count, size_t size)
{
    return malloc(count ? count * size : 1);
}

trc_status slab_run(slab *slab)
{
    trc_contours *out = &slab->out;
    free_output(out);
    TRC_TRY(trc_contourer_run(slab->contourer, &slab->request, &slab->summary, &slab->error));
    *out = slab->summary.contours;
    out->points = allocate(out->point_count, sizeof *out->points);
    out->offsets = allocate(out->cell_count + 1, sizeof *out->offsets);
    out->corners = allocate(out->corner_count, sizeof *out->corners);
    out->values = allocate(out->cell_count, sizeof *out->values);
    out->slices = allocate(out->cell_count, sizeof *out->slices);
    trc_contourer_write(slab->contourer, out);
    return TRC_OK;
}

void slab_close(slab *slab)
{
    free_output(&slab->out);
    free(slab->samples);
    trc_contourer_destroy(slab->contourer);
}

double slab_cell_area(const slab *slab, size_t cell)
{
    const trc_contours *out = &slab->out;
    const int32_t *corners = out->corners + out->offsets[cell];
    bool line = slab->request.mode == TRC_CONTOUR_LINES;
    const double *hub = line ? (double[]){0, 0} : out->points[corners[0]];
    double twice = 0;
    for (int i = 1; i < out->offsets[cell + 1] - out->offsets[cell]; i++) {
        const double *a = out->points[corners[i - 1]], *b = out->points[corners[i]];
        twice += (a[0] - hub[0]) * (b[1] - hub[1]) - (b[0] - hub[0]) * (a[1] - hub[1]);
    }
    return twice / 2;
}

double slab_area(const slab *slab, double value)
{
    double area = 0;
    for (size_t cell = 0; cell < slab->out.cell_count; cell++)
        area += slab->out.values[cell] == value ? slab_cell_area(slab, cell) : 0;
    return area;
}

double slab_region_area(const slab *slab, double value)
{
    double area = 0;
    for (size_t i = 0; i < slab->summary.region_count; i++)
        area += slab->summary.regions[i].value == value ? slab->summary.regions[i].area : 0;
    return area;
}

double slab_length(const slab *slab)
{
    const trc_contours *out = &slab->out;
    double length = 0;
    for (size_t cell = 0; cell < out->cell_count; cell++)
        for (int i = out->offsets[cell] + 1; i < out->offsets[cell + 1]; i++) {
            const double *a = out->points[out->corners[i - 1]], *b = out->points[out->corners[i]];
            length += hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
        }
    return length;
}

static double clip_cell(const double v[4])
{
    static const double square[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    double points[8][2], twice = 0, tips = 0;
    int count = 0, crossings = 0;
    for (int i = 0; i < 4; i++) {
        int j = (i + 1) % 4;
        double t = v[i] / (v[i] - v[j]);
        bool crosses = (v[i] >= 0) != (v[j] >= 0);
        for (int k = v[i] < 0; k <= crosses; k++, count++)
            for (int axis = 0; axis < 2; axis++)
                points[count][axis] =
                    square[i][axis] + (k ? t : 0) * (square[j][axis] - square[i][axis]);
        crossings += crosses;
        tips += v[i] >= 0 && crosses ? t * v[i] / (v[i] - v[(i + 3) % 4]) / 2 : 0;
    }
    if (crossings == 4 && (v[0] >= 0 ? v[0] * v[2] < v[1] * v[3] : v[1] * v[3] < v[0] * v[2]))
        return tips;
    for (int i = 0; i < count; i++)
        twice +=
            points[i][0] * points[(i + 1) % count][1] - points[i][1] * points[(i + 1) % count][0];
    return twice / 2;
}

double slow_area_above(const slab *slab, double level)
{
    int width = slab->request.volume.size[0];
    double area = 0;
    for (ptrdiff_t y = 1; y < slab->request.volume.size[1]; y++)
        for (ptrdiff_t x = 1; x < width; x++) {
            const double *s = slab->samples + y * width + x;
            double v[4] = {s[-width - 1] - level, s[-width] - level, s[0] - level, s[-1] - level};
            area += isnan(v[0] + v[1] + v[2] + v[3]) ? 0 : clip_cell(v);
        }
    return area;
}
