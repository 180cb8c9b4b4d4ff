/* The inside of a world. */
#ifndef TRC_RAYTRACE_WORLD_STATE_H
#define TRC_RAYTRACE_WORLD_STATE_H

#include "base/buffer.h"
#include "base/simd/dispatch.h"
#include "raytrace/world.h"
#include "raytrace/world/tables.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The arrays of trc_world_tables. */
enum {
    TRC_BVH_NODES,
    TRC_PRIMITIVES,
    TRC_PRIMITIVE_ATTRIBUTES,
    TRC_VERTEX_ATTRIBUTES,
    TRC_PACKED_MATERIALS,
    TRC_COLOR_RAMPS,
    TRC_WORLD_TABLE_COUNT
};

typedef struct trc_world_table {
    trc_buffer buffer;
    size_t bytes;
    uint64_t version; /* rises whenever it is filled */
} trc_world_table;

typedef struct trc_part_layout {
    int32_t first[TRC_PRIMITIVE_TYPES], count[TRC_PRIMITIVE_TYPES];
    int32_t first_point, point_count;
    trc_matrix placement;
    bool has_shadow_origins;
} trc_part_layout;

struct trc_world {
    trc_world_table stored[TRC_WORLD_TABLE_COUNT];
    trc_world_tables tables;
    double centre[3], scale; /* a position in the tables is (world - centre) x scale */
    float bounds[2][3];      /* in the tables, of all but the planes */
    trc_buffer layouts;      /* of trc_part_layout */
    trc_buffer faces;        /* for each primitive, the int32_t number of its face in its part */
    int part_count;
    int32_t point_count;
    int bvh_width; /* of the hierarchy, or 0 */
    bool has_materials;
    trc_buffer workspaces, corner_samples; /* kept from one picture to the next */
    trc_buffer shadow_origins;             /* for shadows on the points */
    int32_t first_shaded_point;            /* the first of the part that those are wanted for */
    trc_simd shadow_simd;
};

trc_status trc_world_table_reserve(trc_world_table *table, size_t count, size_t size,
                                   trc_error *error);

/* Writes each point's position in the tables, `stride` floats apart. */
void trc_world_convert_points(const trc_world *world, const trc_part *part, size_t stride,
                              float *converted);

#ifdef __cplusplus
}
#endif
#endif
