/* Blends an overlay into a slab, just before the volume's own samples; see classify/overlay.h. A
 * label also tints those samples, so that the label wins where the two surfaces nearly coincide. */
#ifndef TRC_SHEARWARP_COMPOSITE_OVERLAY_H
#define TRC_SHEARWARP_COMPOSITE_OVERLAY_H

#include "shearwarp/composite/blending.h"

/* The blurred edge of a label tints nothing below this level. */
#define FAINTEST_LEVEL 0.03F

TRC_INLINE trc_floats byte_of(trc_ints word, int number)
{
    return trc_to_floats(word >> 8 * number & UINT8_MAX);
}

TRC_INLINE trc_vectors overlay_point(batch batch, int i, float t)
{
    return point_in_grid(&batch.frame->overlay.grid, point_on_rays(batch, i, t));
}

/* Interpolates the level linearly. */
TRC_INLINE trc_floats sample_level(const trc_overlay_lookup *lookup, trc_vectors at)
{
    const grid_corner corner = find_corner(&lookup->grid, at);
    const int32_t *steps = lookup->grid.steps;
    trc_floats rows[4];
    for (ptrdiff_t row = 0; row < 4; row++) {
        const trc_ints word =
            load_four_bytes(lookup->levels + row % 2 * steps[0] + row / 2 * steps[1], corner.index);
        rows[row] = trc_lerp(byte_of(word, 0), byte_of(word, 1), corner.fraction.x);
    }
    return trc_lerp(trc_lerp(rows[0], rows[1], corner.fraction.y),
                    trc_lerp(rows[2], rows[3], corner.fraction.y), corner.fraction.z) *
           (1.0F / UINT8_MAX);
}

/* The weights of a quadratic B-spline, and their derivatives, for three voxels. */
typedef struct spline {
    trc_floats weights[3], slopes[3];
} spline;

TRC_INLINE spline find_spline(trc_floats fraction)
{
    const trc_floats rest = 1 - fraction;
    return (spline){{0.5F * rest * rest, 0.5F + rest * fraction, 0.5F * fraction * fraction},
                    {-rest, rest - fraction, fraction}};
}

/* Returns the gradient of the quadratic spline through the levels, which has no facets. */
TRC_INLINE trc_vectors sample_level_gradient(const trc_overlay_lookup *lookup, trc_vectors at)
{
    const trc_grid_mapping *grid = &lookup->grid;
    at = (trc_vectors){trc_clamp(at.x, grid->low[0], grid->high[0]) - 0.5F,
                       trc_clamp(at.y, grid->low[1], grid->high[1]) - 0.5F,
                       trc_clamp(at.z, grid->low[2], grid->high[2]) - 0.5F};
    const trc_ints x = trc_to_ints(at.x), y = trc_to_ints(at.y), z = trc_to_ints(at.z);
    const trc_ints first = x + y * grid->steps[0] + z * grid->steps[1];
    const spline across = find_spline(at.x - trc_to_floats(x)),
                 down = find_spline(at.y - trc_to_floats(y)),
                 up = find_spline(at.z - trc_to_floats(z));
    trc_vectors gradient = {0};
    for (ptrdiff_t k = 0; k < 3; k++) {
        trc_vectors slice = {0}; /* its last component is the level itself */
        for (ptrdiff_t j = 0; j < 3; j++) {
            const trc_ints word =
                load_four_bytes(lookup->levels + j * grid->steps[0] + k * grid->steps[1], first);
            trc_floats level = {0}, slope = {0};
            for (int i = 0; i < 3; i++) {
                level += across.weights[i] * byte_of(word, i);
                slope += across.slopes[i] * byte_of(word, i);
            }
            slice.x += down.weights[j] * slope;
            slice.y += down.slopes[j] * level;
            slice.z += down.weights[j] * level;
        }
        gradient.x += up.weights[k] * slice.x;
        gradient.y += up.weights[k] * slice.y;
        gradient.z += up.slopes[k] * slice.z;
    }
    return gradient;
}

/* Returns the colour of the labels around `at`, and sets the tint that they give the volume there.
 * The greatest share is favoured, so that the border between two labels is sharp. */
TRC_INLINE trc_vectors find_label_color(const trc_overlay_lookup *lookup, trc_vectors at,
                                        trc_floats level, tint *given)
{
    label_corners corners;
    load_corners(lookup->labels, 2, &lookup->grid, find_corner(&lookup->grid, at), &corners);
    trc_vectors color = {0};
    trc_floats total = trc_broadcast(1e-20F), cover = {0}, share;
    for (int first = 0; first < 8; first++)
        while (corners.pending[first]) {
            const trc_overlay_style *style = &lookup->styles[take_label(&corners, first, &share)];
            if (style->level == 0)
                continue;
            share *= share * share;
            color = trc_vectors_add_scaled(color, trc_vectors_broadcast(style->color), share);
            cover += share * style->opacity *
                     trc_clamp((level - FAINTEST_LEVEL) * (8 / style->level), 0, 1);
            total += share;
        }
    total = 1 / total;
    cover *= total;
    color = trc_vectors_scale(color, total);
    *given = (tint){trc_vectors_scale(color, cover), 1 - cover, trc_broadcast(1)};
    return color;
}

/* Low levels give less than 0.001 of optical depth. Taking them as equal saves shading them. */
TRC_INLINE trc_floats fifth_power(trc_floats x)
{
    x = trc_max(x, trc_broadcast(0.12F));
    return x * (x * x) * (x * x);
}

/* The part of a slab that each ray of a packet covers, as fractions of the slab. */
typedef struct coverage {
    trc_floats from, to;
} coverage;

TRC_INLINE coverage find_coverage(const packet *packet, float slab)
{
    const trc_floats from = trc_clamp(packet->enter - slab, 0, 1);
    return (coverage){from, trc_max(trc_clamp(packet->exit - slab, 0, 1), from)};
}

/* Finds the optical depth of the labels' surfaces, and their colour. Returns whether it counts. */
TRC_INLINE bool sample_labels(batch batch, int i, sample *sample)
{
    const trc_overlay_lookup *lookup = &batch.frame->overlay;
    tile *tile = batch.tile;
    const unsigned index = batch.items[i];
    const float slab = batch.interval.start;
    const trc_floats front = tile->overlay_slices[index] == (int)slab
                                 ? tile->overlay_levels[index]
                                 : sample_level(lookup, overlay_point(batch, i, slab));
    const trc_floats back = sample_level(lookup, overlay_point(batch, i, slab + 1));
    tile->overlay_levels[index] = back;
    tile->overlay_slices[index] = (int)slab + 1;
    const coverage part = find_coverage(batch_packet(batch, i), slab);
    const trc_floats first = trc_lerp(front, back, part.from),
                     last = trc_lerp(front, back, part.to), highest = trc_max(front, back);
    if (!trc_any(trc_less(trc_broadcast(FAINTEST_LEVEL), highest) & trc_less(part.from, part.to)))
        return false;
    const trc_floats solid = trc_max(highest - TRC_SOLID_LEVEL, trc_broadcast(0));
    sample->opacity = TRC_SURFACE_DEPTH * (trc_abs(fifth_power(last) - fifth_power(first)) +
                                           solid * (part.to - part.from));
    const trc_vectors color = find_label_color(lookup, overlay_point(batch, i, slab + 0.5F),
                                               highest, &tile->overlay_tints[index]);
    tile->overlaid |= (packet_set)1 << index;
    sample->color = trc_vectors_scale(color, sample->opacity);
    return trc_any(trc_less(trc_broadcast(0), sample->opacity));
}

TRC_INLINE bool sample_glow(batch batch, int i, sample *sample)
{
    const trc_overlay_lookup *lookup = &batch.frame->overlay;
    const ray_bundle rays = packet_rays(batch.frame->face, batch.tile, batch.items[i]);
    const trc_floats level =
        sample_level(lookup, overlay_point(batch, i, batch.interval.start + 0.5F));
    const trc_ints entry = trc_to_ints(level * UINT8_MAX + 0.5F);
    if (!trc_any(trc_test_bits(entry, UINT8_MAX)))
        return false;
    trc_ints style[4];
    trc_gather_records(lookup->styles, sizeof *lookup->styles, entry, style);
    const coverage part = find_coverage(batch_packet(batch, i), batch.interval.start);
    sample->opacity =
        trc_from_bits(style[3]) * (part.to - part.from) *
        trc_vectors_length(trc_vectors_transform(lookup->face_to_volume, rays.direction));
    sample->color = trc_vectors_scale(
        (trc_vectors){trc_from_bits(style[0]), trc_from_bits(style[1]), trc_from_bits(style[2])},
        sample->opacity);
    return true;
}

TRC_INLINE void find_label_normals(batch batch)
{
    const trc_frame *frame = batch.frame;
    const float middle = batch.interval.start + 0.5F;
    for (int i = 0; i < batch.count; i++) {
        /* Where the level is flat, as on a cropped face, the normal points at the eye. */
        const trc_vectors gradient = trc_vectors_add_scaled(
            trc_vectors_transform(
                frame->overlay.gradient_to_world,
                sample_level_gradient(&frame->overlay, overlay_point(batch, i, middle))),
            batch_packet(batch, i)->to_eye, trc_broadcast(1e-2F));
        batch.samples[i].normal =
            trc_vectors_scale(gradient, trc_rsqrt(trc_vectors_dot(gradient, gradient) + 1e-20F));
    }
    for (int i = 0; frame->light.cells && i < batch.count; i++)
        find_visibility(&frame->light, point_on_rays(batch, i, middle), front_normal(batch, i),
                        &batch.tile->seen[batch.items[i]]);
}

/* Blends the overlay in `slab`, for up to BATCH packets. */
TRC_COLD void blend_overlay(const trc_frame *frame, tile *tile, const uint8_t *items, int count,
                            int slab)
{
    enum { MOST = (int)PACKETS < (int)BATCH ? (int)PACKETS : (int)BATCH };
    sample samples[MOST];
    uint8_t kept[MOST];
    memset(samples, 0, sizeof *samples); /* or GCC suspects that a lone ray's is read unset */
    const batch all = {frame, tile, items, count, {(float)slab, 1, 0, 1}, samples, true};
    batch seen = all;
    seen.items = kept;
    seen.count = 0;
    for (int i = 0; i < count; i++) {
        sample *sample = &samples[seen.count];
        sample->scale = trc_broadcast(1);
        kept[seen.count] = items[i];
        seen.count +=
            frame->overlay.labels ? sample_labels(all, i, sample) : sample_glow(all, i, sample);
    }
    if (!frame->overlay.labels) {
        absorb(seen, false);
        return;
    }
    if (frame->view->shade)
        find_label_normals(seen);
    absorb_and_shade(seen);
}

#endif
