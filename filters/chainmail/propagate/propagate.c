#include "chainmail/propagate/propagate.h"

#include "chainmail/propagate/pulls.h"
#include "chainmail/propagate/relax.h"

static const float OVER_RELAXATION = 1.7F;
enum { SETTLING_STEPS = 2 };

void trc_propagator_forget(trc_propagator *propagator, int first)
{
    for (int pull = first; pull < TRC_MAX_PULLS; pull++)
        for (int direction = 0; direction < TRC_DIRECTIONS; direction++) {
            trc_timestamps_destroy(propagator->timestamps[pull][direction]);
            propagator->timestamps[pull][direction] = NULL;
        }
}

/* Smooths the field by successive over-relaxation, which spreads as a wave and so faster than
 * diffusion. The last steps are plain Gauss-Seidel, and remove the ripples that the others leave. A
 * step visits only the active set: the bricks that the last step changed, and their neighbours. */
static trc_status relax(trc_propagator *propagator, const trc_constraints *constraints,
                        const trc_chainmail_setup *setup, trc_simd simd,
                        const trc_displacement_field *field, trc_error *error)
{
    const trc_lattice *lattice = field->lattice;
    size_t bricks = lattice->brick_count;
    TRC_TRY(trc_buffer_reserve(&propagator->active_sets, 2, bricks, "the lattice", error));
    uint8_t *sets = memcpy(propagator->active_sets.data, field->moved, bricks);
    trc_progress progress = setup->progress;
    int steps = setup->pull_count ? setup->relaxation : 0;
    for (int step = 0; step < steps; step++) {
        uint8_t *active = sets + step % 2 * bricks, *next_active = sets + (1 - step % 2) * bricks;
        trc_dilate_bricks(lattice, active);
        trc_relax_job job = {.field = field,
                             .constraint_ids = constraints->ids,
                             .slabs = (lattice->bricks[2] + 1) / 2,
                             .over_relaxation = step < steps - SETTLING_STEPS ? OVER_RELAXATION : 1,
                             .active = active,
                             .next_active = memset(next_active, 0, bricks)};
        for (int phase = 0; phase < 2; phase++, job.ends = true)
            trc_for_each(job.slabs, TRC_DISPATCH(trc_relax_slab, simd), &job, (trc_progress){0},
                         NULL);
        for (size_t brick = 0; brick < bricks; brick++)
            field->moved[brick] |= next_active[brick];
        if (progress.report && !progress.report(progress.context, (step + 1.0) / steps))
            return trc_fail(error, TRC_ABORTED, "Aborted.");
    }
    return TRC_OK;
}

trc_status trc_propagate(trc_propagator *propagator, const trc_constraints *constraints,
                         const trc_chainmail_setup *setup, trc_simd simd,
                         trc_displacement_field *field, trc_chainmail_solution *solution,
                         trc_error *error)
{
    if (propagator->solver != setup->solver)
        trc_propagator_forget(propagator, 0);
    propagator->solver = setup->solver;
    trc_pull_context context = {constraints, setup, simd, propagator->timestamps};
    trc_status status = trc_make_pulls(&context, field, solution, error);
    /* A wavefront that ran out of memory has lost nodes, and cannot be resumed. */
    if (status == TRC_NO_MEMORY)
        trc_propagator_forget(propagator, 0);
    return status == TRC_OK ? relax(propagator, constraints, setup, simd, field, error) : status;
}

void trc_propagator_free(trc_propagator *propagator)
{
    trc_propagator_forget(propagator, 0);
    trc_buffer_free(&propagator->active_sets);
}
