/* The solver of Lee and Kye (2019): passes over eight octants, each outwards from the grab, until
 * no timestamp changes. */
#include "base/os/threads.h"
#include "chainmail/propagate/timestamps.h"

/* Counts down from `centre` to place 1, and then up from beside it. */
static int outwards(int step, int centre)
{
    return step < centre ? centre - step : step + 1;
}

static bool take_earliest(const trc_timestamps *stamps, ptrdiff_t node)
{
    const trc_lattice *lattice = stamps->lattice;
    int links = lattice->links[node], kind = lattice->kinds[node];
    int32_t best = stamps->keys[node];
    for (int step = 0; step < TRC_DIRECTIONS; step++) {
        ptrdiff_t other = node - trc_step(lattice, step);
        if (!(links >> (step ^ 1) & 1) || stamps->holders[other] == TRC_PINNED)
            continue;
        const float *half = stamps->half_costs[step];
        int32_t key = trc_key_of(trc_time_of(stamps->keys[other]) +
                                 (half[lattice->kinds[other]] + half[kind]));
        best = key > best ? key : best;
    }
    if (best == stamps->keys[node])
        return false;
    stamps->keys[node] = best;
    stamps->reached[node / TRC_BRICK_WIDTH] = true;
    return true;
}

static bool sweep_row(const trc_timestamps *stamps, const int centre[3], int row, int plane)
{
    const trc_lattice *lattice = stamps->lattice;
    ptrdiff_t first =
        trc_node_at(lattice, (int[]){0, outwards(row, centre[1]), outwards(plane, centre[2])});
    bool changed = false;
    for (int step = 0; step < lattice->nodes[0]; step++) {
        ptrdiff_t node = first + outwards(step, centre[0]);
        changed |= lattice->kinds[node] && take_earliest(stamps, node);
    }
    return changed;
}

/* Threads take planes as they come free. Each stays a band of rows behind the plane before it, so
 * none reads what another is writing, and a pass does what it would on one thread. */
static bool sweep_once(const trc_timestamps *stamps, const int centre[3])
{
    enum { BAND = 8 };
    int rows = stamps->lattice->nodes[1], planes = stamps->lattice->nodes[2];
    int bands = (rows + BAND - 1) / BAND;
    bool changed = false;
#pragma omp parallel for num_threads(trc_thread_count()) ordered(2) schedule(dynamic)              \
    reduction(|                                                                                    \
              : changed)
    for (int plane = 0; plane < planes; plane++)
        for (int band = 0; band < bands; band++) {
#pragma omp ordered depend(sink : plane - 1, band)
            for (int row = band * BAND; row < (band + 1) * BAND && row < rows; row++)
                changed |= sweep_row(stamps, centre, row, plane);
#pragma omp ordered depend(source)
        }
    return changed;
}

trc_status trc_timestamps_sweep(trc_timestamps *stamps, ptrdiff_t centre, trc_progress progress,
                                trc_error *error)
{
    int place[3];
    trc_place_of(stamps->lattice, centre, place);
    for (; stamps->waiting && sweep_once(stamps, place); stamps->passes++)
        if (progress.report &&
            !progress.report(progress.context, stamps->passes / (stamps->passes + 10.0)))
            return trc_fail(error, TRC_ABORTED, "Aborted.");
    stamps->waiting = 0;
    return TRC_OK;
}
