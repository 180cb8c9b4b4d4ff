/* Checks that the cores give the same results on any number of ranks as on one. Shear-warp has its
 * own test, shearwarp_ranks.c. */
#include "base/mpi/halo_exchange.h"
#include "base/statistics.h"
#include "fixtures/contour.h"
#include "fixtures/random_operations.h"
#include "fixtures/random_scenes.h"
#include "fixtures/raytrace.h"
#include "fixtures/threaded_ranks.h"
#include "raytrace/gather.h"
#include "unit/unit.h"

/* An assertion for code that runs on a rank. cmocka's own work only on the main thread. */
#define REQUIRE(condition)                                                                         \
    TRC_TRY((condition) ? TRC_OK                                                                   \
                        : trc_fail(error, TRC_INVALID, "line %d: %s", __LINE__, #condition))

static int iteration;

/* Runs `job` on 1 to 11 ranks, depending on the iteration. */
static void run(rank_job *job, void *context)
{
    trc_error error;
    if (run_on_ranks(1 + iteration * 3 % 11, job, context, &error) != TRC_OK)
        fail_msg("iteration %d: %s", iteration, error.message);
}

static trc_status compare_box(const trc_volume *whole, const trc_volume *part, trc_box box,
                              trc_error *error)
{
    TRC_FOR_BOX (at, box) {
        double expected = 0, found = 0;
        trc_volume_read_span(whole, at, 1, &expected);
        trc_volume_read_span(part, at, 1, &found);
        REQUIRE(found == expected || (isnan(found) && isnan(expected)));
    }
    return TRC_OK;
}

static trc_status exchange_and_summarize(trc_ranks *ranks, void *context, trc_error *error)
{
    const trc_volume *whole = context;
    trc_volume piece = distribute_volume(whole, ranks, iteration % VOLUME_DISTRIBUTIONS), part;
    uint64_t seed = 1 + iteration * MOST_RANKS + ranks->rank;
    trc_box wanted;
    for (int axis = 0; axis < 3; axis++) {
        wanted.low[axis] = random_below(&seed, whole->size[axis]);
        wanted.high[axis] =
            wanted.low[axis] + random_below(&seed, whole->size[axis] - wanted.low[axis] + 1);
    }
    trc_value_summary found = trc_summarize_values(&piece), expected = trc_summarize_values(whole);
    bool labels = trc_holds_labels(&piece);
    trc_buffer memory = {0};
    trc_status status = trc_exchange_halo(&piece, wanted, &memory, &part, error);
    status = status ? status : compare_box(whole, &part, wanted, error);
    trc_buffer_free(&memory);
    free((void *)piece.voxels);
    TRC_TRY(status);
    REQUIRE(found.lowest == expected.lowest && found.highest == expected.highest);
    REQUIRE(found.bright == expected.bright && labels == trc_holds_labels(whole));
    return TRC_OK;
}

TEST(ranks_exchange_any_halo_and_agree_on_the_values)
{
    static uint8_t flags[PATIENT_VOXELS];
    uint64_t seed = 1;
    for (iteration = 0; iteration < 24; iteration++) {
        patient *p = random_patient(&seed);
        for (int i = 0; i < PATIENT_VOXELS; i++) {
            flags[i] = random_below(&seed, 4);
            p->voxels[i] = iteration % 4 ? p->voxels[i] : (float)(p->voxels[i] > 300);
        }
        p->scan.flags = iteration % 2 ? flags : NULL;
        p->scan.hiding_flags = iteration % 2 * 2;
        run(exchange_and_summarize, &p->scan);
    }
}

static trc_status compare_contours(trc_ranks *ranks, const trc_contour_summary *one,
                                   const trc_contour_summary *own, trc_list *regions,
                                   trc_error *error)
{
    double sums[2] = {own->contours.cell_count, own->contours.point_count};
    TRC_TRY(trc_ranks_reduce(ranks, TRC_SUM, sums, 2, error));
    TRC_TRY(trc_ranks_gather(ranks, own->regions, own->region_count, sizeof(trc_region), regions,
                             error));
    REQUIRE(sums[0] == one->contours.cell_count && sums[1] == one->contours.point_count);
    REQUIRE(one->region_count > 0 &&
            trc_list_equals(regions, one->regions, one->region_count, sizeof(trc_region)));
    REQUIRE(own->value_count == one->value_count);
    for (size_t i = 0; i < one->value_count; i++)
        REQUIRE(own->values[i] == one->values[i] && fabs(own->volumes[i] - one->volumes[i]) < 1e-9);
    return TRC_OK;
}

static trc_status contour_together(trc_ranks *ranks, void *context, trc_error *error)
{
    const contour_fixture *one = context;
    trc_contour_request request = one->request;
    request.volume = distribute_volume(&request.volume, ranks, iteration % VOLUME_DISTRIBUTIONS);
    trc_contourer *contourer = NULL;
    trc_contour_summary own;
    trc_list regions = {0};
    trc_status status = trc_contourer_create(&contourer, error);
    status = status ? status : trc_contourer_run(contourer, &request, &own, error);
    status = status ? status : compare_contours(ranks, &one->summary, &own, &regions, error);
    trc_list_free(&regions);
    trc_contourer_destroy(contourer);
    free((void *)request.volume.voxels);
    return status;
}

TEST(contours_join_and_regions_count_once)
{
    uint64_t seed = 2;
    for (iteration = 0; iteration < 48; iteration++) {
        contour_fixture s;
        int depth = 1 + iteration % 7 * 2;
        contour_fixture_open(&s, 13, 11, depth);
        for (int i = 0; i < 13 * 11 * depth; i++)
            s.samples[i] = random_below(&seed, 3 + i / 400);
        s.request.mode = iteration % 4;
        s.request.value_count = 0;
        s.request.axis = random_below(&seed, 3);
        s.request.step = 1 + random_below(&seed, 3);
        s.request.first = depth > 1 ? random_below(&seed, 3) : 0;
        assert_int_equal(contour_fixture_run(&s), TRC_OK);
        run(contour_together, &s);
        contour_fixture_close(&s);
    }
}

static trc_status compare_piece(const chainmail_fixture *one, trc_chainmail *model,
                                trc_channel *channel, trc_box piece, trc_error *error)
{
    trc_chainmail_solution solution;
    TRC_TRY(trc_chainmail_solve(model, &one->setup, &solution, error));
    trc_box changed = trc_box_of_size(channel->target_size);
    TRC_TRY(trc_chainmail_deform(model, channel, 1,
                                 (int[]){-piece.low[0], -piece.low[1], -piece.low[2]}, &changed,
                                 (trc_progress){0}, error));
    for (int i = 0; i < 3 * one->setup.pull_count; i++)
        REQUIRE(solution.achieved_moves[i / 3][i % 3] ==
                one->solution.achieved_moves[i / 3][i % 3]);
    TRC_FOR_BOX (at, piece)
        REQUIRE(((float *)channel->target)[trc_box_index(piece, at)] ==
                chainmail_fixture_value(one, 0, at));
    return TRC_OK;
}

static trc_status pull_together(trc_ranks *ranks, void *context, trc_error *error)
{
    const chainmail_fixture *one = context;
    trc_volume distributed =
        distribute_volume(&one->channels[0].source, ranks, iteration % VOLUME_DISTRIBUTIONS);
    trc_sharing sharing = trc_sharing_make(&distributed, NULL, ranks->count);
    trc_box piece = trc_share_points(&sharing, ranks->rank, chainmail_fixture_voxels(one));
    piece = trc_box_is_empty(piece) ? (trc_box){.high = {1, 1, 1}} : piece;
    trc_box sources = trc_box_intersect(trc_chainmail_sources(&one->solution.layout, piece),
                                        trc_box_of_size(distributed.size));
    trc_channel channel = {.target = calloc(trc_box_count(piece), sizeof(float))};
    for (int axis = 0; axis < 3; axis++)
        channel.target_size[axis] = piece.high[axis] - piece.low[axis];
    trc_buffer memory = {0};
    trc_chainmail *model = NULL;
    trc_status status = trc_exchange_halo(&distributed, sources, &memory, &channel.source, error);
    status = status ? status : trc_chainmail_create(&channel.source, &model, error);
    status = status ? status : compare_piece(one, model, &channel, piece, error);
    trc_chainmail_destroy(model);
    trc_buffer_free(&memory);
    free(channel.target);
    free((void *)distributed.voxels);
    return status;
}

/* Makes a limb that is so long that no rank needs all of it. */
static patient *open_limb(uint64_t *seed)
{
    patient *p = patient_open(24, 24, 220);
    trc_box all = trc_box_of_size(p->scan.size);
    double pitch = uniform(seed, 0.1, 0.4);
    TRC_FOR_BOX (at, all) {
        double radius = hypot(at[0] - 12 - 2 * sin(pitch * at[2]), at[1] - 12);
        *patient_voxel(p, at) = (float)(radius < 9 ? 1000 - 100 * radius + uniform(seed, 0, 99)
                                                   : AIR + uniform(seed, 0, 9));
    }
    return p;
}

TEST(pulls_and_cuts_cross_ranks)
{
    uint64_t seed = 3;
    for (iteration = 0; iteration < 24; iteration++) {
        chainmail_fixture one;
        chainmail_fixture_open(&one, iteration % 4 ? &open_limb(&seed)->scan
                                                   : &random_patient(&seed)->scan);
        for (surgery_part part = 0; part < SURGERY_PARTS; part++)
            random_surgery(&one, part, &seed);
        assert_int_equal(chainmail_fixture_update(&one), TRC_OK);
        run(pull_together, &one);
        chainmail_fixture_close(&one);
    }
}

static trc_status compare_interleaved_tiles(trc_ranks *ranks, const raytrace_fixture *one,
                                            trc_world *world, trc_image image, trc_error *error)
{
    trc_raytrace_view view = one->view;
    view.turn = ranks->rank;
    view.turns = ranks->count;
    trc_ray_counts own;
    TRC_TRY(trc_raytrace(world, &view, &image, &own, error));
    double sums[2] = {own.eye_hits, own.shadows};
    size_t bytes = (size_t)4 * image.width * image.height;
    TRC_TRY(trc_ranks_reduce(ranks, TRC_SUM, sums, 2, error));
    TRC_TRY(trc_ranks_reduce(ranks, TRC_BITWISE_OR, image.rgba, bytes, error));
    REQUIRE(sums[0] == one->counts.eye_hits && sums[1] == one->counts.shadows && sums[1] > 0);
    REQUIRE(memcmp(image.rgba, one->image.rgba, bytes) == 0);
    return TRC_OK;
}

static trc_status trace_together(trc_ranks *ranks, void *context, trc_error *error)
{
    const raytrace_fixture *one = context;
    int count = ranks->rank == iteration % ranks->count;
    trc_gathered parts = {0}, materials = {0};
    trc_world *world = NULL;
    trc_image image = one->image;
    image.rgba = malloc((size_t)4 * image.width * image.height);
    trc_status status = trc_gather_parts(ranks, &one->part, count, &parts, error);
    status = status ? status
                    : trc_gather_materials(ranks, &one->material, &one->part.polygons, count,
                                           &materials, error);
    status = status ? status
                    : trc_world_create(parts.items.items, (int)parts.items.count, &world, error);
    status = status ? status : trc_world_coat(world, materials.items.items, error);
    trc_gathered_free(&parts);
    trc_gathered_free(&materials);
    status = status ? status : compare_interleaved_tiles(ranks, one, world, image, error);
    trc_world_destroy(world);
    free(image.rgba);
    return status;
}

TEST(interleaved_tiles_give_the_pixels_and_counts_of_one_rank)
{
    for (iteration = 0; iteration < 9; iteration++) {
        raytrace_fixture one;
        char *text = random_scene_write(
            (random_scene){iteration + 1, WITH_EVERYTHING, 60, 96 + iteration % 2 * 41, 1, 0});
        assert_int_equal(raytrace_fixture_parse(&one, text, strlen(text)), TRC_OK);
        one.view.sampling = iteration % 3;
        assert_int_equal(raytrace_fixture_trace(&one), TRC_OK);
        run(trace_together, &one);
        raytrace_fixture_close(&one);
        free(text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_exchange_any_halo_and_agree_on_the_values),
        cmocka_unit_test(contours_join_and_regions_count_once),
        cmocka_unit_test(pulls_and_cuts_cross_ranks),
        cmocka_unit_test(interleaved_tiles_give_the_pixels_and_counts_of_one_rank),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
