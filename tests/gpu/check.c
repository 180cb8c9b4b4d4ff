/* Compares the GPU's pictures with the CPU's, and times each shape of thread block.
 *
 * Usage: gpu_check [--quick] [SCENE.nff ...] */
#include "base/statistics.h"
#include "cuda/gpu.h"
#include "cuda/gpu_world.h"
#include "cuda/self_test.h"
#include "fixtures/random_scenes.h"
#include "fixtures/raytrace.h"
#include "gpu/check_volumes.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NO_GPU = 77, ROUNDS = 15 };

static const int BLOCKS[][2] = {{2, 2},  {4, 4},  {8, 4},   {8, 8},   {16, 4},
                                {16, 8}, {32, 4}, {16, 16}, {32, 16}, {32, 32}};

/* Two copies of one scene, because the CPU and the GPU need BVHs of different widths. */
typedef struct pair {
    raytrace_fixture cpu, gpu;
    trc_gpu_world *copy;
} pair;

static void must(const raytrace_fixture *fixture, trc_status status)
{
    if (status == TRC_OK)
        return;
    puts(fixture->error.message);
    exit(EXIT_FAILURE);
}

static void trace_on_gpu(pair *pair, const int block[2])
{
    raytrace_fixture *gpu = &pair->gpu;
    must(gpu,
         trc_gpu_raytrace(pair->copy, &gpu->view, block, &gpu->image, &gpu->counts, &gpu->error));
}

static bool near(uint64_t a, uint64_t b)
{
    return fabs((double)a - (double)b) <= 3 + 1e-3 * (double)b;
}

static bool compare(pair *pair, const char *label, const int block[2])
{
    raytrace_fixture *cpu = &pair->cpu, *gpu = &pair->gpu;
    size_t pixels = (size_t)cpu->image.width * cpu->image.height, differing = 0;
    must(cpu, raytrace_fixture_trace(cpu));
    trace_on_gpu(pair, block);
    for (size_t i = 0; i < pixels; i++) {
        bool differs =
            cpu->view.depths && !(fabsf(cpu->view.depths[i] - gpu->view.depths[i]) < 1e-4F);
        for (size_t byte = 4 * i; byte < 4 * i + 4; byte++)
            differs |= abs(cpu->image.rgba[byte] - gpu->image.rgba[byte]) > 8;
        differing += differs;
    }
    double psnr = picture_psnr(cpu->image.rgba, gpu->image.rgba, pixels);
    const trc_ray_counts *a = &gpu->counts, *b = &cpu->counts;
    bool same = psnr >= 40 && differing <= pixels / 200 && near(a->eye_hits, b->eye_hits) &&
                near(a->reflections, b->reflections) && near(a->refractions, b->refractions) &&
                near(a->shadows, b->shadows);
    printf("  %-24s %5.1f dB  %s\n", label, psnr, same ? "same" : "DIFFERENT");
    return same;
}

/* Changes the materials, which the GPU then has to upload, and turns on the features that NFF
 * scenes leave unused: a colour ramp, opacity, spot and directional lights, Fresnel and depths. */
static void make_translucent(raytrace_fixture *fixture)
{
    static const uint8_t ramp[4][4] = {{255, 90, 0, 255}, {0, 255, 90, 140}, {90, 0, 255, 255}};
    fixture->material.materials = NULL;
    fixture->material.ramp = (trc_ramp){(const float(*)[2])fixture->mesh.normals, ramp, 3};
    fixture->material.finish = (trc_finish){{1, 1, 1}, 0.7, 0.2, 0.8, 0.3, 30, 0.1, 1.2};
    must(fixture, trc_world_coat(fixture->world, &fixture->material, &fixture->error));
    fixture->lights[0].cone_angle = 25;
    fixture->lights[0].exponent = 30;
    memcpy(fixture->lights[0].focal_point, fixture->camera.focal_point,
           sizeof fixture->camera.focal_point);
    fixture->lights[1].positional = false;
    fixture->view.fresnel = fixture->image.straight_alpha = true;
    fixture->view.background[3] = 0;
    fixture->view.depths =
        calloc((size_t)fixture->image.width * fixture->image.height, sizeof(float));
}

static double median_ms(pair *pair, const int block[2])
{
    double times[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        double start = omp_get_wtime();
        if (block)
            trace_on_gpu(pair, block);
        else
            must(&pair->cpu, raytrace_fixture_trace(&pair->cpu));
        times[round] = omp_get_wtime() - start;
    }
    trc_sort_values(times, ROUNDS);
    return 1000 * times[ROUNDS / 2];
}

static bool check(pair *pair, const char *name, bool timed)
{
    printf("%s, %d x %d\n", name, pair->cpu.image.width, pair->cpu.image.height);
    must(&pair->gpu, trc_gpu_world_create(pair->gpu.world, &pair->copy, &pair->gpu.error));
    bool same = compare(pair, "SPD", NULL);
    if (timed) {
        printf("  ms a picture: CPU on %d threads %.2f", omp_get_max_threads(),
               median_ms(pair, NULL));
        for (size_t i = 0; i < sizeof BLOCKS / sizeof *BLOCKS; i++)
            printf(", %dx%d %.2f", BLOCKS[i][0], BLOCKS[i][1], median_ms(pair, BLOCKS[i]));
        puts("");
    }
    pair->cpu.view.sampling = pair->gpu.view.sampling = TRC_SAMPLE_ADAPTIVE;
    same &= compare(pair, "Adaptive, 32x32", (int[]){32, 32});
    pair->cpu.view.turn = pair->gpu.view.turn = 1;
    pair->cpu.view.turns = pair->gpu.view.turns = 2;
    same &= compare(pair, "the second of two turns", NULL);
    pair->cpu.view.turn = pair->gpu.view.turn = 0;
    pair->cpu.view.turns = pair->gpu.view.turns = 1;
    make_translucent(&pair->cpu);
    make_translucent(&pair->gpu);
    same &= compare(pair, "translucent, Adaptive", NULL);
    pair->cpu.view.sampling = pair->gpu.view.sampling = TRC_SAMPLE_CENTER;
    same &= compare(pair, "translucent, Center, 3x5", (int[]){3, 5});
    pair->cpu.view.surfaces = pair->gpu.view.surfaces = TRC_SURFACES_OPAQUE;
    same &= compare(pair, "opaque surfaces", NULL);
    static const float limits[] = {0.2F, 0.6F, 0.9F, 1};
    for (raytrace_fixture *fixture = &pair->cpu; fixture;
         fixture = fixture == &pair->cpu ? &pair->gpu : NULL) {
        fixture->view.surfaces = TRC_SURFACES_TRANSLUCENT;
        fixture->view.depth_limits = limits;
        fixture->view.depth_limit_size[0] = fixture->view.depth_limit_size[1] = 2;
    }
    same &= compare(pair, "translucent surfaces", NULL);
    trc_gpu_world_destroy(pair->copy);
    for (raytrace_fixture *fixture = &pair->cpu; fixture;
         fixture = fixture == &pair->cpu ? &pair->gpu : NULL) {
        free(fixture->view.depths);
        raytrace_fixture_close(fixture);
    }
    return same;
}

static bool check_own(const char *name, random_scene wanted, int width, bool timed)
{
    pair pair;
    char *text = random_scene_write(wanted);
    for (raytrace_fixture *fixture = &pair.cpu; fixture;
         fixture = fixture == &pair.cpu ? &pair.gpu : NULL) {
        must(fixture, raytrace_fixture_parse(fixture, text, strlen(text)));
        must(fixture, raytrace_fixture_resize(fixture, width, wanted.side));
    }
    free(text);
    return check(&pair, name, timed);
}

/* Runs the self-tests. The host's imitation of a GPU can also be told to corrupt its results, which
 * they must detect. */
static bool check_self_tests(bool pretended)
{
    trc_error error = {"passed"};
    bool right =
        trc_gpu_test_shearwarp(&error) == TRC_OK && trc_gpu_test_raytrace(&error) == TRC_OK;
    printf("Self-tests: %s\n", error.message);
    if (pretended) {
        setenv("PRETEND_GPU_GARBLES", "1", 1);
        right &= trc_gpu_test_shearwarp(NULL) != TRC_OK && trc_gpu_test_raytrace(NULL) != TRC_OK;
        unsetenv("PRETEND_GPU_GARBLES");
    }
    return right;
}

int main(int argc, char **argv)
{
    char name[TRC_GPU_NAME_SIZE];
    trc_error error;
    if (trc_gpu_find(name, &error) != TRC_OK) {
        puts(error.message);
        return NO_GPU;
    }
    printf("On %s\n", name);
    bool quick = argc > 1 && strcmp(argv[1], "--quick") == 0;
    bool same = check_self_tests(strstr(name, "the host"));
    for (int i = 1 + quick; i < argc; i++) {
        pair pair;
        must(&pair.cpu, raytrace_fixture_read(&pair.cpu, argv[i]));
        must(&pair.gpu, raytrace_fixture_read(&pair.gpu, argv[i]));
        same &= check(&pair, argv[i], !quick);
    }
    if (argc == 1 + quick) {
        int side = quick ? 96 : 512, count = quick ? 500 : 8000;
        same &=
            check_own("spheres", (random_scene){1, WITH_SPHERES, count, side, 1, 0}, side, !quick);
        same &= check_own("polygons", (random_scene){2, WITH_POLYGONS, count, side, 1, 0}, side,
                          !quick);
        same &= check_own("every shape", (random_scene){3, WITH_EVERYTHING, count, side, 1e3, 1e8},
                          side, !quick);
        same &= check_own("two bands", (random_scene){4, WITH_SPHERES, 20, 70, 1, 0}, 16000, false);
    }
    same &= check_volumes(!quick);
    puts(same ? "The GPU agrees with the CPU." : "The GPU DISAGREES with the CPU.");
    return same ? EXIT_SUCCESS : EXIT_FAILURE;
}
