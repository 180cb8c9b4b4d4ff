/* Times the shear-warp core beside its peers; docs/performance.md gives the method.
 *   bench_shearwarp [interactive | edit | axis | still | memory] */
#include "bench/peers.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { FRAMES = 8, LARGEST_SIDE = 1024 };

typedef struct stage {
    const scan *scan;
    map_kind kind;
    workload work;
    int side;
    trc_shearwarp *trocar;
    volpack *volpack;
    ospray *ospray;
} stage;

typedef void (*contender)(stage *stage, int frame);

static double azimuth(int frame)
{
    return 80 + 40 * frame;
}

static trc_camera orbit(const stage *stage, double degrees)
{
    double angle = degrees * TRC_RADIANS_PER_DEGREE;
    return camera_towards(&stage->scan->volume, (double[]){sin(angle), -cos(angle), 0.2},
                          stage->work.view.quality == TRC_QUALITY_INTERACTIVE);
}

static void draw_at(stage *stage, double degrees)
{
    static uint8_t pixels[4 * LARGEST_SIDE * LARGEST_SIDE];
    trc_camera camera = orbit(stage, degrees);
    workload_aim(&stage->work, &stage->scan->volume, &camera, 1);
    trc_image image = {pixels, stage->side, stage->side, false};
    if (trc_shearwarp_render(stage->trocar, &stage->work.view, &image, NULL) != TRC_OK)
        abort();
}

static void trocar_frame(stage *stage, int frame)
{
    draw_at(stage, azimuth(frame));
}

static void volpack_frame(stage *stage, int frame)
{
    volpack_render(stage->volpack, azimuth(frame));
}

static void ospray_frame(stage *stage, int frame)
{
    trc_camera camera = orbit(stage, azimuth(frame));
    ospray_render(stage->ospray, &camera);
}

static void trocar_edit(stage *stage, int frame)
{
    stage->work.opacity[1][0] += frame % 2 ? -0.5 : 0.5;
    trocar_frame(stage, frame);
}

static void volpack_edit(stage *stage, __attribute__((unused)) int frame)
{
    volpack_classify(stage->volpack, &stage->work);
}

/* Each frame lies on the other side of a diagonal from the one before it. */
static void trocar_new_axis(stage *stage, int frame)
{
    draw_at(stage, 45 + 90 * (frame >> 1) + (frame % 2 ? 1 : -1));
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The two take turns at whole orbits, so that a busy spell on the machine slows both. */
static void race(stage *stage, const char *name, contender ours, const char *peer, contender theirs,
                 int rounds)
{
    enum { MOST_ROUNDS = 15 };
    double times[2][MOST_ROUNDS];
    for (int round = 0; round < rounds; round++)
        for (int who = 0; who < 2; who++) {
            contender draw = who ? theirs : ours;
            draw(stage, -1);
            double start = omp_get_wtime();
            for (int frame = 0; frame < FRAMES; frame++)
                draw(stage, frame);
            times[who][round] = (omp_get_wtime() - start) * 1000 / FRAMES;
        }
    for (int who = 0; who < 2; who++)
        qsort(times[who], rounds, sizeof(double), compare_times);
    double our_time = times[0][rounds / 2], their_time = times[1][rounds / 2];
    printf("%-11s %4d  %-8s %-6s %7.2f ms   %-14s %8.2f ms  %6.2fx\n", name, stage->side,
           stage->scan->name, map_names[stage->kind], our_time, peer, their_time,
           their_time / our_time);
    (void)fflush(stdout);
}

static bool is_wanted(const char *wanted, const char *name)
{
    return !wanted || strcmp(wanted, name) == 0;
}

static void run_races(stage *stage, const char *wanted)
{
    workload_init(&stage->work, stage->scan, stage->kind, true, TRC_QUALITY_INTERACTIVE);
    stage->side = 512;
    volpack_classify(stage->volpack, &stage->work);
    if (is_wanted(wanted, "interactive"))
        race(stage, "interactive", trocar_frame, "VolPack", volpack_frame, 15);
    if (is_wanted(wanted, "edit"))
        race(stage, "map edit", trocar_edit, "VolPack", volpack_edit, 1);
    if (is_wanted(wanted, "axis"))
        race(stage, "axis change", trocar_new_axis, "ordinary frame", trocar_frame, 15);
    workload_init(&stage->work, stage->scan, stage->kind, true, TRC_QUALITY_STILL);
    for (; is_wanted(wanted, "still") && stage->side <= LARGEST_SIDE; stage->side *= 2) {
        stage->ospray = ospray_open(stage->scan, &stage->work, stage->side);
        if (!stage->ospray) {
            puts("still: OSPRay was not found; set TROCAR_OSPRAY to the prefix of OSPRay 3");
            return;
        }
        race(stage, "still", trocar_frame, "OSPRay", ospray_frame, stage->side == 512 ? 3 : 1);
        ospray_close(stage->ospray);
    }
}

static double peak_bytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return 1024.0 * (double)usage.ru_maxrss;
}

/* The head CT, enlarged. This has to run first, as it reads the process's peak memory. */
static void measure_memory(const scan *head)
{
    const int size[3] = {512, 512, 1000};
    size_t count = (size_t)size[0] * size[1] * size[2];
    int16_t *voxels = malloc(count * sizeof *voxels);
    for (size_t i = 0; i < count; i++)
        voxels[i] = ((const int16_t *)head->volume
                         .voxels)[i % 512 / 2 +
                                  256 * (i / 512 % 512 / 2 + 256 * (i / 512 / 512 * 108 / 1000))];
    scan large = *head;
    large.volume = trc_volume_default(voxels, TRC_INT16, size);
    volume_centre(&large.volume, 0.48, 0.48, 0.162);
    stage stage = {.scan = &large, .side = LARGEST_SIDE};
    double before = peak_bytes(), start = omp_get_wtime();
    if (trc_shearwarp_create(&large.volume, &stage.trocar, NULL) != TRC_OK)
        abort();
    printf("512x512x1000 int16: set-up %.0f ms", (omp_get_wtime() - start) * 1000);
    for (trc_quality quality = 0; quality < 2; quality++) {
        workload_init(&stage.work, &large, MAP_TISSUE, true, quality);
        trocar_frame(&stage, -1);
        start = omp_get_wtime();
        for (int frame = 0; frame < FRAMES; frame++)
            trocar_frame(&stage, frame);
        printf(", %s %.0f ms", quality ? "interactive" : "still",
               (omp_get_wtime() - start) * 1000 / FRAMES);
    }
    printf(", memory %.2fx the input\n",
           (peak_bytes() - before) / (double)(count * sizeof *voxels));
    trc_shearwarp_destroy(stage.trocar);
    free(voxels);
}

int main(int argc, char **argv)
{
    const char *wanted = argc > 1 ? argv[1] : NULL;
    for (int number = 0; number < SCAN_COUNT; number++) {
        scan scan;
        if (!scan_open(number, &scan))
            continue;
        if (number == 0 && is_wanted(wanted, "memory"))
            measure_memory(&scan);
        stage stage = {.scan = &scan, .volpack = volpack_open(&scan, 512)};
        if (trc_shearwarp_create(&scan.volume, &stage.trocar, NULL) != TRC_OK)
            abort();
        for (stage.kind = 0; stage.kind < MAP_KINDS; stage.kind++)
            run_races(&stage, wanted);
        trc_shearwarp_destroy(stage.trocar);
        volpack_close(stage.volpack);
        scan_close(&scan);
    }
    return 0;
}
