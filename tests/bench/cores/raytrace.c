/* Times the ray tracer beside Embree, and the parser; docs/performance.md gives the method.
 *   bench_raytrace spd | parse | surface MESH */
#include "bench/cores/inputs.h"
#include "bench/cores/pictures.h"
#include "bench/peers/embree.h"
#include "bench/timing.h"
#include "fixtures/random_scenes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 9, SIDE = 512 };

/* In ms for one side, or as Embree's times over Trocar's. */
typedef struct picture_times {
    double tracing;    /* for a picture from a BVH that is built already */
    double with_build; /* for building the BVH and tracing one picture */
} picture_times;

static picture_times time_trocar(raytrace_fixture *fixture)
{
    picture_times ms;
    double start = omp_get_wtime();
    require_ok(raytrace_fixture_build(fixture));
    require_ok(raytrace_fixture_trace(fixture));
    ms.with_build = ms_since(start);
    start = omp_get_wtime();
    require_ok(raytrace_fixture_trace(fixture));
    ms.tracing = ms_since(start);
    return ms;
}

static picture_times median_times(const picture_times rounds[ROUNDS])
{
    double tracing[ROUNDS], with_build[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        tracing[round] = rounds[round].tracing;
        with_build[round] = rounds[round].with_build;
    }
    return (picture_times){median_of(tracing, ROUNDS), median_of(with_build, ROUNDS)};
}

#ifdef TRC_HAVE_EMBREE
/* Checks Embree's last picture against Trocar's, and returns the PSNR in dB. */
static double check_picture(const embree *peer, const trc_image *ours)
{
    static uint8_t theirs[4 * SIDE * SIDE];
    embree_read_picture(peer, theirs);
    return require_psnr("Embree", ours->rgba, theirs, (size_t)ours->width * ours->height);
}

static picture_times time_embree(embree *peer, embree_tuning tuning, const trc_image *ours)
{
    picture_times ms;
    trc_release_threads(); /* Embree builds on threads of its own. */
    double start = omp_get_wtime();
    embree_build(peer, tuning.with_build);
    embree_trace(peer, tuning.with_build);
    ms.with_build = ms_since(start);
    check_picture(peer, ours);
    if (tuning.tracing.quality != tuning.with_build.quality)
        embree_build(peer, tuning.tracing);
    embree_trace(peer, tuning.tracing); /* This warms the caches, as Trocar's first picture does. */
    start = omp_get_wtime();
    embree_trace(peer, tuning.tracing);
    ms.tracing = ms_since(start);
    return ms;
}

static void print_tuning(embree_tuning tuning)
{
    const char *qualities[] = {"low", "medium", "high"};
    const char *coherences[] = {"none", "eye", "eye and shadow", "all"};
    printf("quality %s, or %s with the build; ", qualities[tuning.tracing.quality],
           qualities[tuning.with_build.quality]);
    if (tuning.tracing.packet_size == 1)
        puts("single rays");
    else
        printf("packets of %d, %s coherent\n", tuning.tracing.packet_size,
               coherences[tuning.tracing.coherence]);
}

/* Prints a row for Trocar and Embree at its fastest, and returns the ratios. The two take turns. */
static picture_times compare(const char *name, raytrace_fixture *fixture, bool smooth)
{
    embree *peer = embree_open(fixture, smooth);
    embree_tuning tuning = embree_tune(peer);
    picture_times our_rounds[ROUNDS], their_rounds[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        our_rounds[round] = time_trocar(fixture);
        their_rounds[round] = time_embree(peer, tuning, &fixture->image);
    }
    picture_times ours = median_times(our_rounds), theirs = median_times(their_rounds);
    picture_times ratios = {theirs.tracing / ours.tracing, theirs.with_build / ours.with_build};
    printf("%-10s %5.1f ms  Embree %5.1f ms %4.2fx  with the build %5.1f ms  Embree %5.1f ms %4.2fx"
           "  %4.1f dB  ",
           name, ours.tracing, theirs.tracing, ratios.tracing, ours.with_build, theirs.with_build,
           ratios.with_build, check_picture(peer, &fixture->image));
    print_tuning(tuning);
    (void)fflush(stdout);
    embree_close(peer);
    return ratios;
}
#else
static picture_times compare(const char *name, raytrace_fixture *fixture,
                             __attribute__((unused)) bool smooth)
{
    picture_times rounds[ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        rounds[round] = time_trocar(fixture);
    picture_times ms = median_times(rounds);
    printf(
        "%-10s %5.1f ms  with the build %5.1f ms  (set TROCAR_OSPRAY to compare with Embree 4)\n",
        name, ms.tracing, ms.with_build);
    return (picture_times){NAN, NAN};
}
#endif

/* The seven scenes of Haines's table come first, and three more of the SPD follow. */
static const char *scene_name(int number)
{
    const char *others[] = {"lattice", "shells", "sombrero"};
    return number < SPD_COUNT ? SPD[number].name : others[number - SPD_COUNT];
}

static void compare_on_spd(void)
{
    picture_times product = {1, 1};
    for (int i = 0; i < SPD_COUNT + 3; i++) {
        raytrace_fixture fixture;
        if (raytrace_fixture_read(&fixture, public_file("nff", scene_name(i), ".nff")) != TRC_OK) {
            puts("The SPD scenes are not in TROCAR_DATA.");
            raytrace_fixture_close(&fixture);
            return;
        }
        picture_times ratios =
            compare(scene_name(i), &fixture, strcmp(scene_name(i), "teapot") == 0);
        product.tracing *= ratios.tracing;
        product.with_build *= ratios.with_build;
        if (i == SPD_COUNT - 1 && !isnan(product.tracing))
            printf("The geometric mean of the seven is %.2fx, and %.2fx with the build.\n",
                   pow(product.tracing, 1.0 / SPD_COUNT), pow(product.with_build, 1.0 / SPD_COUNT));
        raytrace_fixture_close(&fixture);
    }
}

static void compare_on_surface(const char *path, const char *name, double specular)
{
    raytrace_fixture fixture;
    set_up_surface(&fixture, path, specular);
    printf("%zu triangles, ", fixture.mesh.face_count);
    compare(name, &fixture, true);
    raytrace_fixture_close(&fixture);
}

static void time_parser(const char *name, const char *text, size_t size)
{
    double times[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        trc_nff *scene = NULL;
        double start = omp_get_wtime();
        require_ok(trc_nff_parse(text, size, (trc_progress){0}, &scene, NULL));
        times[round] = ms_since(start);
        trc_nff_destroy(scene);
    }
    printf("%-12s %6.1f MB  %4.0f MB/s\n", name, size / 1e6, size / 1e3 / median_of(times, ROUNDS));
}

static void time_parsing(void)
{
    static char text[1 << 21];
    for (int i = 0; i < SPD_COUNT; i++) {
        FILE *file = fopen(public_file("nff", SPD[i].name, ".nff"), "rb");
        if (!file)
            break;
        time_parser(SPD[i].name, text, fread(text, 1, sizeof text, file));
        (void)fclose(file);
    }
    char *large = random_scene_write((random_scene){1, WITH_EVERYTHING, 400000, SIDE, 1, 0});
    time_parser("random", large, strlen(large));
    free(large);
}

int main(int argc, char **argv)
{
    if (argc > 2) {
        compare_on_surface(argv[2], "matt", 0);
        compare_on_surface(argv[2], "mirroring", 0.3);
    } else if (argc > 1 && strcmp(argv[1], "parse") == 0) {
        time_parsing();
    } else {
        compare_on_spd();
    }
    return 0;
}
