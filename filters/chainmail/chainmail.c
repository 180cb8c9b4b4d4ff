#include "chainmail/resample/resample.h"
#include "chainmail/displacement/picking.h"
#include "chainmail/lattice/presets.h"

#include <stdlib.h>

/* Each rests on those before it. The mesh rests on the cuts alone. */
typedef enum stage { NOTHING, REDUCED, CUT, PINNED, SOLVED } stage;

struct trc_chainmail {
    trc_volume scan;
    bool meshed;
    stage stage;
    int lattices;
    trc_list tissues; /* the user's */
    trc_preset_tissues preset;
    trc_lattice lattice;
    trc_cuts cuts;
    trc_motion motion;
    trc_mesh mesh;
    trc_painter painter;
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
    trc_painter_free(&model->painter);
    trc_mesh_free(&model->mesh);
    trc_motion_free(&model->motion);
    trc_cuts_free(&model->cuts);
    trc_lattice_free(&model->lattice);
    trc_list_free(&model->tissues);
    trc_preset_tissues_free(&model->preset);
    free(model);
}

static trc_status reduce(trc_chainmail *model, const trc_chainmail_setup *setup,
                         const trc_chainmail_layout *layout, trc_error *error)
{
    const trc_tissue *tissues = setup->tissues;
    int count = setup->tissue_count;
    bool new_preset = !count && !trc_preset_tissues_match(&model->preset, setup);
    if (model->stage >= REDUCED && !new_preset &&
        trc_list_equals(&model->tissues, tissues, count, sizeof *tissues) &&
        memcmp(layout->node_stride, model->lattice.stride, sizeof layout->node_stride) == 0)
        return TRC_OK;
    model->stage = NOTHING;
    model->lattices++;
    model->painter.air_voxels.count = 0;
    trc_motion_let_go(&model->motion);
    if (!trc_list_assign(&model->tissues, tissues, count, sizeof *tissues))
        return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for the tissues.");
    if (new_preset)
        TRC_TRY(trc_preset_tissues_make(&model->preset, &model->scan, setup, error));
    trc_tissue_table own = {tissues, count, .sorted_count = count};
    TRC_TRY(trc_lattice_reduce(&model->lattice, &model->scan, layout,
                               count ? &own : &model->preset.table, setup->progress, error));
    TRC_TRY(trc_motion_reset(&model->motion, &model->lattice, error));
    model->stage = REDUCED;
    return TRC_OK;
}

trc_status trc_chainmail_solve(trc_chainmail *model, const trc_chainmail_setup *setup,
                               trc_chainmail_solution *solution, trc_error *error)
{
    model->stage = model->stage == SOLVED ? PINNED : model->stage;
    trc_chainmail_layout layout;
    TRC_TRY(trc_chainmail_lay_out(&model->scan, setup, &layout, error));
    TRC_TRY(reduce(model, setup, &layout, error));
    if (model->stage < CUT || !trc_cuts_match(&model->cuts, setup)) {
        model->stage = REDUCED;
        model->meshed = false;
        TRC_TRY(trc_cuts_apply(&model->cuts, setup, &model->lattice, error));
        model->stage = CUT;
    }
    if (model->stage < PINNED || !trc_motion_has_pins(&model->motion, setup)) {
        model->stage = CUT;
        TRC_TRY(trc_motion_pin(&model->motion, setup, error));
        model->stage = PINNED;
    }
    *solution = (trc_chainmail_solution){.layout = layout, .lattice = model->lattices};
    TRC_TRY(trc_motion_solve(&model->motion, setup, solution, error));
    model->stage = SOLVED;
    return TRC_OK;
}

void trc_chainmail_report(const trc_chainmail *model, const trc_chainmail_nodes *nodes,
                          trc_box *changed)
{
    static const int ring[3] = {1, 1, 1};
    if (model->stage != SOLVED)
        return;
    trc_box real = trc_real_places(&model->lattice);
    trc_box moved = trc_box_intersect(trc_motion_places(&model->motion), real);
    trc_box stale = trc_box_intersect(trc_box_shift(*changed, ring, 1), real);
    trc_report job = {&model->motion, nodes, trc_box_unite(stale, moved),
                      trc_box_count(stale) == trc_box_count(real)};
    if (!trc_box_is_empty(job.places))
        trc_for_each(job.places.high[2] - job.places.low[2],
                     TRC_DISPATCH(trc_report_slice, model->motion.simd), &job, (trc_progress){0},
                     NULL);
    *changed = trc_box_shift(moved, ring, -1);
}

trc_status trc_chainmail_deform(trc_chainmail *model, const trc_channel *channels, int count,
                                const int before[3], trc_box *changed, trc_progress progress,
                                trc_error *error)
{
    if (model->stage != SOLVED)
        return trc_fail(error, TRC_INVALID, "There is no solution to deform by. Solve first.");
    if (!model->meshed)
        TRC_TRY(trc_mesh_build(&model->mesh, &model->lattice, &model->cuts, progress, error));
    model->meshed = true;
    return trc_paint(&model->painter, &(trc_survey){&model->mesh, &model->motion}, before, channels,
                     count, changed, progress, error);
}

trc_origin trc_chainmail_trace_back(const trc_chainmail *model, const double moved[3])
{
    return model->stage == SOLVED ? trc_motion_trace_back(&model->motion, moved)
                                  : (trc_origin){{moved[0], moved[1], moved[2]}, false};
}

trc_status trc_chainmail_mark(const trc_chainmail *model, const trc_chainmail_setup *setup,
                              trc_marks *marks, trc_error *error)
{
    if (model->stage != SOLVED)
        return trc_fail(error, TRC_INVALID, "There is no solution to mark. Solve first.");
    return trc_motion_mark(&model->motion, setup, marks, error);
}
