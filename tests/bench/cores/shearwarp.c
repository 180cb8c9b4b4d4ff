/* Times the shear-warp core beside its peers; docs/performance.md gives the method.
 *   bench_shearwarp [interactive | edit | axis | still | memory | path-ms] */
#include "bench/cores/inputs.h"
#include "bench/cores/pictures.h"
#include "bench/peers/ospray.h"
#include "bench/peers/volpack.h"
#include "bench/timing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { FRAMES = 8, MOST_ROUNDS = 15, USUAL_SIDE = 512, LARGEST_SIDE = 1024 };

/* One of VolPack's ways to follow an edit of the transfer function; see volpack.h. */
typedef struct volpack_method {
    const char *name;
    int octree_leaf_side;
    bool preclassify;
} volpack_method;

typedef struct benchmark {
    const scan *scan;
    map_kind kind;
    workload work;
    int side; /* of the picture, in pixels */
    trc_shearwarp *trocar;
    volpack *volpack;
    volpack_method volpack_method;
    ospray *ospray;
} benchmark;

/* Draws a frame of the orbit, and returns its pixels. Frame -1 warms up, and is not timed. */
typedef const uint8_t *frame_function(benchmark *bench, int frame);

static bool is_interactive(const benchmark *bench)
{
    return bench->work.view.quality == TRC_QUALITY_INTERACTIVE;
}

static const uint8_t *trocar_render(benchmark *bench, trc_camera camera)
{
    static uint8_t pixels[4 * LARGEST_SIDE * LARGEST_SIDE];
    workload_aim(&bench->work, &bench->scan->volume, &camera, 1);
    trc_image image = {pixels, bench->side, bench->side, false};
    require_ok(trc_shearwarp_render(bench->trocar, &bench->work.view, &image, NULL));
    return pixels;
}

/* Interactive frames are parallel projections, as VolPack draws no others. */
static const uint8_t *trocar_frame(benchmark *bench, int frame)
{
    return trocar_render(bench, orbit_camera(bench->scan, frame, is_interactive(bench)));
}

static const uint8_t *volpack_frame(benchmark *bench, int frame)
{
    trc_camera camera = orbit_camera(bench->scan, frame, true);
    return volpack_render(bench->volpack, &camera);
}

static const uint8_t *ospray_frame(benchmark *bench, int frame)
{
    trc_camera camera = orbit_camera(bench->scan, frame, false);
    return ospray_render(bench->ospray, &camera);
}

/* Moves the foot of the opacity ramp up by half a unit on even frames, and back on odd ones. */
static void edit_opacity(benchmark *bench, int frame)
{
    if (frame >= 0)
        bench->work.opacity[1][0] += frame % 2 ? -0.5 : 0.5;
}

static const uint8_t *trocar_edited_frame(benchmark *bench, int frame)
{
    edit_opacity(bench, frame);
    return trocar_frame(bench, frame);
}

static const uint8_t *volpack_edited_frame(benchmark *bench, int frame)
{
    edit_opacity(bench, frame);
    volpack_set_opacity(bench->volpack, &bench->work, bench->volpack_method.preclassify);
    return volpack_frame(bench, frame);
}

/* Draws frames just to either side of each diagonal, where the principal axis changes. */
static const uint8_t *trocar_frame_on_new_axis(benchmark *bench, int frame)
{
    double diagonal = 45 + 90 * (frame >> 1);
    return trocar_render(bench,
                         camera_at_azimuth(bench->scan, diagonal + (frame % 2 ? 1 : -1), true));
}

/* Returns the mean time of a frame, in ms. */
static double time_orbit(benchmark *bench, frame_function *draw)
{
    draw(bench, -1);
    double start = omp_get_wtime();
    for (int frame = 0; frame < FRAMES; frame++)
        draw(bench, frame);
    double ms = ms_since(start) / FRAMES;
    trc_release_threads(); /* They would spin during the peer's turn. */
    return ms;
}

static double time_orbit_on_one_thread(benchmark *bench, frame_function *draw)
{
    int threads = omp_get_max_threads();
    omp_set_num_threads(1);
    double ms = time_orbit(bench, draw);
    omp_set_num_threads(threads);
    return ms;
}

/* Checks every frame of the peer's orbit against Trocar's, and returns the least overlap. */
static double check_orbit(benchmark *bench, frame_function *ours, const char *peer,
                          frame_function *theirs)
{
    double least = 1;
    for (int frame = 0; frame < FRAMES; frame++)
        least = fmin(least, require_overlap(peer, ours(bench, frame), theirs(bench, frame),
                                            (size_t)bench->side * bench->side));
    return least;
}

static void print_case(const benchmark *bench, const char *name)
{
    printf("%-11s %4d  %-8s %-6s", name, bench->side, bench->scan->name, map_names[bench->kind]);
}

/* Prints the median of `rounds` orbits for each side. They take turns, so that a busy spell on the
 * machine slows both. `single_threaded` describes the peer; Trocar then runs on one thread too. */
static void compare(benchmark *bench, frame_function *ours, const char *peer,
                    frame_function *theirs, int rounds, bool single_threaded)
{
    double our_times[MOST_ROUNDS], their_times[MOST_ROUNDS], one_thread_times[MOST_ROUNDS];
    for (int round = 0; round < rounds; round++) {
        our_times[round] = time_orbit(bench, ours);
        their_times[round] = time_orbit(bench, theirs);
        if (single_threaded)
            one_thread_times[round] = time_orbit_on_one_thread(bench, ours);
    }
    double our_ms = median_of(our_times, rounds), their_ms = median_of(their_times, rounds);
    printf(" %7.2f ms  %s %7.2f ms %5.2fx", our_ms, peer, their_ms, their_ms / our_ms);
    if (single_threaded) {
        double one_thread_ms = median_of(one_thread_times, rounds);
        printf("  both on one thread %6.2f ms %5.2fx", one_thread_ms, their_ms / one_thread_ms);
    }
}

static void compare_interactive(benchmark *bench)
{
    volpack_set_opacity(bench->volpack, &bench->work, true);
    double overlap = check_orbit(bench, trocar_frame, "VolPack", volpack_frame);
    print_case(bench, "interactive");
    compare(bench, trocar_frame, "VolPack", volpack_frame, MOST_ROUNDS, true);
    printf("  overlap %.2f\n", overlap);
}

static void use_volpack_method(benchmark *bench, volpack_method method)
{
    bench->volpack_method = method;
    volpack_set_octree(bench->volpack, method.octree_leaf_side);
}

/* Times an edit of the transfer function and the frame that shows it, by VolPack's fastest method.
 * Its octree survives an edit, and so is built before the clock starts. */
static void compare_edits(benchmark *bench)
{
    static const volpack_method methods[] = {{"octree of 2-voxel leaves", 2, false},
                                             {"octree of 4-voxel leaves", 4, false},
                                             {"octree of 8-voxel leaves", 8, false},
                                             {"preclassified with an octree", 4, true},
                                             {"preclassified with no octree", 0, true}};
    volpack_method best = methods[0];
    double best_ms = INFINITY;
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++) {
        use_volpack_method(bench, methods[i]);
        double ms = time_orbit(bench, volpack_edited_frame);
        if (ms < best_ms) {
            best_ms = ms;
            best = methods[i];
        }
    }
    use_volpack_method(bench, best);
    double overlap = check_orbit(bench, trocar_frame, "VolPack", volpack_edited_frame);
    print_case(bench, "edit");
    compare(bench, trocar_edited_frame, "VolPack", volpack_edited_frame, 5, true);
    printf("  overlap %.2f  (%s)\n", overlap, best.name);
}

static void compare_axis_changes(benchmark *bench)
{
    print_case(bench, "axis change");
    compare(bench, trocar_frame_on_new_axis, "ordinary frame", trocar_frame, MOST_ROUNDS, false);
    puts("");
}

static void compare_still(benchmark *bench, int side, int rounds)
{
    bench->side = side;
    bench->ospray = ospray_open(bench->scan, &bench->work, side);
    double overlap = check_orbit(bench, trocar_frame, "OSPRay", ospray_frame);
    print_case(bench, "still");
    compare(bench, trocar_frame, "OSPRay", ospray_frame, rounds, false);
    printf("  overlap %.2f\n", overlap);
    ospray_close(bench->ospray);
}

/* Prints the ms of a path-traced frame of the head CT with each map, for shadows.py. */
static void print_path_tracer_times(void)
{
    scan head;
    if (!ospray_load() || !scan_open(0, &head))
        return;
    benchmark bench = {.scan = &head, .side = USUAL_SIDE};
    for (bench.kind = 0; bench.kind < MAP_KINDS; bench.kind++) {
        workload_init(&bench.work, &head, bench.kind, true, TRC_QUALITY_STILL);
        bench.ospray = ospray_open(&head, &bench.work, bench.side);
        ospray_use_path_tracer(bench.ospray);
        printf("%f\n", time_orbit(&bench, ospray_frame));
        ospray_close(bench.ospray);
    }
    scan_close(&head);
}

static bool is_wanted(const char *wanted, const char *name)
{
    return !wanted || strcmp(wanted, name) == 0;
}

static void run_comparisons(benchmark *bench, const char *wanted, bool has_ospray)
{
    workload_init(&bench->work, bench->scan, bench->kind, true, TRC_QUALITY_INTERACTIVE);
    bench->side = USUAL_SIDE;
    if (is_wanted(wanted, "interactive"))
        compare_interactive(bench);
    if (is_wanted(wanted, "edit"))
        compare_edits(bench);
    if (is_wanted(wanted, "axis"))
        compare_axis_changes(bench);
    if (has_ospray && is_wanted(wanted, "still")) {
        bench->work.view.quality = TRC_QUALITY_STILL;
        compare_still(bench, USUAL_SIDE, 3);
        compare_still(bench, LARGEST_SIDE, 1);
    }
    (void)fflush(stdout);
}

static double peak_bytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return 1024.0 * (double)usage.ru_maxrss;
}

/* Enlarges a volume of int16_t to `size` by repeating voxels. The caller frees the result. */
static int16_t *enlarge(const trc_volume *source, const int size[3])
{
    const trc_box large = trc_box_of_size(size), small = trc_box_of_size(source->size);
    const int16_t *source_voxels = source->voxels;
    int16_t *voxels = allocate_array(trc_box_count(large), sizeof *voxels);
    TRC_FOR_BOX (at, large) {
        int from[3];
        for (int axis = 0; axis < 3; axis++)
            from[axis] = at[axis] * source->size[axis] / size[axis];
        voxels[trc_box_index(large, at)] = source_voxels[trc_box_index(small, from)];
    }
    return voxels;
}

/* Measures time and memory on the head CT, enlarged. It reads the peak memory of the process, and
 * so has to run before any other benchmark. */
static void measure_memory(const scan *head)
{
    const int size[3] = {512, 512, 1000};
    int16_t *voxels = enlarge(&head->volume, size);
    scan large = *head;
    large.volume = trc_volume_default(voxels, TRC_INT16, size);
    volume_centre(&large.volume, 0.48, 0.48, 0.162);
    benchmark bench = {.scan = &large, .side = LARGEST_SIDE};
    double bytes_before = peak_bytes(), start = omp_get_wtime();
    require_ok(trc_shearwarp_create(&large.volume, &bench.trocar, NULL));
    printf("512x512x1000 int16: set-up %.0f ms", ms_since(start));
    workload_init(&bench.work, &large, MAP_TISSUE, true, TRC_QUALITY_STILL);
    printf(", still %.0f ms", time_orbit(&bench, trocar_frame));
    bench.work.view.quality = TRC_QUALITY_INTERACTIVE;
    printf(", interactive %.0f ms", time_orbit(&bench, trocar_frame));
    double input_bytes = (double)(trc_box_count(trc_box_of_size(size)) * sizeof *voxels);
    printf(", memory %.2fx the input\n", (peak_bytes() - bytes_before) / input_bytes);
    trc_shearwarp_destroy(bench.trocar);
    free(voxels);
}

int main(int argc, char **argv)
{
    const char *wanted = argc > 1 ? argv[1] : NULL;
    if (wanted && strcmp(wanted, "path-ms") == 0) {
        print_path_tracer_times();
        return 0;
    }
    bool has_ospray = is_wanted(wanted, "still") && ospray_load();
    if (is_wanted(wanted, "still") && !has_ospray)
        puts("still: OSPRay was not found; set TROCAR_OSPRAY to the prefix of OSPRay 3");
    for (int number = 0; number < SCAN_COUNT; number++) {
        scan scan;
        if (!scan_open(number, &scan))
            continue;
        if (number == 0 && is_wanted(wanted, "memory"))
            measure_memory(&scan);
        benchmark bench = {.scan = &scan, .volpack = volpack_open(&scan, USUAL_SIDE)};
        require_ok(trc_shearwarp_create(&scan.volume, &bench.trocar, NULL));
        for (bench.kind = 0; bench.kind < MAP_KINDS; bench.kind++)
            run_comparisons(&bench, wanted, has_ospray);
        trc_shearwarp_destroy(bench.trocar);
        volpack_close(bench.volpack);
        scan_close(&scan);
    }
    return 0;
}
