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

/* The arrays of trc_tables. */
enum { TRC_NODES, TRC_PRIMITIVES, TRC_COATS, TRC_POINTS, TRC_FINISHES, TRC_RAMPS, TRC_TABLE_COUNT };

typedef struct trc_table {
    trc_buffer buffer;
    size_t bytes;
    uint64_t version; /* rises whenever it is filled */
} trc_table;

typedef struct trc_part_place {
    int32_t first[TRC_KINDS], count[TRC_KINDS];
    int32_t first_point, point_count;
    trc_matrix placement;
    bool anchored;
} trc_part_place;

struct trc_world {
    trc_table stored[TRC_TABLE_COUNT];
    trc_tables tables;
    double centre[3], scale; /* a position in the tables is (world - centre) x scale */
    float bounds[2][3];      /* in the tables, of all but the planes */
    trc_buffer places;       /* of trc_part_place */
    trc_buffer faces;        /* for each primitive, the int32_t number of its face in its part */
    int part_count;
    int32_t point_count;
    int width; /* of the hierarchy, or 0 */
    bool coated;
    trc_buffer workspaces, corners; /* kept from one picture to the next */
    trc_buffer anchors;             /* for shadows on the points */
    int32_t shaded_point;           /* the first of the part that those are wanted for */
    trc_simd shadow_simd;
};

trc_status trc_table_reserve(trc_table *table, size_t count, size_t size, trc_error *error);

/* Writes each point's position in the tables, `stride` floats apart. */
void trc_world_convert_points(const trc_world *world, const trc_part *part, size_t stride,
                              float *converted);

#ifdef __cplusplus
}
#endif
#endif
