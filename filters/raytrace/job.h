/* A job is everything that the kernels need to trace one picture, in a form that can be copied to a
 * GPU. Its positions are in table coordinates; see world/tables.h. */
#ifndef TRC_RAYTRACE_JOB_H
#define TRC_RAYTRACE_JOB_H

#include "lighting/prepared.h"
#include "raytrace/raytrace.h"
#include "raytrace/world/tables.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The height of the bands that turns take in rotation, and of a tile. */
enum { TRC_TURN_ROWS = 32 };

typedef struct trc_job {
    trc_world_tables tables;
    /* The camera. The origin and direction of the ray at (x, y) pixels from the picture's centre
     * are each row 0 + x * row 1 + y * row 2. */
    float origins[3][3], directions[3][3];
    float depth_rows[2][4]; /* the matrix rows that give a position's clip z and w */
    const trc_prepared_light *lights;
    int light_count;
    float ambient[3], background[4];
    float min_weight; /* paths of no more weight than this are not traced */
    float ambient_occlusion, occlusion_distance;
    int max_depth;
    trc_rays_per_pixel sampling;
    bool shadows, fresnel, straight_alpha;
    trc_surfaces surfaces;
    const float *depth_limits; /* may be NULL */
    int depth_limit_size[2];
    float region[2][3]; /* the low and the high corner */
    int turn, turns;
    int width, height;
    uint32_t *pixels;
    float *depths; /* may be NULL */
    /* The grid of primary samples. With TRC_SAMPLE_CENTER it is the image itself. Otherwise it has
     * premultiplied colours at the pixels' corners, so it is one wider and taller. */
    int columns, rows;
    uint32_t *grid;
    float *grid_depths;
} trc_job;

/* Clears the pixels, and resets the depths, in the rows that other turns trace. */
void trc_clear_other_turns(const trc_raytrace_view *view, const trc_image *image);

/* Consecutive rows of the grid of primary samples or, if `of_pixels`, of the image. */
typedef struct trc_band {
    bool of_pixels;
    int width, first_row, rows;
    /* The band is the first row of corners of another turn. This turn needs it for its own top
     * pixels, but leaves the counting of its rays to the other. */
    bool borrowed;
} trc_band;

/* Returns what this turn traces of row `tile_row` of tiles: all of it, its first row, or
 * nothing. */
trc_band trc_own_band(const trc_job *job, bool of_pixels, int tile_row);

/* Checks the view, builds the BVH if necessary, and fills in all of `job` but the grid's memory.
 * `lighting` holds the job's lights: pass it zeroed, and free it afterwards, even on failure. */
trc_status trc_job_prepare(trc_world *world, const trc_raytrace_view *view, const trc_image *image,
                           int bvh_width, trc_lighting *lighting, trc_job *job, trc_error *error);

/* Converts the position and attenuation of a prepared light to table coordinates. */
void trc_transform_light(const trc_world *world, const trc_light *light,
                         trc_prepared_light *prepared);

#ifdef __cplusplus
}
#endif
#endif
