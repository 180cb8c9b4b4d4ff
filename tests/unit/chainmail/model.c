/* Checks ChainMail's displacements against the reference, the paper's solver and formulas. */
#include "reference/chainmail.h"
#include "reference/paper_chainmail.h"
#include "unit/chainmail/operating.h"

#include <omp.h>

/* Displacements are sums of floats below about 16, whose rounding errors are 1e-6 each. */
static const double ROUNDING = 1e-5;

static int rounds = 60;
static bool lacks_head_ct;

/* Returns a node's displacement along one axis of the grid. */
static double moved(const chainmail_fixture *fixture, int node, int axis)
{
    const trc_volume *scan = &fixture->channels[0].source;
    double along = 0;
    for (int row = 0; row < 3; row++)
        along += fixture->nodes.displacement[3 * node + row] * scan->index_to_world.m[row][axis];
    return along / trc_volume_spacing(scan, axis);
}

/* Opens and solves a random operation, and returns the reference's result. It tries again until the
 * reference is sure of every cut. */
static reference_lattice open_and_solve(chainmail_fixture *fixture, uint64_t *seed, int relaxation)
{
    for (;;) {
        open_at_random(fixture, seed);
        fixture->setup.relaxation = relaxation;
        update(fixture);
        reference_lattice lattice = reference_solve(fixture);
        if (!lattice.is_ambiguous)
            return lattice;
        free(lattice.nodes);
        chainmail_fixture_close(fixture);
    }
}

TEST(nodes_go_where_the_reference_puts_them)
{
    uint64_t seed = 1;
    int shortened = 0;
    for (int round = 0; round < rounds; round++) {
        chainmail_fixture fixture;
        reference_lattice lattice = open_and_solve(&fixture, &seed, 0);
        for (int i = 0; i < 3 * lattice.count; i++) {
            assert_int_equal(fixture.nodes.tissue[i / 3], lattice.nodes[i / 3].tissue);
            assert_near(moved(&fixture, i / 3, i % 3), lattice.nodes[i / 3].displacement[i % 3],
                        ROUNDING);
        }
        for (int i = 0; i < 3 * fixture.setup.pull_count; i++) {
            double achieved = fixture.solution.achieved_moves[i / 3][i % 3];
            assert_near(achieved, fixture.nodes.displacement[3 * lattice.grabs[i / 3] + i % 3],
                        ROUNDING);
            shortened += achieved != fixture.pulls[i / 3].move[i % 3] * fixture.setup.fraction;
        }
        free(lattice.nodes);
        chainmail_fixture_close(&fixture);
    }
    assert_at_least(shortened, rounds);
}

/* Checks that a node's links are within their limits, and that its strain is reported rightly. */
static void check_links(const chainmail_fixture *fixture, const reference_lattice *lattice,
                        int node)
{
    double strain = 0;
    for (int i = 0; i < 6; i++) {
        int axis = i / 2, low = node - i % 2 * lattice->steps[axis];
        if (low < 0 || !lattice->nodes[low].linked[axis])
            continue;
        double squares = 0;
        for (int along = 0; along < 3; along++) {
            double shift =
                moved(fixture, low + lattice->steps[axis], along) - moved(fixture, low, along);
            assert_at_least(reference_slack(lattice, low, axis, along, true) + ROUNDING, shift);
            assert_at_least(reference_slack(lattice, low, axis, along, false) + ROUNDING, -shift);
            squares += shift * shift;
        }
        strain = fmax(strain, sqrt(squares) / lattice->lengths[axis]);
    }
    assert_near(fixture->nodes.strain[node], strain, ROUNDING);
}

TEST(relaxation_keeps_every_limit_and_every_constraint)
{
    uint64_t seed = 2;
    int relaxed = 0;
    for (int round = 0; round < rounds; round++) {
        chainmail_fixture fixture;
        reference_lattice lattice = open_and_solve(&fixture, &seed, 1 + random_below(&seed, 30));
        for (int i = 0; i < lattice.count; i++) {
            const reference_node *node = &lattice.nodes[i];
            check_links(&fixture, &lattice, i);
            for (int axis = 0; axis < 3; axis++) {
                if (node->pinned || node->tissue < 0)
                    assert_near(moved(&fixture, i, axis), 0, 0);
                if (node->pull >= 0)
                    assert_near(moved(&fixture, i, axis), node->displacement[axis], ROUNDING);
                relaxed += fabs(moved(&fixture, i, axis) - node->displacement[axis]) > 0.1;
            }
        }
        free(lattice.nodes);
        chainmail_fixture_close(&fixture);
    }
    assert_at_least(relaxed, 100 * rounds);
}

TEST(neither_history_nor_solver_nor_threads_change_a_bit)
{
    uint64_t seed = 3;
    for (int round = 0; round < rounds / 6; round++) {
        chainmail_fixture kept, fresh;
        open_at_random(&kept, &seed);
        for (int edit = 0; edit < 12; edit++) {
            random_surgery(&kept, edit % 2 ? SURGERY_MOVES : random_below(&seed, SURGERY_PARTS),
                           &seed);
            omp_set_num_threads(2);
            update(&kept);
            chainmail_fixture_open_like(&fresh, &kept);
            fresh.setup.solver = edit % 3 ? TRC_SOLVER_WAVEFRONT : TRC_SOLVER_SWEEP;
            omp_set_num_threads(edit % 4 ? 1 : 3);
            update(&fresh);
            assert_true(chainmail_fixtures_agree(&kept, &fresh));
            if (edit % 3)
                assert_int_equal(kept.solution.passes, fresh.solution.passes);
            chainmail_fixture_close(&fresh);
        }
        chainmail_fixture_close(&kept);
    }
    omp_set_num_threads(2);
}

TEST(the_papers_sweep_gives_the_same_displacements)
{
    scan head;
    if (!scan_open(0, &head)) {
        lacks_head_ct = true;
        skip();
    }
    const int size[3] = {64, 64, 54};
    patient *patient = patient_open(size[0], size[1], size[2]);
    trc_box all = trc_box_of_size(size);
    TRC_FOR_BOX (at, all)
        *patient_voxel(patient, at) = ((const int16_t *)head.volume.voxels)[trc_box_index(
            trc_box_of_size(head.volume.size), (int[]){4 * at[0], 4 * at[1], 2 * at[2]})];
    paper_case pull = paper_case_for(&patient->scan, (int[]){1, 1, 1}, -500, 250);
    omp_set_num_threads(1); /* the method as published has a race between planes */
    paper_result expected = paper_solve(&pull, true);
    omp_set_num_threads(2);
    chainmail_fixture fixture;
    chainmail_fixture_open(&fixture, &patient->scan);
    add_tissue(&fixture, -500, PAPER_SOFT_SLACK);
    add_tissue(&fixture, 250, PAPER_BONE_SLACK);
    add_pull(&fixture, (trc_pull){{pull.grab[0], pull.grab[1], pull.grab[2]}, {pull.move[0]}, 0});
    fixture.setup.relaxation = 0;
    update(&fixture);
    int dragged = 0;
    for (size_t i = 0; i < trc_box_count(all); i++) {
        const paper_node *node = &expected.nodes[i];
        assert_near(fixture.nodes.displacement[3 * i], node->displacement[0], 1e-4);
        if (node->timestamp < 9.99)
            assert_near(fixture.nodes.timestamp[i], node->timestamp, 1e-4);
        assert_true(node->timestamp < 10.01 || isinf(fixture.nodes.timestamp[i]));
        dragged += node->displacement[0] != 0;
    }
    assert_at_least(dragged, 50000);
    free(expected.nodes);
    chainmail_fixture_close(&fixture);
    scan_close(&head);
}

static void open_block(chainmail_fixture *fixture, int width, int height, int depth)
{
    patient *patient = patient_open(width, height, depth);
    patient_fill(patient, trc_box_of_size(patient->scan.size), 0);
    chainmail_fixture_open(fixture, &patient->scan);
    add_tissue(fixture, -500, 0.5);
}

TEST(relaxation_rounds_the_pyramid_evenly)
{
    double kinks[2] = {0};
    for (int relaxed = 0; relaxed < 2; relaxed++) {
        chainmail_fixture fixture;
        open_block(&fixture, 61, 61, 1);
        add_pull(&fixture, (trc_pull){{30, 30, 0}, {0, 0, 5}, 0});
        fixture.setup.relaxation *= relaxed;
        update(&fixture);
        for (int i = 0; i < 61 * 61; i++) {
            int x = i % 61, y = i / 61;
            /* Relaxation skips shifts below 2e-3, and rounding may decide that differently on the
             * two sides. */
            assert_near(moved(&fixture, i, 2), moved(&fixture, 61 * y + 60 - x, 2), 4e-3);
            assert_near(moved(&fixture, i, 2), moved(&fixture, 61 * (60 - y) + x, 2), 4e-3);
            if (x > 30 && x < 60)
                kinks[relaxed] += pow(moved(&fixture, i - 1, 2) - 2 * moved(&fixture, i, 2) +
                                          moved(&fixture, i + 1, 2),
                                      2);
        }
        chainmail_fixture_close(&fixture);
    }
    assert_at_least(kinks[0], 5 * kinks[1]);
}

/* The blades pass through nodes and end on the outermost links, where rounding could leave a link
 * uncut. */
TEST(a_blade_on_the_grid_cuts_clean_through)
{
    const trc_incision blades[] = {{{5, 0, 0}, {5, 9, 0}, {0, 0, 9}},
                                   {{1, 0, 0}, {10, 9, 0}, {0, 0, 9}},
                                   {{1, 0, 9}, {10, 9, 9}, {9, 0, -9}}};
    for (size_t i = 0; i < sizeof blades / sizeof *blades; i++) {
        chainmail_fixture fixture;
        open_block(&fixture, 24, 10, 10);
        fixture.incisions[fixture.setup.incision_count++] = blades[i];
        fixture.pins[fixture.setup.pin_count++] = (trc_ball){{0, 9, 0}, 0};
        add_pull(&fixture, (trc_pull){{23, 0, 9}, {100, 0, 0}, 0});
        update(&fixture);
        assert_near(fixture.solution.achieved_moves[0][0], 100, 0);
        for (int node = 0; node < 2400; node++)
            assert_true(moved(&fixture, node, 0) == 0 || moved(&fixture, node, 0) > 75);
        chainmail_fixture_close(&fixture);
    }
}

TEST(a_closed_surface_frees_exactly_what_it_holds)
{
    const double centre[3] = {10.2, 9.7, 10.1}, radius = 7.3;
    double points[6][3];
    int64_t triangles[8][3];
    for (int i = 0; i < 18; i++)
        points[i / 3][i % 3] = centre[i % 3] + (i / 6 == i % 3) * (i / 3 % 2 ? radius : -radius);
    for (int i = 0; i < 24; i++)
        triangles[i / 3][i % 3] = 2 * (i % 3) + (i / 3 >> i % 3 & 1);
    chainmail_fixture fixture;
    open_block(&fixture, 21, 21, 21);
    fixture.setup.cut_surface = (trc_surface){points[0], triangles[0], 6, 8};
    add_pull(&fixture, (trc_pull){{10, 10, 10}, {0, 0, 30}, 0});
    update(&fixture);
    trc_box all = trc_box_of_size(fixture.solution.layout.nodes);
    TRC_FOR_BOX (at, all) {
        double out = fabs(at[0] - centre[0]) + fabs(at[1] - centre[1]) + fabs(at[2] - centre[2]);
        assert_int_equal(moved(&fixture, (int)trc_box_index(all, at), 2) != 0, out < radius);
    }
    chainmail_fixture_close(&fixture);
}

/* Returns how far voxel 0 can be pulled down x, through the CT preset's muscle at a stride of 4,
 * before it drags a node of bone at `voxel`. Links along x stretch and the others shear. The last
 * link ends on bone, and so has half its slack. */
static double slack_from_corner(const int voxel[3])
{
    const double stretch = 0.5 * 4, shear = 0.35 * 4;
    int node[3];
    for (int axis = 0; axis < 3; axis++)
        node[axis] = (voxel[axis] + 1) / 4; /* the nearest, or the lower of two */
    return (node[0] - 0.5) * stretch + (node[1] + node[2]) * shear;
}

/* The shell is the anchor, so the pull stops when the shortest path to it is taut. */
TEST(a_shell_one_voxel_thick_stays_one_rigid_piece)
{
    patient *patient = patient_open(60, 60, 60);
    trc_box all = trc_box_of_size(patient->scan.size);
    double slack = INFINITY;
    TRC_FOR_BOX (at, all) {
        bool is_bone = fabs(hypot(hypot(at[0] - 30.3, at[1] - 29.1), at[2] - 30) - 22) < 0.5;
        *patient_voxel(patient, at) = is_bone ? 1000 : 0;
        slack = is_bone ? fmin(slack, slack_from_corner(at)) : slack;
    }
    chainmail_fixture fixture;
    chainmail_fixture_open(&fixture, &patient->scan);
    fixture.setup.preset = TRC_TISSUES_CT;
    set_stride(&fixture, 4);
    add_pull(&fixture, (trc_pull){{0, 0, 0}, {-100, 0, 0}, 0});
    update(&fixture);
    assert_near(fixture.solution.achieved_moves[0][0], -slack, 1e-4);
    trc_box nodes = trc_box_of_size(fixture.solution.layout.nodes);
    TRC_FOR_BOX (at, nodes)
        if (hypot(hypot(4 * at[0] - 30.3, 4 * at[1] - 29.1), 4 * at[2] - 30) < 23)
            assert_near(moved(&fixture, (int)trc_box_index(nodes, at), 0), 0, 0);
    chainmail_fixture_close(&fixture);
}

int main(int argc, char **argv)
{
    if (!use_simd_level(argc, argv))
        return EXIT_SKIPPED;
    rounds = argc > 2 ? (int)strtol(argv[2], NULL, 10) : rounds;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_go_where_the_reference_puts_them),
        cmocka_unit_test(relaxation_keeps_every_limit_and_every_constraint),
        cmocka_unit_test(neither_history_nor_solver_nor_threads_change_a_bit),
        cmocka_unit_test(the_papers_sweep_gives_the_same_displacements),
        cmocka_unit_test(relaxation_rounds_the_pyramid_evenly),
        cmocka_unit_test(a_blade_on_the_grid_cuts_clean_through),
        cmocka_unit_test(a_closed_surface_frees_exactly_what_it_holds),
        cmocka_unit_test(a_shell_one_voxel_thick_stays_one_rigid_piece),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return !failures && lacks_head_ct ? EXIT_SKIPPED : failures;
}
