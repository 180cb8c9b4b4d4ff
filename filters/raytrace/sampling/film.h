/* The two ends of the pipeline, one sample to a lane: generating primary rays from positions in the
 * picture, and turning their radiance into pixels. */
#ifndef TRC_RAYTRACE_SAMPLING_FILM_H
#define TRC_RAYTRACE_SAMPLING_FILM_H

#include "raytrace/shading/soft_shadows.h"

/* How many rays adaptive sampling adds to a pixel whose corners differ. */
enum { TRC_EXTRA_RAYS = 8 };

/* Evaluates the job's `origins` or `directions` at (x, y) pixels from the picture's centre. */
TRC_INLINE trc_vectors trc_camera_vector(const float rows[3][3], trc_floats x, trc_floats y)
{
    return trc_vectors_add_scaled(
        trc_vectors_add_scaled(trc_vectors_broadcast(rows[0]), trc_vectors_broadcast(rows[1]), x),
        trc_vectors_broadcast(rows[2]), y);
}

/* Returns the primary rays through (x, y), in pixels from the picture's lower left corner. */
TRC_INLINE trc_paths trc_eye_paths(const trc_job *job, trc_floats x, trc_floats y)
{
    x -= (float)job->width / 2;
    y -= (float)job->height / 2;
    return (trc_paths){{trc_camera_vector(job->origins, x, y),
                        trc_vectors_normalize(trc_camera_vector(job->directions, x, y)),
                        trc_broadcast_int(-1)},
                       trc_broadcast(1)};
}

/* Returns the position, in pixels, of a row or column of the grid of primary rays. */
TRC_INLINE trc_floats trc_grid_coordinate(const trc_job *job, trc_ints index)
{
    return trc_to_floats(index) + (job->sampling == TRC_SAMPLE_CENTER ? 0.5F : 0);
}

/* Returns the offset, from 0 to 1, of extra ray `number` in its pixel, along x (axis 0) or y (axis
 * 1). The pattern solves the eight queens puzzle: no two rays share a row, column or diagonal. */
TRC_INLINE trc_floats trc_extra_ray_offset(trc_ints number, int axis)
{
    const int32_t rows = 0x31625740; /* a hexadecimal digit for each ray, from the right */
    trc_ints cell = axis ? rows >> 4 * number & 7 : number;
    return (trc_to_floats(cell) + 0.5F) / TRC_EXTRA_RAYS;
}

/* Returns OpenGL's window depth at `distance` along the rays: below 1 for a hit, and 1 for a
 * miss. */
TRC_INLINE trc_floats trc_depth_of(const trc_job *job, const trc_rays *rays, trc_mask hit,
                                   trc_floats distance)
{
    trc_vectors position = trc_ray_point(rays, trc_select_or_zero(hit, distance));
    const float *z = job->depth_rows[0], *w = job->depth_rows[1];
    trc_floats depth = (trc_vectors_dot(trc_vectors_broadcast(z), position) + z[3]) /
                       (trc_vectors_dot(trc_vectors_broadcast(w), position) + w[3]);
    return trc_select(hit, trc_clamp(depth / 2 + 0.5F, 0, 0.99999F), trc_broadcast(1));
}

/* Returns the job's depth limit at (x, y) in pixels, or 1 if it has none. */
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
    return trc_less(at.x, trc_broadcast(high[0])) & ~trc_less(at.x, trc_broadcast(low[0])) &
           trc_less(at.y, trc_broadcast(high[1])) & ~trc_less(at.y, trc_broadcast(low[1])) &
           trc_less(at.z, trc_broadcast(high[2])) & ~trc_less(at.z, trc_broadcast(low[2]));
}

/* Returns the hits whose paths have not been reflected. */
TRC_INLINE trc_mask trc_is_direct(const trc_surface_hits *hits, trc_floats weight)
{
    return hits->hit & trc_less(trc_broadcast(0), weight);
}

/* Hides the hits that a picture of only opaque or only translucent surfaces does not draw. This
 * applies to direct paths; reflected paths see everything. Returns the window depth of each drawn
 * direct hit, and 1 elsewhere. That depth is taken at the path's `length` along the straight `eye`
 * ray, so that the hits of a refracted path stay in order. */
TRC_INLINE trc_floats trc_choose_surfaces(const trc_job *job, const trc_rays *eye,
                                          trc_floats length, trc_floats weight, trc_floats limit,
                                          bool last, trc_surface_hits *hits)
{
    trc_floats zero = trc_broadcast(0), one = trc_broadcast(1);
    trc_mask direct = trc_is_direct(hits, weight);
    trc_floats depth = trc_depth_of(job, eye, direct, length);
    trc_mask translucent = direct & trc_less(zero, hits->transmission);
    /* A path that stops at the depth limit or by total internal reflection ends in black, so its
     * last surface counts as opaque. */
    trc_floats sine_squared =
        hits->eta * hits->eta * (1 - hits->point.n_dot_v * hits->point.n_dot_v);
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
    return (trc_ints)((trc_uints)trc_to_ints(trc_clamp(channel, 0, 1) * 255 + 0.5F) << 8 * byte);
}

TRC_INLINE trc_ints trc_pack_color(trc_vectors color, trc_floats alpha)
{
    return trc_byte_of(color.x, 0) | trc_byte_of(color.y, 1) | trc_byte_of(color.z, 2) |
           trc_byte_of(alpha, 3);
}

/* Converts the summed radiance of a sample's paths to premultiplied RGBA bytes. */
TRC_INLINE trc_ints trc_pack_sample(trc_record sum)
{
    return trc_pack_color(sum.xyz, 1 - sum.w);
}

/* A sum of packed colours with 16 bits to a channel: red and blue in `even`, and green and alpha in
 * `odd`. */
typedef struct trc_color_sum {
    trc_uints even, odd;
} trc_color_sum;

TRC_INLINE void trc_add_color(trc_ints color, trc_color_sum *sum)
{
    sum->even += (trc_uints)color & 0xff00ff;
    sum->odd += (trc_uints)color >> 8 & 0xff00ff;
}

/* Returns the rounded mean of a sum of 2^doublings colours. */
TRC_INLINE trc_ints trc_mean_color(trc_color_sum sum, int doublings)
{
    uint32_t half = 0x10001U << doublings >> 1;
    return (trc_ints)(((sum.even + half) >> doublings & 0xff00ff) |
                      ((sum.odd + half) >> doublings & 0xff00ff) << 8);
}

/* Returns whether any channel differs by more than 16 of 255 among a pixel's corners. */
TRC_INLINE trc_mask trc_corners_differ(const trc_ints corners[4])
{
    trc_floats contrast = trc_broadcast(0);
    for (int shift = 0; shift < 32; shift += 8) {
        trc_floats least = trc_broadcast(255), most = trc_broadcast(0);
        for (int i = 0; i < 4; i++) {
            trc_floats channel = trc_to_floats(corners[i] >> shift & 255);
            least = trc_min(least, channel);
            most = trc_max(most, channel);
        }
        contrast = trc_max(contrast, most - least);
    }
    return trc_less(trc_broadcast(16), contrast);
}

/* Converts a premultiplied colour to straight alpha, if the image wants that. A highlight on glass
 * can exceed the glass's alpha, which straight alpha cannot represent, so alpha is raised to
 * match. */
TRC_INLINE trc_ints trc_to_pixel(const trc_job *job, trc_ints color)
{
    if (!job->straight_alpha || job->background[3] == 1)
        return color;
    trc_record given = trc_unpack_color(trc_from_bits(color));
    trc_floats alpha = trc_max(trc_max(given.w, given.xyz.x), trc_max(given.xyz.y, given.xyz.z));
    return trc_pack_color(trc_vectors_scale(given.xyz, 1 / trc_max(alpha, trc_broadcast(1e-3F))),
                          alpha);
}

#endif
