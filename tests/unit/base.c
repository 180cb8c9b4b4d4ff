/* Matrices, cameras, volumes, buffers and the choice of an instruction set. */
#include "base/buffer.h"
#include "base/simd/dispatch.h"
#include "unit/unit.h"

TEST(a_matrix_times_its_inverse_is_the_identity)
{
    uint64_t seed = 1;
    for (int round = 0; round < 100; round++) {
        trc_matrix matrix, inverse;
        for (int i = 0; i < 16; i++)
            matrix.m[i / 4][i % 4] = uniform(&seed, -5, 5);
        assert_true(trc_matrix_invert(&matrix, &inverse));
        trc_matrix product = trc_matrix_multiply(&matrix, &inverse);
        for (int i = 0; i < 16; i++)
            assert_near(product.m[i / 4][i % 4], i / 4 == i % 4, 1e-11);
    }
}

TEST(a_framed_box_just_fits_the_picture)
{
    uint64_t seed = 2;
    for (int round = 0; round < 100; round++) {
        double bounds[6], aspect = uniform(&seed, 0.3, 3), farthest = 0;
        for (int i = 0; i < 6; i++)
            bounds[i] = 500 + uniform(&seed, 1, 100) * (i % 2 ? 1 : -1);
        trc_camera camera = {.view_up = {0, 0, 1}, .view_angle = 40, .parallel = round % 2};
        random_direction(&seed, camera.position);
        trc_matrix to_clip;
        assert_int_equal(trc_camera_frame(&camera, bounds, aspect, NULL), TRC_OK);
        assert_int_equal(trc_camera_projection(&camera, bounds, aspect, &to_clip, NULL), TRC_OK);
        for (int corner = 0; corner < 8; corner++) {
            double point[3] = {bounds[corner & 1], bounds[2 + corner / 2 % 2],
                               bounds[4 + corner / 4]};
            double clip[3], w = trc_dot(to_clip.m[3], point) + to_clip.m[3][3];
            trc_matrix_apply(&to_clip, point, clip);
            assert_near(clip[2] / w, 0, 1);
            farthest = fmax(farthest, fmax(fabs(clip[0]), fabs(clip[1])) / w);
        }
        assert_near(farthest, 1 / 1.02, 1e-9); /* framing leaves a margin of 2% */
    }
}

TEST(the_range_leaves_out_what_is_not_finite)
{
    const float values[] = {3, NAN, -2, INFINITY, -INFINITY, 7};
    trc_volume volume = trc_volume_default(values, TRC_FLOAT32, (int[]){3, 2, 1});
    trc_value_range range = trc_volume_range(&volume);
    assert_true(range.lowest == -2 && range.highest == 7 && !range.whole_numbers);
    assert_true(range.infinite[0] && range.infinite[1]);
}

TEST(a_component_or_the_magnitude_can_be_read)
{
    const int8_t values[] = {3, -4, 5, 12};
    trc_volume volume = trc_volume_default(values, TRC_INT8, (int[]){2, 1, 1});
    volume.components = 2;
    double row[2];
    volume.component = 1;
    trc_volume_read_row(&volume, 0, 0, row);
    assert_true(row[0] == -4 && row[1] == 12);
    volume.component = TRC_MAGNITUDE;
    trc_volume_read_row(&volume, 0, 0, row);
    assert_true(row[0] == 5 && row[1] == 13);
}

TEST(a_size_that_overflows_is_refused)
{
    trc_buffer buffer = {0};
    trc_error error;
    assert_int_equal(trc_buffer_reserve(&buffer, SIZE_MAX / 4 + 2, 4, "a test", &error),
                     TRC_NO_MEMORY);
    assert_non_null(strstr(error.message, "a test"));
}

TEST(an_unknown_instruction_set_is_an_error)
{
    trc_simd level = TRC_SIMD_AVX2;
    setenv("TROCAR_SIMD", "SSE2", 1);
    assert_int_equal(trc_simd_choose(&level, NULL), TRC_OK);
    assert_int_equal(level, TRC_SIMD_BASELINE);
    setenv("TROCAR_SIMD", "mmx", 1);
    assert_int_equal(trc_simd_choose(&level, NULL), TRC_INVALID);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_matrix_times_its_inverse_is_the_identity),
        cmocka_unit_test(a_framed_box_just_fits_the_picture),
        cmocka_unit_test(the_range_leaves_out_what_is_not_finite),
        cmocka_unit_test(a_component_or_the_magnitude_can_be_read),
        cmocka_unit_test(a_size_that_overflows_is_refused),
        cmocka_unit_test(an_unknown_instruction_set_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
