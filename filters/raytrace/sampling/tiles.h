/* How the CPU's threads share out their work. */
#ifndef TRC_RAYTRACE_SAMPLING_TILES_H
#define TRC_RAYTRACE_SAMPLING_TILES_H

#include "base/simd/dispatch.h"
#include "raytrace/job.h"

enum { TRC_RAY_TILE_WIDTH = 64, TRC_RAY_TILE_HEIGHT = TRC_TURN_ROWS };

/* Enough for a tile's own working memory at any instruction set. */
enum { TRC_RAY_TILE_BYTES = 1 << 20 };

typedef struct trc_ray_workers {
    trc_job job;
    /* For each thread: its counts, a tile's memory from byte 64 on, and then its stacks. */
    char *workspaces;
    size_t workspace_size;
} trc_ray_workers;

/* A tile of the grid of first rays. */
TRC_DECLARE_KERNEL(trc_trace_grid);
/* A tile of pixels, from their corners. */
TRC_DECLARE_KERNEL(trc_resolve_pixels);

#endif
