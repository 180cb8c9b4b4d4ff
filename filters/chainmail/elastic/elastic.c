#include "chainmail/elastic/elastic.h"

#include "chainmail/elastic/solve/loading.h"
#include "chainmail/elastic/write_field.h"

#include <stdlib.h>

/* The mesh for one set of cuts and grips, and its last state. */
typedef struct trc_elastic_system {
    trc_mesh mesh;
    trc_minimizer minimizer;
    trc_elastic_shape shape;
    trc_elastic_material materials[TRC_MAX_TISSUES], label_materials[TRC_MAX_TISSUES];
    trc_ball grabs[TRC_MAX_PULLS];
    int placement_count, label_material_count;
    bool is_solved;
} trc_elastic_system;

static void destroy(trc_elastic_system *system)
{
    if (system) {
        trc_minimizer_free(&system->minimizer);
        trc_mesh_free(&system->mesh);
    }
    free(system);
}

void trc_elastic_solver_free(trc_elastic_solver *solver)
{
    destroy(solver->system);
    solver->system = NULL;
}

static bool same_material(const trc_elastic_material *a, const trc_elastic_material *b)
{
    return a->young == b->young && a->poisson == b->poisson;
}

static bool fits(const trc_elastic_system *system, const trc_constraints *constraints,
                 const trc_chainmail_setup *setup, const trc_elastic_material *materials,
                 trc_simd simd)
{
    bool same = system->minimizer.simd == simd && system->mesh.grip_count == setup->pull_count &&
                system->placement_count == setup->placement_count &&
                system->label_material_count == setup->label_material_count;
    for (int i = 0; same && i < setup->label_material_count; i++)
        same = system->label_materials[i].lowest == setup->label_materials[i].lowest &&
               same_material(&system->label_materials[i], &setup->label_materials[i]);
    for (int i = 0; same && i < setup->pull_count; i++)
        same = trc_same_ball(system->grabs[i], constraints->grabs[i].ball);
    for (int i = 0; same && i < constraints->lattice->table.count; i++)
        same = same_material(&system->materials[i], &materials[i]);
    return same;
}

/* Returns a new system at rest, or NULL if memory runs out. */
static trc_elastic_system *create(const trc_constraints *constraints,
                                  const trc_chainmail_setup *setup,
                                  const trc_elastic_material *materials, trc_simd simd)
{
    trc_elastic_system *system = calloc(1, sizeof *system);
    if (!system)
        return NULL;
    trc_mesh *mesh = &system->mesh;
    memcpy(system->materials, materials, constraints->lattice->table.count * sizeof *materials);
    for (int i = 0; i < setup->pull_count; i++)
        system->grabs[i] = constraints->grabs[i].ball;
    system->placement_count = setup->placement_count;
    system->label_material_count = setup->label_material_count;
    for (int i = 0; i < setup->label_material_count; i++)
        system->label_materials[i] = setup->label_materials[i];
    system->shape.mesh = mesh;
    if (trc_mesh_build(mesh, constraints, setup, materials) &&
        trc_minimizer_make(&system->minimizer, mesh, simd))
        system->shape.moves =
            trc_arena_take(&mesh->arena, mesh->body_count + mesh->elements.count, sizeof(float));
    if (system->shape.moves)
        return system;
    destroy(system);
    return NULL;
}

/* Gives a new system the shape of an old one, so that a drag can go on from there. */
static void inherit_shape(trc_elastic_system *system, const trc_elastic_system *old)
{
    trc_minimizer *minimizer = &system->minimizer;
    trc_transfer_state(&old->mesh, old->minimizer.state, &system->mesh, minimizer->state);
    for (int body = 1; body < system->mesh.body_count; body++)
        trc_turn_pose(minimizer->state + trc_body_vertex(&system->mesh, body), (trc_float4){0});
    trc_preconditioner_turn(&minimizer->preconditioner, minimizer->state);
    trc_forget_steps(minimizer);
    trc_minimize(minimizer, 3);
    system->is_solved = true;
}

static trc_status no_memory(trc_error *error)
{
    return trc_fail(error, TRC_NO_MEMORY,
                    "Not enough memory for the elastic model. Raise NodeStride.");
}

static void describe_handles(trc_elastic_system *system, const trc_chainmail_setup *setup,
                             const trc_path *paths, trc_chainmail_solution *solution)
{
    const trc_mesh *mesh = &system->mesh;
    const trc_float4 *state = system->minimizer.state;
    const trc_float4 *reactions = trc_find_reactions(&system->minimizer);
    for (int i = 0; i < mesh->grip_count; i++) {
        const trc_grip *grip = &mesh->grips[i];
        trc_float4x3 gradient,
            rotation = trc_pose_rotation(state + trc_body_vertex(mesh, grip->body));
        trc_float4 move = trc_motion_at(mesh, state, grip->body, grip->point, &gradient);
        trc_vector_to_world(mesh, move, mesh->unit, solution->achieved_moves[i]);
        /* A handle that went the whole way reports exactly what was asked, without rounding. */
        if (trc_length4(move - paths[i].moves[paths[i].count - 1]) == 0 && setup->fraction == 1)
            memcpy(solution->achieved_moves[i], setup->pulls[i].move, sizeof setup->pulls[i].move);
        trc_turn_to_world(mesh, trc_turn_between(&TRC_NO_TURN, &rotation),
                          solution->achieved_turns[i]);
        /* A kilopascal on a square millimetre is a millinewton. */
        trc_vector_to_world(mesh, trc_grip_force(mesh, state, reactions, i),
                            mesh->modulus * mesh->unit * mesh->unit / 1000, solution->forces[i]);
    }
}

static trc_status solve(trc_elastic_system *system, const trc_chainmail_setup *setup,
                        trc_chainmail_solution *solution, trc_arena *scratch, trc_error *error)
{
    const trc_mesh *mesh = &system->mesh;
    trc_minimizer *minimizer = &system->minimizer;
    bool goes_on = setup->dragging && system->is_solved;
    system->is_solved = false;
    trc_path paths[TRC_MAX_PULLS];
    if (!trc_plan_paths(mesh, setup, paths, scratch))
        return no_memory(error);
    if (!goes_on) {
        memset(minimizer->state, 0, mesh->vertex_count * sizeof *minimizer->state);
        minimizer->finder.contacts.count = 0;
        minimizer->energy = (trc_energy){.squash = 1};
    }
    for (int i = 0; goes_on && i < mesh->grip_count; i++)
        trc_shorten_path(mesh, minimizer->state, i, &paths[i]);
    TRC_TRY(trc_load_tissue(minimizer, paths, setup->dragging, setup->progress,
                            &solution->unsettled, error));
    describe_handles(system, setup, paths, solution);
    system->is_solved = true;
    return TRC_OK;
}

trc_status trc_solve_elastic(trc_elastic_solver *solver, const trc_constraints *constraints,
                             const trc_chainmail_setup *setup,
                             const trc_elastic_material *materials, trc_simd simd,
                             trc_displacement_field *field, trc_chainmail_solution *solution,
                             trc_error *error)
{
    if (!setup->pull_count) {
        trc_elastic_solver_free(solver);
        return TRC_OK;
    }
    trc_elastic_system *system = solver->system;
    if (!system || solver->is_stale || !fits(system, constraints, setup, materials, simd)) {
        system = create(constraints, setup, materials, simd);
        if (system && setup->dragging && solver->system && solver->system->is_solved)
            inherit_shape(system, solver->system);
        destroy(solver->system);
        *solver = (trc_elastic_solver){system, false};
    }
    if (!system)
        return no_memory(error);
    trc_arena scratch = {0};
    trc_status status = solve(system, setup, solution, &scratch, error);
    trc_arena_free(&scratch);
    TRC_TRY(status);
    system->shape.state = system->minimizer.state;
    trc_write_field(&system->shape, field, &solution->layout);
    return TRC_OK;
}
