/* Checks that any number of ranks draws the same picture as one rank. */
#include "fixtures/random_volumes.h"
#include "fixtures/raytrace.h"
#include "fixtures/threaded_ranks.h"
#include "shearwarp/distribute/compression.h"
#include "unit/unit.h"

typedef struct ranks_fixture {
    shearwarp_fixture *fixture;
    volume_distribution volume_distribution;
    int failing_rank; /* the rank that has a bad view, or -1 */
    enum { NO_OVERLAY, LABELS, GLOW } overlay;
    trc_shearwarp_traffic traffic;
    trc_sharing sharing;
    int order[MOST_RANKS];
    uint8_t pictures[MOST_RANKS][FIXTURE_BYTES];
} ranks_fixture;

/* Labels the voxels in a pattern of slanted stripes, if the view styles any label. */
static trc_status add_labels(const ranks_fixture *test, trc_ranks *ranks, trc_shearwarp *renderer,
                             trc_error *error)
{
    if (test->fixture->work.view.label_colors.count == 0)
        return TRC_OK;
    uint8_t *stripes = malloc(PHANTOM_VOXELS);
    trc_volume whole = trc_volume_default(stripes, TRC_UINT8, test->fixture->volume.size);
    TRC_FOR_BOX (at, trc_box_of_size(whole.size))
        stripes[trc_box_index(trc_box_of_size(whole.size), at)] =
            (at[0] + at[1] + 2 * at[2]) / 9 % 3;
    trc_volume own = distribute_volume(&whole, ranks, test->volume_distribution);
    trc_status status = trc_shearwarp_set_labels(renderer, &own, (trc_box){0}, error);
    static const trc_overlay_color colors[] = {{1, {0, 1, 1}, 0.05}, {2, {1, 1, 0}, 0.3}};
    const trc_shearwarp_overlay overlay = {own, test->overlay == LABELS, colors, 2};
    if (status == TRC_OK && test->overlay != NO_OVERLAY)
        status = trc_shearwarp_set_overlay(renderer, &overlay, (trc_box){0}, error);
    free((void *)own.voxels);
    free(stripes);
    return status;
}

static trc_status draw_together(trc_ranks *ranks, void *context, trc_error *error)
{
    ranks_fixture *test = context;
    trc_volume local_volume =
        distribute_volume(&test->fixture->volume, ranks, test->volume_distribution);
    trc_shearwarp *renderer = NULL;
    trc_status status = trc_shearwarp_create(&local_volume, &renderer, error);
    free((void *)local_volume.voxels);
    trc_shearwarp_view view = test->fixture->work.view;
    trc_image image = test->fixture->image;
    image.rgba = ranks->rank ? NULL : image.rgba;
    if (ranks->rank == test->failing_rank)
        view.material.shininess = -1;
    if (status == TRC_OK)
        status = add_labels(test, ranks, renderer, error);
    if (status == TRC_OK)
        status = trc_shearwarp_render(renderer, &view, &image, error);
    if (status == TRC_OK && ranks->rank == 0)
        test->traffic = trc_shearwarp_last_traffic(renderer);
    trc_shearwarp_destroy(renderer);
    return status;
}

static ranks_fixture *open_ranks_fixture(shearwarp_fixture *fixture)
{
    static ranks_fixture only;
    only = (ranks_fixture){.fixture = fixture, .failing_rank = -1};
    return &only;
}

static void run(ranks_fixture *test, int count, rank_job *job)
{
    if (run_on_ranks(count, job, test, &test->fixture->error) != TRC_OK)
        fail_msg("%s", test->fixture->error.message);
}

TEST(random_scenes_are_the_same_on_any_number_of_ranks)
{
    static uint8_t expected[FIXTURE_BYTES];
    static const uint64_t with_the_eye_at_a_partition_plane[] = {577, 1275, 1468};
    for (uint64_t trial = 0; trial < 83; trial++) {
        uint64_t scene = trial < 80 ? trial + 1 : with_the_eye_at_a_partition_plane[trial - 80];
        shearwarp_fixture *s = random_volume_scene(scene * 0x9e3779b97f4a7c15U);
        s->work.view.depth = NULL;
        s->work.view.divisible = s->image.straight_alpha = true;
        s->work.view.quality = scene % 4 ? TRC_QUALITY_STILL : TRC_QUALITY_INTERACTIVE;
        s->work.headlight.intensity = 1 + (double)(scene % 3); /* brighter than white */
        s->work.view.shadows = scene % 5 < 2;
        s->work.view.ambient_occlusion = scene % 10 < 3 ? 0.8 : 0;
        if (scene % 9 == 0)
            s->volume.size[2] = 1 + (int)scene % 2;
        for (int i = 0; scene % 7 == 0 && i < PHANTOM_VOXELS; i += 37)
            s->voxels[i] = NAN;
        ranks_fixture *test = open_ranks_fixture(s);
        static const double colors[] = {1, 0, 1, 0, 2, 1, 0, 1}, opacity[] = {2, 0.2};
        s->work.view.label_colors = (trc_map){colors, scene % 6 == 1 ? 2 : 0};
        test->overlay = scene / 6 % 3;
        s->work.view.label_opacity = (trc_map){opacity, 1};
        s->work.view.label_colors.count ? run(test, 1, draw_together) : draw(s);
        memcpy(expected, s->pixels, sizeof expected);
        memset(s->pixels, 1, (size_t)4 * s->image.width * s->image.height);
        test->volume_distribution = scene % VOLUME_DISTRIBUTIONS;
        run(test, 1 + (int)(scene * 5 % 13), draw_together);
        if (largest_difference(expected, s->pixels) > 3)
            fail_msg("scene %d is %d off", (int)scene, largest_difference(expected, s->pixels));
    }
}

static ranks_fixture *open_lumps(void)
{
    shearwarp_fixture *s = shearwarp_fixture_open(48, 48, 48);
    shearwarp_fixture_fill_with_lumps(s, 5, true);
    return open_ranks_fixture(s);
}

TEST(compression_changes_the_bytes_sent_and_nothing_else)
{
    static uint8_t plain[FIXTURE_BYTES];
    ranks_fixture *test = open_lumps();
    test->fixture->work.view.compress = false;
    run(test, 3, draw_together);
    trc_shearwarp_traffic cropped = test->traffic;
    memcpy(plain, test->fixture->pixels, sizeof plain);
    test->fixture->work.view.compress = true;
    run(test, 3, draw_together);
    assert_int_equal(largest_difference(plain, test->fixture->pixels), 0);
    assert_near(cropped.sent / cropped.raw, 0.1, 0.03);
    assert_true(test->traffic.raw == cropped.raw);
    assert_true(trc_can_compress() ? test->traffic.sent < cropped.sent
                                   : test->traffic.sent == cropped.sent);
}

TEST(damaged_bytes_never_expand_past_their_room)
{
    if (!trc_can_compress())
        skip();
    static char memory[TRC_COMPRESSOR_MEMORY], source[4000], packed[5000];
    uint64_t seed = 3;
    for (size_t i = 0; i < sizeof source; i++)
        source[i] = (char)(i / 50 + one_in(&seed, 9));
    int refused = 0;
    for (int trial = 0; trial < 200; trial++) {
        size_t size = trc_compress_bytes(source, sizeof source, packed, memory),
               room = sizeof source;
        char *target = malloc(room);
        packed[random_below(&seed, 200)] ^= (char)0xa5;
        refused += !trc_expand_bytes(packed, size, target, &room);
        free(target);
    }
    assert_at_least(refused, 80);
}

TEST(a_failure_on_one_rank_reaches_all)
{
    ranks_fixture *test = open_lumps();
    for (test->failing_rank = 0; test->failing_rank < 5; test->failing_rank++) {
        assert_int_equal(run_on_ranks(5, draw_together, test, &test->fixture->error), TRC_INVALID);
        assert_non_null(strstr(test->fixture->error.message, "hininess"));
        assert_true((strstr(test->fixture->error.message, "On rank") != NULL) ==
                    (test->failing_rank > 0));
    }
}

static trc_status draw_apart(trc_ranks *ranks, void *context, trc_error *error)
{
    ranks_fixture *test = context;
    trc_volume local_volume = distribute_volume(&test->fixture->volume, ranks, SLABS_ALONG_X);
    trc_shearwarp *renderer = NULL;
    trc_status status =
        trc_shearwarp_create_shared(&local_volume, &test->sharing, &renderer, error);
    free((void *)local_volume.voxels);
    trc_image image = test->fixture->image;
    image.rgba = test->pictures[ranks->rank];
    if (status == TRC_OK)
        status = trc_shearwarp_classify(renderer, &test->fixture->work.view, error);
    if (status == TRC_OK)
        status = trc_shearwarp_render_share(renderer, &test->fixture->work.view, test->order,
                                            &image, error);
    trc_shearwarp_destroy(renderer);
    return status;
}

/* Orders the ranks from front to back, by visiting the nearer half first at each node of the k-d
 * tree. */
static void sort_ranks(ranks_fixture *test)
{
    const trc_camera *camera = &test->fixture->work.camera;
    trc_share waiting[MOST_RANKS] = {test->sharing.whole}, halves[2];
    for (int count = 1, sorted = 0; count > 0;) {
        trc_share share = waiting[--count];
        if (share.count == 1) {
            test->order[sorted++] = share.first;
            continue;
        }
        int axis = trc_halve(&share, halves);
        bool upper = camera->position[axis] >
                     (camera->parallel ? camera->focal_point[axis] : halves[1].space.low[axis]);
        waiting[count++] = halves[!upper];
        waiting[count++] = halves[upper];
    }
}

static void blend_pictures(const ranks_fixture *test, uint8_t *blended)
{
    for (int byte = 0; byte < FIXTURE_BYTES; byte++) {
        double sum = 0, transmittance = 1;
        for (int i = 0; i < test->sharing.whole.count; i++) {
            sum += transmittance * test->pictures[test->order[i]][byte];
            transmittance *= 1 - test->pictures[test->order[i]][byte | 3] / 255.0;
        }
        blended[byte] = (uint8_t)fmin(sum + 0.5, 255);
    }
}

/* Where opaque rays of two ranks meet, a seam would let through up to a quarter of the
 * background. */
TEST(shares_that_are_warped_apart_blend_without_a_seam)
{
    static uint8_t blended[FIXTURE_BYTES];
    const double directions[][3] = {{1, 0, 0}, {0, -1, 0.02}, {0.5, -0.8, 0.3}, {0.1, 0.2, -1}};
    for (int trial = 0; trial < 16; trial++) {
        ranks_fixture *test = open_lumps();
        shearwarp_fixture *s = test->fixture;
        s->work.opacity[3][1] = trial & 8 ? 0.9 : s->work.opacity[3][1];
        s->work.view.placement.m[2][0] = trial % 3 ? 0 : 0.4;
        const double *from = directions[trial % 4];
        shearwarp_fixture_look_from(s, from[0], from[1], from[2], trial & 4);
        test->sharing = trc_sharing_make(&s->volume, &s->work.view.placement, 2 + trial % 5 * 3);
        s->work.view.divisible = true;
        sort_ranks(test);
        run(test, test->sharing.whole.count, draw_apart);
        blend_pictures(test, blended);
        draw(s);
        assert_at_least(picture_psnr(blended, s->pixels, FIXTURE_BYTES / 4), 55);
        assert_near(largest_difference(blended, s->pixels), 0, 10);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_scenes_are_the_same_on_any_number_of_ranks),
        cmocka_unit_test(compression_changes_the_bytes_sent_and_nothing_else),
        cmocka_unit_test(damaged_bytes_never_expand_past_their_room),
        cmocka_unit_test(a_failure_on_one_rank_reaches_all),
        cmocka_unit_test(shares_that_are_warped_apart_blend_without_a_seam),
    };
    if (!use_simd_level(argc, argv))
        return EXIT_SKIPPED;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    /* A build without LZO has not tested compression. */
    return failures || trc_can_compress() ? failures : EXIT_SKIPPED;
}
