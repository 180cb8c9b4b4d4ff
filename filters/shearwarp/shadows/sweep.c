/* Carries light through the cells, slice by slice. As in shear-warp, each slice is shifted and
 * scaled onto a fixed grid of rays, so that repeated resampling does not smear a shadow.
 *
 * Each ray has its exact transmittance, and the light that is seen on it. What a ray loses is taken
 * from that light too, and then diffuses sideways. A shadow therefore softens with the distance
 * from what casts it, and its edge stays in place. */
#include "shearwarp/shadows/sweep.h"

#include "shearwarp/shadows/transmittance.h"

#include <string.h>

/* The share of a ray's light that passes to each neighbour in a slice. Over 25 cells, that gives
 * the penumbra of a lamp that is about 15 degrees wide. */
static const float DIFFUSION = 0.06F;

typedef struct sweep {
    const trc_light_volume *light;
    const trc_light_face *face;
    int group, cells[2];
    ptrdiff_t strides[2], row; /* between cells along each axis, and between rows of the arrays */
    /* For each ray: the optical depth of a step for each unit of a squared byte, its transmittance,
     * and the light that is seen. */
    float *paths, *hard, *soft;
    float *extinction; /* of the slice */
    float *lines[4];   /* scratch rows */
} sweep;

/* How the rays cross one slice. Those from `first` up to `end` lie among its cells. */
typedef struct crossing {
    trc_light_cell *corner;
    double start[2], spacing;
    int first[2], end[2];
} crossing;

/* Interpolates `image` along row `y`, at `count` points from `x` on that are `spacing` apart. They
 * must lie within the image. It overwrites `line`. */
static inline void resample(const float *image, ptrdiff_t row, double x, double y, double spacing,
                            int count, float *restrict line, float *restrict result)
{
    const int left = (int)x, width = (int)(x + (count - 1) * spacing) + 2 - left;
    const float *restrict lower = image + (int)y * row + left, *restrict upper = lower + row;
    const float up = (float)(y - (int)y), first = (float)(x - left), step = (float)spacing;
    for (int i = 0; i < width; i++)
        line[i] = lower[i] + (upper[i] - lower[i]) * up;
    line[width] = line[width - 1];
    for (int i = 0; spacing == 1 && i < count; i++)
        result[i] = line[i] + (line[i + 1] - line[i]) * first;
    for (int i = 0; spacing != 1 && i < count; i++) {
        float at = first + (float)i * step;
        int before = (int)at;
        result[i] = line[before] + (line[before + 1] - line[before]) * (at - (float)before);
    }
}

/* Gives the range of i from 0 up to `count` for which start + i * spacing is from `low` to `high`.
 */
static void find_range(double start, double spacing, double low, double high, int count, int *first,
                       int *end)
{
    *first = (int)fmin(fmax(ceil((low - start) / spacing), 0), count);
    *end = (int)fmin(fmax(floor((high - start) / spacing) + 1, *first), count);
}

static crossing cross_slice(const sweep *s, int before_last)
{
    const trc_light_face *face = s->face;
    int at[3];
    memcpy(at, s->light->box.low, sizeof at);
    at[face->axes[2]] = face->last - face->direction * before_last;
    crossing c = {trc_light_cell_at(s->light, at), .spacing = 1 - before_last * face->convergence};
    for (int axis = 0; axis < 2; axis++) {
        c.start[axis] = face->start[axis] + before_last * face->slope[axis];
        find_range(c.start[axis], c.spacing, 0.001, s->cells[axis] - 1.001, face->rays[axis] - 1,
                   &c.first[axis], &c.end[axis]);
        c.first[axis] += c.first[axis] == 0;
    }
    return c;
}

/* Gives the slice's cells the light that arrives there, and reads their extinction. */
static void visit_cells(const sweep *s, const crossing *c)
{
    int first[2], end[2];
    for (int axis = 0; axis < 2; axis++)
        find_range(0, 1, c->start[axis] + 1.5 * c->spacing,
                   c->start[axis] + (s->face->rays[axis] - 2.5) * c->spacing, s->cells[axis],
                   &first[axis], &end[axis]);
    const int count = end[0] - first[0], width = s->cells[0];
    const ptrdiff_t stride = s->strides[0] * (ptrdiff_t)sizeof(trc_light_cell);
    uint8_t bytes[TRC_MAX_VOLUME_SIDE + 2 * TRC_LIGHT_MARGIN];
    for (int v = 0; v < s->cells[1]; v++) {
        trc_light_cell *cells = c->corner + v * s->strides[1];
        const uint8_t *source = &cells->extinction;
#pragma GCC unroll 4
        for (int u = 0; u < width; u++, source += stride)
            bytes[u] = *source;
        float *restrict extinction = s->extinction + v * s->row, *restrict light = s->lines[1];
        for (int u = 0; u < width; u++)
            extinction[u] = bytes[u];
        if (v < first[1] || v >= end[1] || count == 0)
            continue;
        resample(s->soft, s->row, (first[0] - c->start[0]) / c->spacing,
                 (v - c->start[1]) / c->spacing, 1 / c->spacing, count, s->lines[0], light);
        for (int u = 0; u < count; u++)
            bytes[u] = (uint8_t)((light[u] < 0 ? 0 : light[u] > 1 ? 1 : light[u]) * 255 + 0.5F);
        uint8_t *target = &cells[first[0] * s->strides[0]].lit[s->group];
#pragma GCC unroll 4
        for (int u = 0; u < count; u++, target += stride)
            *target = bytes[u];
    }
}

static void absorb(const sweep *s, const crossing *c)
{
    const int first = c->first[0], count = c->end[0] - first;
    if (count <= 0 || c->first[1] >= c->end[1])
        return;
    /* These hold the light of this row and the last, as it was before this slice. */
    float *own = s->lines[2], *last = s->lines[3];
    memcpy(last, s->soft + (c->first[1] - 1) * s->row + first - 1, (count + 2) * sizeof *last);
    for (int j = c->first[1]; j < c->end[1]; j++) {
        const ptrdiff_t ray = j * s->row + first;
        float *roots = s->lines[1], *hard = s->hard + ray, *soft = s->soft + ray;
        const float *paths = s->paths + ray, *next = soft + s->row;
        resample(s->extinction, s->row, c->start[0] + first * c->spacing,
                 c->start[1] + j * c->spacing, c->spacing, count, s->lines[0], roots);
        memcpy(own, soft - 1, (count + 2) * sizeof *own);
#pragma omp simd
        for (int i = 0; i < count; i++) {
            float depth = roots[i] * roots[i] * paths[i],
                  passed = hard[i] * TRC_TRANSMITTANCE(depth);
            float around = own[i] + own[i + 2] + last[i + 1] + next[i] - 4 * own[i + 1];
            /* Adding and taking away 1 flushes what would become a slow denormal. */
            soft[i] = own[i + 1] + DIFFUSION * around - (hard[i] - passed) + 1 - 1;
            hard[i] = passed + 1 - 1;
        }
        float *spare = last;
        last = own, own = spare;
    }
}

/* Gives the outermost rays their neighbours' light. They would otherwise stay lit, and draw a
 * bright seam where two faces of a lamp meet. */
static void copy_to_border(const sweep *s)
{
    const int *rays = s->face->rays;
    float *last_row = s->soft + (rays[1] - 1) * s->row;
    for (float *row = s->soft + s->row; row < last_row; row += s->row)
        row[0] = row[1], row[rays[0] - 1] = row[rays[0] - 2];
    memcpy(s->soft, s->soft + s->row, rays[0] * sizeof *s->soft);
    memcpy(last_row, last_row - s->row, rays[0] * sizeof *s->soft);
}

static void start_rays(const sweep *s)
{
    const trc_light_face *face = s->face;
    double step[3];
    step[face->axes[2]] = -face->direction;
    for (int j = 0; j < face->rays[1]; j++)
        for (int i = 0; i < face->rays[0]; i++) {
            const ptrdiff_t ray = j * s->row + i;
            s->hard[ray] = s->soft[ray] = 1;
            step[face->axes[0]] = face->slope[0] - i * face->convergence;
            step[face->axes[1]] = face->slope[1] - j * face->convergence;
            s->paths[ray] =
                ray && face->convergence == 0
                    ? s->paths[0]
                    : (float)(trc_light_path(s->light, step) * TRC_DENSEST_CELL / (255 * 255));
        }
}

void TRC_KERNEL(trc_sweep_light)(const void *context, int group)
{
    const trc_sweep_job *job = context;
    const trc_light_volume *light = job->light;
    const ptrdiff_t strides[3] = {1, light->size[0], (ptrdiff_t)light->size[0] * light->size[1]};
    for (const trc_light_face *face = job->faces[group];
         face < job->faces[group] + job->face_counts[group]; face++) {
        sweep s = {light, face, group, .row = (ptrdiff_t)trc_sweep_row(light, face),
                   .paths = job->memory[group]};
        for (int axis = 0; axis < 2; axis++) {
            s.cells[axis] = light->box.high[face->axes[axis]] - light->box.low[face->axes[axis]];
            s.strides[axis] = strides[face->axes[axis]];
        }
        s.hard = s.paths + face->rays[1] * s.row;
        s.soft = s.hard + face->rays[1] * s.row;
        s.extinction = s.soft + face->rays[1] * s.row;
        for (int i = 0; i < 4; i++)
            s.lines[i] = s.extinction + (s.cells[1] + i) * s.row;
        start_rays(&s);
        for (int before_last = face->slices - 1; before_last >= 0; before_last--) {
            crossing c = cross_slice(&s, before_last);
            visit_cells(&s, &c);
            absorb(&s, &c);
            copy_to_border(&s);
        }
    }
}
