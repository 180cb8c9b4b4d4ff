/* Times the ray tracer beside Embree, and the parser; docs/performance.md gives the method.
 *   bench_raytrace spd | parse | surface MESH */
#include "base/statistics.h"
#include "bench/cases.h"
#include "bench/embree.h"
#include "fixtures/random_scenes.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 9, SIDE = 512 };

static double since(double start)
{
    return 1000 * (omp_get_wtime() - start);
}

static double median(double times[ROUNDS])
{
    trc_sort_values(times, ROUNDS);
    return times[ROUNDS / 2];
}

/* Prints a row, and gives the ratio to Embree's single rays, or NaN without Embree. */
static double race(const char *name, raytrace_fixture *fixture, __attribute__((unused)) bool smooth)
{
    enum { FIRST, LATER, PEER_FIRST, SINGLE, PACKETS, KINDS };
    double times[KINDS][ROUNDS] = {0}, ms[KINDS], start = 0, psnr = NAN;
#ifdef TRC_HAVE_EMBREE
    embree *peer = embree_open(fixture, smooth);
#endif
    for (int round = 0; round < ROUNDS; round++) {
        for (int kind = FIRST; kind <= LATER; kind++) {
            start = omp_get_wtime();
            must(kind == FIRST ? raytrace_fixture_build(fixture) : TRC_OK);
            must(raytrace_fixture_trace(fixture));
            times[kind][round] = since(start);
        }
#ifdef TRC_HAVE_EMBREE
        trc_release_threads(); /* Embree builds on threads of its own */
        for (int kind = PEER_FIRST; kind <= PACKETS; kind++) {
            start = omp_get_wtime();
            if (kind == PEER_FIRST)
                embree_build(peer);
            embree_render(peer, kind == PACKETS, NULL);
            times[kind][round] = since(start);
        }
#endif
    }
#ifdef TRC_HAVE_EMBREE
    static uint8_t picture[4 * SIDE * SIDE];
    embree_render(peer, false, picture);
    psnr = picture_psnr(picture, fixture->image.rgba,
                        (size_t)fixture->image.width * fixture->image.height);
    embree_close(peer);
#endif
    for (int kind = 0; kind < KINDS; kind++)
        ms[kind] = times[kind][0] > 0 ? median(times[kind]) : NAN;
    printf(
        "%-12s %6.1f ms  Embree %6.1f ms %4.1fx  packets %6.1f ms %4.1fx  with the build %6.1f ms "
        "%4.1fx  %4.1f dB\n",
        name, ms[LATER], ms[SINGLE], ms[SINGLE] / ms[LATER], ms[PACKETS], ms[PACKETS] / ms[LATER],
        ms[FIRST], ms[PEER_FIRST] / ms[FIRST], psnr);
    return ms[SINGLE] / ms[LATER];
}

/* The last three are not in Haines's table. */
static const char *scene_name(int number)
{
    const char *others[] = {"lattice", "shells", "sombrero"};
    return number < SPD_COUNT ? SPD[number].name : others[number - SPD_COUNT];
}

static void race_scenes(void)
{
    double product = 1;
    for (int i = 0; i < SPD_COUNT + 3; i++) {
        raytrace_fixture fixture;
        if (raytrace_fixture_read(&fixture, public_file("nff", scene_name(i), ".nff")) != TRC_OK) {
            puts("The SPD scenes are not in TROCAR_DATA.");
            raytrace_fixture_close(&fixture);
            return;
        }
        product *= race(scene_name(i), &fixture, strcmp(scene_name(i), "teapot") == 0);
        if (i == SPD_COUNT - 1)
            printf("The geometric mean of the seven is %.1fx.\n", pow(product, 1.0 / SPD_COUNT));
        raytrace_fixture_close(&fixture);
    }
}

static void race_surface(const char *path, const char *name, double specular)
{
    raytrace_fixture fixture;
    set_up_surface(&fixture, path, specular);
    printf("%zu triangles, ", fixture.mesh.face_count);
    race(name, &fixture, true);
    raytrace_fixture_close(&fixture);
}

static void time_parser(const char *name, const char *text, size_t size)
{
    double times[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        trc_nff *scene = NULL;
        double start = omp_get_wtime();
        must(trc_nff_parse(text, size, (trc_progress){0}, &scene, NULL));
        times[round] = since(start);
        trc_nff_destroy(scene);
    }
    printf("%-12s %6.1f MB  %4.0f MB/s\n", name, size / 1e6, size / 1e3 / median(times));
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
        race_surface(argv[2], "matt", 0);
        race_surface(argv[2], "mirroring", 0.3);
    } else if (argc > 1 && strcmp(argv[1], "parse") == 0) {
        time_parsing();
    } else {
        race_scenes();
    }
    return 0;
}
