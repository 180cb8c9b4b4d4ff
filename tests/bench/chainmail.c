/* Times the ChainMail core beside the paper's sweep; docs/performance.md gives the method.
 *   bench_chainmail [pulls | paper | scaling | sweep-ms] */
#include "base/statistics.h"
#include "chainmail/chainmail.h"
#include "support/paper_chainmail.h"
#include "support/scans.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 15 };

/* A model with its outputs, as the adapter keeps them. */
typedef struct rig {
    trc_chainmail *model;
    trc_chainmail_setup setup;
    trc_chainmail_solution solution;
    trc_tissue tissues[2];
    trc_pull pull;
    trc_channel channel;
    trc_chainmail_nodes nodes;
    trc_box changed_voxels, changed_nodes;
} rig;

static trc_error error;

static void require(trc_status status)
{
    if (status == TRC_OK)
        return;
    puts(error.message);
    exit(1);
}

static void solve(rig *rig)
{
    require(trc_chainmail_solve(rig->model, &rig->setup, &rig->solution, &error));
}

static void update(rig *rig)
{
    solve(rig);
    trc_chainmail_report(rig->model, &rig->nodes, &rig->changed_nodes);
    require(trc_chainmail_deform(rig->model, &rig->channel, 1, rig->solution.layout.before,
                                 &rig->changed_voxels, (trc_progress){0}, &error));
}

/* The setup has to be ready. */
static void open_rig(rig *rig, const trc_volume *scan)
{
    require(trc_chainmail_create(scan, &rig->model, &error));
    solve(rig);
    const trc_chainmail_layout *layout = &rig->solution.layout;
    rig->channel = (trc_channel){.source = *scan};
    for (int axis = 0; axis < 3; axis++)
        rig->channel.target_size[axis] = scan->size[axis] + layout->before[axis] + layout->after[axis];
    rig->changed_voxels = trc_box_of_size(rig->channel.target_size);
    rig->changed_nodes = trc_box_of_size(layout->nodes);
    rig->channel.target = malloc(trc_box_count(rig->changed_voxels) * sizeof(int16_t));
    size_t count = trc_box_count(rig->changed_nodes);
    float *floats = malloc(6 * count * sizeof(float));
    rig->nodes = (trc_chainmail_nodes){floats, floats + 3 * count, floats + 4 * count,
                                       (int16_t *)(floats + 5 * count)};
    update(rig);
}

static void close_rig(rig *rig)
{
    trc_chainmail_destroy(rig->model);
    free(rig->channel.target);
    free(rig->nodes.displacement);
}

static double median(double times[], size_t count)
{
    trc_sort_values(times, count);
    return 1000 * times[count / 2];
}

/* Each round pulls a little less far; with `regrab`, from a new point too. */
static double time_rounds(rig *rig, void (*work)(struct rig *), int relaxation, bool regrab)
{
    double times[ROUNDS];
    rig->setup.relaxation = relaxation;
    for (int round = 0; round < ROUNDS; round++) {
        rig->setup.fraction = 1 - 0.001 * round;
        rig->pull.grab[1] += regrab ? 1e-6 : 0;
        double start = omp_get_wtime();
        work(rig);
        times[round] = omp_get_wtime() - start;
    }
    return median(times, ROUNDS);
}

static double time_paper(const paper_case *pull, bool ordered, int *passes)
{
    double times[3];
    for (int round = 0; round < 3; round++) {
        paper_result result = paper_solve(pull, ordered);
        times[round] = result.seconds;
        *passes = result.passes;
        free(result.nodes);
    }
    return median(times, 3);
}

/* The paper's case on any scan, for both sides. */
static paper_case set_up_case(const scan *scan, rig *rig)
{
    *rig = (struct rig){.setup = trc_chainmail_setup_default()};
    trc_chainmail_layout layout;
    require(trc_chainmail_lay_out(&scan->volume, &rig->setup, &layout, &error));
    bool hounsfield = scan->lowest < 0;
    paper_case pull = paper_case_for(&scan->volume, layout.node_stride, hounsfield ? -500 : 25,
                                     hounsfield ? 250 : 130);
    double link = layout.node_stride[0] * trc_volume_spacing(&scan->volume, 0), voxel[3];
    double soft = PAPER_SOFT_SLACK / link, bone = PAPER_BONE_SLACK / link;
    rig->tissues[0] = (trc_tissue){pull.soft_from, soft, soft, soft};
    rig->tissues[1] = (trc_tissue){pull.bone_from, bone, bone, bone};
    for (int axis = 0; axis < 3; axis++) {
        voxel[axis] = pull.grab[axis] * pull.stride[axis];
        rig->pull.move[axis] = pull.move[axis];
    }
    trc_matrix_apply(&scan->volume.index_to_world, voxel, rig->pull.grab);
    rig->setup.tissues = rig->tissues;
    rig->setup.tissue_count = 2;
    rig->setup.pulls = &rig->pull;
    rig->setup.pull_count = 1;
    return pull;
}

/* The oblique pull needs three sets of timestamps, which the paper's model cannot express. */
static void race_pull(const scan *scan, bool oblique)
{
    rig rig;
    paper_case pull = set_up_case(scan, &rig);
    for (int axis = 0; oblique && axis < 3; axis++)
        rig.pull.move[axis] = pull.move[axis] = (float[]){-8, 4.5F, -4}[axis];
    for (int row = 0; oblique && row < 2; row++) {
        rig.tissues[row].stretch *= 1.2;
        rig.tissues[row].compression *= 0.8;
    }
    open_rig(&rig, &scan->volume);
    int passes = 0, relaxation = rig.setup.relaxation;
    double paper = time_paper(&pull, true, &passes), grab = time_rounds(&rig, solve, 0, true);
    double drag = time_rounds(&rig, solve, 0, false);
    double relaxed = time_rounds(&rig, solve, relaxation, false);
    double whole = time_rounds(&rig, update, relaxation, false);
    printf("%-8s %-7s paper %4.0f ms  grab %5.1f ms %5.1fx  drag %5.2f ms %4.0fx  relaxed %5.1f ms  "
           "with volume %5.1f ms %5.1fx\n",
           scan->name, oblique ? "oblique" : "along x", paper, grab, paper / grab, drag,
           paper / drag, relaxed, whole, paper / whole);
    (void)fflush(stdout);
    close_rig(&rig);
}

static void compare_as_the_paper_does(const scan *scan)
{
    rig rig;
    paper_case pull = set_up_case(scan, &rig);
    int passes[2];
    double sweep = time_paper(&pull, true, &passes[0]), hp = time_paper(&pull, false, &passes[1]);
    rig.setup.solver = TRC_SOLVER_SWEEP;
    open_rig(&rig, &scan->volume);
    rig.pull.grab[1] += 1e-6;
    double start = omp_get_wtime();
    solve(&rig);
    printf("%-8s HP-ChainMail %3d passes %5.0f ms  sweep %3d passes %4.0f ms  %4.1fx and %4.1fx  "
           "Solver=Sweep %3d passes %4.0f ms\n",
           scan->name, passes[1], hp, passes[0], sweep, (double)passes[1] / passes[0], hp / sweep,
           rig.solution.passes, 1000 * (omp_get_wtime() - start));
    close_rig(&rig);
}

/* A 4 mm pull on the scalp, with the default tissues, in scans of `size` that repeat the head. */
static void pull_a_little(const scan *head, const int size[3])
{
    rig rig;
    set_up_case(head, &rig);
    trc_box box = trc_box_of_size(size), small = trc_box_of_size(head->volume.size);
    int16_t *voxels = malloc(trc_box_count(box) * sizeof *voxels);
    TRC_FOR_BOX(at, box)
        voxels[trc_box_index(box, at)] = ((const int16_t *)head->volume.voxels)[trc_box_index(
            small, (int[]){at[0] % small.high[0], at[1] % small.high[1], at[2] % small.high[2]})];
    trc_volume volume = trc_volume_default(voxels, TRC_INT16, size);
    volume.index_to_world = head->volume.index_to_world;
    rig.setup.tissue_count = 0;
    rig.pull.move[0] = -4;
    rig.pull.grab[0] -= 4;
    double start = omp_get_wtime();
    open_rig(&rig, &volume);
    double first = 1000 * (omp_get_wtime() - start);
    printf("%dx%dx%d: first update %.0f ms, new grab %.2f ms, drag %.2f ms, with the volume\n",
           size[0], size[1], size[2], first, time_rounds(&rig, update, rig.setup.relaxation, true),
           time_rounds(&rig, update, rig.setup.relaxation, false));
    close_rig(&rig);
    free(voxels);
}

static void run(const scan *scan, bool is_head, const char *wanted)
{
    for (int oblique = 0; oblique < 2 && (!wanted || !strcmp(wanted, "pulls")); oblique++)
        race_pull(scan, oblique);
    if (!wanted || !strcmp(wanted, "paper"))
        compare_as_the_paper_does(scan);
    if (is_head && (!wanted || !strcmp(wanted, "scaling"))) {
        pull_a_little(scan, scan->volume.size);
        pull_a_little(scan, (int[]){512, 512, 500});
    }
    if (is_head && wanted && !strcmp(wanted, "sweep-ms")) {
        rig rig;
        paper_case pull = set_up_case(scan, &rig);
        printf("%.1f\n", time_paper(&pull, true, &(int){0}));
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
