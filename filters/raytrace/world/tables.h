/* A world as kernels read it, on a CPU or a GPU: flat tables of 16-byte records.
 *
 * Positions are moved to the middle of the world and scaled by a power of two, so that single
 * precision does as well on any world as on one of unit size at the origin. */
#ifndef TRC_RAYTRACE_WORLD_TABLES_H
#define TRC_RAYTRACE_WORLD_TABLES_H

#include <stdbool.h>
#include <stdint.h>

/* In their order in the tables. */
typedef enum trc_primitive_type {
    TRC_TRIANGLE,
    TRC_SPHERE,
    TRC_CONE,
    TRC_PLANE,
    TRC_PRIMITIVE_TYPES
} trc_primitive_type;

typedef union trc_primitive {
    struct {
        float position[3];
        int32_t point;
    } corners[3];
    struct {
        float centre[3], facing; /* -1 if only the inside shows, else 1 */
        float inverse_radii[4], radii[4];
    } sphere;
    struct {
        float middle[3], facing;
        float axis[3], half_length;
        float radius, slope,
            bounding_radius; /* the radius is the middle's, and the reach is from there */
    } cone;
    struct {
        float point[4], normal[4];
    } plane;
} trc_primitive;

typedef struct trc_primitive_attributes {
    int32_t material;
    uint32_t rgba;
    float transmittance; /* the share of a light that gets through */
    float unused;
} trc_primitive_attributes;

typedef struct trc_vertex_attributes {
    float normal[3]; /* of unit length, or zero */
    union {
        uint32_t rgba;
        float ramp_coordinate; /* on the finish's ramp, or NaN */
    };
} trc_vertex_attributes;

typedef struct trc_packed_material {
    float color[3], opacity;
    float ambient, diffuse, specular, shininess;
    float reflection, transmission, refractive_index,
        keeps_total_reflection; /* 1 if it keeps what is totally reflected */
    float ramp_start, ramp_size, unused[2];
} trc_packed_material;

/* A node with `width` children is rows of that many words. The first six are floats: low x, y and
 * z, then high x, y and z. The next has the children: a node's number, the complement of a
 * primitive's, or zero for none. The last two hold a row of bytes for each octant, which orders the
 * children from far to near; bit i of an octant is set if the ray falls along axis i. */
enum { TRC_BVH_CHILDREN_ROW = 6, TRC_BVH_ORDERS_ROW = 7, TRC_BVH_NODE_ROWS = 9 };

/* The hierarchy's width for a walk with one lane, and the most nodes that it leaves waiting. */
enum { TRC_GPU_BVH_WIDTH = 4, TRC_GPU_STACK_SIZE = 116 };

typedef struct trc_world_tables {
    const float *nodes; /* the root is first; planes are in no node */
    const trc_primitive *primitives;
    const trc_primitive_attributes *primitive_attributes;
    const trc_vertex_attributes *vertex_attributes;
    const trc_packed_material *materials;
    const float (*ramps)[4];
    int32_t first_sphere, first_cone, first_plane, count;
    int32_t max_stack_depth; /* nodes, in any walk */
    bool has_normals, has_colors, has_ramps, has_transmittance;
} trc_world_tables;

#endif
