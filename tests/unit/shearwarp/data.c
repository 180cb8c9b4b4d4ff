/* The picture depends on what the volume is, and not on how it is stored. */
#include "unit/unit.h"

#include <omp.h>

enum { WIDTH = 31, HEIGHT = 36, DEPTH = 26, COUNT = WIDTH * HEIGHT * DEPTH };

static shearwarp_fixture *open_lumps(void)
{
    shearwarp_fixture *s = shearwarp_fixture_open(WIDTH, HEIGHT, DEPTH);
    shearwarp_fixture_fill_with_lumps(s, 5, true);
    return s;
}

static void rescale_transfer_functions(workload *work, double scale, double offset)
{
    for (int row = 0; row < 6; row++)
        work->opacity[row][0] = work->opacity[row][0] * scale + offset;
    for (int row = 0; row < 5; row++)
        work->color[row][0] = work->color[row][0] * scale + offset;
}

TEST(every_scalar_type_gives_the_same_bytes)
{
    shearwarp_fixture *s = open_lumps();
    for (int i = 0; i < COUNT; i++)
        s->voxels[i] = fminf(roundf((s->voxels[i] + 1000) / 25), 127);
    rescale_transfer_functions(&s->work, 1 / 25.0, 40);
    const uint8_t *expected = draw_and_keep(s);
#define CHECK(tag, scalar)                                                                         \
    {                                                                                              \
        static scalar converted[COUNT];                                                            \
        for (int i = 0; i < COUNT; i++)                                                            \
            converted[i] = (scalar)s->voxels[i];                                                   \
        s->volume.voxels = converted;                                                              \
        s->volume.type = tag;                                                                      \
        draw(s);                                                                                   \
        assert_memory_equal(s->pixels, expected, FIXTURE_BYTES);                                   \
    }
    CHECK(TRC_INT8, int8_t)
    CHECK(TRC_UINT8, uint8_t)
    CHECK(TRC_INT16, int16_t)
    CHECK(TRC_UINT16, uint16_t)
    CHECK(TRC_INT32, int32_t)
    CHECK(TRC_UINT32, uint32_t)
    CHECK(TRC_INT64, int64_t)
    CHECK(TRC_UINT64, uint64_t)
    CHECK(TRC_FLOAT64, double)
}

TEST(the_scale_and_offset_of_the_values_do_not_matter)
{
    static const double encodings[][2] = {
        {1e-200, 0}, {1e200, 0}, {1e-3, 1e9}, {12, 1e15}, {1000, 0}};
    static double converted[COUNT];
    const uint8_t *expected = draw_and_keep(open_lumps());
    for (size_t trial = 0; trial < sizeof encodings / sizeof *encodings; trial++) {
        shearwarp_fixture *s = open_lumps();
        for (int i = 0; i < COUNT; i++)
            converted[i] = s->voxels[i] * encodings[trial][0] + encodings[trial][1];
        rescale_transfer_functions(&s->work, encodings[trial][0], encodings[trial][1]);
        s->volume.voxels = converted;
        s->volume.type = TRC_FLOAT64;
        draw(s);
        assert_near(largest_difference(s->pixels, expected), 0, 4);
    }
}

TEST(a_narrow_window_survives_a_wide_range)
{
    static const float outliers[] = {32767, 1e30F};
    for (int trial = 0; trial < 2; trial++) {
        shearwarp_fixture *s = open_lumps();
        for (int i = 0; i < COUNT; i++)
            s->voxels[i] = roundf(s->voxels[i] / 40);
        rescale_transfer_functions(&s->work, 1 / 40.0, 0);
        s->work.view.cropping = true;
        memcpy(s->work.view.crop, (double[]){-9, 99, -99, 99, -99, 99}, sizeof s->work.view.crop);
        s->voxels[0] = outliers[trial];
        s->voxels[1] = -outliers[trial] - 1;
        draw(s);
        assert_at_least(shearwarp_fixture_compare(s).psnr, 44);
    }
}

TEST(nan_is_transparent_and_infinity_is_extreme)
{
    shearwarp_fixture *s = open_lumps();
    float highest = -INFINITY;
    for (int i = 0; i < COUNT; i++) {
        s->voxels[i] = i % WIDTH > 20 ? NAN : fminf(s->voxels[i], 600);
        highest = fmaxf(highest, s->voxels[i]);
    }
    s->work.view.shade = false;
    const uint8_t *expected = draw_and_keep(s);
    assert_at_least(shearwarp_fixture_compare(s).psnr, 41);
    for (int i = 0, kept = 0; i < COUNT; i++)
        if (s->voxels[i] == highest && kept++)
            s->voxels[i] = INFINITY;
    draw(s);
    assert_memory_equal(s->pixels, expected, FIXTURE_BYTES);

    for (int i = 0; i < COUNT; i++)
        s->voxels[i] = NAN;
    draw(s);
    assert_memory_equal(s->pixels, (uint8_t[FIXTURE_BYTES]){0}, FIXTURE_BYTES);
}

TEST(reordered_and_mirrored_storage_gives_the_same_picture)
{
    static float reordered[COUNT];
    shearwarp_fixture *s = open_lumps();
    const uint8_t *expected = draw_and_keep(s);
    const trc_volume original = s->volume;
    for (int form = 0; form < 48; form++) {
        int first = form % 3, turn = form / 3 % 2 + 1, flips = form / 6;
        int axes[3] = {first, (first + turn) % 3, (first + 2 * turn) % 3};
        trc_matrix to_original = {.m[3][3] = 1};
        int *size = s->volume.size;
        for (int i = 0; i < 3; i++) {
            size[i] = original.size[axes[i]];
            to_original.m[axes[i]][i] = flips >> i & 1 ? -1 : 1;
            to_original.m[axes[i]][3] = flips >> i & 1 ? size[i] - 1 : 0;
        }
        for (int i = 0; i < COUNT; i++) {
            int row = i / size[0], slice = row / size[1];
            double from[3];
            trc_matrix_apply(&to_original, (double[]){i % size[0], row % size[1], slice}, from);
            reordered[i] = s->voxels[(int)(from[0] + WIDTH * (from[1] + HEIGHT * from[2]))];
        }
        s->volume.voxels = reordered;
        s->volume.index_to_world = trc_matrix_multiply(&original.index_to_world, &to_original);
        draw(s);
        assert_near(largest_difference(s->pixels, expected), 0, 4);
    }
}

TEST(any_number_of_threads_gives_the_same_bytes)
{
    shearwarp_fixture *s = open_lumps();
    int usual = omp_get_max_threads();
    const uint8_t *expected = draw_and_keep(s);
    for (int threads = 1; threads <= 7; threads += 2) {
        omp_set_num_threads(threads);
        draw(s);
        assert_memory_equal(s->pixels, expected, FIXTURE_BYTES);
    }
    omp_set_num_threads(usual);
}

TEST(a_renderer_keeps_nothing_stale)
{
    static uint8_t reused[FIXTURE_BYTES];
    shearwarp_fixture *s = open_lumps();
    trc_shearwarp_view *view = &s->work.view;
    trc_shearwarp *renderer = NULL;
    assert_int_equal(trc_shearwarp_create(&s->volume, &renderer, NULL), TRC_OK);
    uint64_t seed = 3;
    double gradients[2][2] = {{0, 0}, {200, 1}};
    for (int edit = 0; edit < 80; edit++) {
        switch (random_below(&seed, 8)) {
        case 0:
            s->work.opacity[1][0] = uniform(&seed, -900, 900);
            break;
        case 1:
            s->work.color[3][2] = uniform(&seed, 0, 1);
            break;
        case 2:
            view->blend = edit % 2 ? TRC_BLEND_COMPOSITE : random_below(&seed, 4);
            break;
        case 3:
            view->nearest = !view->nearest;
            break;
        case 4:
            view->opacity_unit_distance = uniform(&seed, 0.1, 9);
            break;
        case 5:
            view->gradient_opacity = (trc_map){gradients[0], random_below(&seed, 3)};
            break;
        case 6:
            view->quality = random_below(&seed, 2);
            break;
        default:
            shearwarp_fixture_look_from(s, uniform(&seed, -1, 1), uniform(&seed, -1, 1), 0.4,
                                        edit % 2);
        }
        trc_image image = {reused, FIXTURE_SIDE, FIXTURE_SIDE, false};
        assert_int_equal(trc_shearwarp_render(renderer, view, &image, NULL), TRC_OK);
        draw(s);
        assert_memory_equal(s->pixels, reused, FIXTURE_BYTES);
    }
    trc_shearwarp_destroy(renderer);
}

TEST(a_refreshed_renderer_equals_a_new_one)
{
    uint64_t seed = 8;
    for (int whole_numbers = 0; whole_numbers < 2; whole_numbers++) {
        shearwarp_fixture *s = shearwarp_fixture_open(WIDTH, HEIGHT, DEPTH);
        shearwarp_fixture_fill_with_lumps(s, 5, whole_numbers);
        trc_box all = trc_box_of_size(s->volume.size), box = all;
        trc_shearwarp *renderer = NULL;
        s->voxels[COUNT / 2] = -1100;
        s->voxels[COUNT / 2 + 1] = 5000;
        assert_int_equal(trc_shearwarp_create(&s->volume, &renderer, NULL), TRC_OK);
        for (int edit = 0; edit < 20; edit++) {
            for (int axis = 0; axis < 3; axis++) {
                box.low[axis] = random_below(&seed, all.high[axis] + 9) - 9;
                box.high[axis] = box.low[axis] + 10 + random_below(&seed, 9);
            }
            box = trc_box_intersect(box, all);
            TRC_FOR_BOX (at, box)
                if (trc_box_index(all, at) / 2 != COUNT / 4)
                    s->voxels[trc_box_index(all, at)] = edit % 2 ? -1000 : 900;
            shearwarp_fixture_look_from(s, edit % 3 - 0.9, edit % 2, 0.3, false);
            const uint8_t *expected = draw_and_keep(s);
            assert_true(trc_shearwarp_refresh(renderer, &s->volume, box));
            assert_int_equal(trc_shearwarp_render(renderer, &s->work.view, &s->image, NULL),
                             TRC_OK);
            assert_memory_equal(s->pixels, expected, FIXTURE_BYTES);
        }
        for (int sign = 1; sign >= -1; sign -= 2) {
            s->voxels[sign + 1] = 5001.0F * (float)sign;
            const uint8_t *expected = draw_and_keep(s);
            assert_true(trc_shearwarp_refresh(renderer, &s->volume, (trc_box){{0}, {3, 1, 1}}));
            assert_int_equal(trc_shearwarp_render(renderer, &s->work.view, &s->image, NULL),
                             TRC_OK);
            assert_memory_equal(s->pixels, expected, FIXTURE_BYTES);
        }
        s->voxels[0] = 0.5F;
        assert_int_equal(trc_shearwarp_refresh(renderer, &s->volume, all), !whole_numbers);
        trc_shearwarp_destroy(renderer);
    }
}

TEST(the_rows_of_a_transfer_function_may_come_in_any_order)
{
    shearwarp_fixture *s = open_lumps();
    const uint8_t *expected = draw_and_keep(s);
    double reversed[6][2];
    for (int row = 0; row < 6; row++)
        memcpy(reversed[row], s->work.opacity[5 - row], sizeof reversed[row]);
    s->work.view.opacity.rows = reversed[0];
    draw(s);
    assert_memory_equal(s->pixels, expected, FIXTURE_BYTES);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scalar_type_gives_the_same_bytes),
        cmocka_unit_test(the_scale_and_offset_of_the_values_do_not_matter),
        cmocka_unit_test(a_narrow_window_survives_a_wide_range),
        cmocka_unit_test(nan_is_transparent_and_infinity_is_extreme),
        cmocka_unit_test(reordered_and_mirrored_storage_gives_the_same_picture),
        cmocka_unit_test(any_number_of_threads_gives_the_same_bytes),
        cmocka_unit_test(a_renderer_keeps_nothing_stale),
        cmocka_unit_test(a_refreshed_renderer_equals_a_new_one),
        cmocka_unit_test(the_rows_of_a_transfer_function_may_come_in_any_order),
    };
    return use_simd_level(argc, argv) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
