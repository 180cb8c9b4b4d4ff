/* The private state of a trc_world. */
#ifndef TRC_RAYTRACE_WORLD_STATE_H
#define TRC_RAYTRACE_WORLD_STATE_H

#include "base/buffer.h"
#include "base/simd/dispatch.h"
#include "raytrace/world.h"
#include "raytrace/world/tables.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Indices into a world's `stored`, one for each array of trc_world_tables. */
enum {
    TRC_BVH_NODES,
    TRC_PRIMITIVES,
    TRC_PRIMITIVE_ATTRIBUTES,
    TRC_VERTEX_ATTRIBUTES,
    TRC_PACKED_MATERIALS,
    TRC_COLOR_RAMPS,
    TRC_WORLD_TABLE_COUNT
};

/* The memory behind one of those arrays. */
typedef struct trc_world_table {
    trc_buffer buffer;
    size_t bytes;
    uint64_t version; /* rises at each refill, which tells a GPU that its copy is stale */
} trc_world_table;

/* Where one part's primitives, of each type, and its points lie in the world's tables. */
typedef struct trc_part_layout {
    int32_t first[TRC_PRIMITIVE_TYPES], count[TRC_PRIMITIVE_TYPES];
    int32_t first_point, point_count;
    trc_matrix placement;
    bool has_shadow_origins;
} trc_part_layout;

struct trc_world {
    trc_world_table stored[TRC_WORLD_TABLE_COUNT];
    trc_world_tables tables;
    double centre[3], scale; /* table coordinates = (world coordinates - centre) * scale */
    float bounds[2][3];      /* the BVH's low and high corner, in table coordinates */
    trc_buffer layouts;      /* a trc_part_layout for each part */
    trc_buffer faces;        /* for each primitive, the int32_t index of its face in its part */
    int part_count;
    int32_t point_count;
    int bvh_width; /* children to a node, or 0 while there is no BVH */
    bool has_materials;
    trc_buffer workspaces, corner_samples; /* scratch memory, reused between pictures */
    /* For shadows.c: a trc_shadow_origin for each point, the first point of the part that is being
     * lit, and the instruction set to trace with. */
    trc_buffer shadow_origins;
    int32_t first_shaded_point;
    trc_simd shadow_simd;
};

/* Makes room in `table` for `count` rows of `size` bytes, and raises its version. */
trc_status trc_world_table_reserve(trc_world_table *table, size_t count, size_t size,
                                   trc_error *error);

/* Converts the points of `part` to table coordinates, and writes them `stride` floats apart. */
void trc_world_convert_points(const trc_world *world, const trc_part *part, size_t stride,
                              float *converted);

#ifdef __cplusplus
}
#endif
#endif
