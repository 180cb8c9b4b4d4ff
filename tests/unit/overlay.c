/* Compares overlays with tests of each voxel by itself, on random grids. */
#include "overlay/overlay.h"
#include "unit/unit.h"

enum { SIDE = 24, VOXELS = SIDE * SIDE * SIDE, LABELS = 4 };
static float values[VOXELS];
static uint8_t found[VOXELS], layers[VOXELS][2];
static trc_label_statistics table[UINT8_MAX + 1];

/* Every other grid has its axes along the world's, in any order and either way. */
static trc_volume random_grid(uint64_t *seed, const void *voxels, trc_scalar_type type)
{
    int size[3], first = random_below(seed, 3);
    double axes[3][3] = {0};
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = 12 + random_below(seed, SIDE - 11);
        axes[axis][(axis + first) % 3] = random_below(seed, 2) ? 1 : -1;
    }
    if (random_below(seed, 2))
        random_rotation(seed, axes);
    trc_volume grid = trc_volume_default(voxels, type, size);
    for (int axis = 0; axis < 3; axis++) {
        const double spacing = uniform(seed, 0.7, 1.6);
        for (int row = 0; row < 3; row++) {
            grid.index_to_world.m[row][axis] = axes[axis][row] * spacing;
            grid.index_to_world.m[row][3] -= axes[axis][row] * spacing * size[axis] / 2;
        }
    }
    return grid;
}

static void find_in(const trc_volume *grid, const int at[3], const trc_volume *other,
                    double index[3])
{
    double world[3];
    trc_matrix to_other;
    trc_matrix_invert(&other->index_to_world, &to_other);
    trc_matrix_apply(&grid->index_to_world, (double[]){at[0], at[1], at[2]}, world);
    trc_matrix_apply(&to_other, world, index);
}

static void overlay(const trc_volume *scan, trc_label_source source)
{
    int highest = 0;
    assert_int_equal(trc_find_highest_label(source, &highest, NULL), TRC_OK);
    assert_int_equal(
        trc_overlay_labels(scan, source, highest, found, table, (trc_progress){0}, NULL), TRC_OK);
}

TEST(layers_keep_their_own_volumes_and_the_smaller_label_lies_on_top)
{
    for (uint64_t trial = 1; trial <= 40; trial++) {
        uint64_t seed = trial * 0x9e3779b97f4a7c15U;
        for (int i = 0; i < VOXELS; i++) {
            values[i] = i % 41 ? (float)uniform(&seed, -50, 50) : NAN;
            layers[i][0] = i / 5 % 3, layers[i][1] = i / 3 % 7 ? 0 : 3;
        }
        const trc_volume scan = random_grid(&seed, values, TRC_FLOAT32);
        trc_volume image = random_grid(&seed, layers, TRC_UINT8);
        image.components = 2;
        overlay(&scan, (trc_label_source){.image = &image});
        double counts[LABELS] = {0}, sums[LABELS] = {0}, greatest[LABELS] = {0};
        TRC_FOR_BOX (at, trc_box_of_size(scan.size)) {
            double index[3];
            find_in(&scan, at, &image, index);
            const int nearest[3] = {(int)floor(index[0] + 0.5001), (int)floor(index[1] + 0.5001),
                                    (int)floor(index[2] + 0.5001)};
            const size_t i = trc_box_index(trc_box_of_size(scan.size), at);
            const uint8_t *own = trc_box_holds(trc_box_of_size(image.size), nearest)
                                     ? layers[trc_box_index(trc_box_of_size(image.size), nearest)]
                                     : (const uint8_t[]){0, 0};
            assert_int_equal(found[i], own[1] ? own[1] : own[0]);
            for (int layer = 0; layer < 2; layer++) {
                counts[own[layer]]++;
                sums[own[layer]] += isnan(values[i]) ? 0 : values[i];
                greatest[own[layer]] = fmax(greatest[own[layer]], values[i]);
            }
        }
        for (int label = 1; label < LABELS; label++) {
            assert_near(table[label].voxels, counts[label], 0);
            assert_near(table[label].sum, sums[label], 1e-6);
            assert_near(table[label].highest[3], greatest[label], 0);
        }
    }
}

TEST(a_linear_field_is_interpolated_exactly)
{
    static float result[VOXELS];
    for (uint64_t trial = 1; trial <= 40; trial++) {
        uint64_t seed = trial * 0x9e3779b97f4a7c15U;
        const trc_volume scan = random_grid(&seed, found, TRC_UINT8),
                         source = random_grid(&seed, values, TRC_FLOAT32);
        TRC_FOR_BOX (at, trc_box_of_size(source.size))
            values[trc_box_index(trc_box_of_size(source.size), at)] =
                (float)(at[0] + 3 * at[1] - 2 * at[2]);
        assert_int_equal(trc_overlay_values(&scan, &source, -99, result, (trc_progress){0}, NULL),
                         TRC_OK);
        TRC_FOR_BOX (at, trc_box_of_size(scan.size)) {
            double index[3], beyond = -INFINITY;
            find_in(&scan, at, &source, index);
            for (int axis = 0; axis < 3; axis++)
                beyond = fmax(beyond, fmax(-index[axis], index[axis] - source.size[axis] + 1));
            if (beyond <= 0 || beyond > 0.51)
                assert_near(result[trc_box_index(trc_box_of_size(scan.size), at)],
                            beyond > 0 ? -99 : index[0] + 3 * index[1] - 2 * index[2], 1e-3);
        }
    }
}

/* Adds a square on slice `k` of `frame`. */
static void add_square(trc_structures *structures, const trc_volume *frame, int k, double low,
                       double high)
{
    const trc_outline outline = {structures->points.count, 4, 1};
    assert_true(trc_list_append(&structures->outlines, &outline, sizeof outline));
    for (int i = 0; i < 4; i++) {
        double point[3];
        trc_matrix_apply(&frame->index_to_world,
                         (double[]){i % 3 ? high : low, i / 2 ? high : low, k}, point);
        assert_true(trc_list_append(&structures->points, point, sizeof point));
    }
}

static bool is_in_square(const double index[3], double low, double high)
{
    return fmin(index[0], index[1]) > low && fmax(index[0], index[1]) < high;
}

TEST(outlines_at_any_angle_keep_their_holes_islands_and_breaks)
{
    static const double squares[3][2] = {{1.3, 10.6}, {3.2, 8.9}, {5.4, 7.1}};
    for (uint64_t trial = 1; trial <= 60; trial++) {
        uint64_t seed = trial * 0x9e3779b97f4a7c15U;
        const trc_volume scan = random_grid(&seed, values, TRC_FLOAT32),
                         frame = random_grid(&seed, values, TRC_FLOAT32);
        trc_structures nested = {0}, joined = {0};
        for (int k = 2; k < 12; k += k == 5 ? 3 : 1) {
            for (int i = 0; i < 3; i++)
                add_square(&nested, &frame, k, squares[i][0], squares[i][1]);
            const size_t last = nested.outlines.count - 1, numbers[3] = {last, last - 2, last - 1};
            assert_int_equal(trc_structures_cut_keyholes(&nested, numbers, 3, &joined, NULL),
                             TRC_OK);
        }
        assert_int_equal(3 * joined.outlines.count, 2 * nested.outlines.count);
        overlay(&scan, (trc_label_source){.structures = trial % 2 ? &nested : &joined});
        int wrong = 0;
        TRC_FOR_BOX (at, trc_box_of_size(scan.size)) {
            double index[3];
            find_in(&scan, at, &frame, index);
            int crossed = 0;
            for (int i = 0; i < 3; i++)
                crossed += is_in_square(index, squares[i][0], squares[i][1]);
            const double k = floor(index[2] + 0.5001);
            wrong += found[trc_box_index(trc_box_of_size(scan.size), at)] !=
                     (crossed % 2 && k >= 2 && k < 12 && k != 6 && k != 7);
        }
        assert_near(wrong, 0, 0);
        assert_at_least(table[1].voxels, 10);
        trc_structures_free(&nested);
        trc_structures_free(&joined);
    }
}

TEST(traced_labels_rasterise_to_themselves)
{
    static uint8_t noise[VOXELS];
    for (uint64_t trial = 1; trial <= 20; trial++) {
        uint64_t seed = trial * 0x9e3779b97f4a7c15U;
        for (int i = 0; i < VOXELS; i++)
            noise[i] = uniform(&seed, 0, 1) < 0.6 ? 1 : random_below(&seed, LABELS);
        const trc_volume labels = random_grid(&seed, noise, TRC_UINT8);
        trc_structures traced = {0};
        for (int k = 0; k < labels.size[2]; k++) {
            trc_volume slice = labels;
            slice.size[2] = 1;
            for (int row = 0; row < 3; row++)
                slice.index_to_world.m[row][3] += k * slice.index_to_world.m[row][2];
            assert_int_equal(trc_structures_trace(&traced, &labels, &slice, NULL), TRC_OK);
        }
        overlay(&labels, (trc_label_source){.structures = &traced});
        assert_memory_equal(found, noise, trc_box_count(trc_box_of_size(labels.size)));
        trc_structures_free(&traced);
    }
}

int main(int argc, char **argv)
{
    if (!use_simd_level(argc, argv))
        return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layers_keep_their_own_volumes_and_the_smaller_label_lies_on_top),
        cmocka_unit_test(a_linear_field_is_interpolated_exactly),
        cmocka_unit_test(outlines_at_any_angle_keep_their_holes_islands_and_breaks),
        cmocka_unit_test(traced_labels_rasterise_to_themselves)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
