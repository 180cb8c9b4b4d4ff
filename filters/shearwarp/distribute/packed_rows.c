#include "shearwarp/distribute/packed_rows.h"

#include <math.h>
#include <omp.h>
#include <string.h>

typedef struct span {
    uint32_t first, count;
} span;

typedef struct colored_ray {
    uint16_t channels[4];
} colored_ray;

typedef struct projected_ray {
    float value, length;
} projected_ray;

enum { HEADER = TRC_SHEAR_TILE_HEIGHT * sizeof(span), COLOR_PLANES = 6 };

static size_t count_planes(const trc_frame *frame)
{
    return frame->view->blend == TRC_BLEND_COMPOSITE ? COLOR_PLANES : sizeof(projected_ray);
}

static uint64_t *find_row(const trc_frame *frame, int strip, int row)
{
    return (uint64_t *)frame->colors +
           (size_t)(strip * TRC_SHEAR_TILE_HEIGHT + row) * frame->face->size[0];
}

static char *own_scratch(const trc_packed_rows *job)
{
    return job->scratch + omp_get_thread_num() * trc_strip_scratch_size(job->frame->face);
}

static bool is_clear(const uint64_t *rays)
{
    return !(rays[0] | rays[1] | rays[2] | rays[3]);
}

/* Returns the span of a row that is left without its clear ends, in whole groups of four rays. */
static span crop(const uint64_t *rays, uint32_t end)
{
    uint32_t first = 0;
    while (first < end && is_clear(rays + first))
        first += 4;
    while (end > first && is_clear(rays + end - 4))
        end -= 4;
    return (span){first, end - first};
}

static void pack_colors(const colored_ray *restrict rays, size_t count, uint8_t *restrict planes)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        int greatest = 0;
        for (int channel = 0; channel < 4; channel++)
            greatest = rays[i].channels[channel] > greatest ? rays[i].channels[channel] : greatest;
        float scale = UINT8_MAX / ((float)greatest + 1e-9F);
        for (int channel = 0; channel < 4; channel++)
            planes[channel * count + i] = (uint8_t)(int)(rays[i].channels[channel] * scale + 0.5F);
        planes[4 * count + i] = (uint8_t)(greatest >> 8);
        planes[5 * count + i] = (uint8_t)greatest;
    }
}

static void pack_words(const uint64_t *restrict rays, size_t count, uint8_t *restrict planes)
{
    for (size_t plane = 0; plane < sizeof *rays; plane++)
        for (size_t i = 0; i < count; i++)
            planes[plane * count + i] = (uint8_t)(rays[i] >> 8 * plane);
}

void TRC_KERNEL(trc_pack_strip)(const void *packed_rows, int item)
{
    const trc_packed_rows *job = packed_rows;
    const trc_frame *frame = job->frame;
    char *slot = job->bytes + item * trc_packed_strip_bound(frame->face);
    char *packed = job->compressed ? own_scratch(job) + TRC_COMPRESSOR_MEMORY : slot;
    size_t size = HEADER;
    for (int row = 0; row < TRC_SHEAR_TILE_HEIGHT; row++) {
        const uint64_t *rays = find_row(frame, item, row);
        span seen = crop(rays, frame->face->size[0]);
        memcpy(packed + row * sizeof seen, &seen, sizeof seen);
        if (frame->view->blend == TRC_BLEND_COMPOSITE)
            pack_colors((const colored_ray *)rays + seen.first, seen.count,
                        (uint8_t *)packed + size);
        else
            pack_words(rays + seen.first, seen.count, (uint8_t *)packed + size);
        size += seen.count * count_planes(frame);
    }
    if (size == HEADER)
        size = 0;
    else if (job->compressed)
        size = trc_compress_bytes(packed, size, slot, own_scratch(job));
    job->starts[item + 1] = size;
}

/* Blends packed rays with this rank's by the over operator. A ray whose transmittance falls below
 * `limit` is made fully opaque, as early termination would do on a single rank. */
static void blend_colors(const uint8_t *restrict planes, size_t count, bool in_front, float limit,
                         colored_ray *restrict rays)
{
    const float opaque = UINT16_MAX;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        float scale = (float)(planes[4 * count + i] << 8 | planes[5 * count + i]) / UINT8_MAX;
        float alphas[2] = {rays[i].channels[3], planes[3 * count + i] * scale};
        float own = in_front ? 1 - alphas[1] / opaque : 1;
        float other = in_front ? 1 : 1 - alphas[0] / opaque;
        float alpha = own * alphas[0] + other * alphas[1];
        float gain = alpha > opaque * (1 - limit) ? opaque / alpha : 1;
        for (int channel = 0; channel < 4; channel++) {
            float sum =
                own * rays[i].channels[channel] + other * scale * planes[channel * count + i];
            int rounded = (int)(sum * gain + 0.5F);
            rays[i].channels[channel] = (uint16_t)(rounded < UINT16_MAX ? rounded : UINT16_MAX);
        }
    }
}

static void blend_projections(const uint8_t *planes, size_t count, trc_blend blend,
                              projected_ray *rays)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t word = 0;
        for (size_t plane = 0; plane < sizeof word; plane++)
            word |= (uint64_t)planes[plane * count + i] << 8 * plane;
        projected_ray other, *own = &rays[i];
        memcpy(&other, &word, sizeof word);
        if (other.length > 0)
            own->value = !(own->length > 0)           ? other.value
                         : blend == TRC_BLEND_MAXIMUM ? fmaxf(own->value, other.value)
                         : blend == TRC_BLEND_MINIMUM ? fminf(own->value, other.value)
                                                      : own->value + other.value;
        own->length += other.length;
    }
}

/* Blends one uncompressed strip. Returns false if its spans do not fit the image or its size. */
static bool blend_rows(const trc_packed_rows *job, int item, const char *packed, size_t size)
{
    const trc_frame *frame = job->frame;
    size_t done = HEADER;
    for (int row = 0; row < TRC_SHEAR_TILE_HEIGHT && done <= size; row++) {
        span seen;
        memcpy(&seen, packed + row * sizeof seen, sizeof seen);
        const uint8_t *planes = (const uint8_t *)packed + done;
        done += seen.count * count_planes(frame);
        if (done > size || (size_t)seen.first + seen.count > (size_t)frame->face->size[0])
            return false;
        void *rays = find_row(frame, item, row) + seen.first;
        if (frame->view->blend == TRC_BLEND_COMPOSITE)
            blend_colors(planes, seen.count, job->in_front, frame->opaque_limit, rays);
        else
            blend_projections(planes, seen.count, frame->view->blend, rays);
    }
    return done == size;
}

void TRC_KERNEL(trc_blend_strip)(const void *packed_rows, int item)
{
    const trc_packed_rows *job = packed_rows;
    const char *strip = job->bytes + job->starts[item];
    size_t size = job->starts[item + 1] - job->starts[item];
    size_t expanded = trc_packed_strip_bound(job->frame->face);
    if (size == 0)
        return;
    bool intact = job->compressed ? trc_expand_bytes(strip, size, own_scratch(job), &expanded) &&
                                        blend_rows(job, item, own_scratch(job), expanded)
                                  : blend_rows(job, item, strip, size);
    if (!intact)
        *job->damaged = true;
}
