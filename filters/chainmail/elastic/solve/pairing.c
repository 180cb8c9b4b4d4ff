/* Pairs each surfel that moves with the nearest one that it can touch. */
#include "chainmail/elastic/solve/pairing.h"

#include "base/simd/functions.h"

/* A surfel is a disc. Its squared radius is this times its area, so that neighbours just meet. */
static const float DISC = 0.55F;
/* Between two bodies it is smaller, or a piece would catch on the rim of its own hole. */
static const float BODY_DISC = 0.25F;
/* Surfels face each other if the cosine between their normals is below this. */
static const float FACING = -0.3F;
/* A soft surfel that is less than this far over a body touches it even if it faces sideways. The
 * edge of a flap could otherwise roll over and dig in. */
static const float GRAZING = 0.5F;

/* Returns whether `position` lies among the nodes of a body, as it is placed in `state`. */
static bool is_inside_body(const trc_mesh *mesh, const trc_float4 *state, int body,
                           trc_float4 position)
{
    const trc_float4 *pose = state + trc_body_vertex(mesh, body),
                     centre = mesh->bodies[body].centre;
    int index[3];
    for (int axis = 0; axis < 3; axis++) {
        float at_rest =
            centre[axis] + trc_dot4(pose[axis + 1] + trc_unit4(axis), position - pose[0] - centre);
        index[axis] =
            (int)fminf(fmaxf(at_rest / mesh->link[axis] + 0.5F, 0), TRC_MAX_VOLUME_SIDE + 1);
    }
    return trc_box_holds(trc_real_indices(mesh->lattice), index) &&
           mesh->roles[trc_node_at(mesh->lattice, index)] == TRC_ROLE_BODY + body;
}

/* Returns whether surfel `own` can touch `other`. Opposite sides of one flap cannot.
 * `height` is its distance over the plane of `other`, and `tangential` its squared distance along
 * it. */
static bool can_touch(const trc_contact_search *search, int own, int other, float height,
                      float tangential)
{
    const trc_contact_finder *finder = search->finder;
    const trc_surfel *a = trc_surfel_at(finder, own), *b = trc_surfel_at(finder, other);
    /* The two sides of a thin flap face away from each other, at rest as well. */
    trc_float4 offset = a->position - b->position;
    bool back_to_back = trc_dot4(offset, b->normal) < -0.6F && trc_dot4(offset, a->normal) > 0.6F &&
                        trc_dot4(offset, offset) < 4 * TRC_CONTACT_REACH * TRC_CONTACT_REACH &&
                        a->owner >= finder->mesh->body_count &&
                        b->owner >= finder->mesh->body_count;
    if (a->owner == b->owner || back_to_back)
        return false;
    bool are_bodies = a->owner < finder->mesh->body_count && b->owner < finder->mesh->body_count;
    if (are_bodies && tangential > BODY_DISC * b->area)
        return false;
    if (height > 0)
        return true;
    /* Soft tissue that has got into a body is caught there, however it came. */
    if (!are_bodies && b->owner < finder->mesh->body_count &&
        is_inside_body(finder->mesh, search->state, b->owner, finder->placed[own].position))
        return true;
    trc_placed_surfel old_a = trc_place_surfel(finder->mesh, search->before, a),
                      old_b = trc_place_surfel(finder->mesh, search->before, b);
    float old_height =
        trc_dot4(old_a.position - old_b.position, old_b.normal) + trc_allowed_depth(a, b);
    if (finder->was_touching[own])
        return old_height > -TRC_ROUGHNESS - 1.5F * finder->mesh->voxel;
    /* A surfel that comes up from behind a plane is only passing its edge. */
    return old_height > -TRC_ROUGHNESS && height <= old_height;
}

TRC_INLINE trc_vectors load_vectors(float *const arrays[3], int32_t slot)
{
    return (trc_vectors){trc_load(arrays[0] + slot), trc_load(arrays[1] + slot),
                         trc_load(arrays[2] + slot)};
}

static int32_t find_partner(const trc_contact_search *search, int number)
{
    const trc_contact_finder *finder = search->finder;
    const trc_sorted_surfels *sorted = &finder->sorted;
    const trc_vectors position =
                          trc_vectors_broadcast((const float *)&finder->placed[number].position),
                      normal = trc_vectors_broadcast((const float *)&finder->placed[number].normal);
    const int *size = search->grid.high;
    const trc_ints bodies = trc_broadcast_int(finder->mesh->body_count);
    const bool is_soft = trc_surfel_at(finder, number)->owner >= finder->mesh->body_count;
    int32_t partner = TRC_NO_SURFEL;
    float least = INFINITY;
    for (int row = 0; row < 9; row++) {
        const int32_t *starts = finder->starts + finder->cells[number] +
                                ((row / 3 - 1) * size[1] + row % 3 - 1) * size[0];
        for (int32_t slot = starts[-1]; slot < starts[2]; slot += TRC_LANES) {
            trc_vectors normals = load_vectors(sorted->normals, slot);
            trc_vectors offsets =
                trc_vectors_subtract(position, load_vectors(sorted->positions, slot));
            trc_floats heights = trc_vectors_dot(offsets, normals),
                       squares = trc_vectors_dot(offsets, offsets);
            trc_floats tangentials = squares - heights * heights;
            trc_floats cosines = trc_vectors_dot(normal, normals);
            trc_mask faces = trc_less(cosines, trc_broadcast(FACING));
            if (is_soft)
                faces |= trc_less_ints((trc_ints)trc_load(sorted->owners + slot), bodies) &
                         trc_less(heights, trc_broadcast(GRAZING)) &
                         trc_less(cosines, trc_broadcast(-FACING));
            trc_mask near = trc_less_ints(trc_lane_numbers(), trc_broadcast_int(starts[2] - slot)) &
                            faces & trc_less(tangentials, DISC * trc_load(sorted->areas + slot)) &
                            trc_less(trc_abs(heights), trc_broadcast(TRC_CONTACT_REACH));
            for (uint32_t lanes = trc_movemask(near); lanes; lanes &= lanes - 1) {
                int lane = __builtin_ctz(lanes), other = sorted->numbers[slot + lane];
                if (squares[lane] < least &&
                    can_touch(search, number, other, heights[lane], tangentials[lane]))
                    least = squares[lane], partner = other;
            }
        }
    }
    return partner;
}

void TRC_KERNEL(trc_pair_surfels)(const void *job, int batch)
{
    const trc_contact_search *search = job;
    const trc_contact_finder *finder = search->finder;
    for (int i = batch * TRC_SURFEL_BATCH, end = trc_batch_end(finder, batch); i < end; i++)
        finder->partners[i] = finder->partners[i] != TRC_KEPT_SURFEL &&
                                      trc_surfel_moves(finder, i) &&
                                      finder->cells[i] != TRC_NO_SURFEL
                                  ? find_partner(search, i)
                                  : TRC_NO_SURFEL;
}
