/* From points of the picture to rays, and from what they gain to pixels; one to a lane. */
#ifndef TRC_RAYTRACE_SAMPLING_FILM_H
#define TRC_RAYTRACE_SAMPLING_FILM_H

#include "raytrace/shading/whitted.h"

enum { TRC_EXTRA_RAYS = 8 };

TRC_INLINE trc_vectors trc_camera_vector(const float rows[3][3], trc_floats x, trc_floats y)
{
    return trc_vectors_add_scaled(
        trc_vectors_add_scaled(trc_vectors_splat(rows[0]), trc_vectors_splat(rows[1]), x),
        trc_vectors_splat(rows[2]), y);
}

/* In pixels from the picture's lower left corner. */
TRC_INLINE trc_paths trc_eye_paths(const trc_job *job, trc_floats x, trc_floats y)
{
    x -= (float)job->width / 2;
    y -= (float)job->height / 2;
    return (trc_paths){{trc_camera_vector(job->origins, x, y),
                        trc_vectors_unit(trc_camera_vector(job->directions, x, y)),
                        trc_splat_int(-1)},
                       trc_splat(1)};
}

/* Where a row or column of the grid lies. */
TRC_INLINE trc_floats trc_grid_coordinate(const trc_job *job, trc_ints index)
{
    return trc_to_floats(index) + (job->sampling == TRC_SAMPLE_CENTER ? 0.5F : 0);
}

/* Where extra ray `number` of a pixel lies in it along x (0) or y (1). As queens on a chess board,
 * no two share a row, a column or a diagonal. */
TRC_INLINE trc_floats trc_extra_ray_offset(trc_ints number, int axis)
{
    return (trc_to_floats(axis ? 0x31625740 >> 4 * number & 7 : number) + 0.5F) / TRC_EXTRA_RAYS;
}

TRC_INLINE trc_floats trc_depth_of(const trc_job *job, const trc_rays *rays, trc_mask hit,
                                   trc_floats distance)
{
    trc_vectors position = trc_ray_point(rays, trc_keep(hit, distance));
    const float *z = job->depth_rows[0], *w = job->depth_rows[1];
    trc_floats depth = (trc_vectors_dot(trc_vectors_splat(z), position) + z[3]) /
                       (trc_vectors_dot(trc_vectors_splat(w), position) + w[3]);
    return trc_select(hit, trc_clamp(depth / 2 + 0.5F, 0, 0.99999F), trc_splat(1));
}

/* The depth limit at a point of the picture. */
TRC_INLINE float trc_depth_limit_at(const trc_job *job, float x, float y)
{
    if (!job->depth_limits)
        return 1;
    const int *size = job->depth_limit_size;
    int column = (int)(x * (float)size[0] / (float)job->width);
    int row = (int)(y * (float)size[1] / (float)job->height);
    return job->depth_limits[(size_t)(row < size[1] ? row : size[1] - 1) * size[0] +
                             (column < size[0] ? column : size[0] - 1)];
}

TRC_INLINE trc_mask trc_is_in_region(const trc_job *job, trc_vectors at)
{
    const float *low = job->region[0], *high = job->region[1];
    return trc_less(at.x, trc_splat(high[0])) & ~trc_less(at.x, trc_splat(low[0])) &
           trc_less(at.y, trc_splat(high[1])) & ~trc_less(at.y, trc_splat(low[1])) &
           trc_less(at.z, trc_splat(high[2])) & ~trc_less(at.z, trc_splat(low[2]));
}

TRC_INLINE trc_mask trc_is_direct(const trc_surface_hits *hits, trc_floats weight)
{
    return hits->hit & trc_less(trc_splat(0), weight);
}

/* Leaves out the hits that the job's choice of surfaces does not draw; reflected paths see all.
 * Gives the depth of the hits that are drawn on direct paths, and elsewhere 1. A refracted path
 * counts as if it had gone its `length` straight along the `eye` ray, so that its hits stay in
 * order. */
TRC_INLINE trc_floats trc_choose_surfaces(const trc_job *job, const trc_rays *eye,
                                          trc_floats length, trc_floats weight, trc_floats limit,
                                          bool last, trc_surface_hits *hits)
{
    trc_floats zero = trc_splat(0), one = trc_splat(1);
    trc_mask direct = trc_is_direct(hits, weight);
    trc_floats depth = trc_depth_of(job, eye, direct, length);
    trc_mask translucent = direct & trc_less(zero, hits->transmission);
    /* A path that can go no further ends in black, which counts as an opaque surface. */
    trc_floats sine_squared = hits->eta * hits->eta * (1 - hits->point.facing * hits->point.facing);
    trc_mask ends = last ? translucent : translucent & ~trc_less(sine_squared, one);
    trc_mask drawn = (direct & ~translucent) | ends, passed = translucent;
    if (job->surfaces == TRC_SURFACES_TRANSLUCENT) {
        trc_mask near = translucent & trc_less(depth, limit);
        drawn = near & trc_is_in_region(job, trc_ray_point(eye, length));
        passed = near & ~drawn & ~ends;
        hits->hit = (hits->hit & ~direct) | drawn | passed;
    }
    hits->color = trc_vectors_scale(hits->color, trc_select(passed, zero, one));
    hits->specular = trc_select(passed, zero, hits->specular);
    hits->reflection = trc_select(passed, zero, hits->reflection);
    hits->transmission = trc_select(passed, one, hits->transmission);
    hits->unseen = passed;
    return trc_select(drawn, depth, one);
}

TRC_INLINE trc_ints trc_byte_of(trc_floats channel, int byte)
{
    return (trc_ints)((trc_words)trc_to_ints(trc_clamp(channel, 0, 1) * 255 + 0.5F) << 8 * byte);
}

TRC_INLINE trc_ints trc_pack_color(trc_vectors color, trc_floats alpha)
{
    return trc_byte_of(color.x, 0) | trc_byte_of(color.y, 1) | trc_byte_of(color.z, 2) |
           trc_byte_of(alpha, 3);
}

/* From the sum of what its paths gained. */
TRC_INLINE trc_ints trc_pack_sample(trc_record sum)
{
    return trc_pack_color(sum.xyz, 1 - sum.w);
}

/* A sum of packed colours, with sixteen bits for each channel. */
typedef struct trc_color_sum {
    trc_words even, odd;
} trc_color_sum;

TRC_INLINE void trc_add_color(trc_ints color, trc_color_sum *sum)
{
    sum->even += (trc_words)color & 0xff00ff;
    sum->odd += (trc_words)color >> 8 & 0xff00ff;
}

/* The mean of 2 to the power `doublings` colours. */
TRC_INLINE trc_ints trc_mean_color(trc_color_sum sum, int doublings)
{
    uint32_t half = 0x10001U << doublings >> 1;
    return (trc_ints)(((sum.even + half) >> doublings & 0xff00ff) |
                      ((sum.odd + half) >> doublings & 0xff00ff) << 8);
}

/* Whether any channel differs by more than a sixteenth among a pixel's corners. */
TRC_INLINE trc_mask trc_corners_differ(const trc_ints corners[4])
{
    trc_floats contrast = trc_splat(0);
    for (int shift = 0; shift < 32; shift += 8) {
        trc_floats least = trc_splat(255), most = trc_splat(0);
        for (int i = 0; i < 4; i++) {
            trc_floats channel = trc_to_floats(corners[i] >> shift & 255);
            least = trc_min(least, channel);
            most = trc_max(most, channel);
        }
        contrast = trc_max(contrast, most - least);
    }
    return trc_less(trc_splat(16), contrast);
}

/* A highlight on glass can be brighter than the glass is opaque, which straight alpha cannot say
 * unless the opacity rises to match. */
TRC_INLINE trc_ints trc_to_pixel(const trc_job *job, trc_ints color)
{
    if (!job->straight_alpha || job->background[3] == 1)
        return color;
    trc_record given = trc_unpack_color(trc_from_bits(color));
    trc_floats alpha = trc_max(trc_max(given.w, given.xyz.x), trc_max(given.xyz.y, given.xyz.z));
    return trc_pack_color(trc_vectors_scale(given.xyz, 1 / trc_max(alpha, trc_splat(1e-3F))),
                          alpha);
}

#endif
