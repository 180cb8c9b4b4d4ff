/* Checks the deformed volume that ChainMail's resampler writes. */
#include "unit/chainmail/operating.h"

static int rounds = 40;

static double value(const chainmail_fixture *fixture, int x, int y, int z)
{
    return chainmail_fixture_value(fixture, 0, (int[]){x, y, z});
}

static double source_or_air(const trc_volume *scan, const int at[3], double air)
{
    if (trc_box_holds(trc_box_of_size(scan->size), at))
        trc_volume_read_span(scan, at, 1, &air);
    return air;
}

TEST(a_rigid_body_moved_by_whole_voxels_is_copied_in_every_type)
{
    static double voxels[2 * 20 * 12 * 9];
    for (trc_scalar_type type = 0; type <= TRC_FLOAT64; type++)
        for (int components = 1; components < 3; components++) {
            trc_volume scan = trc_volume_default(voxels, type, (int[]){20, 12, 9});
            scan.components = components;
            scan.component = components - 1;
            uint64_t seed = type;
            for (int i = 0; i < components * 20 * 12 * 9; i++)
                trc_store_scalar(type, i / components % 20 < 14 ? uniform(&seed, 20, 120) : 0,
                                 (char *)voxels + i * trc_scalar_size(type));
            chainmail_fixture fixture;
            chainmail_fixture_open(&fixture, &scan);
            add_tissue(&fixture, 10, 0);
            set_stride(&fixture, 1 + type % 3);
            fixture.setup.anchor = TRC_ANCHOR_NONE;
            add_pull(&fixture, (trc_pull){{5, 5, 5}, {3, -17, 2}, 0});
            update(&fixture);
            trc_box all = chainmail_fixture_voxels(&fixture);
            assert_memory_equal(&all, (&(trc_box){{0, -32, 0}, {36, 12, 25}}), sizeof all);
            for (trc_volume *read = &fixture.channels[0].source; read->component >= 0;
                 read->component--)
                TRC_FOR_BOX (at, all)
                    assert_near(chainmail_fixture_value(&fixture, 0, at),
                                source_or_air(read, (int[]){at[0] - 3, at[1] + 17, at[2] - 2}, 0),
                                0);
            chainmail_fixture_close(&fixture);
        }
}

/* Pure ChainMail stretches a bar evenly, and a ramp along it shows where each voxel came from. */
TEST(a_stretched_ramp_follows_the_formula)
{
    patient *patient = patient_open(41, 9, 9);
    trc_box all = trc_box_of_size(patient->scan.size);
    TRC_FOR_BOX (at, all)
        *patient_voxel(patient, at) = 10.0F * (float)at[0];
    chainmail_fixture fixture;
    chainmail_fixture_open(&fixture, &patient->scan);
    fixture.tissues[fixture.setup.tissue_count++] = (trc_tissue){-500, 0.7, 0.3, 0};
    set_stride(&fixture, 4);
    fixture.setup.relaxation = 0;
    add_pull(&fixture, (trc_pull){{40, 4, 4}, {14, 0, 0}, 0});
    update(&fixture);
    for (int x = 0; x < 57; x++)
        for (int y = 0; y < 9; y++)
            assert_near(value(&fixture, x, y, 8 - y),
                        x <= 20   ? 10 * x
                        : x <= 54 ? 200 + (x - 20) / 0.17
                                  : AIR,
                        0.05);
    chainmail_fixture_close(&fixture);
}

/* Steps along x from a voxel of `tissue`, and returns where the values are halfway to air. */
static double find_cut_surface(const chainmail_fixture *fixture, int x, int y, int z, int step,
                               double tissue)
{
    double half = (tissue + AIR) / 2;
    while (value(fixture, x + step, y, z) > half)
        x += step;
    return x + step * (value(fixture, x, y, z) - half) /
                   (value(fixture, x, y, z) - value(fixture, x + step, y, z));
}

/* Cuts a rigid block, and moves its right half by `move`. The surface that stays must lie half a
 * voxel past the blade, and the one that moves must lie on the moved blade. */
static void check_cut_surfaces(int stride, double lean_y, double lean_z, double move)
{
    patient *patient = patient_open(60, 24, 24);
    trc_box all = trc_box_of_size(patient->scan.size);
    const double middle[3] = {29.7, 12, 12};
#define BLADE(y, z) (middle[0] - lean_y * ((y)-12) - lean_z * ((z)-12))
    static uint8_t labels[60 * 24 * 24];
    TRC_FOR_BOX (at, all) {
        labels[trc_box_index(all, at)] = at[0] < BLADE(at[1], at[2]) ? 3 : 9;
        *patient_voxel(patient, at) = at[0] < BLADE(at[1], at[2]) ? 0 : 200;
    }
    chainmail_fixture fixture;
    chainmail_fixture_open(&fixture, &patient->scan);
    fixture.channels[fixture.channel_count++] =
        (trc_channel){.source = trc_volume_default(labels, TRC_UINT8, all.high), .labels = true};
    add_tissue(&fixture, -500, 0);
    set_stride(&fixture, stride);
    fixture.setup.anchor = TRC_ANCHOR_NONE;
    cut_across(&fixture, middle, lean_y, lean_z);
    add_pull(&fixture, (trc_pull){{55, 12, 12}, {move, 0, 0}, 0});
    update(&fixture);
    double slant = sqrt(1 + lean_y * lean_y + lean_z * lean_z);
    for (int z = 2; z < 22; z++)
        for (int y = 2; y < 22; y++) {
            double blade = BLADE(y, z);
            assert_near((find_cut_surface(&fixture, 2, y, z, 1, 0) - blade) / slant, 0.5, 0.12);
            assert_near((find_cut_surface(&fixture, 58, y, z, -1, 200) - blade - move) / slant, 0,
                        0.25);
            for (int x = 0; x < 60; x++) {
                bool left = x<blade, right = x> blade + move;
                if (left || x > blade + move + slant)
                    assert_near(value(&fixture, x, y, z), left ? 0 : 200, 0);
                else if (x > blade + slant + 0.02 && x < blade + move - slant)
                    assert_near(value(&fixture, x, y, z), AIR, 0);
                if (fabs(x - blade) > 0.03 && fabs(x - blade - move) > 0.03)
                    assert_near(chainmail_fixture_value(&fixture, 1, (int[]){x, y, z}),
                                left    ? 3
                                : right ? 9
                                        : 0,
                                0);
            }
        }
#undef BLADE
    chainmail_fixture_close(&fixture);
}

TEST(a_cut_opens_as_clean_air_between_surfaces_that_follow_the_blade)
{
    uint64_t seed = 4;
    check_cut_surfaces(4, 0, 0, 8);
    for (int round = 0; round < rounds / 4; round++)
        check_cut_surfaces(1 + round % 5, uniform(&seed, -0.7, 0.7), uniform(&seed, -0.7, 0.7),
                           uniform(&seed, 6, 9));
}

/* Counts the voxels of air that have tissue two voxels away in all 26 directions. */
static int count_holes(const chainmail_fixture *fixture, trc_box box)
{
    int holes = 0;
    box = trc_box_intersect(box, trc_box_grow(chainmail_fixture_voxels(fixture), -2));
    TRC_FOR_BOX (at, box) {
        bool enclosed = chainmail_fixture_value(fixture, 0, at) < -500;
        for (int i = 0; enclosed && i < 27; i++)
            enclosed =
                i == 13 || value(fixture, at[0] + 2 * (i % 3 - 1), at[1] + 2 * (i / 3 % 3 - 1),
                                 at[2] + 2 * (i / 9 - 1)) > -500;
        holes += enclosed;
    }
    return holes;
}

/* Limits of up to 1 fold the tissue. The part that is cut off is pulled well clear, so that the gap
 * does not count as a hole. */
TEST(no_holes_open_however_tissue_is_strained)
{
    uint64_t seed = 5;
    int holes = 0;
    for (int round = 0; round < rounds; round++) {
        patient *patient = patient_open(40, 28, 28);
        patient_fill(patient, trc_box_of_size(patient->scan.size), 0);
        chainmail_fixture fixture;
        chainmail_fixture_open(&fixture, &patient->scan);
        fixture.tissues[fixture.setup.tissue_count++] = (trc_tissue){
            -500, uniform(&seed, 0.1, 1), uniform(&seed, 0.1, 0.7), uniform(&seed, 0.1, 0.7)};
        for (int axis = 0; axis < 3; axis++)
            fixture.setup.node_stride[axis] = 1 + random_below(&seed, 4);
        fixture.setup.relaxation *= round % 2;
        cut_across(&fixture, (double[]){15, 14, 14}, uniform(&seed, -0.4, 0.4),
                   uniform(&seed, -0.4, 0.4));
        add_pull(&fixture,
                 (trc_pull){{uniform(&seed, 24, 30), uniform(&seed, 8, 20), uniform(&seed, 8, 20)},
                            {70, uniform(&seed, -30, 30), uniform(&seed, -30, 30)},
                            0});
        update(&fixture);
        holes += count_holes(&fixture, chainmail_fixture_voxels(&fixture));
        chainmail_fixture_close(&fixture);
    }
    assert_int_equal(holes, 0);
}

static bool is_near_motion(const chainmail_fixture *fixture, const int voxel[3])
{
    const trc_chainmail_layout *layout = &fixture->solution.layout;
    trc_box nodes = trc_box_of_size(layout->nodes), near;
    for (int axis = 0; axis < 3; axis++) {
        near.low[axis] = voxel[axis] / layout->node_stride[axis] - 2;
        near.high[axis] = near.low[axis] + 6;
    }
    near = trc_box_intersect(near, nodes);
    TRC_FOR_BOX (at, near) {
        const float *shift = fixture->nodes.displacement + 3 * trc_box_index(nodes, at);
        if (shift[0] != 0 || shift[1] != 0 || shift[2] != 0)
            return true;
    }
    return false;
}

TEST(tissue_at_rest_keeps_its_bits_and_labels_are_never_mixed)
{
    static int16_t labels[PATIENT_VOXELS];
    uint64_t seed = 6;
    int at_rest = 0;
    for (int round = 0; round < rounds; round++) {
        chainmail_fixture fixture;
        open_at_random(&fixture, &seed);
        const trc_volume *scan = &fixture.channels[0].source;
        /* The labels are a voxel larger or smaller than the scan, as point data is beside cell
         * data. */
        int size[3];
        for (int axis = 0; axis < 3; axis++)
            size[axis] = (int)fmax(scan->size[axis] + round % 3 - 1, 1);
        for (size_t i = 0; i < trc_box_count(trc_box_of_size(size)); i++)
            labels[i] = (int16_t)(100 * random_below(&seed, 4));
        fixture.channels[fixture.channel_count++] =
            (trc_channel){.source = trc_volume_default(labels, TRC_INT16, size), .labels = true};
        update(&fixture);
        trc_box all = trc_box_of_size(scan->size);
        TRC_FOR_BOX (at, all)
            if (source_or_air(scan, at, AIR) >= 0 && !is_near_motion(&fixture, at)) {
                assert_near(chainmail_fixture_value(&fixture, 0, at), source_or_air(scan, at, AIR),
                            0);
                at_rest++;
            }
        const int16_t *carried = fixture.channels[1].target;
        for (size_t i = 0; i < trc_box_count(trc_box_of_size(fixture.channels[1].target_size)); i++)
            assert_int_equal(carried[i] % 100, 0);
        chainmail_fixture_close(&fixture);
    }
    assert_at_least(at_rest, 100 * rounds);
}

TEST(a_release_lifts_all_the_flesh_and_none_of_the_bone)
{
    for (int stride = 1; stride < 5; stride++) {
        patient *patient = patient_open(50, 30, 30);
        trc_box all = trc_box_of_size(patient->scan.size);
#define HEIGHT(at) ((at)[0] - 10.3 - 0.31 * (at)[1] - 0.17 * (at)[2])
        TRC_FOR_BOX (at, all)
            *patient_voxel(patient, at) = HEIGHT(at) < 0 ? 1000 : HEIGHT(at) < 16 ? 0 : AIR;
        chainmail_fixture fixture;
        chainmail_fixture_open(&fixture, &patient->scan);
        add_tissue(&fixture, -500, 0.01);
        add_tissue(&fixture, 500, 0);
        set_stride(&fixture, stride);
        fixture.releases[fixture.setup.release_count++] = (trc_ball){{0, 0, 0}, 100};
        add_pull(&fixture, (trc_pull){{30, 15, 15}, {12, 0, 0}, 0});
        update(&fixture);
        TRC_FOR_BOX (at, all) {
            double found = chainmail_fixture_value(&fixture, 0, at);
            /* The flesh has moved to heights from 12 to 28. Its surfaces are blurred. */
            double height = HEIGHT(at);
            if (height < 0)
                assert_near(found, 1000, 0);
            else if ((height > 2 && height < 9.5) || height > 30)
                assert_near(found, AIR, 0);
            else if (height > 13 && height < 26)
                assert_near(found, 0, 0);
            else
                assert_true(found >= AIR && found <= 0);
        }
#undef HEIGHT
        chainmail_fixture_close(&fixture);
    }
}

TEST(bodies_that_part_leave_no_trail_and_missing_values_stay_put)
{
    for (int stride = 1; stride < 4; stride++) {
        patient *patient = patient_open(40, 12, 12);
        patient_fill(patient, (trc_box){{0, 0, 0}, {13 - stride, 12, 12}}, 0);
        patient_fill(patient, (trc_box){{12 + stride, 0, 0}, {24, 12, 12}}, 200);
        *patient_voxel(patient, (int[]){20, 6, 6}) = INFINITY;
        *patient_voxel(patient, (int[]){39, 0, 0}) = NAN;
        chainmail_fixture fixture;
        chainmail_fixture_open(&fixture, &patient->scan);
        add_tissue(&fixture, -500, 0);
        set_stride(&fixture, stride);
        fixture.setup.anchor = TRC_ANCHOR_NONE;
        add_pull(&fixture, (trc_pull){{20, 6, 6}, {10, 0, 0}, 0});
        update(&fixture);
        for (int x = 0; x < 39; x++) {
            double behind = source_or_air(&patient->scan, (int[]){x - 10, 6, 6}, AIR);
            double here = *patient_voxel(patient, (int[]){x, 6, 6});
            assert_true(value(&fixture, x, 6, 6) == (here == 0 ? 0 : behind > 0 ? behind : AIR));
        }
        assert_true(isnan(value(&fixture, 39, 0, 0)));
        chainmail_fixture_close(&fixture);
    }
}

static int count_values(const chainmail_fixture *fixture, int channel, double wanted)
{
    int count = 0;
    trc_box all = chainmail_fixture_voxels(fixture);
    TRC_FOR_BOX (at, all)
        count += chainmail_fixture_value(fixture, channel, at) == wanted;
    return count;
}

/* Nodes can lie outside the skin and the scan, where such a blade does not reach. */
TEST(a_blade_that_only_just_spans_the_tissue_parts_it_cleanly)
{
    for (int round = 0; round < 8; round++) {
        int top = round % 2 ? 22 : 18;
        patient *patient = patient_open(40, 22, 22);
        patient_fill(patient, (trc_box){{0, 0, 0}, {40, top, top}}, 0);
        chainmail_fixture fixture;
        chainmail_fixture_open(&fixture, &patient->scan);
        add_tissue(&fixture, -500, 0);
        set_stride(&fixture, 1 + round / 2);
        fixture.setup.anchor = TRC_ANCHOR_NONE;
        for (int half = 0; half < 2; half++) /* with a bend between them */
            fixture.incisions[fixture.setup.incision_count++] =
                (trc_incision){{18.3, half * (top - 1), 0}, {20.6, 9.2, 0}, {0, 0, top - 1}};
        add_pull(&fixture, (trc_pull){{35, 9, 9}, {9, 0, 0}, 0});
        update(&fixture);
        trc_box gap = {{22, 0, 0}, {27, 22, 22}}, left = {{0, 0, 0}, {19, top, top}};
        TRC_FOR_BOX (at, gap)
            assert_near(chainmail_fixture_value(&fixture, 0, at), AIR, 0);
        TRC_FOR_BOX (at, left)
            assert_near(chainmail_fixture_value(&fixture, 0, at), 0, 0);
        chainmail_fixture_close(&fixture);
    }
}

TEST(no_label_is_duplicated_by_a_release_or_in_a_sliver_between_cuts)
{
    static uint8_t labels[44 * 20 * 20];
    for (int round = 0; round < 8; round++) {
        patient *patient = patient_open(44, 20, 20);
        trc_box all = trc_box_of_size(patient->scan.size);
        int marked = 0;
        TRC_FOR_BOX (at, all) {
            bool bone = round % 2 && at[0] < 12.3 + 0.31 * at[1] + 0.17 * at[2];
            *patient_voxel(patient, at) = bone ? 1000 : at[0] < 40 ? 0 : AIR;
            marked += labels[trc_box_index(all, at)] = !bone && at[0] < 40;
        }
        chainmail_fixture fixture;
        chainmail_fixture_open(&fixture, &patient->scan);
        fixture.channels[fixture.channel_count++] = (trc_channel){
            .source = trc_volume_default(labels, TRC_UINT8, all.high), .labels = true};
        add_tissue(&fixture, -500, 1e-6);
        add_tissue(&fixture, 500, 0);
        set_stride(&fixture, 1 + round / 2);
        fixture.releases[fixture.setup.release_count++] = (trc_ball){{0, 0, 0}, 100};
        for (int cut = 0; cut < 2 && round % 2 == 0; cut++)
            cut_across(&fixture, (double[]){21.2 + 2.3 * cut, 0, 0}, 0, 0);
        add_pull(&fixture, (trc_pull){{35, 9, 9}, {32, 0, 0}, 0});
        update(&fixture);
        assert_int_equal(count_values(&fixture, 1, 1), marked);
        chainmail_fixture_close(&fixture);
    }
}

int main(int argc, char **argv)
{
    if (!use_simd_level(argc, argv))
        return EXIT_SKIPPED;
    rounds = argc > 2 ? (int)strtol(argv[2], NULL, 10) : rounds;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rigid_body_moved_by_whole_voxels_is_copied_in_every_type),
        cmocka_unit_test(a_stretched_ramp_follows_the_formula),
        cmocka_unit_test(a_cut_opens_as_clean_air_between_surfaces_that_follow_the_blade),
        cmocka_unit_test(no_holes_open_however_tissue_is_strained),
        cmocka_unit_test(tissue_at_rest_keeps_its_bits_and_labels_are_never_mixed),
        cmocka_unit_test(a_release_lifts_all_the_flesh_and_none_of_the_bone),
        cmocka_unit_test(a_blade_that_only_just_spans_the_tissue_parts_it_cleanly),
        cmocka_unit_test(no_label_is_duplicated_by_a_release_or_in_a_sliver_between_cuts),
        cmocka_unit_test(bodies_that_part_leave_no_trail_and_missing_values_stay_put),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
