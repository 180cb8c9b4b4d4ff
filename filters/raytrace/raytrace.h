/* Draws a world by recursive ray tracing (Whitted, 1980). */
#ifndef TRC_RAYTRACE_RAYTRACE_H
#define TRC_RAYTRACE_RAYTRACE_H

#include "base/image.h"
#include "lighting/lighting.h"
#include "raytrace/world.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { TRC_MAX_DEPTH = 16 };

typedef enum trc_rays_per_pixel {
    TRC_SAMPLE_ADAPTIVE, /* the corners, and eight more where they differ */
    TRC_SAMPLE_CENTER,
    TRC_SAMPLE_SPD /* the corners, and no ray is too faint to trace, as Haines prescribes */
} trc_rays_per_pixel;

/* Which of the surfaces that the eye sees, straight or through others, are drawn. Blending the last
 * picture over the second gives the first, and lets other things be drawn in between. */
typedef enum trc_surfaces {
    TRC_SURFACES_ALL,
    TRC_SURFACES_OPAQUE,
    TRC_SURFACES_TRANSLUCENT
} trc_surfaces;

typedef struct trc_raytrace_view {
    /* As OpenGL's. Nothing is cut off at the far plane, nor in perspective at the near one. */
    trc_matrix world_to_clip;
    double hither; /* in perspective, the depth at which rays start */
    trc_rays_per_pixel sampling;
    int max_depth; /* from 1 to TRC_MAX_DEPTH; a ray from the eye has depth 1 */
    bool shadows;
    bool fresnel; /* what refracts reflects more at a slant */
    const trc_light *lights;
    int light_count;
    double background[4]; /* RGBA, not premultiplied; mirrors show it whatever its alpha */
    float *depths;        /* NULL, or gets each pixel's nearest depth from 0 to 1, as in OpenGL */
    /* With several turns, they take the rows of tiles in rotation, and the rows of the others are
     * left clear. Together they give the very pixels and counts of one. */
    int turn, turns;
    trc_progress progress;
    trc_surfaces surfaces;
    /* NULL, or for translucent surfaces a depth for each pixel past which none is drawn. It has a
     * size of its own, and is stretched over the image. */
    const float *depth_limits;
    int depth_limit_size[2];
    const trc_cuboid *region; /* NULL, or a box in the world outside which they are seen through */
} trc_raytrace_view;

typedef struct trc_ray_counts {
    uint64_t eye_hits, reflections, refractions, shadows;
} trc_ray_counts;

/* The caller still has to set `world_to_clip`. */
trc_raytrace_view trc_raytrace_view_default(void);

/* Fills `image`, which is undefined after a failure. The first call builds the world's hierarchy.
 * The result does not depend on the number of threads. */
trc_status trc_raytrace(trc_world *world, const trc_raytrace_view *view, const trc_image *image,
                        trc_ray_counts *counts, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
