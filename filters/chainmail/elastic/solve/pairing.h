/* What contact.c shares with the kernel that pairs surfels. */
#ifndef TRC_CHAINMAIL_ELASTIC_SOLVE_PAIRING_H
#define TRC_CHAINMAIL_ELASTIC_SOLVE_PAIRING_H

#include "chainmail/elastic/solve/contact.h"

/* In the mesh's units. A surfel that has moved less than the first is taken to be at rest.
 * Flattened surfaces are still as rough as the second. */
static const float TRC_STILL = 0.15F, TRC_ROUGHNESS = 0.3F;

enum { TRC_SURFEL_BATCH = 512, TRC_NO_SURFEL = -1, TRC_KEPT_SURFEL = -2 };

typedef struct trc_placed_surfel {
    trc_float4 position, normal;
    float area;
} trc_placed_surfel;

/* A uniform grid around the surfels that move. */
typedef struct trc_contact_search {
    const trc_contact_finder *finder;
    const trc_float4 *state, *before;
    trc_float4 origin;
    float inverse_cell_size;
    trc_box grid;
} trc_contact_search;

static inline const trc_surfel *trc_surfel_at(const trc_contact_finder *finder, int number)
{
    return (const trc_surfel *)finder->mesh->surfels.items + number;
}

static inline bool trc_surfel_moves(const trc_contact_finder *finder, int number)
{
    return finder->moves[trc_surfel_at(finder, number)->owner] > TRC_STILL;
}

/* Moves a surfel. Its normal turns by the cofactors of the deformation gradient (Nanson). */
static inline trc_placed_surfel trc_place_surfel(const trc_mesh *mesh, const trc_float4 *state,
                                                 const trc_surfel *surfel)
{
    trc_float4x3 gradient, cofactors;
    trc_float4 move = trc_motion_at(mesh, state, surfel->owner, surfel->position, &gradient);
    for (int axis = 0; axis < 3; axis++) {
        int a = (axis + 1) % 3, b = (axis + 2) % 3;
        cofactors.columns[axis] =
            trc_cross4(gradient.columns[a] + trc_unit4(a), gradient.columns[b] + trc_unit4(b));
    }
    trc_float4 normal = trc_apply4(&cofactors, surfel->normal);
    return (trc_placed_surfel){surfel->position + move, trc_normalize4(normal),
                               surfel->area * trc_length4(normal)};
}

static inline int trc_batch_end(const trc_contact_finder *finder, int batch)
{
    int count = (int)finder->mesh->surfels.count;
    return (batch + 1) * TRC_SURFEL_BATCH < count ? (batch + 1) * TRC_SURFEL_BATCH : count;
}

/* Returns how far `own` may lie behind the plane of `other`. That is zero, unless the two are
 * neighbours at rest and their flattening has left it there already. */
static inline float trc_allowed_depth(const trc_surfel *own, const trc_surfel *other)
{
    trc_float4 offset = own->position - other->position;
    float depth = -trc_dot4(offset, other->normal);
    return depth > 0 && trc_dot4(offset, offset) < TRC_CONTACT_REACH * TRC_CONTACT_REACH ? depth
                                                                                         : 0;
}

/* Sets the `partners` of one batch of surfels. The job is a trc_contact_search. */
TRC_DECLARE_KERNEL(trc_pair_surfels);

#endif
