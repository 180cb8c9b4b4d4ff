/* How the CPU's threads share out their work. */
#ifndef TRC_RAYTRACE_TEAM_H
#define TRC_RAYTRACE_TEAM_H

#include "base/simd/dispatch.h"
#include "lighting/vertices.h"
#include "raytrace/job.h"

enum { TRC_TILE_WIDTH = 64, TRC_TILE_HEIGHT = TRC_TURN_ROWS, TRC_BATCH = 256 };

/* Enough for a tile's own working memory at any instruction set. */
enum { TRC_TILE_BYTES = 1 << 20 };

/* In words. An odd number of cache lines, so that the rays' stacks do not evict each other. */
static inline int32_t trc_stack_stride(const trc_tables *tables)
{
    return ((tables->most_waiting + 31) / 16 | 1) * 16;
}

/* In bytes. */
static inline size_t trc_stacks_size(const trc_tables *tables)
{
    return sizeof(int32_t[TRC_BATCH]) * trc_stack_stride(tables);
}

typedef struct trc_team {
    trc_job job;
    /* For each thread: its counts, a tile's memory from byte 64 on, and then its stacks. */
    char *workspaces;
    size_t workspace_size;
} trc_team;

/* A point that may lie in shadow, and the greatest coordinate of any triangle that it is in. */
typedef struct trc_anchor {
    float position[3], size;
} trc_anchor;

typedef struct trc_shadow_job {
    trc_tables tables;
    const trc_shadow_request *request;
    const trc_anchor *anchors; /* of the part */
    trc_prepared_light light;
    void *stacks;
} trc_shadow_job;

TRC_DECLARE_KERNEL(trc_cast_shadows);

/* A tile of the grid of first rays. */
TRC_DECLARE_KERNEL(trc_trace_grid);
/* A tile of pixels, from their corners. */
TRC_DECLARE_KERNEL(trc_resolve_pixels);

#endif
