/* One picture's work, in a form that can be copied to a GPU. */
#ifndef TRC_RAYTRACE_JOB_H
#define TRC_RAYTRACE_JOB_H

#include "lighting/prepared.h"
#include "raytrace/raytrace.h"
#include "raytrace/world/tables.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { TRC_TURN_ROWS = 32 }; /* a row of tiles */

typedef struct trc_job {
    trc_world_tables tables;
    /* The ray through a point of the picture has row 0, plus rows 1 and 2 times its x and y in
     * pixels from the middle. */
    float origins[3][3], directions[3][3];
    float depth_rows[2][4]; /* z and w of a position's clip coordinates */
    const trc_prepared_light *lights;
    int light_count;
    float ambient[3], background[4];
    float min_weight; /* of a ray that is worth tracing */
    int max_depth;
    trc_rays_per_pixel sampling;
    bool shadows, fresnel, straight_alpha;
    trc_surfaces surfaces;
    const float *depth_limits; /* may be NULL */
    int depth_limit_size[2];
    float region[2][3]; /* its low and high corner, in the tables' coordinates */
    int turn, turns;
    int width, height;
    uint32_t *pixels;
    float *depths; /* may be NULL */
    /* The grid of first rays: the pixels' corners, or the pixels themselves. Its colours are
     * premultiplied until they are pixels. */
    int columns, rows;
    uint32_t *grid;
    float *grid_depths;
} trc_job;

/* Clears the pixels and depths that are other turns'. */
void trc_clear_other_turns(const trc_raytrace_view *view, const trc_image *image);

/* Rows of the grid of first rays, or of the pixels that are made from those. */
typedef struct trc_band {
    bool of_pixels;
    int width, first_row, rows;
    bool borrowed; /* the next turn's first corners, whose rays that one counts */
} trc_band;

/* What this turn traces in one row of tiles: all of it, its first row, or none. */
trc_band trc_own_band(const trc_job *job, bool of_pixels, int tile_row);

/* Checks the view, builds a hierarchy of `width`, and fills in all but the grid. `lighting` starts
 * zeroed, and holds the job's lights. */
trc_status trc_job_prepare(trc_world *world, const trc_raytrace_view *view, const trc_image *image,
                           int bvh_width, trc_lighting *lighting, trc_job *job, trc_error *error);

/* Moves a prepared light into the coordinates of the world's tables. */
void trc_transform_light(const trc_world *world, const trc_light *light,
                         trc_prepared_light *prepared);

#ifdef __cplusplus
}
#endif
#endif
