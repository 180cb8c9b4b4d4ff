/* The memory for the traversal stacks of one batch of rays, on the CPU. */
#ifndef TRC_RAYTRACE_TRAVERSAL_STACKS_H
#define TRC_RAYTRACE_TRAVERSAL_STACKS_H

#include "raytrace/world/tables.h"

#include <stddef.h>

/* How many rays are traversed together. */
enum { TRC_RAY_BATCH = 256 };

/* Returns the distance between two rays' stacks, in 32-bit words. It is an odd number of cache
 * lines, so that the stacks do not evict each other. */
static inline int32_t trc_traversal_stack_stride(const trc_world_tables *tables)
{
    enum { LINE_WORDS = 16 };
    /* A push stores a whole vector, so it needs a spare line. */
    int32_t lines = (tables->max_stack_depth + 2 * LINE_WORDS - 1) / LINE_WORDS;
    return (lines | 1) * LINE_WORDS;
}

/* Returns the size of all the stacks of a batch, in bytes. */
static inline size_t trc_traversal_stacks_size(const trc_world_tables *tables)
{
    return sizeof(int32_t[TRC_RAY_BATCH]) * trc_traversal_stack_stride(tables);
}

#endif
