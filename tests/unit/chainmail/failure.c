/* Checks that ChainMail refuses bad setups with a useful message, and recovers from that and from
 * an abort. */
#include "unit/chainmail/operating.h"

static void open_valid(chainmail_fixture *fixture)
{
    patient *patient = patient_open(40, 10, 10);
    patient_fill(patient, (trc_box){{0, 0, 0}, {20, 10, 10}}, 0);
    chainmail_fixture_open(fixture, &patient->scan);
    add_tissue(fixture, -500, 0.5);
    add_tissue(fixture, 250, 0);
    cut_across(fixture, (double[]){8.5, 5, 5}, 0.1, 0);
    add_pull(fixture, (trc_pull){{15, 5, 5}, {5, 1, 0}, 2});
    fixture->setup.pin_count = fixture->setup.release_count = 1;
    update(fixture);
}

/* Checks that updating `broken` fails with `status` and a message that has `words`. Given a valid
 * setup, the same model must then give what a new one does. */
static void check_refusal(chainmail_fixture *broken, trc_status status, const char *words)
{
    assert_int_equal(chainmail_fixture_update(broken), status);
    if (!strstr(broken->error.message, words))
        fail_msg("\"%s\" lacks \"%s\"", broken->error.message, words);
    chainmail_fixture valid;
    open_valid(&valid);
    broken->setup = valid.setup;
    update(broken);
    assert_true(chainmail_fixtures_agree(broken, &valid));
    chainmail_fixture_close(&valid);
    chainmail_fixture_close(broken);
}

#define assert_refused(edit, status, words)                                                        \
    do {                                                                                           \
        chainmail_fixture fixture;                                                                 \
        open_valid(&fixture);                                                                      \
        edit;                                                                                      \
        check_refusal(&fixture, status, words);                                                    \
    } while (0)

TEST(bad_tables_are_refused_with_the_row_and_the_cause)
{
    assert_refused(fixture.pulls[0].grab[0] = 39, TRC_INVALID, "Pull 1 grabs at (39, 5, 5)");
    assert_refused(fixture.pulls[0].grab[1] = -1e50, TRC_INVALID, "no tissue");
    assert_refused(fixture.tissues[1].lowest = -500, TRC_INVALID, "out of order: row 2");
    assert_refused(fixture.tissues[0].shear = -0.1, TRC_INVALID,
                   "Row 1 of Tissues has the negative");
    assert_refused(fixture.tissues[1].stretch = NAN, TRC_INVALID,
                   "Row 2 of Tissues has nan in column 2");
    assert_refused(fixture.pulls[0].move[2] = NAN, TRC_INVALID,
                   "Row 1 of Pulls has nan in column 6");
    assert_refused(fixture.incisions[0].depth[0] = INFINITY, TRC_INVALID, "Row 1 of Incisions");
    assert_refused(fixture.releases[0].radius = -1, TRC_INVALID,
                   "Releases has the negative radius");
    assert_refused(fixture.pins[0].centre[0] = NAN, TRC_INVALID, "Row 1 of Pins");
    const double points[9] = {0};
    assert_refused(fixture.setup.cut_surface = ((trc_surface){points, (int64_t[]){0, 1, 3}, 3, 1}),
                   TRC_INVALID, "Triangle 0");
}

TEST(absurd_settings_are_refused_at_once)
{
    trc_volume vast = trc_volume_default(NULL, TRC_UINT8, (int[]){4, 4, 4});
    trc_chainmail_setup usual = trc_chainmail_setup_default();
    vast.index_to_world.m[1][1] = 1e100;
    assert_int_equal(trc_chainmail_lay_out(&vast, &usual, &(trc_chainmail_layout){0}, NULL),
                     TRC_INVALID);
    assert_refused(fixture.setup.fraction = 1.5, TRC_INVALID, "Progress");
    assert_refused(fixture.setup.relaxation = -1, TRC_INVALID, "Relaxation");
    assert_refused(fixture.setup.node_stride[1] = 33, TRC_INVALID, "NodeStride");
    assert_refused(fixture.setup.solver = 2, TRC_INVALID, "solver");
    assert_refused(fixture.setup.pull_count = TRC_MAX_PULLS + 1, TRC_TOO_LARGE, "limit is 64");
    assert_refused(fixture.pulls[0].move[0] = 1e9, TRC_TOO_LARGE, "16384");
    assert_refused(fixture.pulls[0] = ((trc_pull){{15, 5, 5}, {2e3, 2e3, 2e3}, 0}), TRC_TOO_LARGE,
                   "2^30");
    trc_volume huge = trc_volume_default(NULL, TRC_INT16, (int[]){2000, 2000, 2000});
    trc_chainmail_setup setup = trc_chainmail_setup_default();
    trc_chainmail_layout layout;
    assert_int_equal(trc_chainmail_lay_out(&huge, &setup, &layout, NULL), TRC_OK);
    assert_int_equal(layout.node_stride[0], 16); /* of all strides, this is nearest to 128 nodes */
    assert_int_equal(layout.nodes[0], 126);
    setup.node_stride[0] = setup.node_stride[1] = setup.node_stride[2] = 1;
    assert_int_equal(trc_chainmail_lay_out(&huge, &setup, &layout, NULL), TRC_TOO_LARGE);
}

static bool stop_in_time(void *reports_left, __attribute__((unused)) double fraction)
{
    return --*(int *)reports_left > 0;
}

TEST(a_model_recovers_from_an_abort_at_any_point)
{
    int aborts = 0;
    for (int reports = 1, left = 0; left <= 0; reports++) {
        chainmail_fixture fixture;
        open_valid(&fixture);
        left = reports;
        fixture.setup.progress = (trc_progress){stop_in_time, &left};
        fixture.setup.solver = reports % 2;
        fixture.tissues[0].shear = 0.4;
        if (chainmail_fixture_update(&fixture) == TRC_ABORTED) {
            aborts++;
            check_refusal(&fixture, TRC_ABORTED, "Aborted");
        } else {
            chainmail_fixture_close(&fixture);
        }
    }
    /* Each step of relaxation reports progress, and so can be aborted. */
    assert_at_least(aborts, trc_chainmail_setup_default().relaxation);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_tables_are_refused_with_the_row_and_the_cause),
        cmocka_unit_test(absurd_settings_are_refused_at_once),
        cmocka_unit_test(a_model_recovers_from_an_abort_at_any_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
