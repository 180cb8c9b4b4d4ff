/* The C side of one row of wide.py's table: bench_wide FEATURE FILE
 * Prints, in ms, Trocar's first and later calls and then the peer's, and perhaps the case. */
#include "base/statistics.h"
#include "bench/cases.h"
#include "bench/embree.h"
#include "bench/peers.h"
#include "reference/mesa.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 512, LATER_CALLS = 8, LAMPS = 8 };

static scan volume;
static workload work;
static chainmail_fixture surgery;
static paper_case pull;
static raytrace_fixture surface;
static trc_light lamps[LAMPS];
static trc_illumination illumination = {
    lamps, LAMPS, .material = {{0}, {1, 1, 1}, {0.3, 0.4, 0.5}, {0.4, 0.4, 0.4}, 20.5, TRC_BLINN},
    .eye = {122, -600, 80}};
static trc_vertices vertices;

/* Call 0 makes whatever the later ones keep. */
static void time_calls(void (*contender)(int call), int later_calls)
{
    double times[1 + LATER_CALLS];
    for (int call = 0; call <= later_calls; call++) {
        double start = omp_get_wtime();
        contender(call);
        times[call] = 1000 * (omp_get_wtime() - start);
    }
    trc_sort_values(times + 1, later_calls);
    printf("%g %g ", times[0], (times[(1 + later_calls) / 2] + times[1 + later_calls / 2]) / 2);
    trc_release_threads();
}

static trc_camera orbit(int call)
{
    double angle = (80 + 40 * call) * TRC_RADIANS_PER_DEGREE;
    return camera_towards(&volume.volume, (double[]){sin(angle), -cos(angle), 0.2},
                          work.view.quality == TRC_QUALITY_INTERACTIVE);
}

static void draw(int call)
{
    static trc_shearwarp *renderer;
    static uint8_t pixels[4 * SIDE * SIDE];
    must(call ? TRC_OK : trc_shearwarp_create(&volume.volume, &renderer, NULL));
    trc_camera camera = orbit(call);
    workload_aim(&work, &volume.volume, &camera, 1);
    must(trc_shearwarp_render(renderer, &work.view, &(trc_image){pixels, SIDE, SIDE, false}, NULL));
}

static void draw_in_volpack(int call)
{
    static volpack *peer;
    if (call == 0)
        volpack_classify(peer = volpack_open(&volume, SIDE), &work);
    volpack_render(peer, 80 + 40 * call);
}

static void draw_in_ospray(int call)
{
    static ospray *peer;
    if (call == 0 && !(peer = ospray_open(&volume, &work, SIDE)))
        exit(0);
    trc_camera camera = orbit(call);
    ospray_render(peer, &camera);
}

static void drag(int call)
{
    surgery.setup.fraction = 1 - 0.001 * call;
    must(chainmail_fixture_update(&surgery));
}

static void drag_as_the_paper(__attribute__((unused)) int call)
{
    free(paper_solve(&pull, true).nodes);
}

static void light(int call)
{
    static void *colors, *irradiance;
    if (call == 0)
        colors = read_rows(NULL, vertices.count, 3),
        irradiance = read_rows(NULL, vertices.count, sizeof(float));
    must(trc_light_vertices(&illumination, &vertices, colors, irradiance, NULL));
}

static void light_in_mesa(int call)
{
    if (call == 0)
        mesa_open(&illumination, &vertices);
    mesa_light(vertices.count);
}

static void trace(int call)
{
    must(call ? TRC_OK : raytrace_fixture_build(&surface));
    must(raytrace_fixture_trace(&surface));
}

#ifdef TRC_HAVE_EMBREE
static void trace_in_embree(int call)
{
    static embree *peer;
    if (call == 0)
        embree_build(peer = embree_open(&surface, true));
    embree_render(peer, true, NULL);
}
#endif

static void race_on_surface(const char *feature)
{
    if (strcmp(feature, "raytrace") == 0) {
        time_calls(trace, LATER_CALLS);
#ifdef TRC_HAVE_EMBREE
        time_calls(trace_in_embree, LATER_CALLS);
#endif
        return;
    }
    size_t count = surface.mesh.point_count;
    float *positions = read_rows(NULL, count, sizeof(float[3]));
    for (size_t i = 0; i < 3 * count; i++)
        positions[i] = (float)surface.mesh.positions[i / 3][i % 3];
    vertices = (trc_vertices){
        count, {positions, TRC_FLOAT32, 3}, {surface.mesh.normals, TRC_FLOAT32, 3}, {0}};
    for (int i = 0; i < LAMPS; i++)
        lamps[i] = (trc_light){{122 + 300 * cos(i), 122 + 300 * sin(i), 60 * i - 100},
                               {122, 122, 80},
                               {1, 1, 1},
                               0.2,
                               true,
                               .cone_angle = 60,
                               .exponent = 2.5,
                               .attenuation = {1, 1e-3, 1e-6}};
    time_calls(light, LATER_CALLS);
    time_calls(light_in_mesa, 3);
}

/* Its size and spacing as doubles, and then values from 0 to 255 as int16_t. */
static void read_volume(const char *path)
{
    FILE *file = fopen(path, "rb");
    double shape[4];
    if (!file || fread(shape, sizeof shape, 1, file) != 1)
        abort();
    const int size[3] = {(int)shape[0], (int)shape[1], (int)shape[2]};
    const void *voxels = read_rows(file, trc_box_count(trc_box_of_size(size)), sizeof(int16_t));
    (void)fclose(file);
    volume = (scan){"", trc_volume_default(voxels, TRC_INT16, size), 1, 0, 255};
    volume_centre(&volume.volume, shape[3], shape[3], shape[3]);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    if (strcmp(argv[1], "lighting") == 0 || strcmp(argv[1], "raytrace") == 0) {
        set_up_surface(&surface, argv[2], 0);
        race_on_surface(argv[1]);
        return 0;
    }
    read_volume(argv[2]);
    if (strcmp(argv[1], "chainmail") == 0) {
        pull = set_up_pull(&volume, &surgery);
        time_calls(drag, LATER_CALLS);
        time_calls(drag_as_the_paper, 1);
        for (size_t i = 0; i < 8; i++)
            printf("%.9g ", ((const double *)(const void *)surgery.tissues)[i]);
        for (size_t i = 0; i < 7; i++)
            printf("%.9g ", ((const double *)(const void *)surgery.pulls)[i]);
        return 0;
    }
    bool still = strcmp(argv[1], "still") == 0;
    workload_init(&work, &volume, MAP_TISSUE, true,
                  still ? TRC_QUALITY_STILL : TRC_QUALITY_INTERACTIVE);
    time_calls(draw, LATER_CALLS);
    time_calls(still ? draw_in_ospray : draw_in_volpack, LATER_CALLS);
    return 0;
}
