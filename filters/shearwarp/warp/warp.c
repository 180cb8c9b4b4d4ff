/* Resamples bilinearly, with one pixel in each lane. The weights are adjusted at the outlines of
 * surfaces and at the boundaries between ranks. */
#include "shearwarp/warp/warp.h"

#include "base/simd/functions.h"

/* The four rays around each pixel, and their bilinear weights. */
typedef struct neighbourhood {
    trc_ints lower_left;
    int width;
    trc_floats weights[4];
} neighbourhood;

TRC_INLINE neighbourhood find_rays(const trc_cubemap_face *face, int x, int y)
{
    trc_vectors pixel = {trc_to_floats(trc_lane_numbers() + x) + 0.5F,
                         trc_broadcast((float)y + 0.5F), trc_broadcast(1)};
    trc_vectors ray = trc_vectors_transform(face->pixel_to_ray, pixel);
    trc_floats inverse = 1 / ray.z;
    trc_floats i = trc_clamp(ray.x * inverse, 0, (float)face->size[0] - 2);
    trc_floats j = trc_clamp(ray.y * inverse, 0, (float)face->size[1] - 2);
    trc_ints column = trc_to_ints(i), row = trc_to_ints(j);
    trc_floats right = i - trc_to_floats(column), up = j - trc_to_floats(row), both = right * up;
    return (neighbourhood){row * face->size[0] + column,
                           face->size[0],
                           {1 - right - up + both, right - both, up - both, both}};
}

/* Loads the two 32-bit words of each of the four rays: `words[2 * ray + i]` gets word i. */
TRC_INLINE void gather_rays(const void *image, const neighbourhood *around, trc_ints words[8])
{
    trc_gather_records(image, sizeof(uint64_t), around->lower_left, words);
    trc_gather_records((const uint64_t *)image + around->width, sizeof(uint64_t),
                       around->lower_left, words + 4);
}

/* Returns a ray's alpha, from 0 to UINT16_MAX, given its second word. */
TRC_INLINE trc_floats alpha_of(trc_ints blue_and_alpha)
{
    return trc_to_floats((trc_ints)((trc_uints)blue_and_alpha >> 16));
}

/* Reweights the rays by depth, as in bilateral upsampling, so that the outlines of surfaces stay
 * sharp. A ray that ended at a different depth from the pixel's loses weight to those that did not.
 * Each ray also loses the part of its opacity that lies behind the pixel's surface. */
TRC_INLINE void weigh_by_depth(const trc_frame *frame, const neighbourhood *around,
                               trc_floats depth, trc_floats weights[4])
{
    trc_ints depth_ranges[8], surface_hits[8];
    gather_rays(frame->depth_ranges, around, depth_ranges);
    gather_rays(frame->surface_hits, around, surface_hits);
    trc_floats reversed_z = trc_clamp(1 - depth, 0, 1), total = {0};
    for (size_t ray = 0; ray < 4; ray++) {
        trc_floats front = (trc_floats)depth_ranges[2 * ray],
                   back = (trc_floats)depth_ranges[2 * ray + 1];
        trc_floats surface = (trc_floats)surface_hits[2 * ray],
                   per_slab = (trc_floats)surface_hits[2 * ray + 1];
        /* How far the ray ran past the pixel's surface, or stopped short of it. */
        trc_floats miss = trc_max(reversed_z - back, surface - reversed_z);
        trc_floats slabs = trc_clamp(miss / (per_slab + 1e-7F) - 1, 0, 1e3F);
        trc_floats trust = 1 / (1 + slabs * slabs);
        trc_floats weight = (weights[ray] + 1e-4F) * trust * trust;
        total += weight;
        trc_floats in_front = trc_clamp((front - reversed_z) / (front - back), 0, 1);
        weights[ray] = trc_select(trc_less(back, reversed_z), weight * in_front, weight);
    }
    for (int ray = 0; ray < 4; ray++)
        weights[ray] /= total;
}

/* Writes the depths between which each pixel's opacity lies. They are the means of its rays'
 * depths, weighted by the opacity that each ray contributes. */
static void store_spans(const trc_frame *frame, const neighbourhood *around,
                        const trc_floats weights[4], size_t first, int count)
{
    trc_ints colors[8], depth_ranges[8];
    gather_rays(frame->colors, around, colors);
    gather_rays(frame->depth_ranges, around, depth_ranges);
    trc_floats total = trc_broadcast(1e-20F), reversed_z[2] = {0};
    for (size_t ray = 0; ray < 4; ray++) {
        trc_floats opacity = weights[ray] * alpha_of(colors[2 * ray + 1]);
        total += opacity;
        for (int end = 0; end < 2; end++)
            reversed_z[end] += opacity * (trc_floats)depth_ranges[2 * ray + end];
    }
    for (int lane = 0; lane < count; lane++)
        for (int end = 0; end < 2; end++)
            frame->view->spans[2 * (first + lane) + end] = 1 - reversed_z[end][lane] / total[lane];
}

/* Weights each ray by the transmittance of the ghost layer in front of it. ParaView blends the
 * ranks' pictures after the warp, when it no longer knows which rays were hidden. Leaving those out
 * here gives the same result as blending first, so no seam shows. */
TRC_INLINE void weigh_by_ghost_layer(const trc_frame *frame, const neighbourhood *around,
                                     trc_floats weights[4])
{
    trc_ints words[8];
    gather_rays(frame->ghost_opacity, around, words);
    trc_floats total = {0};
    for (size_t ray = 0; ray < 4; ray++) {
        /* The 16 keeps the total above zero where all four rays are hidden. */
        weights[ray] *= UINT16_MAX + 16 - alpha_of(words[2 * ray + 1]);
        total += weights[ray];
    }
    for (int ray = 0; ray < 4; ray++)
        weights[ray] /= total;
}

/* Packs premultiplied RGBA into four bytes. With straight alpha, the colour fades out below an
 * alpha of 1/255, where it would be mostly rounding error. */
TRC_INLINE trc_uints to_bytes(trc_floats rgba[4], bool straight_alpha)
{
    trc_floats scale =
        straight_alpha ? 255 / trc_max(rgba[3], trc_broadcast(1.0F / 255)) : trc_broadcast(255);
    trc_uints bytes = (trc_uints)trc_to_ints(rgba[3] * 255 + 0.5F) << 24;
    for (int channel = 0; channel < 3; channel++)
        bytes |= (trc_uints)trc_to_ints(rgba[channel] * scale + 0.5F) << 8 * channel;
    return bytes;
}

/* Draws `count` pixels from index `first` on. `count` is at most the number of lanes. */
TRC_INLINE void warp_pixels(const trc_frame *frame, const neighbourhood *around,
                            const float background[4], size_t first, int count)
{
    trc_ints records[2][4], any = {0};
    for (ptrdiff_t row = 0; row < 2; row++) {
        trc_load_records((const uint64_t *)frame->colors + row * around->width, sizeof(uint64_t),
                         &around->lower_left, records[row]);
        any |= records[row][0] | records[row][1] | records[row][2] | records[row][3];
    }
    if (trc_all(trc_equal(trc_to_floats(any), trc_broadcast(0))))
        return;
    trc_floats weights[4] = {around->weights[0], around->weights[1], around->weights[2],
                             around->weights[3]};
    if (frame->ghost_opacity)
        weigh_by_ghost_layer(frame, around, weights);
    if (frame->view->depth) {
        trc_floats depth = trc_broadcast(1);
        memcpy(&depth, frame->view->depth + first, count * sizeof(float));
        weigh_by_depth(frame, around, depth, weights);
        if (frame->view->spans)
            store_spans(frame, around, weights, first, count);
    }
    trc_floats rgba[4] = {0};
    for (int row = 0; row < 2; row++) {
        trc_ints words[4];
        trc_transpose_records(records[row], words);
        /* i counts the four 16-bit channels of the left ray, and then those of the right one. */
        for (int i = 0; i < 8; i++) {
            trc_uints word = (trc_uints)words[i / 2];
            rgba[i % 4] += weights[2 * row + i / 4] *
                           trc_to_floats((trc_ints)(i % 2 ? word >> 16 : word & UINT16_MAX));
        }
    }
    const float scale = 1.0F / UINT16_MAX;
    trc_floats transmittance = 1 - rgba[3] * scale;
    for (int channel = 0; channel < 4; channel++)
        rgba[channel] = rgba[channel] * scale + transmittance * background[channel];
    /* Rounding can leave a colour above its alpha, which would overflow IceT's 8-bit sums. */
    for (int channel = 0; channel < 3; channel++)
        rgba[channel] = trc_min(rgba[channel], rgba[3]);
    trc_uints bytes = to_bytes(rgba, frame->image->straight_alpha);
    memcpy(frame->image->rgba + 4 * first, &bytes, (size_t)4 * count);
}

enum { RUN = 16 };

/* Draws up to RUN vectors of pixels in row `y`. It finds all their rays first, so that no load
 * waits for the division that gives its address. */
TRC_INLINE void warp_run(const trc_frame *frame, const float background[4], int x, int y, int count)
{
    neighbourhood around[RUN];
    for (int i = 0; i < count; i += TRC_LANES)
        around[i / TRC_LANES] = find_rays(frame->face, x + i, y);
    size_t first = (size_t)y * frame->image->width + x;
    int i = 0;
    for (; i + TRC_LANES <= count; i += TRC_LANES)
        warp_pixels(frame, &around[i / TRC_LANES], background, first + i, TRC_LANES);
    if (i < count)
        warp_pixels(frame, &around[i / TRC_LANES], background, first + i, count - i);
}

/* Finds the pixels of row `y` whose centres are in the face. Neighbouring faces overlap very
 * slightly, so that rounding leaves no gap. */
static void find_span(const trc_frame *frame, int y, int *first, int *end)
{
    const double epsilon = 1e-6;
    double span[2];
    *first = *end = 0;
    if (!trc_polygon_span(&frame->face->pixels, y + 0.5 - epsilon, y + 0.5 + epsilon, span))
        return;
    *first = (int)fmax(ceil(span[0] - 0.5 - epsilon), 0);
    *end = (int)fmin(floor(span[1] + 0.5 + epsilon), frame->image->width);
}

void TRC_KERNEL(trc_warp_band)(const void *job, int item)
{
    const trc_frame *frame = job;
    float background[4];
    for (int channel = 0; channel < 4; channel++)
        background[channel] = (float)(frame->view->background[channel] *
                                      (channel < 3 ? frame->view->background[3] : 1));
    for (int y = item * TRC_WARP_BAND; y < (item + 1) * TRC_WARP_BAND && y < frame->image->height;
         y++) {
        int x, end;
        find_span(frame, y, &x, &end);
        for (; x < end; x += RUN * TRC_LANES)
            warp_run(frame, background, x, y,
                     end - x < RUN * TRC_LANES ? end - x : RUN * TRC_LANES);
    }
}
