#include "gpu/check_volumes.h"

#include "base/statistics.h"
#include "cuda/gpu.h"
#include "cuda/gpu_volume.h"
#include "fixtures/random_volumes.h"
#include "fixtures/raytrace.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A renderer and its copy on the GPU. */
typedef struct backends {
    trc_shearwarp *renderer;
    trc_gpu_volume *gpu;
    trc_error error;
} backends;

static void must(const backends *both, trc_status status)
{
    if (status == TRC_OK)
        return;
    puts(both->error.message);
    exit(EXIT_FAILURE);
}

static backends open_both(const trc_volume *volume)
{
    backends made;
    must(&made, trc_shearwarp_create(volume, &made.renderer, &made.error));
    must(&made, trc_gpu_volume_create(&made.gpu, &made.error));
    return made;
}

static void close_both(const backends *both)
{
    trc_gpu_volume_destroy(both->gpu);
    trc_shearwarp_destroy(both->renderer);
}

static void draw(backends *both, trc_shearwarp_view view, bool on_gpu, trc_image *image)
{
    if (on_gpu)
        view.compositor = trc_gpu_volume_compositor(both->gpu, false);
    must(both, trc_shearwarp_render(both->renderer, &view, image, &both->error));
}

static double compare(backends *both, shearwarp_fixture *s)
{
    static uint8_t expected[FIXTURE_BYTES];
    s->work.view.divisible = true; /* otherwise the CPU would merge more steps than the GPU */
    draw(both, s->work.view, false, &s->image);
    memcpy(expected, s->pixels, sizeof expected);
    draw(both, s->work.view, true, &s->image);
    return picture_psnr(expected, s->pixels, (size_t)s->image.width * s->image.height);
}

/* Compares each scene twice, the second time after changes to its colours and voxels that the GPU
 * has to pick up. */
static bool check_random_scenes(void)
{
    double worst = INFINITY;
    for (uint64_t scene = 1; scene <= 60; scene++) {
        shearwarp_fixture *s = random_volume_scene(scene * 0x9e3779b97f4a7c15U);
        s->work.view.quality = scene % 3 ? TRC_QUALITY_STILL : TRC_QUALITY_INTERACTIVE;
        for (int i = 0; scene % 5 == 0 && i < PHANTOM_VOXELS; i += 37)
            s->voxels[i] = NAN;
        backends both = open_both(&s->volume);
        worst = fmin(worst, compare(&both, s));
        s->work.color[2][2] = 1;
        memcpy(s->voxels, s->voxels + 6000, sizeof(float[6000]));
        if (!trc_shearwarp_refresh(both.renderer, &s->volume, trc_box_of_size(s->volume.size)))
            worst = 0;
        worst = fmin(worst, compare(&both, s));
        close_both(&both);
    }
    printf("  %-24s %5.1f dB  %s\n", "the worst of 60 scenes", worst,
           worst >= 50 ? "same" : "DIFFERENT");
    return worst >= 50;
}

static bool report(const char *what, bool right)
{
    printf("  %-34s %s\n", what, right ? "right" : "WRONG");
    return right;
}

/* Checks that small edits upload few bytes. The view alternates between the two copies of the
 * voxels, and one picture is drawn on the CPU, so that the GPU misses a version. */
static bool check_small_changes(void)
{
    shearwarp_fixture *s = shearwarp_fixture_open(40, 44, 36);
    shearwarp_fixture_fill_with_lumps(s, 11, true);
    backends both = open_both(&s->volume);
    const int *size = s->volume.size;
    uint64_t seed = 5;
    bool same = true, few_bytes_sent = true;
    for (int turn = 0; turn < 24; turn++) {
        trc_box box;
        for (int axis = 0; axis < 3; axis++) {
            box.low[axis] = (int)uniform(&seed, 0, size[axis] - 4);
            box.high[axis] = box.low[axis] + 4;
        }
        TRC_FOR_BOX (at, box)
            s->voxels[trc_box_index(trc_box_of_size(size), at)] =
                s->voxels[random_below(&seed, size[0] * size[1] * size[2])];
        same &= trc_shearwarp_refresh(both.renderer, &s->volume, box);
        shearwarp_fixture_look_from(s, turn / 2 % 2, 1 - turn / 2 % 2, 0.2, true);
        size_t before = trc_gpu_volume_sent_bytes(both.gpu);
        if (turn == 20) {
            draw(&both, s->work.view, false, &s->image);
            continue;
        }
        draw(&both, s->work.view, true, &s->image);
        if (turn > 4 && turn < 20 && turn % 2)
            few_bytes_sent &= trc_gpu_volume_sent_bytes(both.gpu) - before < before / 8;
        same &= compare(&both, s) >= 50;
    }
    close_both(&both);
    return report("only changed voxels are sent", same && few_bytes_sent);
}

static bool stop_part_way(void *context, double fraction)
{
    *(double *)context = fraction;
    return fraction == 0;
}

/* A long opaque rod, seen from its end, needs several bands and yet is quick to draw. */
static bool check_bands(void)
{
    enum { LENGTH = 8000, PICTURE = 640 };
    static uint8_t voxels[LENGTH][4][4], pixels[2][4 * PICTURE * PICTURE];
    for (int i = 0; i < 16 * LENGTH; i++)
        voxels[i / 16][i / 4 % 4][i % 4] = (uint8_t)(i % 16);
    trc_volume rod = trc_volume_default(voxels, TRC_UINT8, (int[]){4, 4, LENGTH});
    trc_shearwarp_view view = trc_shearwarp_view_default();
    view.opacity = (trc_map){(const double[]){0, 1}, 1};
    view.color = (trc_map){(const double[]){0, 1, 0, 0, 15, 0, 1, 1}, 2};
    view.divisible = true;
    view.world_to_clip = (trc_matrix){
        {{0.6, 0, 0, -0.9}, {0, 0.6, 0, -0.9}, {0, 0, -1.0 / LENGTH, 0.5}, {0, 0, 0, 1}}};
    backends both = open_both(&rod);
    double reached = 0;
    trc_image image = {pixels[0], PICTURE, PICTURE, false};
    trc_shearwarp_view stopped = view;
    stopped.progress = (trc_progress){stop_part_way, &reached};
    stopped.compositor = trc_gpu_volume_compositor(both.gpu, true);
    bool aborted = trc_shearwarp_render(both.renderer, &stopped, &image, NULL) == TRC_ABORTED &&
                   reached > 0 && reached < 1 && !trc_gpu_volume_failure(both.gpu);
    for (int on_gpu = 0; on_gpu < 2; on_gpu++) {
        image.rgba = pixels[on_gpu];
        draw(&both, view, on_gpu, &image);
    }
    close_both(&both);
    bool same = picture_psnr(pixels[0], pixels[1], (size_t)PICTURE * PICTURE) >= 50;
    return report("bands join, and can be aborted", aborted && same && pixels[1][4 * 205000 + 3]);
}

/* Checks the fallback when GPU memory runs out. Only the simulated GPU can be told to be small, so
 * on a real one this checks nothing. */
static bool check_lack_of_room(void)
{
    static uint8_t expected[FIXTURE_BYTES];
    void *memory = NULL;
    setenv("PRETEND_GPU_BYTES", "20000", 1);
    bool small = trc_gpu_allocate(20001, &memory, NULL) != TRC_OK;
    shearwarp_fixture *s = random_volume_scene(7);
    backends both = open_both(&s->volume);
    draw(&both, s->work.view, false, &s->image);
    memcpy(expected, s->pixels, sizeof expected);
    s->work.view.compositor = trc_gpu_volume_compositor(both.gpu, true);
    draw(&both, s->work.view, false, &s->image);
    bool fell_back = trc_gpu_volume_failure(both.gpu) &&
                     strstr(trc_gpu_volume_failure(both.gpu)->message, "memory") &&
                     !largest_difference(expected, s->pixels);
    s->work.view.compositor = trc_gpu_volume_compositor(both.gpu, false);
    bool refused =
        trc_shearwarp_render(both.renderer, &s->work.view, &s->image, NULL) == TRC_NO_MEMORY;
    close_both(&both);
    unsetenv("PRETEND_GPU_BYTES");
    (void)trc_gpu_free(memory, NULL);
    if (small)
        printf("  too large for the GPU: %s\n",
               fell_back && refused ? "drawn on the CPU, or refused" : "WRONG");
    else
        puts("  too large for the GPU: checked only on the host");
    return !small || (fell_back && refused);
}

/* Makes a phantom of skin, a rippled skull and a noisy brain, which fills the volume as a head
 * fills a CT. */
static int16_t *make_head(int side)
{
    int16_t *voxels = malloc(sizeof *voxels * side * side * side);
#pragma omp parallel for
    for (int z = 0; z < side; z++) {
        uint64_t seed = z + 1;
        for (int i = 0; i < side * side; i++) {
            int row = i / side;
            double x = 2.0 * (i % side) / side - 1, y = 2.0 * row / side - 1,
                   up = 2.0 * z / side - 1;
            double radius = sqrt(x * x / 0.55 + y * y / 0.8 + up * up / 0.9) +
                            0.01 * sin(40 * x) * sin(30 * up);
            voxels[(size_t)z * side * side + i] =
                (int16_t)(-1000 + 1040 / (1 + exp(300 * (radius - 1))) +
                          1400 * exp(-pow((radius - 0.9) / 0.025, 2)) + uniform(&seed, -20, 20));
        }
    }
    return voxels;
}

static void time_head(void)
{
    enum { SIDE = 512, PICTURE = 1024, VIEWS = 24 };
    scan head = {"", trc_volume_default(make_head(SIDE), TRC_INT16, (int[]){SIDE, SIDE, SIDE}), 1,
                 0, 0};
    volume_centre(&head.volume, 0.48, 0.48, 0.48);
    trc_image image = {malloc((size_t)4 * PICTURE * PICTURE), PICTURE, PICTURE, false};
    backends both = open_both(&head.volume);
    for (int run = 0; run < 2 * MAP_KINDS; run++) {
        workload work;
        double times[VIEWS];
        workload_init(&work, &head, run / 2, false, TRC_QUALITY_STILL);
        for (int view = 0; view < VIEWS; view++) {
            double angle = 15 * view * TRC_RADIANS_PER_DEGREE;
            trc_camera camera =
                camera_towards(&head.volume, (double[]){cos(angle), sin(angle), 0.3}, false);
            workload_aim(&work, &head.volume, &camera, 1);
            times[view] = -omp_get_wtime();
            draw(&both, work.view, run % 2, &image);
            times[view] += omp_get_wtime();
        }
        trc_sort_values(times, VIEWS);
        printf("  512^3 at 1024^2, Still, %s, %s: %.2f ms\n", run / 2 ? "tissue" : "bone",
               run % 2 ? "GPU" : "CPU", 1000 * times[VIEWS / 2]);
    }
    close_both(&both);
    free(image.rgba);
    free((void *)head.volume.voxels);
}

bool check_volumes(bool timed)
{
    puts("Shear-warp");
    bool same = check_random_scenes();
    same &= check_small_changes();
    same &= check_bands();
    same &= check_lack_of_room();
    if (timed)
        time_head();
    return same;
}
