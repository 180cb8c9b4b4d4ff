#include "chainmail/elastic/solve/minimize.h"

/* No step moves tissue further than this, in the mesh's units, so that contacts stay valid. */
static const float LONGEST_STEP = 1.5F;
/* The same bound for spreading a move. Rounding could otherwise fling tissue that nothing holds. */
static const float LONGEST_SPREAD = 6;

/* One stiff spot, such as a crushed corner, must not shrink the steps of all other tissue. */
static const float LEAST_SCALE = 0.04F;

static int step_length(const trc_mesh *mesh)
{
    return trc_body_vertex(mesh, mesh->body_count);
}

static int padded_length(const trc_mesh *mesh)
{
    return (step_length(mesh) + TRC_STEP_PADDING - 1) / TRC_STEP_PADDING * TRC_STEP_PADDING;
}

static void group_elements(const trc_mesh *mesh, trc_element_group *groups)
{
    for (int number = 0; number < (int)mesh->elements.count; number++) {
        const trc_element *element = trc_element_at(mesh, number);
        trc_element_group *group = &groups[number / TRC_ELEMENT_GROUP];
        int lane = number % TRC_ELEMENT_GROUP;
        for (int corner = 0; corner < 8; corner++)
            group->vertices[corner][lane] = element->vertices[corner];
        for (int axis = 0; axis < 3; axis++) {
            group->mean[axis][lane] = element->mean[axis];
            group->variance[axis][lane] = element->variance[axis];
            /* The resampler sees only the nodes, which lie half a link inside the tissue's corners.
             */
            float half = sqrtf(3 * element->variance[axis]);
            group->to_corners[axis][lane] = fmaxf(half - mesh->link[axis] / 2, 0.4F * half);
            group->per_length[axis][lane] = 1 / (mesh->link[axis] * (float)element->block.side);
        }
        group->mu[lane] = element->mu;
        group->bulk[lane] = element->bulk;
    }
}

static int group_count(const trc_mesh *mesh)
{
    return ((int)mesh->elements.count + TRC_ELEMENT_GROUP - 1) / TRC_ELEMENT_GROUP;
}

bool trc_minimizer_make(trc_minimizer *m, const trc_mesh *mesh, trc_simd simd)
{
    trc_arena *arena = &m->arena;
    size_t vertices = mesh->vertex_count, length = padded_length(mesh);
    m->mesh = mesh;
    m->simd = simd;
    m->groups = trc_arena_take(arena, group_count(mesh), sizeof *m->groups);
    m->state = trc_arena_take(arena, vertices, sizeof(trc_float4));
    m->trial_state = trc_arena_take(arena, vertices, sizeof(trc_float4));
    m->gradients = trc_arena_take(arena, TRC_ENERGY_PARTS * vertices, sizeof(trc_float4));
    trc_float4 **steps[] = {&m->residual, &m->preconditioned, &m->direction, &m->trial_residual};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++)
        *steps[i] = trc_arena_take(arena, length, sizeof(trc_float4));
    for (trc_secant *secant = m->secants; secant < m->secants + TRC_REMEMBERED_STEPS; secant++) {
        secant->step = trc_arena_take(arena, length, sizeof(trc_float4));
        secant->change = trc_arena_take(arena, length, sizeof(trc_float4));
        secant->preconditioned = trc_arena_take(arena, length, sizeof(trc_float4));
    }
    trc_contact_finder_make(&m->finder, mesh, simd, arena);
    if (arena->failed)
        return false;
    group_elements(mesh, m->groups);
    return trc_preconditioner_make(&m->preconditioner, mesh, simd, arena);
}

void trc_minimizer_free(trc_minimizer *minimizer)
{
    trc_list_free(&minimizer->finder.contacts);
    trc_arena_free(&minimizer->arena);
}

static float dot(const trc_minimizer *m, const trc_float4 *a, const trc_float4 *b)
{
    float result = 0;
    TRC_DISPATCH(trc_dot_steps, m->simd)
    (&(trc_vector_job){padded_length(m->mesh), a, b, .dot = &result}, 0);
    return result;
}

/* Sets `target` to `a` plus `b` times `factor`. */
static void add(const trc_minimizer *m, trc_float4 *target, const trc_float4 *a,
                const trc_float4 *b, float factor)
{
    TRC_DISPATCH(trc_add_steps, m->simd)
    (&(trc_vector_job){padded_length(m->mesh), a, b, target, factor, NULL}, 0);
}

static trc_energy evaluate(const trc_minimizer *m, trc_float4 *state, const trc_list *contacts,
                           trc_float4 *residual)
{
    const trc_mesh *mesh = m->mesh;
    trc_energy parts[TRC_ENERGY_PARTS];
    trc_follow_masters(mesh, state);
    trc_energy_job job = {mesh, m->groups, group_count(mesh), contacts, state, m->gradients, parts};
    trc_for_each(TRC_ENERGY_PARTS, TRC_DISPATCH(trc_evaluate_energy, m->simd), &job,
                 (trc_progress){0}, NULL);
    trc_float4 *gradient = m->gradients;
    for (ptrdiff_t i = 0, count = mesh->vertex_count; i < count; i++)
        for (int part = 1; part < TRC_ENERGY_PARTS; part++)
            gradient[i] += gradient[part * count + i];
    for (int part = 1; part < TRC_ENERGY_PARTS; part++)
        parts[0] = (trc_energy){parts[0].total + parts[part].total,
                                fmaxf(parts[0].peak_distortion, parts[part].peak_distortion),
                                parts[0].distortion_moment + parts[part].distortion_moment,
                                fminf(parts[0].squash, parts[part].squash)};
    trc_load_masters(mesh, gradient);
    trc_reduce_to_wrenches(mesh, state, gradient);
    memcpy(residual, gradient, step_length(mesh) * sizeof *residual);
    return parts[0];
}

/* Sets `target` to `state` moved by `step` times `factor`. */
static void advance(const trc_mesh *mesh, const trc_float4 *state, const trc_float4 *step,
                    float factor, trc_float4 *target)
{
    for (int i = 0; i < mesh->free_count; i++)
        target[i] = state[i] + step[i] * factor;
    for (int first = mesh->free_count; first < step_length(mesh); first += TRC_BODY_VERTICES) {
        memmove(target + first, state + first, TRC_BODY_VERTICES * sizeof *state);
        target[first] += step[first] * factor;
        if (trc_dot4(step[first + 1], step[first + 1]) > 0)
            trc_turn_pose(target + first, step[first + 1] * factor);
    }
}

static float longest_move(const trc_mesh *mesh, const trc_float4 *step)
{
    float most = 0;
    for (int i = 0; i < mesh->free_count; i++) {
        float squared = trc_dot4(step[i], step[i]) * mesh->influences[i] * mesh->influences[i];
        most = squared > most ? squared : most;
    }
    most = sqrtf(most);
    for (int body = 1; body < mesh->body_count; body++) {
        const trc_float4 *twist = step + trc_body_vertex(mesh, body);
        most =
            fmaxf(most, trc_length4(twist[0]) + trc_length4(twist[1]) * mesh->bodies[body].radius);
    }
    return most;
}

float trc_distance_between(const trc_mesh *mesh, const trc_float4 *a, const trc_float4 *b)
{
    float most = 0;
    for (int i = 0; i < step_length(mesh); i++) {
        int slot = i - mesh->free_count;
        float arm = slot < 0                        ? mesh->influences[i]
                    : slot % TRC_BODY_VERTICES == 0 ? 1
                                                    : mesh->bodies[slot / TRC_BODY_VERTICES].radius;
        float squared = trc_dot4(a[i] - b[i], a[i] - b[i]) * arm * arm;
        most = squared > most ? squared : most;
    }
    return sqrtf(most);
}

/* Only the attachments feel the bodies move. They are linear and the preconditioner has them
 * exactly, so one step spreads the move through the tissue. */
void trc_move_handles(trc_minimizer *m, const trc_grip_target *targets)
{
    const trc_list no_contacts = {0};
    evaluate(m, m->state, &no_contacts, m->trial_residual);
    trc_hold_bodies(m->mesh, targets, m->state);
    evaluate(m, m->state, &no_contacts, m->direction);
    add(m, m->direction, m->direction, m->trial_residual, -1);
    trc_preconditioner_turn(&m->preconditioner, m->state);
    trc_precondition(&m->preconditioner, m->direction);
    advance(m->mesh, m->state, m->direction,
            -fminf(1, LONGEST_SPREAD / longest_move(m->mesh, m->direction)), m->state);
    trc_follow_masters(m->mesh, m->state);
}

/* The two-loop recursion. The preconditioner is linear, so it need not be applied again here. */
static void find_direction(const trc_minimizer *m)
{
    float weights[TRC_REMEMBERED_STEPS] = {0};
    const trc_float4 *residual = m->residual;
    add(m, m->direction, m->preconditioned, m->preconditioned, m->scale - 1);
    for (int i = 0; i < m->secant_count; i++, residual = m->trial_residual) {
        const trc_secant *secant = &m->secants[i];
        weights[i] = dot(m, secant->step, residual) / secant->curvature;
        add(m, m->trial_residual, residual, secant->change, -weights[i]);
        add(m, m->direction, m->direction, secant->preconditioned, -weights[i] * m->scale);
    }
    for (int i = m->secant_count - 1; i >= 0; i--) {
        const trc_secant *secant = &m->secants[i];
        add(m, m->direction, m->direction, secant->step,
            weights[i] - dot(m, secant->change, m->direction) / secant->curvature);
    }
}

/* Backtracks against the direction until the energy falls, and leaves that trial in the minimiser.
 * Near the minimum the energy drowns in rounding, and the slope decides instead (Hager and Zhang,
 * 2005). Returns the fraction of the direction that was taken, or 0 if none helps. */
static float search_line(trc_minimizer *m)
{
    float slope = dot(m, m->residual, m->direction);
    float fraction = fminf(1, LONGEST_STEP / longest_move(m->mesh, m->direction));
    for (int trial = 0; slope > 0 && trial < 8; trial++) {
        advance(m->mesh, m->state, m->direction, -fraction, m->trial_state);
        trc_energy energy = evaluate(m, m->trial_state, &m->finder.contacts, m->trial_residual);
        float end_slope = dot(m, m->trial_residual, m->direction);
        double rise = energy.total - m->energy.total;
        if (rise < -1e-4 * fraction * slope ||
            (end_slope > -0.9F * slope && rise < 1e-4 * m->energy.total + 1e-3)) {
            m->energy = energy;
            return fraction;
        }
        fraction *= end_slope < 0 ? fmaxf(slope / (slope - end_slope), 0.1F) : 0.3F;
    }
    return 0;
}

static void swap(trc_float4 **a, trc_float4 **b)
{
    trc_float4 *first = *a;
    *a = *b;
    *b = first;
}

static void precondition(const trc_minimizer *m, trc_float4 *target)
{
    trc_precondition(&m->preconditioner,
                     memcpy(target, m->residual, step_length(m->mesh) * sizeof *target));
}

/* Accepts the trial, and remembers the step to it in place of the oldest. */
static void accept_trial(trc_minimizer *m, float fraction)
{
    trc_secant secant = m->secants[TRC_REMEMBERED_STEPS - 1];
    add(m, secant.step, m->direction, m->direction, -fraction - 1);
    add(m, secant.change, m->trial_residual, m->residual, -1);
    swap(&m->state, &m->trial_state);
    swap(&m->residual, &m->trial_residual);
    precondition(m, m->direction);
    add(m, secant.preconditioned, m->direction, m->preconditioned, -1);
    swap(&m->preconditioned, &m->direction);
    secant.curvature = dot(m, secant.step, secant.change);
    float scale = secant.curvature / dot(m, secant.change, secant.preconditioned);
    m->secant_count -= m->secant_count == TRC_REMEMBERED_STEPS;
    if (!(secant.curvature > 1e-20F && scale > 0))
        return;
    memmove(m->secants + 1, m->secants, (TRC_REMEMBERED_STEPS - 1) * sizeof secant);
    m->secants[0] = secant;
    m->secant_count++;
    m->scale = fminf(fmaxf(scale, LEAST_SCALE), 2);
}

void trc_minimize(trc_minimizer *m, int count)
{
    m->energy = evaluate(m, m->state, &m->finder.contacts, m->residual);
    precondition(m, m->preconditioned);
    for (int step = 0; step < count; step++) {
        find_direction(m);
        float fraction = search_line(m);
        if (fraction > 0)
            accept_trial(m, fraction);
        else if (m->secant_count)
            trc_forget_steps(m);
        else
            return;
    }
}

/* Attachments are stiff, so the least error in the tissue beside a body is a large one in its
 * wrench. Condensing the tissue's residual onto the bodies cancels that. */
const trc_float4 *trc_find_reactions(trc_minimizer *m)
{
    const trc_mesh *mesh = m->mesh;
    trc_float4 *reactions = m->direction;
    memcpy(reactions, m->residual, mesh->free_count * sizeof *reactions);
    memset(reactions + mesh->free_count, 0,
           (step_length(mesh) - mesh->free_count) * sizeof *reactions);
    trc_cholesky_forward(&m->preconditioner.factor, reactions);
    trc_reduce_to_wrenches(mesh, m->state, reactions);
    add(m, reactions, reactions, m->residual, 1);
    return reactions;
}
