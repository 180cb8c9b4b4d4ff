/* A world as kernels read it, on a CPU or a GPU: flat tables whose rows are made of 16-byte
 * records.
 *
 * Positions are in "table coordinates": translated to the middle of the world and scaled by a power
 * of two. Single precision then does as well on any world as on one of unit size at the origin. */
#ifndef TRC_RAYTRACE_WORLD_TABLES_H
#define TRC_RAYTRACE_WORLD_TABLES_H

#include <stdbool.h>
#include <stdint.h>

/* The table of primitives is sorted by type, in this order. */
typedef enum trc_primitive_type {
    TRC_TRIANGLE,
    TRC_SPHERE,
    TRC_CONE,
    TRC_PLANE,
    TRC_PRIMITIVE_TYPES
} trc_primitive_type;

/* One primitive. Its index in the table tells which member applies. */
typedef union trc_primitive {
    struct {
        float position[3];
        int32_t point; /* its row in the vertex attributes */
    } corners[3];
    struct {
        float centre[3], facing; /* facing is -1 if only the inside is visible, and otherwise 1 */
        float inverse_radii[4], radii[4];
    } sphere;
    struct {
        float middle[3], facing;
        float axis[3], half_length;
        float radius, slope;   /* the radius at `middle`, and its growth along the axis */
        float bounding_radius; /* of a sphere around `middle` that holds the cone */
    } cone;
    struct {
        float point[4], normal[4];
    } plane;
} trc_primitive;

typedef struct trc_primitive_attributes {
    int32_t material;    /* its row in the materials */
    uint32_t rgba;       /* its face's colour, with red in the low byte */
    float transmittance; /* the fraction of light that a shadow ray carries through it */
    float unused;
} trc_primitive_attributes;

typedef struct trc_vertex_attributes {
    float normal[3]; /* of unit length, or zero */
    union {
        uint32_t rgba;
        /* From 0 to 1 along the material's colour ramp, or NaN for no value. */
        float ramp_coordinate;
    };
} trc_vertex_attributes;

typedef struct trc_packed_material {
    float color[3], opacity;
    float ambient, diffuse, specular, shininess;
    float reflection, transmission, refractive_index;
    float keeps_total_reflection; /* 1, or 0 to lose total internal reflection, as NFF does */
    float ramp_start, ramp_size;  /* its rows in the ramps; the size is 0 if it has none */
    float unused[2];
} trc_packed_material;

/* The layout of a BVH node with `width` children: nine rows of `width` 32-bit words.
 *
 * Rows 0 to 5 are floats with the children's boxes: low x, y and z, then high x, y and z.
 * Row 6 has the children: a node's index, the complement (~) of a primitive's, or 0 for none.
 * Rows 7 and 8 have `width` bytes for each of the eight octants, which list the children from far
 * to near. Bit i of a ray's octant is set if its direction is negative along axis i. */
enum { TRC_BVH_CHILDREN_ROW = 6, TRC_BVH_ORDERS_ROW = 7, TRC_BVH_NODE_ROWS = 9 };

/* The BVH width for a GPU thread, and the size of that thread's traversal stack. */
enum { TRC_GPU_BVH_WIDTH = 4, TRC_GPU_STACK_SIZE = 116 };

typedef struct trc_world_tables {
    const float *nodes; /* the BVH, root first; planes are unbounded, so they are not in it */
    const trc_primitive *primitives;
    const trc_primitive_attributes *primitive_attributes;
    const trc_vertex_attributes *vertex_attributes;
    const trc_packed_material *materials;
    const float (*ramps)[4]; /* the RGBA entries of all colour ramps */
    int32_t first_sphere, first_cone, first_plane, count;
    int32_t max_stack_depth; /* the most nodes that a traversal can have on its stack */
    bool has_normals, has_colors, has_ramps, has_transmittance;
} trc_world_tables;

#endif
