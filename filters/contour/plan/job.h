/* The state of one run, which all stages share.
 *
 * A *level* is a value that is contoured. A *layer* is one slice at one level; for bands and
 * labels, it is one slice with all of them. A *strip* is some consecutive rows of cells in a slice,
 * and is one thread's unit of work. Neighbouring strips share a row of samples. Within a slice, x
 * runs along the rows and y across them, both in samples. */
#ifndef TRC_CONTOUR_PLAN_JOB_H
#define TRC_CONTOUR_PLAN_JOB_H

#include "base/buffer.h"
#include "base/list.h"
#include "base/simd/dispatch.h"
#include "contour/contour.h"

#include <stdatomic.h>

/* Replaces samples before they are contoured. The outline of a masked scan or a label map then runs
 * halfway between its voxels and the background, whatever their values are. */
typedef struct trc_background_mask {
    bool used;
    double background;
    double outside; /* replaces the samples that equal `background` */
    double inside;  /* replaces all others; NaN leaves them as they are */
} trc_background_mask;

struct trc_contourer {
    /* trc_contourer_plan() sets the members from here to `simd`. */
    trc_contour_request request;
    double levels[TRC_MAX_CONTOUR_VALUES]; /* ascending */
    int level_count;
    trc_background_mask mask;
    bool open_top;        /* whether samples above the last level are inside a region */
    bool multi_valued;    /* whether a layer has several bands or labels, side by side */
    bool needs_segments;  /* for lines, or to measure filled regions */
    bool needs_loops;     /* whether outlines must close, along the data's boundary if need be */
    bool reverse_winding; /* whether x, y and the slice axis are left-handed in the world */
    int width, height, first_slice, slice_count, layers_per_slice, strip_rows, strip_count;
    trc_buffer seed_slice;     /* in Region mode, the copy of the slice through the seed */
    trc_buffer fetched_slices; /* this rank's slices, if they came from other ranks */
    size_t steps[3];           /* voxel strides for x, for y and from slice to slice */
    double to_world[4][3];     /* those three steps as world vectors, and then the origin */
    double metric[3]; /* (m0 x + m1 y, m2 y) maps a slice to a plane with the world's lengths */
    double thickness; /* the world distance between contoured slices */
    trc_simd simd;

    trc_buffer workers; /* a trc_contour_worker for each thread */
    int worker_count;
    int32_t max_vertices;           /* in any one strip mesh */
    trc_buffer meshes;              /* trc_strip_mesh, by layer and then by strip */
    trc_buffer layers;              /* trc_contour_layer */
    trc_buffer nodes, starts, sums; /* trc_loop_node, trc_chain_start and trc_region_sums */
    trc_buffer regions;             /* trc_region */
    trc_buffer volumes;             /* this rank's values, and then their volumes */
    trc_list all_volumes;           /* the same over all ranks */
    trc_contours output;
    /* Threads write these two through a const job, so they are pointers. */
    atomic_size_t *cell_total;
    atomic_bool *out_of_memory;
};

static inline trc_status trc_contour_out_of_memory(trc_error *error)
{
    return trc_fail(error, TRC_NO_MEMORY,
                    "Not enough memory for the contours. Choose fewer values or slices.");
}

static inline int trc_strip_first_row(const trc_contourer *job, int strip)
{
    return strip * job->strip_rows;
}

/* Returns the number of rows of cells in a strip. It has one more row of samples. */
static inline int trc_strip_row_count(const trc_contourer *job, int strip)
{
    int left = job->height - 1 - trc_strip_first_row(job, strip);
    return left < job->strip_rows ? left : job->strip_rows;
}

/* Returns the index of a layer's slice in the volume, counted from 0. */
static inline int trc_layer_slice(const trc_contourer *job, int layer)
{
    return job->first_slice + layer / job->layers_per_slice * job->request.step;
}

static inline double trc_layer_level(const trc_contourer *job, int layer)
{
    return job->levels[layer % job->layers_per_slice];
}

/* Returns the index of the first voxel of row `y`, among the voxels that this rank holds. */
static inline size_t trc_slice_row_start(const trc_contourer *job, int slice, int y)
{
    int first = trc_volume_held(&job->request.volume).low[job->request.axis];
    return (slice - first) * job->steps[2] + y * job->steps[1];
}

#endif
