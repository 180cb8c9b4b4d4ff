#include "chainmail/propagate/propagate.h"

#include <math.h>

static void let_go_from(trc_motion *motion, int first)
{
    while (motion->retractor_count > first) {
        trc_retractor *retractor = &motion->retractors[--motion->retractor_count];
        trc_grab_let_go(&retractor->grab, motion->holders);
        for (int direction = 0; direction < TRC_DIRECTIONS; direction++)
            trc_timestamps_destroy(retractor->stamps[direction]);
        *retractor = (trc_retractor){0};
    }
}

void trc_motion_let_go(trc_motion *motion)
{
    let_go_from(motion, 0);
}

trc_status trc_motion_reset(trc_motion *motion, const trc_lattice *lattice, trc_error *error)
{
    void *holders = NULL, *along[3];
    size_t bricks = lattice->brick_count;
    TRC_TRY(trc_node_arrays(lattice, &motion->memory[0], 1, 1, &holders, error));
    TRC_TRY(trc_node_arrays(lattice, &motion->memory[1], sizeof(float), 3, along, error));
    TRC_TRY(trc_buffer_reserve(&motion->memory[2], 5, bricks, "the lattice", error));
    motion->lattice = lattice;
    motion->holders = holders;
    for (int axis = 0; axis < 3; axis++)
        motion->along[axis] = along[axis];
    motion->moved = memset(motion->memory[2].data, 0, 5 * bricks);
    motion->near_motion = motion->moved + bricks;
    motion->stirred[0] = motion->moved + 2 * bricks;
    motion->stirred[1] = motion->moved + 3 * bricks;
    motion->written = motion->moved + 4 * bricks;
    return TRC_OK;
}

static trc_ball grab_of(const trc_pull *pull)
{
    return (trc_ball){{pull->grab[0], pull->grab[1], pull->grab[2]}, pull->radius};
}

static bool grabs_alike(trc_ball a, trc_ball b)
{
    return a.centre[0] == b.centre[0] && a.centre[1] == b.centre[1] && a.centre[2] == b.centre[2] &&
           a.radius == b.radius;
}

bool trc_motion_has_pins(const trc_motion *motion, const trc_chainmail_setup *setup)
{
    bool same_grabs = motion->grab_count == setup->pull_count;
    for (int pull = 0; same_grabs && pull < setup->pull_count; pull++)
        same_grabs = grabs_alike(motion->grabs[pull], grab_of(&setup->pulls[pull]));
    return motion->anchor == setup->anchor && (same_grabs || !motion->anchored_by_depth) &&
           trc_list_equals(&motion->pins, setup->pins, setup->pin_count, sizeof(trc_ball));
}

trc_status trc_motion_pin(trc_motion *motion, const trc_chainmail_setup *setup, trc_error *error)
{
    trc_motion_let_go(motion);
    motion->anchor = setup->anchor;
    if (!trc_list_assign(&motion->pins, setup->pins, setup->pin_count, sizeof(trc_ball)))
        return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for the pins.");
    for (motion->grab_count = 0; motion->grab_count < setup->pull_count; motion->grab_count++)
        motion->grabs[motion->grab_count] = grab_of(&setup->pulls[motion->grab_count]);
    return trc_hold_pins(motion->lattice, setup, motion->holders, &motion->anchored_by_depth,
                         error);
}

static trc_status grab(trc_motion *motion, const trc_chainmail_setup *setup, trc_error *error)
{
    let_go_from(motion, motion->solver == setup->solver ? setup->pull_count : 0);
    motion->solver = setup->solver;
    for (int number = 0; number < setup->pull_count; number++) {
        trc_ball ball = grab_of(&setup->pulls[number]);
        trc_grab *grab = &motion->retractors[number].grab;
        if (number < motion->retractor_count && grabs_alike(grab->ball, ball))
            continue;
        let_go_from(motion, number);
        grab->ball = ball;
        TRC_TRY(trc_grab_take(grab, number, motion->lattice, motion->holders, error));
        motion->retractor_count++;
    }
    return TRC_OK;
}

static void rest_layer(const void *job, int layer)
{
    const trc_motion *motion = job;
    const trc_lattice *lattice = motion->lattice;
    int each = lattice->bricks[0] * lattice->bricks[1];
    for (int brick = layer * each; brick < (layer + 1) * each; brick++) {
        int axes = motion->moved[brick] | motion->written[brick];
        for (int axis = 0; axes && axis < 3; axis++) {
            trc_box places = trc_brick_places(lattice, brick);
            for (int row = 0; axes >> axis & 1 && row < TRC_BRICK_ROWS; row++)
                memset(motion->along[axis] + trc_brick_row(lattice, places, row), 0,
                       TRC_BRICK_WIDTH * sizeof(float));
        }
        motion->moved[brick] = motion->written[brick] = 0;
    }
}

/* Gives each brick the bits of its 26 neighbours too. */
static void dilate(const trc_lattice *lattice, uint8_t *bits)
{
    ptrdiff_t step = 1;
    for (int axis = 0; axis < 3; step *= lattice->bricks[axis++]) {
        ptrdiff_t span = step * lattice->bricks[axis];
        for (uint8_t *block = bits; block < bits + lattice->brick_count; block += span) {
            for (ptrdiff_t i = 0; i < span - step; i++)
                block[i] |= block[i + step];
            for (ptrdiff_t i = span - 1; i >= step; i--)
                block[i] |= block[i - step];
        }
    }
}

/* Successive over-relaxation, which spreads as a wave rather than by diffusion. The last steps do
 * not overshoot, and so take out the ripples that the others leave. */
static trc_status relax(trc_motion *motion, int steps, trc_progress progress, trc_error *error)
{
    const trc_lattice *lattice = motion->lattice;
    size_t bricks = lattice->brick_count;
    int slabs = (lattice->bricks[2] + 1) / 2;
    memcpy(motion->stirred[0], motion->moved, bricks);
    for (int step = 0; step < steps; step++) {
        uint8_t *restless = motion->stirred[step % 2];
        dilate(lattice, restless);
        trc_relaxation job = {motion,   slabs,
                              false,    step < steps - 2 ? 1.7F : 1,
                              restless, memset(motion->stirred[1 - step % 2], 0, bricks)};
        for (int phase = 0; phase < 2; phase++, job.ends = true)
            trc_for_each(slabs, TRC_DISPATCH(trc_relax_slab, motion->simd), &job, (trc_progress){0},
                         NULL);
        for (size_t brick = 0; brick < bricks; brick++)
            motion->moved[brick] |= job.stirred[brick];
        if (progress.report && !progress.report(progress.context, (step + 1.0) / steps))
            return trc_fail(error, TRC_ABORTED, "Aborted.");
    }
    return TRC_OK;
}

trc_status trc_motion_solve(trc_motion *motion, const trc_chainmail_setup *setup,
                            trc_chainmail_solution *solution, trc_error *error)
{
    const trc_lattice *lattice = motion->lattice;
    TRC_TRY(trc_simd_choose(&motion->simd, error));
    TRC_TRY(grab(motion, setup, error));
    trc_for_each(lattice->bricks[2], rest_layer, motion, (trc_progress){0}, NULL);
    TRC_TRY(trc_make_pulls(motion, setup, solution, error));
    TRC_TRY(relax(motion, setup->pull_count ? setup->relaxation : 0, setup->progress, error));
    dilate(lattice, memcpy(motion->near_motion, motion->moved, lattice->brick_count));
    return TRC_OK;
}

trc_box trc_motion_places(const trc_motion *motion)
{
    trc_box places = {0};
    for (int brick = 0; brick < motion->lattice->brick_count; brick++)
        if (motion->moved[brick])
            places =
                trc_box_unite(places, trc_box_grow(trc_brick_places(motion->lattice, brick), 1));
    return places;
}

void trc_motion_free(trc_motion *motion)
{
    trc_motion_let_go(motion);
    trc_list_free(&motion->pins);
    for (int i = 0; i < 3; i++)
        trc_buffer_free(&motion->memory[i]);
}
