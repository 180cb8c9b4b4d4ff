/* Turns the values that a packet sampled in a slab into colour and opacity. */
#ifndef TRC_SHEARWARP_BLENDING_H
#define TRC_SHEARWARP_BLENDING_H

#include "lighting/shade.h"
#include "shearwarp/rays.h"

/* Copied from the frame, so that the compiler knows that no store changes it. */
typedef struct blender {
    const trc_transfer_sums *sums;
    float last_bin, opaque_limit;
    float gradient_to_bins; /* per unit of length */
} blender;

/* The values at the ends of a packet's steps through a slab. */
typedef struct slab_values {
    trc_floats ends[TRC_MOST_STEPS + 1];
} slab_values;

/* The part of one step that lies between a ray's ends. */
typedef struct segment {
    trc_floats front, back;
    trc_floats length; /* as a share of the step */
} segment;

TRC_INLINE segment clip_step(const packet *packet, const slab_values *values, int slab, int step,
                             int steps, bool nearest, bool floats)
{
    float begin = (float)(slab * steps + step);
    trc_floats from = trc_clamp(packet->enter * (float)steps - begin, 0, 1);
    trc_floats to = trc_clamp(packet->exit * (float)steps - begin, 0, 1);
    trc_floats back = values->ends[step + 1], front = nearest ? back : values->ends[step];
    segment clipped = {trc_lerp(front, back, from), trc_lerp(front, back, to), to - from};
    if (floats)
        clipped.length = trc_keep(trc_equal(clipped.front, clipped.front), clipped.length);
    return clipped;
}

/* Sums of the transfer table over the bins from `low` to `high`, and how many those are. */
typedef struct integral {
    trc_vectors color;
    trc_floats weight, bins;
} integral;

TRC_INLINE integral integrate(const blender *blender, trc_floats low, trc_floats high)
{
    low = trc_clamp(low, 0, blender->last_bin);
    high = trc_max(trc_min(high, trc_splat(blender->last_bin)), low + 1);
    trc_ints first = trc_to_ints(low), end = trc_to_ints(high), before[4], after[4], sums[4];
    trc_load_records(blender->sums, sizeof *blender->sums, first, before);
    trc_load_records(blender->sums, sizeof *blender->sums, end, after);
    for (int i = 0; i < 4; i++)
        after[i] -= before[i];
    trc_split_records(after, sums);
    return (integral){{trc_to_floats(sums[0]), trc_to_floats(sums[1]), trc_to_floats(sums[2])},
                      trc_to_floats(sums[3]),
                      trc_to_floats(end - first)};
}

/* (1 - exp(-x)) / x to 0.3%. A rational function needs no range reduction, and none of its terms
 * cancel when x is small. */
TRC_INLINE trc_floats opacity_per_optical_depth(trc_floats x)
{
    trc_floats series = (1 + 0.522F * x) + x * x * (0.07F + 0.118F * x);
    return series * trc_reciprocal(1 + x * series);
}

TRC_INLINE trc_vectors gradient_in_slab(const packet *packet, int slab, trc_floats fraction)
{
    return trc_vectors_lerp(packet->gradients[slab & 1], packet->gradients[~slab & 1], fraction);
}

TRC_INLINE trc_floats gradient_factor(const trc_frame *frame, const blender *blender,
                                      trc_vectors differences)
{
    trc_vectors gradient =
        trc_vectors_transform(frame->face->gradient_to_volume,
                              trc_vectors_scale(differences, trc_splat(blender->gradient_to_bins)));
    trc_floats place = trc_vectors_length(gradient) * (float)frame->transfer->gradient_scale;
    place = trc_max(trc_min(place, trc_splat(TRC_GRADIENT_BINS)), trc_splat(0));
    trc_ints entry = trc_to_ints(place), factors[4];
    trc_gather_records(frame->transfer->gradient_factors, sizeof(float), entry, factors);
    return trc_lerp((trc_floats)factors[0], (trc_floats)factors[1], place - trc_to_floats(entry));
}

/* What a slab adds to a packet, before shading. */
typedef struct contribution {
    trc_vectors color;
    trc_floats opacity;
    trc_floats moment; /* the opacity times how far through the slab it lies */
} contribution;

TRC_INLINE void absorb(const blender *blender, segment segment, trc_floats density, float middle,
                       trc_floats *transparency, contribution *added)
{
    integral sums = integrate(blender, trc_min(segment.front, segment.back),
                              trc_max(segment.front, segment.back));
    trc_floats scale = density * segment.length * trc_reciprocal(sums.bins);
    trc_floats gain = *transparency * scale * opacity_per_optical_depth(sums.weight * scale);
    trc_floats opacity = sums.weight * gain;
    added->color = trc_vectors_add_scaled(added->color, sums.color, gain);
    added->opacity += opacity;
    added->moment += opacity * middle;
    *transparency -= opacity;
}

TRC_INLINE void note_extent(packet *packet, trc_mask seen, int slab)
{
    trc_floats from = trc_max(packet->enter, trc_splat((float)slab));
    trc_floats to = trc_min(packet->exit, trc_splat((float)slab + 1));
    packet->first_seen = trc_select(seen, trc_min(from, packet->first_seen), packet->first_seen);
    packet->last_seen = trc_select(seen, to, packet->last_seen);
}

/* Lights a whole slab once, at the centre of its opacity. */
TRC_INLINE trc_vectors shade_slab(const trc_frame *frame, const blender *blender, const tile *tile,
                                  unsigned index, int slab, int steps, const contribution *added)
{
    const trc_face *face = frame->face;
    const packet *packet = &tile->packets[index];
    trc_floats centre =
        steps == 1 ? trc_splat(0.5F) : added->moment * trc_reciprocal(added->opacity + 1e-20F);
    trc_vectors differences = trc_vectors_scale(gradient_in_slab(packet, slab, centre),
                                                trc_splat(blender->gradient_to_bins));
    trc_vectors gradient = trc_vectors_transform(face->gradient_to_world, differences);
    trc_floats squared = trc_vectors_dot(gradient, gradient);
    trc_mask usable = trc_less(trc_splat(1e-30F), squared) & trc_less(squared, trc_splat(INFINITY));
    trc_surface surface = {.to_eye = packet->to_eye};
    surface.normal = trc_vectors_select(
        usable, trc_vectors_scale(gradient, trc_inverse_length(squared)), packet->to_eye);
    if (frame->lighting->needs_positions) {
        ray_bundle rays = packet_rays(face, tile, index);
        trc_vectors place =
            trc_vectors_add_scaled(rays.origin, rays.direction, centre + (float)slab);
        surface.position =
            trc_vectors_add_scaled(trc_vectors_splat(face->world_origin),
                                   trc_vectors_transform(face->to_world, place), trc_splat(1));
    }
    trc_reflection light = trc_shade(frame->lighting, &surface);
    trc_vectors tinted = {added->color.x * light.tinted.x, added->color.y * light.tinted.y,
                          added->color.z * light.tinted.z};
    return trc_vectors_add_scaled(tinted, light.highlight, added->opacity);
}

TRC_INLINE void project_segment(trc_blend blend, segment segment, packet *packet)
{
    trc_floats value = packet->color.x;
    if (blend == TRC_BLEND_MAXIMUM)
        value = trc_max(trc_max(segment.front, segment.back), value);
    else if (blend == TRC_BLEND_MINIMUM)
        value = trc_min(trc_min(segment.front, segment.back), value);
    else
        value += (segment.front + segment.back) * segment.length * 0.5F;
    packet->color.x = trc_select(trc_less(trc_splat(0), segment.length), value, packet->color.x);
    packet->color.y += segment.length;
}

TRC_INLINE void classify_projection(const trc_frame *frame, const blender *blender, packet *packet)
{
    trc_floats value = packet->color.x, length = packet->color.y;
    if (frame->view->blend == TRC_BLEND_AVERAGE)
        value /= length;
    integral sums = integrate(blender, value, value);
    trc_floats unit =
        trc_keep(trc_less(trc_splat(0), length), (float)frame->transfer->weight_unit / sums.bins);
    packet->color = trc_vectors_scale(sums.color, unit);
    packet->transparency = 1 - sums.weight * unit;
}

#endif
