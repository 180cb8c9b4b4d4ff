/* Starts the rays of a packet, by clipping them and setting up their state, and stores them in the
 * intermediate image when they finish. */
#ifndef TRC_SHEARWARP_COMPOSITE_RAYS_H
#define TRC_SHEARWARP_COMPOSITE_RAYS_H

#include "shearwarp/composite/tile.h"

#include <limits.h>

/* Clips each ray to the part where `plane` is not negative. */
TRC_INLINE void clip_to_plane(packet *packet, ray_function plane)
{
    trc_floats zero = trc_broadcast(0), crossing = -plane.at_zero / plane.rate;
    trc_mask rising = trc_less(zero, plane.rate), falling = trc_less(plane.rate, zero);
    trc_mask outside = trc_equal(plane.rate, zero) & trc_less(plane.at_zero, zero);
    packet->enter = trc_select(rising, trc_max(packet->enter, crossing), packet->enter);
    packet->exit = trc_select(falling, trc_min(packet->exit, crossing), packet->exit);
    packet->exit = trc_select(outside, packet->enter, packet->exit);
}

/* Returns the t at which each ray crosses a partition plane, rounded to a slice. A crossing behind
 * the eye is rounded so that it stays behind, or the ranks would be blended out of order. `*enters`
 * gets the rays that are on this rank's side after the crossing. */
TRC_INLINE trc_floats cross_partition_plane(const trc_cubemap_face *face, trc_partition_plane plane,
                                            const ray_bundle *rays, trc_mask *enters)
{
    ray_function height = along_rays(plane.height, rays),
                 eye = along_rays(face->eye_distance, rays);
    trc_floats zero = trc_broadcast(0), rate = height.rate + 0; /* adding 0 turns -0 into +0 */
    *enters = trc_less(rate, zero) ^ trc_equal(trc_broadcast(plane.above), trc_broadcast(1));
    trc_floats t = trc_clamp(-height.at_zero / rate, -1e6F, 1e6F);
    trc_mask behind_eye = trc_less(eye.at_zero + eye.rate * t, zero);
    return trc_round(t - trc_select_or_zero(behind_eye, trc_broadcast(1)));
}

/* Clips each ray to this rank's part of the volume, or to its ghost layer. */
TRC_INLINE void clip_to_partition(const trc_cubemap_face *face, const ray_bundle *rays,
                                  packet *packet)
{
    trc_mask enters;
    for (int i = 0; i < face->partition_plane_count; i++) {
        trc_floats crossing = cross_partition_plane(face, face->partition_planes[i], rays, &enters);
        packet->enter = trc_select(enters, trc_max(packet->enter, crossing), packet->enter);
        packet->exit = trc_select(enters, packet->exit, trc_min(packet->exit, crossing));
    }
    /* In a ghost layer, a ray ends on arriving in the rank's own part, past the last exit. */
    trc_floats never = trc_broadcast(INFINITY), arrival = -never;
    for (int i = 0; i < face->ghost_exit_count; i++) {
        trc_floats crossing = cross_partition_plane(face, face->ghost_exits[i], rays, &enters);
        trc_floats otherwise = trc_select(trc_less(packet->enter, crossing), -never, never);
        arrival = trc_max(arrival, trc_select(enters, crossing, otherwise));
    }
    if (face->ghost_exit_count)
        packet->exit = trc_min(packet->exit, arrival);
}

/* Returns the reversed Z of the depth buffer at the pixel in which each ray lands. */
TRC_INLINE trc_floats surface_reversed_z(const trc_frame *frame, const ray_bundle *rays)
{
    const trc_image *image = frame->image;
    trc_vectors pixel =
        trc_vectors_transform(frame->face->ray_to_pixel,
                              (trc_vectors){rays->numbers[0], rays->numbers[1], trc_broadcast(1)});
    trc_floats inverse = 1 / pixel.z;
    trc_ints x = trc_to_ints(trc_clamp(pixel.x * inverse, 0, (float)image->width - 1));
    trc_ints y = trc_to_ints(trc_clamp(pixel.y * inverse, 0, (float)image->height - 1));
    return trc_clamp(1 - load_each(frame->view->depth, y * image->width + x), 0, 1);
}

/* Clips the rays of packet `index`, and gives them their initial state. */
TRC_COLD void start_packet(const trc_frame *frame, tile *tile, unsigned index)
{
    const trc_cubemap_face *face = frame->face;
    const trc_shearwarp_view *view = frame->view;
    packet *packet = &tile->packets[index];
    ray_bundle rays = packet_rays(face, tile, index);
    packet->enter = trc_broadcast((float)face->first_slab);
    packet->exit = trc_broadcast((float)face->end_slab);
    for (int i = 0; i < face->clip_plane_count; i++)
        clip_to_plane(packet, along_rays(face->clip_planes[i], &rays));
    clip_to_partition(face, &rays, packet);
    ray_function far = along_rays(face->far_plane, &rays);
    if (view->depth) {
        ray_function distance = along_rays(face->eye_distance, &rays);
        trc_floats reversed_z = surface_reversed_z(frame, &rays);
        /* Move each ray's far plane to the surface in the depth buffer. */
        far = (ray_function){far.at_zero - reversed_z * distance.at_zero,
                             far.rate - reversed_z * distance.rate};
        packet->first_seen = trc_broadcast(0);
        packet->last_seen = packet->enter;
    }
    clip_to_plane(packet, far);
    trc_mask runs = trc_less(packet->enter, packet->exit);
    packet->exit = trc_select(runs, packet->exit, trc_broadcast(-INFINITY));
    /* An empty ray needs a finite entry, or its segments would have negative lengths. */
    packet->enter = trc_select(runs, packet->enter, trc_broadcast((float)face->first_slab));

    trc_floats length = trc_vectors_length(trc_vectors_transform(face->to_volume, rays.direction));
    /* The cap prevents overflow. At that thickness, anything visible is opaque anyway. */
    trc_floats thickness =
        trc_min(length * (float)(1 / view->opacity_unit_distance), trc_broadcast(1e6F));
    packet->slab_weight = thickness * (float)frame->preintegration->weight_unit;
    trc_vectors away = trc_vectors_transform(face->to_world, rays.direction);
    packet->to_eye = trc_vectors_scale(away, -trc_inverse_length(trc_vectors_dot(away, away)));
    packet->transmittance = trc_broadcast(1);
    packet->color = (trc_vectors){trc_broadcast(view->blend == TRC_BLEND_MAXIMUM   ? -INFINITY
                                                : view->blend == TRC_BLEND_MINIMUM ? INFINITY
                                                                                   : 0),
                                  trc_broadcast(0), trc_broadcast(0)};
    packet->gradients[1] = (trc_vectors){0};
    tile->gradient_step[index] = INT_MIN;
}

/* Packs two channels from 0 to 1 into 16 bits each. */
TRC_INLINE trc_ints pack_channels(trc_floats low, trc_floats high)
{
    trc_uints halves[2] = {(trc_uints)trc_to_ints(trc_clamp(low, 0, 1) * UINT16_MAX + 0.5F),
                           (trc_uints)trc_to_ints(trc_clamp(high, 0, 1) * UINT16_MAX + 0.5F)};
    return (trc_ints)(halves[0] | halves[1] << 16);
}

TRC_INLINE trc_floats reversed_z_at(const trc_cubemap_face *face, const ray_bundle *rays,
                                    trc_floats t)
{
    ray_function far = along_rays(face->far_plane, rays),
                 distance = along_rays(face->eye_distance, rays);
    return trc_clamp((far.at_zero + far.rate * t) / (distance.at_zero + distance.rate * t), 0, 1);
}

/* Writes the depths that the warp needs; see trc_frame. `stopped` has the rays that ended because
 * they were opaque. */
TRC_INLINE void store_depths(const trc_frame *frame, const tile *tile, unsigned index,
                             trc_mask stopped)
{
    const trc_cubemap_face *face = frame->face;
    const packet *packet = &tile->packets[index];
    ray_bundle rays = packet_rays(face, tile, index);
    trc_mask seen = trc_less(packet->first_seen, packet->last_seen);
    trc_floats back = reversed_z_at(face, &rays, packet->last_seen);
    store_pairs(face, tile->first_ray, index,
                trc_to_bits(reversed_z_at(face, &rays, packet->first_seen)),
                trc_to_bits(trc_select(seen, back, trc_broadcast(1))), frame->depth_ranges);
    trc_floats surface = trc_select(stopped, trc_broadcast(0), surface_reversed_z(frame, &rays));
    trc_floats end = trc_broadcast((float)face->end_slab);
    trc_floats position = trc_select(seen, packet->last_seen, (packet->enter + end) / 2);
    trc_floats per_slab =
        reversed_z_at(face, &rays, position - 1) - reversed_z_at(face, &rays, position);
    store_pairs(face, tile->first_ray, index, trc_to_bits(surface), trc_to_bits(per_slab),
                frame->surface_hits);
}

TRC_INLINE void finish_packet(const trc_frame *frame, const tile *tile, unsigned index)
{
    const packet *packet = &tile->packets[index];
    /* A ray that was terminated early is scaled up to full opacity, keeping its hue. */
    trc_floats opacity = 1 - packet->transmittance;
    float limit = frame->view->blend == TRC_BLEND_COMPOSITE ? frame->opaque_limit : -1;
    trc_mask stopped = trc_less(packet->transmittance, trc_broadcast(limit));
    trc_floats gain = trc_select(stopped, 1 / opacity, trc_broadcast(1));
    trc_vectors color = trc_vectors_scale(packet->color, gain);
    opacity *= gain;
    store_pairs(frame->face, tile->first_ray, index, pack_channels(color.x, color.y),
                pack_channels(color.z, opacity), frame->colors);
    if (frame->view->depth)
        store_depths(frame, tile, index, stopped);
}

TRC_INLINE void clear_packet(const trc_frame *frame, const tile *tile, unsigned index)
{
    store_pairs(frame->face, tile->first_ray, index, (trc_ints){0}, (trc_ints){0}, frame->colors);
    if (!frame->view->depth)
        return;
    store_pairs(frame->face, tile->first_ray, index, (trc_ints){0}, trc_to_bits(trc_broadcast(1)),
                frame->depth_ranges);
    store_pairs(frame->face, tile->first_ray, index, (trc_ints){0}, (trc_ints){0},
                frame->surface_hits);
}

#endif
