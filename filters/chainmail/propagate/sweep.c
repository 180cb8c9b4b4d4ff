/* The sweep method of Lee and Kye (2019). It passes over the eight octants, each outwards from the
 * grab, until no timestamp changes. */
#include "base/os/threads.h"
#include "chainmail/propagate/timestamps.h"

#include <omp.h>
#include <stdatomic.h>

/* Returns the node index to visit at `step` along an axis. The order is from `centre` down to 1,
 * and then from `centre` + 1 upwards. */
static int outwards(int step, int centre)
{
    return step < centre ? centre - step : step + 1;
}

/* Gives `node` the earliest time that any linked neighbour offers. Returns whether that changed
 * it. */
static bool take_earliest(const trc_timestamps *timestamps, ptrdiff_t node)
{
    const trc_lattice *lattice = timestamps->lattice;
    int links = lattice->links[node], material = lattice->materials[node];
    int32_t best = timestamps->keys[node];
    for (int step = 0; step < TRC_DIRECTIONS; step++) {
        ptrdiff_t other = node - trc_neighbour_step(lattice, step);
        if (!(links >> (step ^ 1) & 1) || timestamps->constraint_ids[other] == TRC_PINNED)
            continue;
        const float *half = timestamps->half_costs[step];
        int32_t key = trc_timestamp_key(trc_timestamp_of(timestamps->keys[other]) +
                                        (half[lattice->materials[other]] + half[material]));
        best = key > best ? key : best;
    }
    if (best == timestamps->keys[node])
        return false;
    timestamps->keys[node] = best;
    timestamps->reached[node / TRC_BRICK_WIDTH] = true;
    return true;
}

static bool sweep_row(const trc_timestamps *timestamps, const int centre[3], int row, int plane)
{
    const trc_lattice *lattice = timestamps->lattice;
    ptrdiff_t first =
        trc_node_at(lattice, (int[]){0, outwards(row, centre[1]), outwards(plane, centre[2])});
    bool changed = false;
    for (int step = 0; step < lattice->nodes[0]; step++) {
        ptrdiff_t node = first + outwards(step, centre[0]);
        changed |= lattice->materials[node] && take_earliest(timestamps, node);
    }
    return changed;
}

/* Waits until `done` exceeds `band`. Returns whether that took so long that the thread which is
 * ahead must have lost its core. */
static bool wait_for_band(const atomic_int *done, int band)
{
    if (*done > band)
        return false;
    double start = omp_get_wtime();
    while (*done <= band)
        continue;
    return omp_get_wtime() - start > 1e-3;
}

/* Makes one pass, and returns whether anything changed. Threads take planes as they become free.
 * Each stays a band of rows behind the plane before it, so no thread reads what another is writing,
 * and the result is that of one thread. On a busy machine each such wait can last a time slice, so
 * once a thread has stalled, the first finishes the pass alone. */
static bool sweep_once(const trc_timestamps *timestamps, const int centre[3])
{
    enum { BAND = 8 };
    int rows = timestamps->lattice->nodes[1], planes = timestamps->lattice->nodes[2];
    atomic_int bands_done[TRC_MAX_VOLUME_SIDE + 1], next_plane = 0;
    for (int plane = 0; plane < planes; plane++)
        atomic_init(&bands_done[plane], 0);
    atomic_bool stalled = false;
    bool changed = false;
#pragma omp parallel num_threads(trc_thread_count()) reduction(| : changed)
    while (omp_get_thread_num() == 0 || !stalled) {
        int plane = next_plane++;
        if (plane >= planes)
            break;
        for (int band = 0; band * BAND < rows; band++) {
            if (plane > 0 && wait_for_band(&bands_done[plane - 1], band))
                stalled = true;
            for (int row = band * BAND; row < (band + 1) * BAND && row < rows; row++)
                changed |= sweep_row(timestamps, centre, row, plane);
            bands_done[plane] = band + 1;
        }
    }
    return changed;
}

trc_status trc_timestamps_sweep(trc_timestamps *timestamps, ptrdiff_t centre, trc_progress progress,
                                trc_error *error)
{
    int index[3];
    trc_node_index_of(timestamps->lattice, centre, index);
    for (; timestamps->waiting && sweep_once(timestamps, index); timestamps->passes++)
        if (progress.report &&
            !progress.report(progress.context, timestamps->passes / (timestamps->passes + 10.0)))
            return trc_fail(error, TRC_ABORTED, "Aborted.");
    timestamps->waiting = 0;
    return TRC_OK;
}
