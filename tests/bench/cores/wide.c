/* Measures the C side of one row of wide.py's table.
 *   bench_wide interactive | still | chainmail | grab VOLUME
 *   bench_wide lighting | tune-embree MESH
 *   bench_wide raytrace MESH [EMBREE'S SETTINGS, as tune-embree prints them]
 * It prints four times in ms: Trocar's first and later calls, and then the peer's, which are NaN if
 * the peer is missing. A first call also builds whatever the later ones keep, but loads no library.
 */
#include "bench/cores/inputs.h"
#include "bench/cores/pictures.h"
#include "bench/peers/embree.h"
#include "bench/peers/ospray.h"
#include "bench/peers/volpack.h"
#include "bench/timing.h"
#include "reference/mesa.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 512, PIXELS = SIDE * SIDE, LATER_CALLS = 8, LIGHTS = 8 };

static scan input_scan;
static workload work;
static uint8_t our_picture[4 * PIXELS];
static const uint8_t *their_picture;
static chainmail_fixture surgery;
static raytrace_fixture surface;
static trc_light lights[LIGHTS];
static trc_illumination illumination = {
    lights, LIGHTS, .material = {{0}, {1, 1, 1}, {0.3, 0.4, 0.5}, {0.4, 0.4, 0.4}, 20.5, TRC_BLINN},
    .eye = {122, -600, 80}};
static trc_vertices vertices;

/* Does a feature's work once. Call 0 is the first. */
typedef void call_function(int call);

/* Prints the median time of the calls from `first` to `last`. */
static void print_median(call_function *function, int first, int last)
{
    double times[1 + LATER_CALLS];
    for (int call = first; call <= last; call++) {
        double start = omp_get_wtime();
        function(call);
        times[call] = ms_since(start);
    }
    printf("%g ", median_of(times + first, last + 1 - first));
}

static void print_times(call_function *function)
{
    print_median(function, 0, 0);
    print_median(function, 1, LATER_CALLS);
    trc_release_threads();
}

static void print_missing_peer(void)
{
    printf("nan nan ");
}

static trc_camera camera_for(int call)
{
    return orbit_camera(&input_scan, call, work.view.quality == TRC_QUALITY_INTERACTIVE);
}

static void draw(int call)
{
    static trc_shearwarp *renderer;
    if (call == 0)
        require_ok(trc_shearwarp_create(&input_scan.volume, &renderer, NULL));
    trc_camera camera = camera_for(call);
    workload_aim(&work, &input_scan.volume, &camera, 1);
    trc_image image = {our_picture, SIDE, SIDE, false};
    require_ok(trc_shearwarp_render(renderer, &work.view, &image, NULL));
}

static void draw_in_volpack(int call)
{
    static volpack *peer;
    if (call == 0) {
        peer = volpack_open(&input_scan, SIDE);
        volpack_set_opacity(peer, &work, true);
    }
    trc_camera camera = camera_for(call);
    their_picture = volpack_render(peer, &camera);
}

static void draw_in_ospray(int call)
{
    static ospray *peer;
    if (call == 0)
        peer = ospray_open(&input_scan, &work, SIDE);
    trc_camera camera = camera_for(call);
    their_picture = ospray_render(peer, &camera);
}

static void compare_volume_rendering(bool still)
{
    workload_init(&work, &input_scan, MAP_TISSUE, true,
                  still ? TRC_QUALITY_STILL : TRC_QUALITY_INTERACTIVE);
    print_times(draw);
    if (still && !ospray_load()) {
        print_missing_peer();
        return;
    }
    print_times(still ? draw_in_ospray : draw_in_volpack);
    require_overlap(still ? "OSPRay" : "VolPack", our_picture, their_picture, PIXELS);
}

/* A drag reuses the grab's timestamps. It also relaxes the lattice and resamples the volume. */
static void drag(int call)
{
    surgery.setup.fraction = 1 - 0.001 * call;
    require_ok(chainmail_fixture_update(&surgery));
}

/* A new grab with no relaxation or resampling does the same job as the paper's sweep. */
static void grab(__attribute__((unused)) int call)
{
    surgery.setup.relaxation = 0;
    grab_again(&surgery);
    require_ok(chainmail_fixture_solve(&surgery));
}

/* The sweep's first call includes building its lattice. A later one is its passes alone. */
static void print_sweep_times(const paper_case *pull)
{
    double start = omp_get_wtime();
    free(paper_solve(pull, true).nodes);
    double first_ms = ms_since(start);
    paper_result later = paper_solve(pull, true);
    free(later.nodes);
    printf("%g %g ", first_ms, 1000 * later.seconds);
}

/* After the times, prints the filter's Tissues and Pulls for the same job in ParaView. */
static void compare_chainmail(call_function *ours)
{
    paper_case pull = set_up_pull(&input_scan, &surgery);
    print_times(ours);
    print_sweep_times(&pull);
    for (int row = 0; row < surgery.setup.tissue_count; row++) {
        const trc_tissue *tissue = &surgery.tissues[row];
        printf("%.9g %.9g %.9g %.9g ", tissue->lowest, tissue->stretch, tissue->compression,
               tissue->shear);
    }
    const double *point = surgery.pulls[0].grab, *move = surgery.pulls[0].move;
    printf("%.9g %.9g %.9g %.9g %.9g %.9g %.9g", point[0], point[1], point[2], move[0], move[1],
           move[2], surgery.pulls[0].radius);
}

static void light(int call)
{
    static void *colors, *irradiance;
    if (call == 0) {
        colors = allocate_array(vertices.count, 3);
        irradiance = allocate_array(vertices.count, sizeof(float));
    }
    require_ok(trc_light_vertices(&illumination, &vertices, colors, irradiance, NULL));
}

static void light_in_mesa(int call)
{
    if (call == 0)
        mesa_open(&illumination, &vertices);
    mesa_light(vertices.count);
}

static void compare_lighting(void)
{
    size_t count = surface.mesh.point_count;
    float *positions = allocate_array(count, sizeof(float[3]));
    for (size_t i = 0; i < 3 * count; i++)
        positions[i] = (float)surface.mesh.positions[i / 3][i % 3];
    vertices = (trc_vertices){
        count, {positions, TRC_FLOAT32, 3}, {surface.mesh.normals, TRC_FLOAT32, 3}, {0}};
    for (int i = 0; i < LIGHTS; i++)
        lights[i] = (trc_light){.position = {122 + 300 * cos(i), 122 + 300 * sin(i), 60 * i - 100},
                                .focal_point = {122, 122, 80},
                                .color = {1, 1, 1},
                                .intensity = 0.2,
                                .positional = true,
                                .cone_angle = 60,
                                .exponent = 2.5,
                                .attenuation = {1, 1e-3, 1e-6}};
    print_times(light);
    /* A context with no vertices starts Mesa's driver before the clock does. */
    mesa_open(&illumination, &(trc_vertices){0});
    mesa_close();
    print_times(light_in_mesa);
}

static void trace(int call)
{
    if (call == 0)
        require_ok(raytrace_fixture_build(&surface));
    require_ok(raytrace_fixture_trace(&surface));
}

#ifdef TRC_HAVE_EMBREE
static embree *embree_peer;
static embree_tuning tuning;

/* Tuning has a process of its own, so that Embree's first call is as cold as Trocar's. */
static void print_embree_tuning(void)
{
    tuning = embree_tune(embree_open(&surface, true));
    printf("%d %d %d %d", tuning.with_build.quality, tuning.tracing.quality,
           tuning.tracing.packet_size, tuning.tracing.coherence);
}

static void trace_in_embree(int call)
{
    if (call == 0)
        embree_build(embree_peer, tuning.with_build);
    embree_trace(embree_peer, tuning.tracing);
}

static void print_embree_times(int setting_count, char **settings)
{
    int numbers[4];
    if (setting_count != 4)
        exit(2);
    for (int i = 0; i < 4; i++)
        numbers[i] = (int)strtol(settings[i], NULL, 10);
    tuning.with_build = (embree_settings){numbers[0], numbers[2], numbers[3]};
    tuning.tracing = (embree_settings){numbers[1], numbers[2], numbers[3]};
    embree_peer = embree_open(&surface, true);
    print_median(trace_in_embree, 0, 0);
    embree_build(embree_peer, tuning.tracing);
    print_median(trace_in_embree, 1, LATER_CALLS);
    static uint8_t picture[4 * PIXELS];
    embree_read_picture(embree_peer, picture);
    require_psnr("Embree", surface.image.rgba, picture, PIXELS);
}
#else
static void print_embree_tuning(void) {}

static void print_embree_times(__attribute__((unused)) int setting_count,
                               __attribute__((unused)) char **settings)
{
    print_missing_peer();
}
#endif

/* The file has the volume's three sizes and its spacing as doubles, and then its voxels as int16_t,
 * with values from 0 to 255. */
static void read_volume(const char *path)
{
    FILE *file = fopen(path, "rb");
    double header[4];
    if (!file || fread(header, sizeof header, 1, file) != 1)
        abort();
    const int size[3] = {(int)header[0], (int)header[1], (int)header[2]};
    const void *voxels = read_array(file, trc_box_count(trc_box_of_size(size)), sizeof(int16_t));
    (void)fclose(file);
    input_scan = (scan){"", trc_volume_default(voxels, TRC_INT16, size), 1, 0, 255};
    volume_centre(&input_scan.volume, header[3], header[3], header[3]);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    const char *feature = argv[1], *path = argv[2];
    if (strcmp(feature, "interactive") == 0 || strcmp(feature, "still") == 0) {
        read_volume(path);
        compare_volume_rendering(strcmp(feature, "still") == 0);
    } else if (strcmp(feature, "chainmail") == 0 || strcmp(feature, "grab") == 0) {
        read_volume(path);
        compare_chainmail(strcmp(feature, "grab") == 0 ? grab : drag);
    } else if (strcmp(feature, "lighting") == 0) {
        set_up_surface(&surface, path, 0);
        compare_lighting();
    } else if (strcmp(feature, "tune-embree") == 0) {
        set_up_surface(&surface, path, 0);
        print_embree_tuning();
    } else if (strcmp(feature, "raytrace") == 0) {
        set_up_surface(&surface, path, 0);
        print_times(trace);
        print_embree_times(argc - 3, argv + 3);
    } else {
        return 2;
    }
    return 0;
}
