/* The compositing loop for a single ray, which is all that a GPU thread does. Define TRC_ONE_LANE
 * before including it.
 *
 * It samples, classifies and shades with the same source as the CPU. Unlike the CPU, it never
 * merges the steps of a slab. */
#ifndef TRC_SHEARWARP_COMPOSITE_SINGLE_RAY_H
#define TRC_SHEARWARP_COMPOSITE_SINGLE_RAY_H

#include "shearwarp/composite/blending.h"
#include "shearwarp/composite/brick_layers.h"
#include "shearwarp/composite/overlay.h"
#include "shearwarp/composite/sampling.h"

typedef struct single_ray {
    const trc_frame *frame;
    struct slices slices;
    struct tile tile;
    struct variant variant;
    int blended_slab; /* the last slab in which a step was blended */
} single_ray;

TRC_INLINE bool passes_occupied(const single_ray *ray, int from, int to)
{
    const trc_cubemap_face *face = ray->frame->face;
    int first[2], last[2];
    for (int axis = 0; axis < 2; axis++)
        span_bricks(&face->shear[axis], ray->slices.size[axis], (float)ray->tile.first_ray[axis], 0,
                    from, to, &first[axis], &last[axis]);
    const trc_occupancy *occupancy = &ray->frame->bricks->occupancy[face->axes[0]];
    const uint8_t *bits = (const uint8_t *)layer_bits(face, occupancy, from, to);
    int found = 0;
    for (int row = first[1]; row <= last[1]; row++)
        for (int column = first[0]; column <= last[0]; column++)
            found |= bits[row * occupancy->strides[face->axes[1]] + (column >> 3)] >> (column & 7);
    return found & 1;
}

TRC_INLINE footprint locate(const single_ray *ray, float t, bool nearest)
{
    return locate_ray(ray->frame->face, &ray->slices, &ray->tile, t, nearest, ray->variant.floats);
}

/* Returns the gradient at the start of `step`, which may be one past the slab's last step. */
TRC_INLINE trc_vectors gradient_at(const single_ray *ray, int slab, int step)
{
    float fraction = (float)step / (float)ray->variant.steps;
    footprint at = locate(ray, (float)slab + fraction, false);
    ptrdiff_t around[4];
    find_slices_around(&ray->slices, slab, fraction, around);
    return sample_gradient(&ray->slices, &at, around, fraction,
                           step == 0 || step == ray->variant.steps, ray->variant.floats);
}

TRC_INLINE void blend_step(single_ray *ray, int slab, int step)
{
    const uint8_t only = 0;
    float length = 1 / (float)ray->variant.steps;
    sample sample = {.opacity = 0};
    batch batch = {ray->frame,
                   &ray->tile,
                   &only,
                   1,
                   {(float)slab + (float)step * length, length, 0, 1},
                   &sample,
                   slab != ray->blended_slab};
    ray->blended_slab = slab;
    if (ray->frame->view->blend != TRC_BLEND_COMPOSITE) {
        project(batch, ray->variant.floats);
        return;
    }
    trc_vectors *gradients = ray->tile.packets[0].gradients;
    int number = slab * ray->variant.steps + step;
    /* Sample the gradient at both ends, unless the previous step has left the first. */
    for (int end = ray->tile.gradient_step[0] == number; end < 2 && needs_gradients(ray->frame);
         end++) {
        gradients[0] = gradients[1];
        gradients[1] = gradient_at(ray, slab, step + end);
    }
    ray->tile.gradient_step[0] = number + 1;
    composite(batch, ray->variant.floats);
}

/* Samples one step, and blends it if it passes through a visible value. */
TRC_INLINE void take_step(single_ray *ray, int slab, int step)
{
    float *values = ray->tile.packets[0].values;
    const ptrdiff_t sides[2] = {slice_offset(&ray->slices, slab),
                                slice_offset(&ray->slices, slab + 1)};
    footprint at =
        locate(ray, (float)slab + step_fraction(step, ray->variant), ray->variant.nearest);
    float value = to_bins(&ray->slices, sample_step(&ray->slices, &at, sides, step, ray->variant));
    values[0] = ray->variant.nearest ? value : values[1];
    values[1] = value;
    if (overlaps(trc_min(values[0], value), trc_max(values[0], value),
                 ray->frame->preintegration->visible))
        blend_step(ray, slab, step);
}

/* Returns the first slab, from `slab` on, that may be visible, and sets `*layer_end`. It samples
 * the value at that slab's start, unless the ray has not moved and is already `sampled`. */
TRC_INLINE int skip_empty_layers(single_ray *ray, int slab, bool sampled, int *layer_end)
{
    packet *packet = &ray->tile.packets[0];
    for (; (float)slab < packet->exit; slab = *layer_end, sampled = false) {
        *layer_end = end_of_layer(ray->frame->face, slab);
        if (passes_occupied(ray, slab, *layer_end))
            break;
    }
    if (!sampled && (float)slab < packet->exit) {
        footprint at = locate(ray, (float)slab, false);
        packet->values[1] =
            to_bins(&ray->slices, sample_slice(&ray->slices, &at, slice_offset(&ray->slices, slab),
                                               ray->variant.floats));
    }
    return slab;
}

/* Composites ray (x, y) of the intermediate image. This is the whole body of the GPU kernel. */
TRC_INLINE void trc_composite_ray(const trc_frame *frame, int x, int y, bool floats)
{
    single_ray ray = {frame,
                      open_slices(frame),
                      {.first_ray = {x, y}},
                      {floats, frame->view->nearest, frame->face->steps},
                      INT32_MIN};
    start_packet(frame, &ray.tile, 0);
    ray.tile.overlay_slices[0] = INT32_MIN;
    const packet *packet = &ray.tile.packets[0];
    int layer_end = 0;
    int slab = skip_empty_layers(&ray, (int)trc_floor(packet->enter), false, &layer_end);
    /* A single flat loop keeps the threads of a CUDA warp from diverging. */
    for (int step = 0; (float)slab < packet->exit;) {
        if (step == 0 && frame->overlay.levels) {
            const uint8_t only = 0;
            ray.tile.overlaid = 0;
            blend_overlay(frame, &ray.tile, &only, 1, slab);
        }
        take_step(&ray, slab, step);
        step = step + 1 < ray.variant.steps ? step + 1 : 0;
        if (step == 0 && ++slab == layer_end)
            slab = skip_empty_layers(&ray, slab, true, &layer_end);
    }
    store_packet(frame, &ray.tile, 0);
}

#endif
