/* Aims the shadow rays of a lamp that has a size, and the rays of ambient occlusion (Cook, Porter
 * and Carpenter, 1984).
 *
 * Both sample a disc along a golden spiral. Neighbouring samples of the picture take four different
 * spirals, called *patterns*, that fill each other's gaps. A pixel averages all four, so it has no
 * noise (interleaved sampling; Keller and Heidrich, 2001). */
#ifndef TRC_RAYTRACE_SHADING_SOFT_SHADOWS_H
#define TRC_RAYTRACE_SHADING_SOFT_SHADOWS_H

#include "raytrace/shading/whitted.h"

enum { TRC_DISC_RAYS = 16 };

/* Returns the pattern, from 0 to 3, of the sample at (x, y) in pixels. */
TRC_INLINE trc_ints trc_pattern_at(trc_floats x, trc_floats y)
{
    return (trc_to_ints(8 * x) + trc_to_ints(x) + 2 * trc_to_ints(y)) & 3;
}

/* Returns point `number` of `pattern`, on the unit disc that is perpendicular to the unit `axis`.
 */
TRC_INLINE trc_vectors trc_disc_point(trc_vectors axis, trc_ints pattern, int number)
{
    const float golden_angle = 2.39996323F, angle = golden_angle * (float)number;
    const trc_floats cosine = trc_broadcast(cosf(angle)), sine = trc_broadcast(sinf(angle));
    /* Each pattern is turned a quarter further than the last. */
    const trc_mask is_odd = trc_test_bits(pattern, 1);
    trc_floats radius =
        trc_sqrt(((float)number + (trc_to_floats(pattern) + 0.5F) / 4) / (float)TRC_DISC_RAYS);
    radius = trc_select(trc_test_bits(pattern, 2), -radius, radius);
    const trc_floats u = radius * trc_select(is_odd, -sine, cosine),
                     v = radius * trc_select(is_odd, cosine, sine);
    /* This reflects (u, v, 0) in the mirror that takes the farther pole of z to the axis. */
    trc_vectors mirror = axis;
    mirror.z += trc_select(trc_less(axis.z, trc_broadcast(0)), trc_broadcast(-1), trc_broadcast(1));
    return trc_vectors_add_scaled((trc_vectors){u, v, trc_broadcast(0)}, mirror,
                                  -(mirror.x * u + mirror.y * v) / trc_abs(mirror.z));
}

TRC_INLINE bool trc_has_size(const trc_prepared_light *light)
{
    return light->radius > 0 || light->spread > 0;
}

/* Returns shadow ray `number` towards a lamp with a size, and sets its `t_max`. */
TRC_INLINE trc_rays trc_ray_to_lamp(const trc_prepared_light *light, const trc_surface_hits *hits,
                                    trc_ints pattern, int number, trc_floats *t_max)
{
    trc_rays centre = trc_spawn_rays(hits, 1, hits->geometric_normal);
    *t_max = trc_aim_shadow_rays(light, &centre);
    trc_floats spread = light->spread + light->radius / trc_max(*t_max, trc_broadcast(1e-12F));
    return trc_spawn_rays(
        hits, 1,
        trc_vectors_normalize(trc_vectors_add_scaled(
            centre.direction, trc_disc_point(centre.direction, pattern, number), spread)));
}

/* Returns occlusion ray `number`. Lifting the disc onto the hemisphere weights it by the cosine. */
TRC_INLINE trc_rays trc_occlusion_ray_of(const trc_surface_hits *hits, trc_ints pattern, int number)
{
    trc_vectors across = trc_disc_point(hits->point.normal, pattern, number);
    trc_floats up = trc_sqrt(trc_max(1 - trc_vectors_dot(across, across), trc_broadcast(0)));
    trc_vectors direction = trc_vectors_add_scaled(across, hits->point.normal, up);
    /* A smooth normal can aim a ray into its own triangle, so such a ray is mirrored out. */
    trc_floats below =
        trc_min(trc_vectors_dot(direction, hits->geometric_normal), trc_broadcast(0));
    return trc_spawn_rays(hits, 1,
                          trc_vectors_add_scaled(direction, hits->geometric_normal, -2 * below));
}

/* Dims the hits' own light, by the mean `transmittance` of their occlusion rays. */
TRC_INLINE void trc_occlude(const trc_job *job, trc_floats transmittance, trc_surface_hits *hits)
{
    trc_floats openness = 1 - job->ambient_occlusion * (1 - transmittance);
    hits->ambient *= openness;
    hits->diffuse *= openness;
    hits->specular *= openness;
}

#endif
