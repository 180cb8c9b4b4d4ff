/* Turns the values sampled in a slab into colour and opacity: pre-integrated classification,
 * shading and front-to-back accumulation.
 *
 * Each pass is a short loop over a batch of packets. Doing all passes for one packet at a time
 * would make a chain of dependent instructions too long for a CPU to overlap with the next.
 *
 * t is the position along a ray, in slices. Values are in bins of the pre-integration table.
 * `floats` says that the voxels are stored as floats, so that a value may be NaN. */
#ifndef TRC_SHEARWARP_COMPOSITE_BLENDING_H
#define TRC_SHEARWARP_COMPOSITE_BLENDING_H

#include "lighting/shade.h"
#include "shearwarp/composite/label_colors.h"
#include "shearwarp/composite/rays.h"
#include "shearwarp/composite/visibility.h"

enum { BATCH = 16 };

/* An interval of t, the same for all rays: a whole slab, or one step through it. */
typedef struct interval {
    float start, length; /* in t */
    int front, back;     /* the indices of the packet's values at its two ends */
} interval;

/* The part of an interval that lies between a ray's entry and exit. */
typedef struct segment {
    trc_floats low, high; /* the lesser and greater of the values at its ends */
    trc_floats length;
} segment;

TRC_INLINE segment clip_interval(const packet *packet, interval interval, bool floats)
{
    float inverse = 1 / interval.length, start = interval.start * inverse;
    trc_floats from = trc_clamp(packet->enter * inverse - start, 0, 1);
    trc_floats to = trc_clamp(packet->exit * inverse - start, 0, 1);
    trc_floats front = packet->values[interval.front], back = packet->values[interval.back];
    if (floats) {
        /* If one end is NaN, the other end's value fills its own half of the interval. */
        trc_mask has_front = trc_equal(front, front), has_back = trc_equal(back, back);
        from = trc_select(has_front, from, trc_max(from, trc_broadcast(0.5F)));
        to = trc_max(trc_select(has_back, to, trc_min(to, trc_broadcast(0.5F))), from);
        front = trc_select(has_front, front, back);
        back = trc_select(has_back, back, front);
    }
    trc_floats first = trc_lerp(front, back, from), last = trc_lerp(front, back, to);
    return (segment){trc_min(first, last), trc_max(first, last), (to - from) * interval.length};
}

/* The bins that a segment's values pass through. There is always at least one. */
typedef struct bin_range {
    trc_ints first, end;
} bin_range;

TRC_INLINE bin_range find_bins(trc_floats low, trc_floats high, float last_bin)
{
    low = trc_clamp(low, 0, last_bin);
    return (bin_range){trc_to_ints(low),
                       trc_to_ints(trc_max(trc_min(high, trc_broadcast(last_bin)), low + 1))};
}

/* One packet's sample of an interval, which the passes fill in one after another. */
typedef struct sample {
    bin_range bins;
    trc_floats scale; /* turns the sums over those bins into optical depth */
    trc_vectors color;
    trc_floats opacity;
    trc_vectors normal;
    /* The ray's colour if this sample were white, which lighting may not exceed. */
    trc_vectors ceiling;
} sample;

/* Up to BATCH packets of a tile, whose indices are in `items`, with a sample for each. */
typedef struct batch {
    const trc_frame *frame;
    struct tile *tile;
    const uint8_t *items;
    int count;
    struct interval interval;
    sample *samples;
    bool starts_slab; /* whether this is the first interval of its slab that the packets blend */
} batch;

TRC_INLINE packet *batch_packet(batch batch, int i)
{
    return &batch.tile->packets[batch.items[i]];
}

TRC_INLINE float last_bin(const trc_preintegration *preintegration)
{
    return (float)preintegration->bins - 0.5F;
}

TRC_INLINE trc_mask overlaps(trc_floats low, trc_floats high, trc_bin_interval bins)
{
    return trc_less(low, trc_broadcast(bins.high)) & trc_less(trc_broadcast(bins.low), high);
}

TRC_INLINE bool needs_gradients(const trc_frame *frame)
{
    return frame->view->shade || frame->preintegration->gradient_opacity.count > 0;
}

/* Finds each sample's bins and scale. */
TRC_INLINE void measure_segments(batch batch, bool floats)
{
    float last = last_bin(batch.frame->preintegration);
    for (int i = 0; i < batch.count; i++) {
        const packet *packet = batch_packet(batch, i);
        segment segment = clip_interval(packet, batch.interval, floats);
        bin_range bins = batch.samples[i].bins = find_bins(segment.low, segment.high, last);
        batch.samples[i].scale = packet->slab_weight * segment.length *
                                 trc_reciprocal(trc_to_floats(bins.end - bins.first));
    }
}

/* Sets the colour and opacity of `sample` to the sums over its bins. */
TRC_INLINE void sum_bins(const void *table, sample *sample)
{
    trc_ints sums[4];
    subtract_sums((const trc_prefix_sums *)table, &sample->bins.first, &sample->bins.end, sums);
    sample->color =
        (trc_vectors){trc_to_floats(sums[0]), trc_to_floats(sums[1]), trc_to_floats(sums[2])};
    sample->opacity = trc_to_floats(sums[3]);
}

TRC_INLINE void look_up_segments(batch batch)
{
    const void *table = batch.frame->preintegration->sums.data;
    for (int i = 0; i < batch.count; i++)
        sum_bins(table, &batch.samples[i]);
}

/* Returns the sum of the gradients at an interval's two ends. Across a thin sheet they point in
 * opposite directions, and their plain sum would be noise. Lighting is two-sided, so the second is
 * flipped if it opposes the first. */
TRC_INLINE trc_vectors twice_mean_gradient(const packet *packet)
{
    const trc_vectors *ends = packet->gradients;
    trc_ints sign = trc_to_bits(trc_vectors_dot(ends[0], ends[1])) & INT32_MIN;
    trc_floats plus_or_minus_one = trc_from_bits(sign | trc_to_bits(trc_broadcast(1)));
    return trc_vectors_add_scaled(ends[0], ends[1], plus_or_minus_one);
}

/* Scales each sample's density by the gradient opacity function. */
TRC_INLINE void weigh_by_gradient(batch batch)
{
    const trc_preintegration *preintegration = batch.frame->preintegration;
    for (int i = 0; i < batch.count; i++) {
        sample *sample = &batch.samples[i];
        trc_vectors gradient = trc_vectors_transform(batch.frame->face->gradient_to_volume,
                                                     twice_mean_gradient(batch_packet(batch, i)));
        trc_floats position =
            trc_min(trc_vectors_length(gradient) * (float)(preintegration->gradient_scale / 2),
                    trc_broadcast(TRC_GRADIENT_BINS));
        trc_ints entry = trc_to_ints(position);
        sample->scale *= interpolate_table((const float *)preintegration->gradient_factors.data,
                                           entry, position - trc_to_floats(entry));
    }
}

/* Approximates (1 - exp(-x)) / x to within 0.3%. A rational function needs no range reduction, and
 * none of its terms cancel when x is small. */
TRC_INLINE trc_floats opacity_per_optical_depth(trc_floats x)
{
    trc_floats series = (1 + 0.522F * x) + x * x * (0.07F + 0.118F * x);
    return series * trc_reciprocal(1 + x * series);
}

/* Extends the range from `first_seen` to `last_seen` over `interval`, for the rays in `seen`. */
TRC_INLINE void extend_visible_range(packet *packet, trc_mask seen, interval interval)
{
    trc_floats from = trc_max(packet->enter, trc_broadcast(interval.start));
    trc_floats to = trc_min(packet->exit, trc_broadcast(interval.start + interval.length));
    packet->first_seen = trc_select(seen, trc_min(from, packet->first_seen), packet->first_seen);
    packet->last_seen = trc_select(seen, to, packet->last_seen);
}

/* Applies the emission-absorption model. Each sample's colour and opacity start as sums over its
 * bins, and become what reaches the eye under full light. The ray gains the sample's ambient light,
 * loses transmittance, and ends if it is nearly opaque. A sample that is not lit glows. */
TRC_INLINE void absorb(batch batch, bool is_lit)
{
    trc_floats limit = trc_broadcast(batch.frame->opaque_limit);
    bool depth = batch.frame->view->depth, clamps = batch.frame->clamps,
         occludes = is_lit && batch.frame->light.cells;
    trc_vectors ambient = {trc_broadcast(1), trc_broadcast(1), trc_broadcast(1)};
    if (is_lit && batch.frame->view->shade)
        ambient = trc_vectors_broadcast(batch.frame->lighting->ambient);
    for (int i = 0; i < batch.count; i++) {
        packet *packet = batch_packet(batch, i);
        sample *sample = &batch.samples[i];
        trc_floats gain = packet->transmittance * sample->scale *
                          opacity_per_optical_depth(sample->opacity * sample->scale);
        trc_vectors color = sample->color = trc_vectors_scale(sample->color, gain);
        trc_floats opacity = sample->opacity *= gain;
        if (clamps)
            sample->ceiling =
                trc_vectors_add(packet->color, (trc_vectors){opacity, opacity, opacity});
        if (occludes)
            color = trc_vectors_scale(color, batch.tile->seen[batch.items[i]].openness);
        packet->color = trc_vectors_add(packet->color, trc_vectors_multiply(color, ambient));
        if (depth)
            extend_visible_range(packet, trc_less(trc_broadcast(0), opacity), batch.interval);
        trc_floats transmittance = packet->transmittance -= opacity;
        packet->exit =
            trc_select(trc_less(transmittance, limit), trc_broadcast(-INFINITY), packet->exit);
    }
}

TRC_INLINE void find_normals(batch batch)
{
    float to_world[3][3];
    memcpy(to_world, batch.frame->face->gradient_to_world, sizeof to_world);
    for (int i = 0; i < batch.count; i++) {
        const packet *packet = batch_packet(batch, i);
        /* A tiny vector towards the eye gives a normal where the gradient is zero. */
        trc_vectors gradient =
            trc_vectors_add_scaled(trc_vectors_transform(to_world, twice_mean_gradient(packet)),
                                   packet->to_eye, trc_broadcast(1e-12F));
        batch.samples[i].normal =
            trc_vectors_scale(gradient, trc_rsqrt(trc_vectors_dot(gradient, gradient)));
    }
}

/* Returns the point at `t` on each ray of packet `i`, in face coordinates. */
TRC_INLINE trc_vectors point_on_rays(batch batch, int i, float t)
{
    ray_bundle rays = packet_rays(batch.frame->face, batch.tile, batch.items[i]);
    return trc_vectors_add_scaled(rays.origin, rays.direction, trc_broadcast(t));
}

/* Returns the interval's midpoint as the lights' positions are: in world units, relative to the
 * first voxel. */
TRC_INLINE trc_vectors middle_in_world(batch batch, int i)
{
    const trc_cubemap_face *face = batch.frame->face;
    trc_vectors middle = point_on_rays(batch, i, batch.interval.start + batch.interval.length / 2);
    return trc_vectors_add(trc_vectors_broadcast(face->world_origin),
                           trc_vectors_transform(face->to_world, middle));
}

/* Returns the normal on the eye's side. An unshaded sample faces the eye. */
TRC_INLINE trc_vectors front_normal(batch batch, int i)
{
    const trc_vectors to_eye = batch_packet(batch, i)->to_eye;
    if (!batch.frame->view->shade)
        return to_eye;
    trc_mask is_back = trc_less(trc_vectors_dot(batch.samples[i].normal, to_eye), trc_broadcast(0));
    return trc_vectors_scale(batch.samples[i].normal,
                             trc_select(is_back, trc_broadcast(-1), trc_broadcast(1)));
}

/* Looks up the light and the labels at the middle of the batch's slab. */
TRC_COLD void look_up_slab(batch batch)
{
    const trc_frame *frame = batch.frame;
    const float middle = floorf(batch.interval.start) + 0.5F;
    for (int i = 0; frame->light.cells && i < batch.count; i++)
        find_visibility(&frame->light, point_on_rays(batch, i, middle), front_normal(batch, i),
                        &batch.tile->seen[batch.items[i]]);
    for (int i = 0; frame->labels.bytes && i < batch.count; i++)
        batch.tile->tints[batch.items[i]] =
            find_tint(&frame->labels, point_on_rays(batch, i, middle), front_normal(batch, i));
}

/* Tints the samples of the packets in `set`. */
TRC_INLINE void apply_tints(batch batch, const tint *tints, packet_set set)
{
    for (int i = 0; i < batch.count; i++) {
        if (!(set >> batch.items[i] & 1))
            continue;
        sample *sample = &batch.samples[i];
        const tint *tint = &tints[batch.items[i]];
        sample->color = trc_vectors_add_scaled(trc_vectors_scale(sample->color, tint->rest),
                                               tint->color, sample->opacity);
        sample->scale *= tint->density;
    }
}

TRC_INLINE void add_light(batch batch, trc_prepared_light light, bool positional)
{
    for (int i = 0; i < batch.count; i++) {
        packet *packet = batch_packet(batch, i);
        const sample *sample = &batch.samples[i];
        trc_point point = {.normal = sample->normal,
                           .to_eye = packet->to_eye,
                           .n_dot_v = trc_vectors_dot(sample->normal, packet->to_eye)};
        if (positional)
            point.position = middle_in_world(batch, i);
        trc_lit lit = trc_unlit();
        trc_add_light(&light, (trc_shading){positional, true, TRC_PHONG, true}, &point, &lit);
        if (batch.frame->light.cells) {
            const visibility *seen = &batch.tile->seen[batch.items[i]];
            trc_floats share = share_of_light(seen, &light);
            lit.ambient = trc_vectors_scale(lit.ambient, seen->openness);
            lit.diffuse = trc_vectors_scale(lit.diffuse, share);
            lit.specular = trc_vectors_scale(lit.specular, share);
        }
        trc_vectors tinted =
            trc_vectors_multiply(sample->color, trc_vectors_add(lit.ambient, lit.diffuse));
        packet->color = trc_vectors_add_scaled(trc_vectors_add(packet->color, tinted), lit.specular,
                                               sample->opacity);
    }
}

/* Adds directional lights without highlights, which are cheap enough to do all in one pass. */
TRC_INLINE void add_diffuse_lights(batch batch, const trc_prepared_light *lights, int count)
{
    for (int i = 0; i < batch.count; i++) {
        trc_point point = {.normal = batch.samples[i].normal};
        trc_lit lit = trc_unlit();
        for (int light = 0; light < count; light++)
            trc_add_light(&lights[light], (trc_shading){.in_volume = true}, &point, &lit);
        packet *packet = batch_packet(batch, i);
        packet->color = trc_vectors_add(packet->color,
                                        trc_vectors_multiply(batch.samples[i].color, lit.diffuse));
    }
}

TRC_INLINE void add_lights(batch batch)
{
    const trc_lighting *lighting = batch.frame->lighting;
    const trc_prepared_light *light = (const trc_prepared_light *)lighting->lights.data;
    if (!lighting->specular && !lighting->positional && !batch.frame->light.cells) {
        add_diffuse_lights(batch, light, lighting->count);
        return;
    }
    for (int left = lighting->count; left > 0; left--, light++)
        if (light->positional)
            add_light(batch, *light, true);
        else
            add_light(batch, *light, false);
}

/* Keeps each lit sample from being brighter than white. Clamping the ray's total instead would give
 * a different result when ranks split the ray. */
TRC_INLINE void clamp_samples(batch batch)
{
    for (int i = 0; i < batch.count; i++) {
        trc_vectors *color = &batch_packet(batch, i)->color, ceiling = batch.samples[i].ceiling;
        *color = (trc_vectors){trc_min(color->x, ceiling.x), trc_min(color->y, ceiling.y),
                               trc_min(color->z, ceiling.z)};
    }
}

TRC_INLINE void absorb_and_shade(batch batch)
{
    absorb(batch, true);
    if (batch.frame->view->shade) {
        add_lights(batch);
        if (batch.frame->clamps)
            clamp_samples(batch);
    }
}

/* Classifies and shades a batch's interval, and blends it behind what its rays have so far. */
TRC_INLINE void composite(batch batch, bool floats)
{
    measure_segments(batch, floats);
    look_up_segments(batch);
    if (batch.frame->preintegration->gradient_opacity.count > 0)
        weigh_by_gradient(batch);
    if (batch.frame->view->shade)
        find_normals(batch);
    if (batch.starts_slab && (batch.frame->light.cells || batch.frame->labels.bytes))
        look_up_slab(batch);
    if (batch.frame->labels.bytes)
        apply_tints(batch, batch.tile->tints, ~(packet_set)0);
    if (batch.tile->overlaid)
        apply_tints(batch, batch.tile->overlay_tints, batch.tile->overlaid);
    absorb_and_shade(batch);
}

/* Adds a batch's interval to a maximum, minimum or average intensity projection. A ray keeps its
 * value so far in `color.x`, and the length that it has covered in `color.y`. */
TRC_INLINE void project(batch batch, bool floats)
{
    const trc_shearwarp_view *view = batch.frame->view;
    for (int i = 0; i < batch.count; i++) {
        packet *packet = batch_packet(batch, i);
        segment segment = clip_interval(packet, batch.interval, floats);
        trc_floats value = packet->color.x;
        if (view->blend == TRC_BLEND_MAXIMUM)
            value = trc_max(segment.high, value);
        else if (view->blend == TRC_BLEND_MINIMUM)
            value = trc_min(segment.low, value);
        else
            value += (segment.low + segment.high) * segment.length * 0.5F;
        trc_mask inside = trc_less(trc_broadcast(0), segment.length);
        packet->color.x = trc_select(inside, value, packet->color.x);
        packet->color.y += segment.length;
        if (view->depth)
            extend_visible_range(packet, inside, batch.interval);
    }
}

/* Replaces the value of a finished intensity projection with its colour and opacity. */
TRC_INLINE void classify_projection(const trc_frame *frame, packet *packet)
{
    trc_floats value = packet->color.x, length = packet->color.y;
    if (frame->view->blend == TRC_BLEND_AVERAGE)
        value /= length;
    sample sample = {.bins = find_bins(value, value, last_bin(frame->preintegration))};
    sum_bins(frame->preintegration->sums.data, &sample);
    trc_floats unit = (float)frame->preintegration->weight_unit /
                      trc_to_floats(sample.bins.end - sample.bins.first);
    unit = trc_select_or_zero(trc_less(trc_broadcast(0), length), unit);
    packet->color = trc_vectors_scale(sample.color, unit);
    packet->transmittance = 1 - sample.opacity * unit;
}

/* Writes a finished packet to the intermediate image. A projection that has yet to be merged with
 * other ranks' is written unclassified, as a value and a length. */
TRC_INLINE void store_packet(const trc_frame *frame, tile *tile, unsigned index)
{
    packet *packet = &tile->packets[index];
    if (frame->unclassified) {
        trc_floats length = packet->color.y;
        trc_floats value = trc_select_or_zero(trc_less(trc_broadcast(0), length), packet->color.x);
        store_pairs(frame->face, tile->first_ray, index, trc_to_bits(value), trc_to_bits(length),
                    frame->colors);
        return;
    }
    if (frame->view->blend != TRC_BLEND_COMPOSITE)
        classify_projection(frame, packet);
    finish_packet(frame, tile, index);
}

#endif
