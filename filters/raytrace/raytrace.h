/* Renders a world by recursive ray tracing (Whitted, 1980), with shadows, reflection and
 * refraction.
 *
 * Create the world and set its materials as world.h describes. Then take
 * trc_raytrace_view_default(), give it a camera matrix and lights, and call trc_raytrace() for each
 * picture. */
#ifndef TRC_RAYTRACE_RAYTRACE_H
#define TRC_RAYTRACE_RAYTRACE_H

#include "base/image.h"
#include "lighting/lighting.h"
#include "raytrace/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The most surfaces that one path may hit. */
enum { TRC_MAX_DEPTH = 16 };

/* The sampling pattern, which decides the antialiasing. */
typedef enum trc_rays_per_pixel {
    TRC_SAMPLE_ADAPTIVE, /* a ray at each pixel corner, and 8 more where the corners differ */
    TRC_SAMPLE_CENTER,   /* one ray through each pixel's centre */
    TRC_SAMPLE_SPD       /* the corners only, with no cut-off for faint rays, as in Haines's SPD */
} trc_rays_per_pixel;

/* Selects the surfaces to draw among those that the eye sees, directly or through glass. The
 * translucent picture blended over the opaque one gives the whole picture, so a caller can draw
 * other things between the two. Reflections always show every surface. */
typedef enum trc_surfaces {
    TRC_SURFACES_ALL,
    TRC_SURFACES_OPAQUE,
    TRC_SURFACES_TRANSLUCENT
} trc_surfaces;

/* The camera, lights and options of one picture. */
typedef struct trc_raytrace_view {
    /* The camera's view and projection, with OpenGL's conventions. The far plane clips nothing, and
     * in perspective neither does the near plane. */
    trc_matrix world_to_clip;
    double hither; /* in perspective, the distance along the line of sight at which rays start */
    trc_rays_per_pixel sampling;
    int max_depth; /* the recursion limit, from 1 to TRC_MAX_DEPTH; a primary ray has depth 1 */
    bool shadows;
    bool fresnel; /* makes refracting surfaces reflect more at grazing angles */
    const trc_light *lights;
    int light_count;
    /* RGBA from 0 to 1, not premultiplied. Reflections show the colour whatever its alpha. */
    double background[4];
    /* An optional depth buffer, which receives each pixel's nearest depth from 0 to 1, as in
     * OpenGL. */
    float *depths;
    /* Splits a picture among `turns` callers, such as MPI ranks. Bands of 32 rows are dealt out in
     * rotation; this call traces those of `turn`, from 0, and clears the rest. Together the turns
     * give exactly the pixels and ray counts of a single call. */
    int turn, turns;
    trc_progress progress;
    trc_surfaces surfaces;
    /* An optional depth buffer for TRC_SURFACES_TRANSLUCENT: surfaces behind it are not drawn. Its
     * width and height are `depth_limit_size`, and it is scaled to cover the image. */
    const float *depth_limits;
    int depth_limit_size[2];
    /* An optional box in world coordinates, for TRC_SURFACES_TRANSLUCENT. Surfaces outside it
     * refract rays but are not drawn. */
    const trc_cuboid *region;
    /* How wide the lights with no radius look, from 0 to 90 degrees. 0 gives hard shadows. */
    double lamp_angle;
    /* How much of its light a surface loses if it is wholly enclosed, from 0 to 1. */
    double ambient_occlusion;
    /* How far away a surface still encloses another. 0 means a twentieth of the world's diagonal.
     */
    double occlusion_distance;
} trc_raytrace_view;

/* The statistics of Haines's benchmark: primary rays that hit something, and the reflection,
 * refraction and shadow rays that were traced. */
typedef struct trc_ray_counts {
    uint64_t eye_hits, reflections, refractions, shadows;
} trc_ray_counts;

/* Returns a view with adaptive sampling, shadows, a depth of 5 and no lights. The caller has to set
 * `world_to_clip`. */
trc_raytrace_view trc_raytrace_view_default(void);

/* Renders `world` into `image` and sets `counts`. The first call builds the world's BVH, and later
 * calls reuse it. The result is the same for any number of threads. After a failure the image is
 * undefined. */
trc_status trc_raytrace(trc_world *world, const trc_raytrace_view *view, const trc_image *image,
                        trc_ray_counts *counts, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
