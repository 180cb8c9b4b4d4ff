/* Times the lighting core beside its peers; docs/performance.md gives the method.
 *   bench_lighting [spots | lights | mesa-ms]
 * mesa-ms prints only llvmpipe's time, for lighting_view.py. */
#include "bench/peers/lighting_loop.h"
#include "bench/timing.h"
#include "fixtures/random.h"
#include "reference/mesa.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 1024, COUNT = SIDE * SIDE, MOST_LIGHTS = 10000 };

static float positions[COUNT][3], normals[COUNT][3], loop_colors[COUNT][3], irradiance[COUNT];
static uint8_t colors[COUNT][3];
static trc_light lights[MOST_LIGHTS];
static trc_vertices vertices = {COUNT, {positions, TRC_FLOAT32, 3}, {normals, TRC_FLOAT32, 3}, {0}};
static trc_illumination illumination = {
    .lights = lights,
    .light_count = LOOP_LIGHTS,
    .global_ambient = {0.05, 0.05, 0.05},
    .material = {{0}, {1, 1, 1}, {0.3, 0.4, 0.5}, {0.4, 0.4, 0.4}, 20.5, TRC_BLINN},
    .eye = {0, 0, 6}};

/* Places the vertices on a unit sphere, either ring by ring or in random order. */
static void place_vertices(bool shuffled)
{
    uint64_t seed = 1;
    for (int i = 0; i < COUNT; i++) {
        int number = shuffled ? random_below(&seed, COUNT) : i, ring = number / SIDE;
        double around = number % SIDE * 2 * M_PI / SIDE, down = ring * M_PI / SIDE;
        const double point[3] = {sin(down) * cos(around), sin(down) * sin(around), cos(down)};
        for (int axis = 0; axis < 3; axis++)
            positions[i][axis] = normals[i][axis] = (float)point[axis];
    }
}

static void place_lights(void)
{
    for (trc_light *light = lights; light < lights + MOST_LIGHTS; light++) {
        *light = (trc_light){.color = {1, 1, 1},
                             .intensity = 1,
                             .positional = true,
                             .cone_angle = 60,
                             .exponent = 2.5,
                             .attenuation = {1, 0.1, 0.01},
                             .ambient = {0.02, 0.02, 0.02}};
        for (int axis = 0; axis < 3; axis++)
            light->position[axis] = 8 * drand48() - 4;
    }
}

static void run_trocar(void)
{
    if (trc_light_vertices(&illumination, &vertices, colors[0], irradiance, NULL) != TRC_OK)
        abort();
}

static void run_loop(void)
{
    light_in_a_loop(&illumination, &vertices, loop_colors);
}

static void run_mesa(void)
{
    mesa_light(vertices.count);
}

static double median_ms(void (*run)(void), int rounds)
{
    double times[64];
    for (int round = 0; round < rounds; round++) {
        double start = omp_get_wtime();
        run();
        times[round] = ms_since(start);
    }
    trc_release_threads(); /* They would spin during a peer's turn. */
    return median_of(times, rounds);
}

static double median_ms_on_one_thread(void (*run)(void), int rounds)
{
    int threads = omp_get_max_threads();
    omp_set_num_threads(1);
    double ms = median_ms(run, rounds);
    omp_set_num_threads(threads);
    return ms;
}

/* Returns the greatest difference between Trocar's colours and the loop's, in 255ths. */
static double greatest_difference(void)
{
    double greatest = 0;
    for (int i = 0; i < COUNT; i++)
        for (int channel = 0; channel < 3; channel++)
            greatest = fmax(greatest, fabs(colors[i][channel] - 255.0 * loop_colors[i][channel]));
    return greatest;
}

/* llvmpipe is the stronger peer. It lights vertices with SIMD, but on the calling thread alone. */
static void compare(bool shuffled)
{
    place_vertices(shuffled);
    mesa_open(&illumination, &vertices);
    double loop = median_ms(run_loop, 5), mesa = median_ms(run_mesa, 9);
    double ours = median_ms(run_trocar, 63), one_thread = median_ms_on_one_thread(run_trocar, 63);
    printf("8 spots, %-8s %5.2f ms  %.8s %5.1f ms %4.1fx  both on one thread %5.2f ms %4.1fx\n",
           shuffled ? "shuffled" : "in rings", ours, mesa_name(), mesa, mesa / ours, one_thread,
           mesa / one_thread);
    printf("  a textbook loop, scalar and on one thread, %.0f ms %.1fx; colours within %.1f/255\n",
           loop, loop / ours, greatest_difference());
    mesa_close();
}

static void print_mesa_ms(void)
{
    place_vertices(false);
    mesa_open(&illumination, &vertices);
    printf("%.1f\n", median_ms(run_mesa, 9));
    mesa_close();
}

/* Prints how the cost of a vertex and a light varies with the number of lights. */
static void scale_lights(size_t count)
{
    vertices.count = count;
    printf("%7zu vertices, ns a vertex and light:", count);
    for (illumination.light_count = 1; illumination.light_count <= MOST_LIGHTS;
         illumination.light_count *= 10) {
        double pairs = (double)count * illumination.light_count;
        printf("  %d: %.2f", illumination.light_count,
               median_ms(run_trocar, pairs > 1e8 ? 1 : 31) * 1e6 / pairs);
    }
    puts("");
}

int main(int argc, char **argv)
{
    const char *wanted = argc > 1 ? argv[1] : "";
    place_lights();
    for (int shuffled = 0; shuffled < 2 && (!*wanted || strcmp(wanted, "spots") == 0); shuffled++)
        compare(shuffled);
    if (strcmp(wanted, "mesa-ms") == 0)
        print_mesa_ms();
    place_vertices(true);
    for (size_t count = 256; count <= COUNT && (!*wanted || strcmp(wanted, "lights") == 0);
         count *= 64)
        scale_lights(count);
    return 0;
}
