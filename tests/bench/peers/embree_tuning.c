/* Chooses Embree's settings for a scene by measuring them. */
#include "bench/peers/embree.h"

#ifdef TRC_HAVE_EMBREE
#include "base/parallel.h"
#include "bench/timing.h"

#include <math.h>

enum { TRIALS = 3, QUALITIES = EMBREE_HIGH + 1, COHERENCES = EMBREE_COHERENT_ALL + 1 };

static double time_step(void (*step)(embree *, embree_settings), embree *peer,
                        embree_settings settings)
{
    double start = omp_get_wtime();
    step(peer, settings);
    return ms_since(start);
}

/* Finds the fastest packet size and coherence. The candidates take turns, so that a busy spell on
 * the machine cannot spoil all the trials of one. */
static embree_settings tune_packets(embree *peer)
{
    embree_settings candidates[1 + 2 * COHERENCES] = {{EMBREE_HIGH, 1, EMBREE_COHERENT_NONE}};
    int count = 1;
    for (int size = 8; size <= 16; size *= 2)
        for (int coherence = 0; coherence < COHERENCES; coherence++)
            candidates[count++] = (embree_settings){EMBREE_HIGH, size, coherence};
    embree_settings best = candidates[0];
    double best_ms = INFINITY;
    embree_build(peer, best);
    for (int trial = 0; trial < TRIALS * count; trial++) {
        double ms = time_step(embree_trace, peer, candidates[trial % count]);
        if (ms < best_ms) {
            best_ms = ms;
            best = candidates[trial % count];
        }
    }
    return best;
}

embree_tuning embree_tune(embree *peer)
{
    embree_settings settings = tune_packets(peer);
    embree_tuning best = {settings, settings};
    double best_tracing_ms = INFINITY, best_total_ms = INFINITY;
    for (int trial = 0; trial < TRIALS * QUALITIES; trial++) {
        settings.quality = trial % QUALITIES;
        trc_release_threads(); /* Embree builds on threads of its own. */
        double total_ms = time_step(embree_build, peer, settings);
        total_ms += time_step(embree_trace, peer, settings);
        double tracing_ms = time_step(embree_trace, peer, settings);
        if (tracing_ms < best_tracing_ms) {
            best_tracing_ms = tracing_ms;
            best.tracing = settings;
        }
        if (total_ms < best_total_ms) {
            best_total_ms = total_ms;
            best.with_build = settings;
        }
    }
    return best;
}
#endif
