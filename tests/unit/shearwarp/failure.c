/* Checks that shear-warp refuses bad input with a message that names the cause, and recovers. */
#include "unit/unit.h"

#define assert_refused(edit, status, words)                                                        \
    do {                                                                                           \
        shearwarp_fixture *s = shearwarp_fixture_open(8, 8, 8);                                    \
        edit;                                                                                      \
        assert_int_equal(shearwarp_fixture_render(s), status);                                     \
        assert_non_null(strstr(s->error.message, words));                                          \
    } while (0)

TEST(bad_volumes_are_refused_with_the_cause)
{
    assert_refused(s->volume.size[1] = 0, TRC_INVALID, "no voxels");
    assert_refused(s->volume.size[2] = TRC_MAX_VOLUME_SIDE + 1, TRC_TOO_LARGE, "16384");
    assert_refused(s->volume.component = 1, TRC_INVALID, "component 1");
    assert_refused(s->volume.index_to_world.m[1][1] = 0, TRC_INVALID, "spacing");
}

TEST(bad_views_are_refused_with_the_cause)
{
    assert_refused(s->image.width = TRC_MAX_IMAGE_SIDE + 1, TRC_TOO_LARGE, "image size");
    assert_refused(s->work.opacity[2][1] = 1.5, TRC_INVALID, "Point 3 of the opacity map");
    assert_refused(s->work.color[0][0] = NAN, TRC_INVALID, "Point 1 of the colour map");
    assert_refused(s->work.view.color.count = 0, TRC_INVALID, "need a point");
    assert_refused(s->work.view.color.count = TRC_MAX_MAP_POINTS + 1, TRC_TOO_LARGE, "65536");
    assert_refused(s->work.view.opacity_unit_distance = 0, TRC_INVALID, "unit distance");
    assert_refused(s->work.view.blend = 5, TRC_INVALID, "blend mode");
    assert_refused(s->work.view.placement.m[0][0] = 0, TRC_INVALID, "scale");
    assert_refused(s->work.headlight.intensity = -1, TRC_INVALID, "Light 1");
    assert_refused(s->work.view.background[0] = 255, TRC_INVALID, "background");
}

static bool stop_at_once(__attribute__((unused)) void *context, double fraction)
{
    assert_near(fraction, 0, 0);
    return false;
}

TEST(a_renderer_recovers_from_an_abort_and_from_a_bad_transfer_function)
{
    shearwarp_fixture *s = shearwarp_fixture_open(30, 30, 30);
    shearwarp_fixture_fill_with_lumps(s, 1, true);
    const uint8_t *expected = draw_and_keep(s);
    trc_shearwarp *renderer = NULL;
    assert_int_equal(trc_shearwarp_create(&s->volume, &renderer, NULL), TRC_OK);
    trc_shearwarp_view view = s->work.view;
    view.progress = (trc_progress){stop_at_once, NULL};
    view.opacity.count--;
    assert_int_equal(trc_shearwarp_render(renderer, &view, &s->image, NULL), TRC_ABORTED);
    view = s->work.view;
    view.color = (trc_map){(double[]){0, 2, 2, 2}, 1};
    assert_int_equal(trc_shearwarp_render(renderer, &view, &s->image, NULL), TRC_INVALID);
    assert_int_equal(trc_shearwarp_render(renderer, &s->work.view, &s->image, NULL), TRC_OK);
    assert_memory_equal(s->pixels, expected, FIXTURE_BYTES);
    trc_shearwarp_destroy(renderer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_volumes_are_refused_with_the_cause),
        cmocka_unit_test(bad_views_are_refused_with_the_cause),
        cmocka_unit_test(a_renderer_recovers_from_an_abort_and_from_a_bad_transfer_function),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
