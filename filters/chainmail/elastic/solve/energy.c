#include "chainmail/elastic/solve/energy.h"

#include "base/simd/functions.h"

/* A corner resists being squashed below the first of these ratios of volumes, and much harder below
 * the second. The stiffnesses are multiples of the shear stiffness, and grow as tissue is
 * stretched. The mean dilatation alone would let a corner turn inside out. */
static const float CORNER_VOLUMES[2] = {0.4F, 0.2F}, CORNER_STIFFNESSES[2] = {12, 300};

// NOLINTBEGIN(bugprone-macro-parentheses): `low` is the name of a variable.
#define FOR_EACH_EDGE(axis, low)                                                                   \
    _Pragma("GCC unroll 8") for (int low = 0; low < 8; low++) if (!(low >> (axis)&1))
// NOLINTEND(bugprone-macro-parentheses)

/* TRC_LANES elements. Term t is the displacement's derivative at the tissue's mean, along each axis
 * whose bit is set in t. `slopes` has the energy's derivative by each term. */
typedef struct element_lanes {
    trc_vectors terms[8], slopes[8];
    trc_floats mean[3], variance[3], per_length[3], to_corners[3], mu, bulk;
} element_lanes;

TRC_INLINE void load_terms(const trc_element_group *group, int first, const trc_float4 *state,
                           element_lanes *e)
{
#pragma GCC unroll 8
    for (int corner = 0; corner < 8; corner++) {
        trc_ints records[4], fields[4];
        trc_load_records(state, sizeof *state, (const trc_ints *)(group->vertices[corner] + first),
                         records);
        trc_transpose_records(records, fields);
        e->terms[corner] =
            (trc_vectors){(trc_floats)fields[0], (trc_floats)fields[1], (trc_floats)fields[2]};
    }
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        e->mean[axis] = trc_load(group->mean[axis] + first);
        e->variance[axis] = trc_load(group->variance[axis] + first);
        e->to_corners[axis] = trc_load(group->to_corners[axis] + first);
        e->per_length[axis] = trc_load(group->per_length[axis] + first);
        FOR_EACH_EDGE(axis, low)
        {
            trc_vectors change = trc_vectors_subtract(e->terms[low | 1 << axis], e->terms[low]);
            e->terms[low] = trc_vectors_add_scaled(e->terms[low], change, e->mean[axis]);
            e->terms[low | 1 << axis] = trc_vectors_scale(change, e->per_length[axis]);
        }
    }
    e->mu = trc_load(group->mu + first);
    e->bulk = trc_load(group->bulk + first);
}

/* Turns the slopes into forces on the corners, and adds those to `gradient`. */
TRC_INLINE void scatter_slopes(const trc_element_group *group, int first, element_lanes *e,
                               trc_float4 *gradient)
{
#pragma GCC unroll 3
    for (int axis = 2; axis >= 0; axis--)
        FOR_EACH_EDGE(axis, low)
        {
            trc_vectors *high = &e->slopes[low | 1 << axis];
            *high = trc_vectors_add_scaled(trc_vectors_scale(*high, e->per_length[axis]),
                                           e->slopes[low], e->mean[axis]);
            e->slopes[low] = trc_vectors_subtract(e->slopes[low], *high);
        }
    union {
        trc_ints records[4];
        trc_float4 forces[4][TRC_QUADS];
    } corners[8];
    for (int corner = 0; corner < 8; corner++) {
        trc_vectors force = e->slopes[corner];
        trc_transpose_records(
            (trc_ints[]){(trc_ints)force.x, (trc_ints)force.y, (trc_ints)force.z, {0}},
            corners[corner].records);
    }
    __asm__("" : "+m"(corners)); /* Reloading is cheaper than extracting each quad. */
    for (int corner = 0; corner < 8; corner++)
#pragma GCC unroll 16
        for (int lane = 0; lane < TRC_LANES; lane++)
            gradient[group->vertices[corner][first + lane]] +=
                corners[corner].forces[lane % 4][lane / 4];
}

/* Returns a column of the deformation gradient. */
TRC_INLINE trc_vectors stretched_axis(const element_lanes *e, int axis)
{
    trc_vectors column = e->terms[1 << axis];
    *(axis == 0 ? &column.x : axis == 1 ? &column.y : &column.z) += 1;
    return column;
}

/* Returns the mean square of a term's factor over the tissue. */
TRC_INLINE trc_floats term_weight(const element_lanes *e, int term)
{
    const trc_floats *v = e->variance;
    if (term == 7)
        return v[0] * v[1] + (v[0] + v[1]) * v[2];
    return term == 3   ? v[0] + v[1]
           : term == 5 ? v[0] + v[2]
           : term == 6 ? v[1] + v[2]
                       : trc_broadcast(1);
}

/* Returns the mean sum of squared stretches, less the 3 that it is at rest. */
TRC_INLINE trc_floats measure_distortion(const element_lanes *e)
{
    trc_floats sum = 2 * (e->terms[1].x + e->terms[2].y + e->terms[4].z);
#pragma GCC unroll 7
    for (int term = 1; term < 8; term++)
        sum += term_weight(e, term) * trc_vectors_dot(e->terms[term], e->terms[term]);
    return sum;
}

/* Adds the slopes of half that sum times `stiffness`. */
TRC_INLINE void add_shear(element_lanes *e, trc_floats stiffness)
{
#pragma GCC unroll 7
    for (int term = 1; term < 8; term++)
        e->slopes[term] = trc_vectors_add_scaled(e->slopes[term], e->terms[term],
                                                 term_weight(e, term) * stiffness);
    e->slopes[1].x += stiffness, e->slopes[2].y += stiffness, e->slopes[4].z += stiffness;
}

/* Returns the ratio of volumes to the power -2/3, and sets `slope` to its derivative. It goes on in
 * a straight line where tissue is crushed or blown up, so that it is finite for any trial. */
TRC_INLINE trc_floats isochoric_factor(trc_floats volume, trc_floats *slope)
{
    trc_floats clamped = trc_clamp(volume, 0.2F, 5);
    /* Newton's method for the inverse cube root starts from the inverse fourth root. */
    trc_floats root = 1 / trc_sqrt(trc_sqrt(clamped));
#pragma GCC unroll 4
    for (int step = 0; step < 4; step++)
        root += root * (1 - clamped * root * root * root) * (1.0F / 3);
    *slope = trc_select_or_zero(trc_less(volume, trc_broadcast(5)),
                                (-2.0F / 3) * root * root * root * root * root);
    return root * root + *slope * (volume - clamped);
}

/* Adds the slopes of the neo-Hookean energy through the volume, and returns that energy. Sets
 * `shear` to the stiffness that add_shear() needs for the rest. The volume is that at the tissue's
 * mean, because its exact integral would let a high pressure buckle the hourglass modes. */
TRC_INLINE trc_floats add_volume(element_lanes *e, trc_floats distortion, trc_floats *shear)
{
    trc_vectors cofactors[3];
    for (int axis = 0; axis < 3; axis++)
        cofactors[axis] =
            trc_vectors_cross(stretched_axis(e, (axis + 1) % 3), stretched_axis(e, (axis + 2) % 3));
    trc_floats slope, change = trc_vectors_dot(stretched_axis(e, 0), cofactors[0]) - 1;
    trc_floats factor = isochoric_factor(change + 1, &slope);
    trc_floats pressure = e->bulk * change + 0.5F * e->mu * slope * (distortion + 3);
    for (int axis = 0; axis < 3; axis++)
        e->slopes[1 << axis] =
            trc_vectors_add_scaled(e->slopes[1 << axis], cofactors[axis], pressure);
    *shear = e->mu * factor;
    return 0.5F * (e->mu * (factor * distortion + 3 * (factor - 1)) + e->bulk * change * change);
}

/* Returns the offset from the tissue's mean to `corner` along `axis`. */
TRC_INLINE trc_floats towards(const trc_floats half[3], int corner, int axis)
{
    return corner >> axis & 1 ? half[axis] : -half[axis];
}

/* Adds the slopes of the corners' resistance times `factor`, and returns its energy without that.
 * Sets `least` to the least ratio of volumes among the corners. */
TRC_INLINE trc_floats add_corners(element_lanes *e, trc_floats factor, trc_floats *least)
{
    const trc_floats *half = e->to_corners;
    trc_floats volumes[8], energy = {0};
    trc_vectors edges[3][8];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        const int a = (axis + 1) % 3, b = (axis + 2) % 3, bit = 1 << axis;
        FOR_EACH_EDGE(axis, low)
        {
            trc_vectors near = trc_vectors_add_scaled(
                stretched_axis(e, axis), e->terms[bit | 1 << a], towards(half, low, a));
            trc_vectors slope =
                trc_vectors_add_scaled(e->terms[bit | 1 << b], e->terms[7], towards(half, low, a));
            edges[axis][low] = trc_vectors_add_scaled(near, slope, towards(half, low, b));
        }
    }
    *least = trc_broadcast(1);
#pragma GCC unroll 8
    for (int corner = 0; corner < 8; corner++) {
        volumes[corner] = trc_vectors_dot(
            edges[0][corner & 6], trc_vectors_cross(edges[1][corner & 5], edges[2][corner & 3]));
        *least = trc_min(*least, volumes[corner]);
    }
    if (!trc_any(trc_less(*least, trc_broadcast(CORNER_VOLUMES[0]))))
        return energy;
    for (int corner = 0; corner < 8; corner++) {
        trc_floats pressure = {0};
        for (int i = 0; i < 2; i++) {
            trc_floats lack = trc_max(CORNER_VOLUMES[i] - volumes[corner], trc_broadcast(0));
            trc_floats push = CORNER_STIFFNESSES[i] * e->mu * lack * lack;
            energy += push * lack * (1.0F / 3);
            pressure -= push * factor;
        }
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            const int a = (axis + 1) % 3, b = (axis + 2) % 3, bit = 1 << axis;
            trc_vectors force = trc_vectors_scale(
                trc_vectors_cross(edges[a][corner & ~(1 << a)], edges[b][corner & ~(1 << b)]),
                pressure);
            trc_floats along_a = towards(half, corner, a), along_b = towards(half, corner, b);
            e->slopes[bit] = trc_vectors_add(e->slopes[bit], force);
            e->slopes[bit | 1 << a] =
                trc_vectors_add_scaled(e->slopes[bit | 1 << a], force, along_a);
            e->slopes[bit | 1 << b] =
                trc_vectors_add_scaled(e->slopes[bit | 1 << b], force, along_b);
            e->slopes[7] = trc_vectors_add_scaled(e->slopes[7], force, along_a * along_b);
        }
    }
    return energy;
}

static void add_elements(const trc_energy_job *job, int first, int end, trc_float4 *gradient,
                         trc_energy *energy)
{
    trc_floats most = {0}, least = trc_broadcast(1), sums = {0}, moments = {0};
    for (const trc_element_group *group = job->groups + first; group < job->groups + end; group++)
        for (int lane = 0; lane < TRC_ELEMENT_GROUP; lane += TRC_LANES) {
            element_lanes e;
            load_terms(group, lane, job->state, &e);
            for (int term = 0; term < 8; term++)
                e.slopes[term] = (trc_vectors){0};
            trc_floats squash, distortion = measure_distortion(&e),
                               factor = 1 + distortion * (1.0F / 3);
            trc_floats corners = add_corners(&e, factor, &squash);
            trc_floats shear, own = add_volume(&e, distortion, &shear) + corners * factor;
            add_shear(&e, shear + corners * (2.0F / 3));
            scatter_slopes(group, lane, &e, gradient);
            sums += own;
            moments += own * distortion;
            most = trc_max(most, distortion);
            least = trc_min(least, squash);
        }
    for (int lane = 0; lane < TRC_LANES; lane++) {
        energy->total += sums[lane];
        energy->distortion_moment += moments[lane];
    }
    energy->peak_distortion = trc_reduce_max(most);
    energy->squash = trc_reduce_min(least);
}

static float add_attachment(const trc_energy_job *job, const trc_attachment *attachment,
                            trc_float4 *gradient)
{
    const trc_mesh *mesh = job->mesh;
    const trc_element *element = trc_element_at(mesh, attachment->element);
    const trc_float4 *pose = job->state + trc_body_vertex(mesh, attachment->body);
    trc_float4 arm =
        trc_corner_position(mesh, &element->block, 0) - mesh->bodies[attachment->body].centre;
    trc_float4 sides = mesh->link * (float)element->block.side, gaps[8], forces[8], energy = {0};
    gaps[0] = pose[0] + pose[1] * arm[0] + pose[2] * arm[1] + pose[3] * arm[2];
#pragma GCC unroll 7
    for (int corner = 1; corner < 8; corner++) {
        int axis = 31 - __builtin_clz(corner);
        gaps[corner] = gaps[corner - (1 << axis)] + pose[axis + 1] * sides[axis];
    }
    for (int corner = 0; corner < 8; corner++)
        gaps[corner] = job->state[element->vertices[corner]] - gaps[corner];
#pragma GCC unroll 8
    for (int row = 0; row < 8; row++) {
        forces[row] = attachment->matrix[row][0] * gaps[0];
#pragma GCC unroll 7
        for (int column = 1; column < 8; column++)
            forces[row] += attachment->matrix[row][column] * gaps[column];
        gradient[element->vertices[row]] += forces[row];
        energy += forces[row] * gaps[row];
    }
    if (attachment->body) {
        const trc_float4 *f = forces;
        trc_float4 *load = gradient + trc_body_vertex(mesh, attachment->body);
        const trc_float4 upper[3] = {f[1] + f[3] + f[5] + f[7], f[2] + f[3] + f[6] + f[7],
                                     f[4] + f[5] + f[6] + f[7]};
        trc_float4 total = upper[2] + f[0] + f[1] + f[2] + f[3];
        load[0] -= total;
        for (int axis = 0; axis < 3; axis++)
            load[axis + 1] -= total * arm[axis] + upper[axis] * sides[axis];
    }
    return (energy[0] + energy[1] + energy[2]) / 2;
}

static float add_contact(const trc_contact *contact, const trc_float4 *state, trc_float4 *gradient)
{
    float depth = trc_contact_depth(contact, state);
    if (!(depth > 0))
        return 0;
    float force = contact->stiffness * depth * depth;
    for (int side = 0; side < 2; side++) {
        const trc_material_point *point = &contact->points[side];
        for (int i = 0; i < 8; i++)
            gradient[point->vertices[i]] +=
                point->weights[i] * (contact->normal * (side ? force : -force));
    }
    return force * depth / 3;
}

static int part_start(size_t count, int part)
{
    return (int)(count * part / TRC_ENERGY_PARTS);
}

void TRC_KERNEL(trc_evaluate_energy)(const void *context, int part)
{
    const trc_energy_job *job = context;
    const trc_list *attachments = &job->mesh->attachments, *contacts = job->contacts;
    trc_float4 *gradient = job->gradients + (size_t)part * job->mesh->vertex_count;
    trc_energy energy = {0};
    memset(gradient, 0, job->mesh->vertex_count * sizeof *gradient);
    add_elements(job, part_start(job->group_count, part), part_start(job->group_count, part + 1),
                 gradient, &energy);
    for (int i = part_start(attachments->count, part); i < part_start(attachments->count, part + 1);
         i++)
        energy.total +=
            add_attachment(job, (const trc_attachment *)attachments->items + i, gradient);
    for (int i = part_start(contacts->count, part); i < part_start(contacts->count, part + 1); i++)
        energy.total += add_contact((const trc_contact *)contacts->items + i, job->state, gradient);
    job->parts[part] = energy;
}
