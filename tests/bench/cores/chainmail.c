/* Times the ChainMail core beside our own implementation of the sweep in Lee and Kye's paper;
 * docs/performance.md gives the method.
 *   bench_chainmail [pulls | paper | scaling | sweep-ms]
 * sweep-ms prints only the sweep's time on the head CT, for chainmail_view.py. */
#include "bench/cores/inputs.h"
#include "bench/timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 15 };

static void run_or_exit(trc_status (*work)(chainmail_fixture *), chainmail_fixture *fixture)
{
    if (work(fixture) == TRC_OK)
        return;
    puts(fixture->error.message);
    exit(1);
}

/* Returns the median time of `work`, in ms. Each round pulls a little less far, as in a drag, which
 * reuses the timestamps. With `new_grab`, each round has to compute them again. */
static double time_rounds(chainmail_fixture *fixture,
                          trc_status (*work)(struct chainmail_fixture *), int relaxation,
                          bool new_grab)
{
    double times[ROUNDS];
    fixture->setup.relaxation = relaxation;
    for (int round = 0; round < ROUNDS; round++) {
        fixture->setup.fraction = 1 - 0.001 * round;
        if (new_grab)
            grab_again(fixture);
        double start = omp_get_wtime();
        run_or_exit(work, fixture);
        times[round] = ms_since(start);
    }
    return median_of(times, ROUNDS);
}

/* Returns the median time of the passes of the sweep, or of HP-ChainMail unless `ordered`, in ms.
 * It leaves out building the lattice. */
static double time_paper(const paper_case *pull, bool ordered, int *passes)
{
    double times[3];
    for (int round = 0; round < 3; round++) {
        paper_result result = paper_solve(pull, ordered);
        times[round] = 1000 * result.seconds;
        *passes = result.passes;
        free(result.nodes);
    }
    return median_of(times, 3);
}

/* The oblique pull is on tissue whose stretch, compression and shear differ. That takes three sets
 * of timestamps, where the paper's model has one. */
static void compare_pull(const scan *scan, bool oblique)
{
    chainmail_fixture fixture;
    paper_case pull = set_up_pull(scan, &fixture);
    for (int axis = 0; oblique && axis < 3; axis++)
        fixture.pulls[0].move[axis] = pull.move[axis] = (float[]){-8, 4.5F, -4}[axis];
    for (int row = 0; oblique && row < 2; row++) {
        fixture.tissues[row].stretch *= 1.2;
        fixture.tissues[row].compression *= 0.8;
    }
    run_or_exit(chainmail_fixture_update, &fixture);
    int passes = 0, relaxation = fixture.setup.relaxation;
    double sweep = time_paper(&pull, true, &passes);
    double grab = time_rounds(&fixture, chainmail_fixture_solve, 0, true);
    double drag = time_rounds(&fixture, chainmail_fixture_solve, 0, false);
    double whole_grab = time_rounds(&fixture, chainmail_fixture_update, relaxation, true);
    double whole_drag = time_rounds(&fixture, chainmail_fixture_update, relaxation, false);
    printf("%-8s %-7s sweep %4.0f ms  solve: new grab %5.1f ms %5.1fx, cached drag %5.2f ms %4.0fx"
           "  whole update: new grab %5.1f ms %5.1fx, cached drag %5.1f ms %5.1fx\n",
           scan->name, oblique ? "oblique" : "along x", sweep, grab, sweep / grab, drag,
           sweep / drag, whole_grab, sweep / whole_grab, whole_drag, sweep / whole_drag);
    (void)fflush(stdout);
    chainmail_fixture_close(&fixture);
}

/* Repeats the paper's comparison of HP-ChainMail with the sweep, and adds Trocar's own sweep. */
static void compare_as_the_paper_does(const scan *scan)
{
    chainmail_fixture fixture;
    paper_case pull = set_up_pull(scan, &fixture);
    int passes[2];
    double sweep = time_paper(&pull, true, &passes[0]), hp = time_paper(&pull, false, &passes[1]);
    fixture.setup.solver = TRC_SOLVER_SWEEP;
    run_or_exit(chainmail_fixture_update, &fixture);
    grab_again(&fixture);
    double start = omp_get_wtime();
    run_or_exit(chainmail_fixture_solve, &fixture);
    printf("%-8s HP-ChainMail %3d passes %5.0f ms  sweep %3d passes %4.0f ms  %4.1fx and %4.1fx  "
           "Solver=Sweep %3d passes %4.0f ms\n",
           scan->name, passes[1], hp, passes[0], sweep, (double)passes[1] / passes[0], hp / sweep,
           fixture.solution.passes, ms_since(start));
    chainmail_fixture_close(&fixture);
}

/* Times a 4 mm pull on the scalp, with the default tissues, in a scan of `size` that is tiled with
 * the head. The cost of a small pull should not grow with the scan. */
static void time_small_pull(const scan *head, const int size[3])
{
    chainmail_fixture fixture;
    set_up_pull(head, &fixture);
    trc_box box = trc_box_of_size(size), small = trc_box_of_size(head->volume.size);
    int16_t *voxels = malloc((trc_box_count(box) + 1) * sizeof *voxels);
    TRC_FOR_BOX (at, box)
        voxels[trc_box_index(box, at)] = ((const int16_t *)head->volume.voxels)[trc_box_index(
            small, (int[]){at[0] % small.high[0], at[1] % small.high[1], at[2] % small.high[2]})];
    trc_volume volume = trc_volume_default(voxels, TRC_INT16, size);
    volume.index_to_world = head->volume.index_to_world;
    trc_pull pull = fixture.pulls[0];
    chainmail_fixture_close(&fixture);
    chainmail_fixture_open(&fixture, &volume);
    fixture.pulls[fixture.setup.pull_count++] = pull;
    fixture.pulls[0].move[0] = -4;
    fixture.pulls[0].grab[0] -= 4;
    double start = omp_get_wtime();
    run_or_exit(chainmail_fixture_update, &fixture);
    double first = ms_since(start);
    printf("%dx%dx%d: first update %.0f ms, new grab %.2f ms, drag %.2f ms, with the volume\n",
           size[0], size[1], size[2], first,
           time_rounds(&fixture, chainmail_fixture_update, fixture.setup.relaxation, true),
           time_rounds(&fixture, chainmail_fixture_update, fixture.setup.relaxation, false));
    chainmail_fixture_close(&fixture);
    free(voxels);
}

static void run(const scan *scan, bool is_head, const char *wanted)
{
    if (is_head && (!wanted || !strcmp(wanted, "pulls")))
        puts("The sweep is our own version of the paper's, and always solves from the start; only "
             "a\n"
             "new grab's solve does the same job. A whole update also relaxes and resamples.");
    for (int oblique = 0; oblique < 2 && (!wanted || !strcmp(wanted, "pulls")); oblique++)
        compare_pull(scan, oblique);
    if (!wanted || !strcmp(wanted, "paper"))
        compare_as_the_paper_does(scan);
    if (is_head && (!wanted || !strcmp(wanted, "scaling"))) {
        time_small_pull(scan, scan->volume.size);
        time_small_pull(scan, (int[]){512, 512, 500});
    }
    if (is_head && wanted && !strcmp(wanted, "sweep-ms")) {
        chainmail_fixture fixture;
        paper_case pull = set_up_pull(scan, &fixture);
        printf("%.1f\n", time_paper(&pull, true, &(int){0}));
        chainmail_fixture_close(&fixture);
    }
}

int main(int argc, char **argv)
{
    for (int number = 0; number < SCAN_COUNT; number++) {
        scan scan;
        if (!scan_open(number, &scan))
            continue;
        run(&scan, number == 0, argc > 1 ? argv[1] : NULL);
        scan_close(&scan);
    }
    return 0;
}
