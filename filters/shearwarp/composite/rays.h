/* How the rays of a packet begin, and how they end up in the intermediate image. */
#ifndef TRC_SHEARWARP_COMPOSITE_RAYS_H
#define TRC_SHEARWARP_COMPOSITE_RAYS_H

#include "shearwarp/composite/tile.h"

#include <limits.h>

/* Keeps the part of each ray where `wall` is not negative. */
TRC_INLINE void stop_at_wall(packet *packet, ray_function wall)
{
    trc_floats zero = trc_splat(0), crossing = -wall.at_zero / wall.rate;
    trc_mask rising = trc_less(zero, wall.rate), falling = trc_less(wall.rate, zero);
    trc_mask outside = trc_equal(wall.rate, zero) & trc_less(wall.at_zero, zero);
    packet->enter = trc_select(rising, trc_max(packet->enter, crossing), packet->enter);
    packet->exit = trc_select(falling, trc_min(packet->exit, crossing), packet->exit);
    packet->exit = trc_select(outside, packet->enter, packet->exit);
}

/* The slice nearest to where each ray crosses; but what lies behind the eye stays there, or the
 * ranks would be blended out of order. `enters` gets the rays that are this rank's after it. */
TRC_INLINE trc_floats cross_border(const trc_face *face, trc_border border, const ray_bundle *rays,
                                   trc_mask *enters)
{
    ray_function height = along_rays(border.height, rays),
                 eye = along_rays(face->eye_distance, rays);
    trc_floats zero = trc_splat(0), rate = height.rate + 0; /* which is never minus zero */
    *enters = trc_less(rate, zero) ^ trc_equal(trc_splat(border.above), trc_splat(1));
    trc_floats t = trc_clamp(-height.at_zero / rate, -1e6F, 1e6F);
    return trc_round(t - trc_keep(trc_less(eye.at_zero + eye.rate * t, zero), trc_splat(1)));
}

TRC_INLINE void stop_at_borders(const trc_face *face, const ray_bundle *rays, packet *packet)
{
    trc_mask enters;
    for (int i = 0; i < face->border_count; i++) {
        trc_floats crossing = cross_border(face, face->borders[i], rays, &enters);
        packet->enter = trc_select(enters, trc_max(packet->enter, crossing), packet->enter);
        packet->exit = trc_select(enters, packet->exit, trc_min(packet->exit, crossing));
    }
    trc_floats never = trc_splat(INFINITY), arrival = -never;
    for (int i = 0; i < face->goal_count; i++) {
        trc_floats crossing = cross_border(face, face->goals[i], rays, &enters);
        trc_floats otherwise = trc_select(trc_less(packet->enter, crossing), -never, never);
        arrival = trc_max(arrival, trc_select(enters, crossing, otherwise));
    }
    if (face->goal_count)
        packet->exit = trc_min(packet->exit, arrival);
}

/* Of the pixel that each ray lands in. */
TRC_INLINE trc_floats surface_nearness(const trc_frame *frame, const ray_bundle *rays)
{
    const trc_image *image = frame->image;
    trc_vectors pixel = trc_vectors_transform(
        frame->face->ray_to_pixel, (trc_vectors){rays->numbers[0], rays->numbers[1], trc_splat(1)});
    trc_floats inverse = 1 / pixel.z;
    trc_ints x = trc_to_ints(trc_clamp(pixel.x * inverse, 0, (float)image->width - 1));
    trc_ints y = trc_to_ints(trc_clamp(pixel.y * inverse, 0, (float)image->height - 1));
    return trc_clamp(1 - load_each(frame->view->depth, y * image->width + x), 0, 1);
}

TRC_SELDOM void start_packet(const trc_frame *frame, tile *tile, unsigned index)
{
    const trc_face *face = frame->face;
    const trc_shearwarp_view *view = frame->view;
    packet *packet = &tile->packets[index];
    ray_bundle rays = packet_rays(face, tile, index);
    packet->enter = trc_splat((float)face->first_slab);
    packet->exit = trc_splat((float)face->end_slab);
    for (int i = 0; i < face->wall_count; i++)
        stop_at_wall(packet, along_rays(face->walls[i], &rays));
    stop_at_borders(face, &rays, packet);
    ray_function far = along_rays(face->far_wall, &rays);
    if (view->depth) {
        ray_function distance = along_rays(face->eye_distance, &rays);
        trc_floats nearness = surface_nearness(frame, &rays);
        far = (ray_function){far.at_zero - nearness * distance.at_zero,
                             far.rate - nearness * distance.rate};
        packet->first_seen = trc_splat(0);
        packet->last_seen = packet->enter;
    }
    stop_at_wall(packet, far);
    trc_mask runs = trc_less(packet->enter, packet->exit);
    packet->exit = trc_select(runs, packet->exit, trc_splat(-INFINITY));
    /* or the stretches before it would have a negative length */
    packet->enter = trc_select(runs, packet->enter, trc_splat((float)face->first_slab));

    trc_floats length = trc_vectors_length(trc_vectors_transform(face->to_volume, rays.direction));
    /* Past a million, everything that is visible at all is opaque. */
    trc_floats thickness =
        trc_min(length * (float)(1 / view->opacity_unit_distance), trc_splat(1e6F));
    packet->slab_weight = thickness * (float)frame->transfer->weight_unit;
    trc_vectors away = trc_vectors_transform(face->to_world, rays.direction);
    packet->to_eye = trc_vectors_scale(away, -trc_inverse_length(trc_vectors_dot(away, away)));
    packet->transparency = trc_splat(1);
    packet->color = (trc_vectors){trc_splat(view->blend == TRC_BLEND_MAXIMUM   ? -INFINITY
                                            : view->blend == TRC_BLEND_MINIMUM ? INFINITY
                                                                               : 0),
                                  trc_splat(0), trc_splat(0)};
    packet->gradients[1] = (trc_vectors){0};
    tile->gradient_step[index] = INT_MIN;
}

TRC_INLINE trc_ints pack_channels(trc_floats low, trc_floats high)
{
    trc_words halves[2] = {(trc_words)trc_to_ints(trc_clamp(low, 0, 1) * UINT16_MAX + 0.5F),
                           (trc_words)trc_to_ints(trc_clamp(high, 0, 1) * UINT16_MAX + 0.5F)};
    return (trc_ints)(halves[0] | halves[1] << 16);
}

TRC_INLINE trc_floats nearness_at(const trc_face *face, const ray_bundle *rays, trc_floats t)
{
    ray_function far = along_rays(face->far_wall, rays),
                 distance = along_rays(face->eye_distance, rays);
    return trc_clamp((far.at_zero + far.rate * t) / (distance.at_zero + distance.rate * t), 0, 1);
}

TRC_INLINE void store_extents(const trc_frame *frame, const tile *tile, unsigned index,
                              trc_mask stopped)
{
    const trc_face *face = frame->face;
    const packet *packet = &tile->packets[index];
    ray_bundle rays = packet_rays(face, tile, index);
    trc_mask seen = trc_less(packet->first_seen, packet->last_seen);
    trc_floats back = nearness_at(face, &rays, packet->last_seen);
    store_pairs(face, tile->first_ray, index,
                trc_to_bits(nearness_at(face, &rays, packet->first_seen)),
                trc_to_bits(trc_select(seen, back, trc_splat(1))), frame->extents);
    trc_floats cut = trc_select(stopped, trc_splat(0), surface_nearness(frame, &rays));
    trc_floats end = trc_splat((float)face->end_slab);
    trc_floats place = trc_select(seen, packet->last_seen, (packet->enter + end) / 2);
    trc_floats slab = nearness_at(face, &rays, place - 1) - nearness_at(face, &rays, place);
    store_pairs(face, tile->first_ray, index, trc_to_bits(cut), trc_to_bits(slab), frame->cuts);
}

TRC_INLINE void finish_packet(const trc_frame *frame, const tile *tile, unsigned index)
{
    const packet *packet = &tile->packets[index];
    /* A ray that stopped early is taken to have gone on as it began. */
    trc_floats opacity = 1 - packet->transparency;
    float limit = frame->view->blend == TRC_BLEND_COMPOSITE ? frame->opaque_limit : -1;
    trc_mask stopped = trc_less(packet->transparency, trc_splat(limit));
    trc_floats gain = trc_select(stopped, 1 / opacity, trc_splat(1));
    trc_vectors color = trc_vectors_scale(packet->color, gain);
    opacity *= gain;
    store_pairs(frame->face, tile->first_ray, index, pack_channels(color.x, color.y),
                pack_channels(color.z, opacity), frame->colors);
    if (frame->view->depth)
        store_extents(frame, tile, index, stopped);
}

TRC_INLINE void clear_packet(const trc_frame *frame, const tile *tile, unsigned index)
{
    store_pairs(frame->face, tile->first_ray, index, (trc_ints){0}, (trc_ints){0}, frame->colors);
    if (!frame->view->depth)
        return;
    store_pairs(frame->face, tile->first_ray, index, (trc_ints){0}, trc_to_bits(trc_splat(1)),
                frame->extents);
    store_pairs(frame->face, tile->first_ray, index, (trc_ints){0}, (trc_ints){0}, frame->cuts);
}

#endif
