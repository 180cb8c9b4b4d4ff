/* Runs ChainMail's stages in order, and redoes only those that a new setup changes.
 *
 *   1. setup/         checks the setup, and sizes the lattice and the output
 *   2. lattice/       gives each node a material, cuts links, and constrains nodes
 *   3. propagate/     is ChainMail's solver: it drags the nodes after the pulls, and relaxes them
 *      elastic/       is the other solver: it finds the tissue's equilibrium
 *   4. displacement/  holds the result as a field, and reports, picks and marks from it
 *   5. resample/      draws the scan through that field into the deformed volume
 *
 * Only this file knows which solver made the field. */
#include "chainmail/chainmail.h"

#include "chainmail/displacement/marks.h"
#include "chainmail/displacement/picking.h"
#include "chainmail/displacement/report.h"
#include "chainmail/elastic/elastic.h"
#include "chainmail/lattice/lattice.h"
#include "chainmail/propagate/propagate.h"
#include "chainmail/resample/resample.h"
#include "chainmail/setup/setup.h"

#include <stdlib.h>

/* The last result that is up to date. Each depends on those before it. */
typedef enum model_state { NOTHING, DOWNSAMPLED, CUT, PINNED, SOLVED } model_state;

struct trc_chainmail {
    trc_volume scan;
    model_state state;
    trc_simd simd;
    int lattice_version;
    trc_list tissues; /* the user's own rows, or none for a preset */
    trc_preset_tissues preset;
    trc_lattice lattice;
    trc_cuts cuts;
    trc_constraints constraints;
    trc_propagator propagator;
    trc_elastic_solver elastic;
    trc_displacement_field field;
    trc_resampler resampler;
};

trc_status trc_chainmail_create(const trc_volume *scan, trc_chainmail **model, trc_error *error)
{
    *model = NULL;
    TRC_TRY(trc_volume_check(scan, error));
    if (scan->component == TRC_MAGNITUDE)
        return trc_fail(error, TRC_INVALID,
                        "Tissue comes from one component. Choose one, counted from 0.");
    *model = calloc(1, sizeof **model);
    if (!*model)
        return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for a model.");
    (*model)->scan = *scan;
    return TRC_OK;
}

void trc_chainmail_destroy(trc_chainmail *model)
{
    if (!model)
        return;
    trc_resampler_free(&model->resampler);
    trc_displacement_field_free(&model->field);
    trc_elastic_solver_free(&model->elastic);
    trc_propagator_free(&model->propagator);
    trc_constraints_free(&model->constraints);
    trc_cuts_free(&model->cuts);
    trc_lattice_free(&model->lattice);
    trc_list_free(&model->tissues);
    trc_preset_tissues_free(&model->preset);
    free(model);
}

static trc_status update_materials(trc_chainmail *model, const trc_chainmail_setup *setup,
                                   const trc_chainmail_layout *layout, trc_error *error)
{
    const trc_tissue *tissues = setup->tissues;
    int count = setup->tissue_count;
    bool new_preset = !count && !trc_preset_tissues_match(&model->preset, setup);
    if (model->state >= DOWNSAMPLED && !new_preset &&
        trc_list_equals(&model->tissues, tissues, count, sizeof *tissues) &&
        memcmp(layout->node_stride, model->lattice.stride, sizeof layout->node_stride) == 0)
        return TRC_OK;
    model->state = NOTHING;
    model->lattice_version++;
    trc_resampler_forget_air(&model->resampler);
    trc_propagator_forget(&model->propagator, 0);
    trc_elastic_solver_free(&model->elastic);
    if (!trc_list_assign(&model->tissues, tissues, count, sizeof *tissues))
        return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for the tissues.");
    if (new_preset)
        TRC_TRY(trc_preset_tissues_make(&model->preset, &model->scan, setup, error));
    trc_tissue_table own = {tissues, count, .sorted_count = count};
    TRC_TRY(trc_lattice_downsample(&model->lattice, &model->scan, layout,
                                   count ? &own : &model->preset.table, setup->progress, error));
    TRC_TRY(trc_constraints_reset(&model->constraints, &model->lattice, error));
    TRC_TRY(trc_displacement_field_reset(&model->field, &model->lattice, error));
    model->state = DOWNSAMPLED;
    return TRC_OK;
}

static trc_status update_cuts(trc_chainmail *model, const trc_chainmail_setup *setup,
                              trc_error *error)
{
    if (model->state >= CUT && trc_cuts_match(&model->cuts, setup))
        return TRC_OK;
    model->state = DOWNSAMPLED;
    trc_resampler_forget_cuts(&model->resampler);
    TRC_TRY(trc_cuts_apply(&model->cuts, setup, &model->lattice, error));
    model->state = CUT;
    return TRC_OK;
}

static trc_status update_constraints(trc_chainmail *model, const trc_chainmail_setup *setup,
                                     trc_error *error)
{
    trc_constraints *constraints = &model->constraints;
    if (model->state < PINNED || !trc_constraints_pins_match(constraints, setup)) {
        model->state = CUT;
        trc_propagator_forget(&model->propagator, 0);
        model->elastic.is_stale = true;
        TRC_TRY(trc_constraints_pin(constraints, setup, error));
        model->state = PINNED;
    }
    trc_propagator_forget(&model->propagator, trc_count_unchanged_grabs(constraints, setup));
    return trc_constraints_grab(constraints, setup, error);
}

static trc_status run_solver(trc_chainmail *model, const trc_chainmail_setup *setup,
                             trc_chainmail_solution *solution, trc_error *error)
{
    if (setup->model == TRC_MODEL_CHAINMAIL) {
        trc_elastic_solver_free(&model->elastic);
        return trc_propagate(&model->propagator, &model->constraints, setup, model->simd,
                             &model->field, solution, error);
    }
    TRC_TRY(trc_solve_elastic(&model->elastic, &model->constraints, setup,
                              setup->material_count ? setup->materials : model->preset.materials,
                              model->simd, &model->field, solution, error));
    const int *before = solution->layout.before, *after = solution->layout.after;
    return trc_check_padding(&model->scan, (double[]){before[0], before[1], before[2]},
                             (double[]){after[0], after[1], after[2]}, error);
}

trc_status trc_chainmail_solve(trc_chainmail *model, const trc_chainmail_setup *setup,
                               trc_chainmail_solution *solution, trc_error *error)
{
    model->state = model->state == SOLVED ? PINNED : model->state;
    trc_chainmail_layout layout;
    TRC_TRY(trc_chainmail_lay_out(&model->scan, setup, &layout, error));
    trc_staged_setup staged;
    trc_stage_setup(setup, &staged);
    setup = &staged.setup;
    TRC_TRY(update_materials(model, setup, &layout, error));
    TRC_TRY(update_cuts(model, setup, error));
    *solution = (trc_chainmail_solution){.layout = layout, .lattice = model->lattice_version};
    TRC_TRY(trc_simd_choose(&model->simd, error));
    TRC_TRY(update_constraints(model, setup, error));
    /* The first grab has a mesh to make. The resampler prepares for the cuts before that, so that
     * neither waits for both. */
    if (setup->model == TRC_MODEL_ELASTIC && !setup->pull_count)
        TRC_TRY(trc_resampler_embed(&model->resampler, &model->lattice, &model->cuts,
                                    setup->progress, error));
    trc_displacement_field_clear(&model->field);
    TRC_TRY(run_solver(model, setup, solution, error));
    trc_displacement_field_finish(&model->field, &model->constraints);
    model->state = SOLVED;
    return TRC_OK;
}

void trc_chainmail_report(const trc_chainmail *model, const trc_chainmail_nodes *nodes,
                          trc_box *changed)
{
    /* The caller counts nodes from 0, but node indices include the ring of air around them. */
    static const int ring[3] = {1, 1, 1};
    if (model->state != SOLVED)
        return;
    trc_box real = trc_real_indices(&model->lattice);
    trc_box moved = trc_box_intersect(trc_moved_indices(&model->field), real);
    trc_box stale = trc_box_intersect(trc_box_shift(*changed, ring, 1), real);
    trc_node_report job = {.field = &model->field,
                           .constraint_ids = model->constraints.ids,
                           .nodes = nodes,
                           .indices = trc_box_unite(stale, moved),
                           .first_time = trc_box_count(stale) == trc_box_count(real)};
    if (!trc_box_is_empty(job.indices))
        trc_for_each(job.indices.high[2] - job.indices.low[2],
                     TRC_DISPATCH(trc_report_node_slice, model->simd), &job, (trc_progress){0},
                     NULL);
    *changed = trc_box_shift(moved, ring, -1);
}

trc_status trc_chainmail_deform(trc_chainmail *model, const trc_channel *channels, int count,
                                const int before[3], trc_box *changed, trc_progress progress,
                                trc_error *error)
{
    if (model->state != SOLVED)
        return trc_fail(error, TRC_INVALID, "There is no solution to deform by. Solve first.");
    TRC_TRY(trc_resampler_embed(&model->resampler, &model->lattice, &model->cuts, progress, error));
    return trc_resample_deformed(&model->resampler, &model->field, model->simd, before, channels,
                                 count, changed, progress, error);
}

trc_origin trc_chainmail_trace_back(const trc_chainmail *model, const double moved[3])
{
    return model->state == SOLVED ? trc_trace_backward(&model->field, &model->constraints, moved)
                                  : (trc_origin){{moved[0], moved[1], moved[2]}, false};
}

trc_status trc_chainmail_mark(const trc_chainmail *model, const trc_chainmail_setup *setup,
                              trc_marks *marks, trc_error *error)
{
    if (model->state != SOLVED)
        return trc_fail(error, TRC_INVALID, "There is no solution to mark. Solve first.");
    trc_staged_setup staged;
    trc_stage_setup(setup, &staged);
    return trc_draw_marks(&model->field, &staged.setup, marks, error);
}
