/* Samples a picture on the CPU, where each thread traces one tile at a time. */
#ifndef TRC_RAYTRACE_SAMPLING_TILES_H
#define TRC_RAYTRACE_SAMPLING_TILES_H

#include "base/simd/dispatch.h"
#include "raytrace/job.h"

enum { TRC_RAY_TILE_WIDTH = 64, TRC_RAY_TILE_HEIGHT = TRC_TURN_ROWS };

/* Bytes for a thread's ray counts and its tile's working memory, at any instruction set. */
enum { TRC_RAY_TILE_BYTES = 1 << 20 };

/* The argument of both kernels. Their item is the index of a tile, row by row. */
typedef struct trc_ray_workers {
    trc_job job;
    /* Each thread has `workspace_size` bytes: its trc_ray_counts, its tile from byte 64 on, and its
     * traversal stacks from TRC_RAY_TILE_BYTES on. */
    char *workspaces;
    size_t workspace_size;
} trc_ray_workers;

/* Traces one tile of the grid of primary rays. */
TRC_DECLARE_KERNEL(trc_trace_grid);
/* Averages the corner samples of one tile into pixels, with extra rays if sampling is adaptive. */
TRC_DECLARE_KERNEL(trc_resolve_pixels);

#endif
