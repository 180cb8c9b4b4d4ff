/* Stacks. */
#ifndef TRC_RAYTRACE_TRAVERSAL_STACKS_H
#define TRC_RAYTRACE_TRAVERSAL_STACKS_H

#include "raytrace/world/tables.h"

#include <stddef.h>

enum { TRC_RAY_BATCH = 256 };

/* In words. An odd number of cache lines, so that the rays' stacks do not evict each other. */
static inline int32_t trc_traversal_stack_stride(const trc_world_tables *tables)
{
    return ((tables->max_stack_depth + 31) / 16 | 1) * 16;
}

/* In bytes. */
static inline size_t trc_traversal_stacks_size(const trc_world_tables *tables)
{
    return sizeof(int32_t[TRC_RAY_BATCH]) * trc_traversal_stack_stride(tables);
}

#endif
