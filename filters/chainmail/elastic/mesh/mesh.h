/* The finite-element mesh of a lattice: rigid bodies, and trilinear hexahedra for soft tissue.
 *
 * Each node stands for the box of tissue around it, and an intact link for a face that two boxes
 * share. An *element* is a connected set of soft nodes within one block of an octree, so a block
 * that a cut divides has an element on each side (Dick, Georgii and Westermann, 2011). The steps
 * that build the mesh are:
 *
 *   bodies.c      gives each node to a rigid body or to soft tissue
 *   joints.c      frees ribs from the spine
 *   octree.c      chooses blocks that are small near the handles and the cuts
 *   elements.c    splits the blocks into elements, and attaches those to bodies
 *   vertices.c    shares vertices between linked elements
 *   narrows.c     lists the cells that two bodies could crush between them
 *   surfels.c     samples every surface, for contact
 *
 * Lengths are in `unit`s along the grid's axes, and moduli are fractions of `modulus`.
 *
 * A *state* is an array with a vector for each vertex, which is its displacement. The free vertices
 * come first. Then come four for each body: the displacement of its centre, and the three columns
 * of its rotation minus the identity. The hanging vertices come last. */
#ifndef TRC_CHAINMAIL_ELASTIC_MESH_MESH_H
#define TRC_CHAINMAIL_ELASTIC_MESH_MESH_H

#include "chainmail/elastic/arena.h"
#include "chainmail/elastic/float4.h"
#include "chainmail/lattice/lattice.h"

/* What a node belongs to. Body 0 is all that the anchor and the pins keep still, and the node of
 * body b has the role TRC_ROLE_BODY + b. */
enum { TRC_ROLE_AIR, TRC_ROLE_SOFT, TRC_ROLE_BODY };

enum {
    TRC_MOST_FLOATING_BODIES = 48, /* smaller pieces of bone become stiff soft tissue */
    TRC_MOST_BODIES = 1 + TRC_MAX_PULLS + TRC_MOST_FLOATING_BODIES,
    TRC_BODY_VERTICES = 4
};

typedef struct trc_body {
    trc_float4 centre; /* the mean of its handles' points, or else of its nodes */
    float radius;      /* the distance from the centre to its furthest node */
    trc_box indices;   /* around its nodes */
} trc_body;

/* A cube of nodes. Its side is a power of two. */
typedef struct trc_block {
    int low[3], side;
} trc_block;

typedef struct trc_element {
    trc_block block;
    int32_t vertices[8]; /* corner c is on the upper side along each axis whose bit is set in c */
    int32_t node, node_count; /* `node` is any one of them */
    /* The tissue may fill only part of the block. It is integrated as a box with the same mean and
     * variance along each axis. The mean is a fraction of the block's side. */
    float mean[3], variance[3];
    /* The shear and the bulk modulus, times the tissue's volume. */
    float mu, bulk;
} trc_element;

/* The stiff springs along the links between one element and one body. Their energy is half of d^T M
 * d, where d has each corner's displacement relative to the body, and M is `matrix`. */
typedef struct trc_attachment {
    int32_t element, body;
    float matrix[8][8];
} trc_attachment;

/* A vertex on the face of a larger element, which it has to follow. */
typedef struct trc_hanging_vertex {
    int32_t masters[4]; /* they come earlier in the state */
    float weights[4];
} trc_hanging_vertex;

/* A small patch of surface, with its normal pointing out of the tissue. */
typedef struct trc_surfel {
    trc_float4 position, normal;
    int32_t owner; /* see trc_owner_of() */
    float area, modulus;
} trc_surfel;

/* The place that a handle holds. */
typedef struct trc_grip {
    trc_float4 point;
    int body;
    bool holds_turn; /* whether the handle is a placement */
} trc_grip;

/* The shear modulus and the bulk modulus, in units of the mesh's `modulus`. */
typedef struct trc_moduli {
    float mu, bulk;
} trc_moduli;

typedef struct trc_mesh {
    trc_float4 link; /* the length of a link along each axis */
    const trc_lattice *lattice;
    double unit, modulus; /* in world units, and in kPa */
    float voxel;          /* the mean of a voxel's sides */
    trc_moduli moduli[TRC_TISSUE_MATERIALS];
    const trc_chainmail_setup *setup; /* only while the mesh is built */

    int body_count, grip_count;
    trc_body bodies[TRC_MOST_BODIES];
    trc_grip grips[TRC_MAX_PULLS];
    uint8_t *roles;      /* for each node */
    int32_t *element_of; /* for each soft node, its element plus one */

    trc_list elements, attachments, surfels;
    trc_list narrows; /* of node indices; see narrows.h */
    int free_count, vertex_count;
    int (
        *corners)[3]; /* for each vertex, the index of the node whose box has it as lowest corner */
    /* For each vertex, how much tissue moves with it: about 1, but less at the far corner of a
     * sliver. */
    float *influences;
    trc_hanging_vertex *hanging;
    trc_arena arena;
} trc_mesh;

/* Builds a zeroed mesh. `setup` has every handle among its pulls, and the last `placement_count` of
 * those are placements. `materials` has a row for each tissue of the lattice. Returns false if
 * memory runs out. */
bool trc_mesh_build(trc_mesh *mesh, const trc_constraints *constraints,
                    const trc_chainmail_setup *setup, const trc_elastic_material *materials);

/* Returns the moduli of a soft node, while the mesh is built. */
trc_moduli trc_node_moduli(const trc_mesh *mesh, ptrdiff_t node);

void trc_mesh_free(trc_mesh *mesh);

/* Converts a world vector to the mesh's axes and unit. */
trc_float4 trc_vector_from_world(const trc_mesh *mesh, const double vector[3]);

/* Converts the other way, and multiplies by `scale` in place of the unit. */
void trc_vector_to_world(const trc_mesh *mesh, trc_float4 vector, double scale, double world[3]);

/* The steps of trc_mesh_build(). Each returns false if memory runs out. */
bool trc_find_bodies(trc_mesh *mesh, const trc_constraints *constraints,
                     const trc_chainmail_setup *setup, trc_arena *scratch);
bool trc_choose_blocks(const trc_mesh *mesh, trc_list *blocks, trc_arena *scratch);
bool trc_make_elements(trc_mesh *mesh, const trc_list *blocks, trc_list *joins, trc_arena *scratch);
bool trc_share_vertices(trc_mesh *mesh, const trc_list *joins, trc_arena *scratch);
bool trc_sample_surfaces(trc_mesh *mesh);

/* Two elements that a link joins. `upper` lies beyond `lower` along `axis`. */
typedef struct trc_element_join {
    int32_t lower, upper, axis;
} trc_element_join;

static inline trc_float4 trc_node_position(const trc_mesh *mesh, const int index[3])
{
    return (trc_float4){(float)index[0], (float)index[1], (float)index[2], 0} * mesh->link;
}

/* Sets the weight of each corner at a point that lies `along` each axis of a block, from 0 to 1. */
static inline void trc_trilinear_weights(const float along[3], float weights[8])
{
#pragma GCC unroll 8
    for (int corner = 0; corner < 8; corner++)
        weights[corner] = (corner & 1 ? along[0] : 1 - along[0]) *
                          (corner & 2 ? along[1] : 1 - along[1]) *
                          (corner & 4 ? along[2] : 1 - along[2]);
}

static inline trc_float4 trc_corner_position(const trc_mesh *mesh, const trc_block *block,
                                             int corner)
{
    trc_float4 steps = {(float)(corner & 1), (float)(corner >> 1 & 1), (float)(corner >> 2), 0};
    return trc_node_position(mesh, block->low) + (steps * (float)block->side - 0.5F) * mesh->link;
}

/* Returns the node indices of a block that lie in the lattice. */
static inline trc_box trc_block_indices(const trc_mesh *mesh, const trc_block *block)
{
    const int *low = block->low, side = block->side;
    trc_box box = {{low[0], low[1], low[2]}, {low[0] + side, low[1] + side, low[2] + side}};
    return trc_box_intersect(box, trc_real_indices(mesh->lattice));
}

static inline const trc_element *trc_element_at(const trc_mesh *mesh, ptrdiff_t number)
{
    return (const trc_element *)mesh->elements.items + number;
}

/* Gives the node at `index` the `role` of a body that has been measured. */
static inline void trc_add_to_body(trc_mesh *mesh, const int index[3], int role)
{
    trc_box *indices = &mesh->bodies[role - TRC_ROLE_BODY].indices;
    mesh->roles[trc_node_at(mesh->lattice, index)] = (uint8_t)role;
    *indices = trc_box_unite(*indices, trc_box_shift((trc_box){{0}, {1, 1, 1}}, index, 1));
}

/* Returns the first of a body's vertices in a state. */
static inline int trc_body_vertex(const trc_mesh *mesh, int body)
{
    return mesh->free_count + TRC_BODY_VERTICES * body;
}

/* Returns the *owner* of a node of tissue. That is the number of its body, or the number of bodies
 * plus that of its element. */
static inline int32_t trc_owner_of(const trc_mesh *mesh, ptrdiff_t node)
{
    return mesh->roles[node] == TRC_ROLE_SOFT ? mesh->body_count + mesh->element_of[node] - 1
                                              : mesh->roles[node] - TRC_ROLE_BODY;
}

#endif
