#include "chainmail/elastic/solve/loading.h"

#include "chainmail/elastic/mesh/narrows.h"

/* How far the fastest handle goes in one increment, in the mesh's units. */
static const float INCREMENT = 2.5F;
/* The measures of how near the tissue is to giving way. Each grows as it gets nearer. */
enum { DISTORTION, CRUSH, DEPTH, MEASURES };
typedef struct tissue_load {
    float measures[MEASURES];
} tissue_load;

/* The limits at which a handle stops. Strain has no bound at the end of a cut or the edge of a
 * bone, where real tissue frays harmlessly. So tissue counts as torn once it is stretched 2.9 times
 * on average, weighted by energy, or 10 times anywhere. It is crushed if a corner loses 96% of its
 * volume. Depth is in voxels. */
static const tissue_load LIMITS = {{6, 0.96F, 0.6F}};
static const float PEAK_DISTORTION = 100;
/* Each time that a handle is blocked while others go on, the limits rise by these margins. They do
 * so at most three times. */
static const tissue_load MARGINS = {{0.5F, 0.01F, 0.05F}};
/* Tissue has settled once a round moves it less than the first of these, in voxels. If it still
 * moves more than the second in the last round, it is reported. */
static const float SETTLED = 0.02F, UNSETTLED = 0.1F;
/* While a round moves it more than this many voxels, its contacts are found afresh. */
static const float DRIFTING = 1.5F;

enum {
    INCREMENT_ITERATIONS = 5,
    ROUND_ITERATIONS = 12,
    MOST_ROUNDS = 60,
    MOST_INCREMENTS = 4000,
    ATTEMPTS = 3
};

typedef struct loading {
    trc_minimizer *minimizer;
    trc_path *paths;
    bool is_preview;
    float increments; /* the number of whole increments along the paths that are being followed */
    trc_float4 *accepted, *earlier;
    tissue_load load, allowed; /* the first is that of `accepted` */
    uint64_t blocked;          /* a bit for each handle */
    /* The handles that the last increment moved, and its size, as a fraction of a whole one. */
    uint64_t last_handles;
    float last_size;
    trc_progress progress;
    trc_error *error;
} loading;

static void copy_state(const loading *l, trc_float4 *target, const trc_float4 *source)
{
    memcpy(target, source, l->minimizer->mesh->vertex_count * sizeof *target);
}

static void accept_state(const loading *l)
{
    copy_state(l, l->accepted, l->minimizer->state);
    trc_note_touching(&l->minimizer->finder, l->accepted);
}

static trc_status no_memory(trc_error *error)
{
    return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for the elastic model.");
}

static trc_status report_progress(const loading *l)
{
    double done = 1e-9, all = 1e-9;
    for (int i = 0; i < l->minimizer->mesh->grip_count; i++)
        done += l->paths[i].done, all += l->paths[i].end;
    return !l->progress.report || l->progress.report(l->progress.context, fmin(done / all, 1))
               ? TRC_OK
               : trc_fail(l->error, TRC_ABORTED, "Aborted.");
}

static trc_status find_contacts(const loading *l, bool afresh)
{
    trc_minimizer *m = l->minimizer;
    return trc_find_contacts(&m->finder, m->state, l->accepted, afresh) ? TRC_OK
                                                                        : no_memory(l->error);
}

static tissue_load measure_load(const trc_minimizer *m)
{
    float mean = m->energy.distortion_moment / (float)(fabs(m->energy.total) + 1e-3);
    return (tissue_load){
        {fmaxf(mean, m->energy.peak_distortion * LIMITS.measures[DISTORTION] / PEAK_DISTORTION),
         1 - fminf(m->energy.squash, trc_tightest_narrow(m->mesh, m->state)),
         trc_deepest_contact(&m->finder, m->state) / m->mesh->voxel}};
}

/* Returns the first measure that is past its limit, or MEASURES if the tissue can bear the load. */
static int find_excess(const loading *l, tissue_load load)
{
    int measure = 0;
    while (measure < MEASURES && load.measures[measure] <= l->allowed.measures[measure] &&
           isfinite(l->minimizer->energy.total))
        measure++;
    return measure;
}

/* Starts an increment from the last two states, as if the tissue went on as it was going. That
 * leaves bodies slightly out of shape, until the handles are moved. */
static void extrapolate(const loading *l, float factor)
{
    const trc_mesh *mesh = l->minimizer->mesh;
    trc_float4 *state = l->minimizer->state;
    for (int i = 0; i < mesh->vertex_count; i++)
        state[i] += (l->accepted[i] - l->earlier[i]) * factor;
}

static float next_distance(const loading *l, int grip, uint64_t handles, float size)
{
    const trc_path *path = &l->paths[grip];
    float distance = path->done + (handles >> grip & 1 ? size * path->end / l->increments : 0);
    return distance > path->end * (1 - 1e-2F / l->increments) ? path->end : distance;
}

/* Advances the handles that have a bit in `handles`, by `size` times a whole increment, and
 * measures the load. accept_increment() or undo_increment() has to follow. */
static trc_status try_increment(const loading *l, uint64_t handles, float size, tissue_load *load)
{
    trc_minimizer *m = l->minimizer;
    trc_grip_target targets[TRC_MAX_PULLS];
    TRC_TRY(report_progress(l));
    for (int i = 0; i < m->mesh->grip_count; i++)
        targets[i] = trc_target_along(&l->paths[i], next_distance(l, i, handles, size));
    if (handles == l->last_handles)
        extrapolate(l, fminf(size / l->last_size, 1));
    trc_move_handles(m, targets);
    trc_forget_steps(m);
    TRC_TRY(find_contacts(l, true));
    trc_minimize(m, INCREMENT_ITERATIONS);
    /* Tissue that has not yet followed the increment looks more strained than it is. */
    for (int round = 0;
         find_excess(l, *load = measure_load(m)) < MEASURES && round < (l->is_preview ? 1 : 3);
         round++) {
        TRC_TRY(find_contacts(l, round == 0));
        trc_minimize(m, ROUND_ITERATIONS);
    }
    return TRC_OK;
}

static void accept_increment(loading *l, uint64_t handles, float size, tissue_load load)
{
    copy_state(l, l->earlier, l->accepted);
    accept_state(l);
    for (int i = 0; i < l->minimizer->mesh->grip_count; i++)
        l->paths[i].done = next_distance(l, i, handles, size);
    l->last_handles = handles;
    l->last_size = size;
    l->load = load;
}

/* The next increment does not extrapolate, as that may be what went wrong. */
static void undo_increment(loading *l)
{
    l->last_handles = 0;
    copy_state(l, l->minimizer->state, l->accepted);
}

static uint64_t unfinished_handles(const loading *l)
{
    uint64_t handles = 0;
    for (int i = 0; i < l->minimizer->mesh->grip_count; i++)
        handles |= (uint64_t)(l->paths[i].done < l->paths[i].end) << i;
    return handles;
}

/* Blocks the handles that are at fault when the smallest increment passes the limit of `measure`.
 * It tries each handle alone, and blocks those that raise the measure by at least 30% of the
 * largest rise. */
static trc_status block_handles(loading *l, uint64_t handles, float size, int measure)
{
    float rises[TRC_MAX_PULLS] = {0}, most = 0;
    for (int i = 0; handles & (handles - 1) && i < TRC_MAX_PULLS; i++) {
        tissue_load load = l->load;
        if (handles >> i & 1)
            TRC_TRY(try_increment(l, (uint64_t)1 << i, size, &load));
        undo_increment(l);
        rises[i] = load.measures[measure] - l->load.measures[measure];
        most = fmaxf(most, rises[i]);
    }
    for (int i = 0; i < TRC_MAX_PULLS; i++)
        l->blocked |= handles & (uint64_t)(most == 0 || !(rises[i] < 0.3F * most)) << i;
    for (int i = 0; unfinished_handles(l) & ~l->blocked && i < MEASURES; i++)
        if (l->allowed.measures[i] < LIMITS.measures[i] + 2.5F * MARGINS.measures[i])
            l->allowed.measures[i] += MARGINS.measures[i];
    return TRC_OK;
}

/* Advances a group of handles until each has arrived or is blocked. Sets `may_resume` if one goes
 * on after any is blocked, which may clear the way. */
static trc_status advance_handles(loading *l, uint64_t group, bool *may_resume)
{
    const float least_size = l->is_preview ? 0.5F : 0.125F;
    l->increments = 1;
    for (int i = 0; i < l->minimizer->mesh->grip_count; i++)
        l->increments =
            fmaxf(l->increments, group >> i & 1 ? ceilf(l->paths[i].end / INCREMENT) : 0);
    float size = 1;
    int streak = 0;
    for (uint64_t handles = 0; (handles = unfinished_handles(l) & group & ~l->blocked);) {
        tissue_load load;
        TRC_TRY(try_increment(l, handles, size, &load));
        int excess = find_excess(l, load);
        if (excess == MEASURES) {
            accept_increment(l, handles, size, load);
            *may_resume |= l->blocked != 0;
            size = ++streak >= 2 ? fminf(2 * size, 1) : size;
            continue;
        }
        undo_increment(l);
        streak = 0;
        if (size > least_size)
            size /= 2;
        else
            TRC_TRY(block_handles(l, handles, size, excess));
    }
    return TRC_OK;
}

/* Returns in `moved` how far the tissue went in the last round, in voxels. */
static trc_status settle(loading *l, int rounds, float *moved)
{
    trc_minimizer *m = l->minimizer;
    trc_forget_steps(m);
    *moved = INFINITY;
    for (int round = 0; round < rounds && SETTLED < *moved; round++) {
        TRC_TRY(report_progress(l));
        TRC_TRY(find_contacts(l, *moved > DRIFTING && round < MOST_ROUNDS / 6));
        accept_state(l);
        trc_preconditioner_turn(&m->preconditioner, m->state);
        trc_minimize(m, l->is_preview ? INCREMENT_ITERATIONS : ROUND_ITERATIONS);
        *moved = trc_distance_between(m->mesh, m->state, l->accepted) / m->mesh->voxel;
    }
    return TRC_OK;
}

static trc_status follow_paths(loading *l, bool *unsettled)
{
    trc_minimizer *m = l->minimizer;
    float moved = 0;
    accept_state(l);
    l->load = l->is_preview ? measure_load(m) : (tissue_load){0};
    /* A preview may start past a limit. It must still be able to go back. */
    for (int i = 0; i < MEASURES; i++)
        l->allowed.measures[i] = fmaxf(l->load.measures[i], LIMITS.measures[i]);
    uint64_t placements = 0;
    for (int i = 0; i < m->mesh->grip_count; i++)
        placements |= (uint64_t)m->mesh->grips[i].holds_turn << i;
    bool may_resume = true;
    for (int attempt = 0; may_resume && attempt < (l->is_preview ? 1 : ATTEMPTS); attempt++) {
        may_resume = false;
        l->blocked = 0;
        TRC_TRY(advance_handles(l, ~placements, &may_resume));
        TRC_TRY(advance_handles(l, placements, &may_resume));
    }
    /* A preview whose last increment was accepted has had its iterations. */
    TRC_TRY(settle(l, l->is_preview ? !l->last_handles : MOST_ROUNDS, &moved));
    *unsettled = !l->is_preview && !(moved <= UNSETTLED && measure_load(m).measures[CRUSH] < 1);
    return TRC_OK;
}

trc_status trc_load_tissue(trc_minimizer *minimizer, trc_path *paths, bool is_preview,
                           trc_progress progress, bool *unsettled, trc_error *error)
{
    const trc_mesh *mesh = minimizer->mesh;
    loading l = {minimizer, paths, is_preview, 1, .progress = progress, .error = error};
    for (int i = 0; i < mesh->grip_count; i++) {
        if (!(paths[i].end <= INCREMENT * MOST_INCREMENTS))
            return trc_fail(
                error, TRC_TOO_LARGE,
                "The path of handle %d is %g long, with its turn, and the limit is %g. Give fewer "
                "waypoints or a smaller turn.",
                i, paths[i].end * mesh->unit, INCREMENT * MOST_INCREMENTS * mesh->unit);
    }
    trc_buffer states = {0};
    TRC_TRY(trc_buffer_reserve(&states, mesh->vertex_count, 2 * sizeof(trc_float4),
                               "the elastic model", error));
    l.accepted = states.data;
    l.earlier = l.accepted + mesh->vertex_count;
    trc_status status = follow_paths(&l, unsettled);
    trc_buffer_free(&states);
    return status;
}
