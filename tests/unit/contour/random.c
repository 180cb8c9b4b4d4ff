/* Compares the contours of random fields with slow reference versions. The fields have samples that
 * equal a level, NaN holes, and several strips. */
#include "unit/contour/contouring.h"

#include <omp.h>

/* Opens a random field. Every fifth is tall enough for several strips. Three in four hold whole
 * numbers from 0 to 4, which often equal a level. */
static void open_random(contour_fixture *s, uint64_t seed)
{
    int kind = (int)seed % 4, tall = seed % 5 == 0;
    int width = tall ? 3 + random_below(&seed, 9) : 2 + random_below(&seed, 140);
    int height = tall ? 500 + random_below(&seed, 600) : 2 + random_below(&seed, 24);
    double holes = random_below(&seed, 3) ? 0 : 0.04, smoothness = random_below(&seed, 2) * 0.7;
    contour_fixture_open(s, width, height, 1);
    for (int i = 0; i < width * height; i++) {
        double fresh = kind ? random_below(&seed, 5) : uniform(&seed, 0, 4);
        bool copies = kind && i > width && uniform(&seed, 0, 1) < smoothness;
        s->samples[i] = copies ? s->samples[i - (random_below(&seed, 2) ? width : 1)] : fresh;
    }
    for (int i = 0; i < width * height; i++)
        s->samples[i] = uniform(&seed, 0, 1) < holes ? NAN : s->samples[i];
    memcpy(s->values, (double[]){2, kind == 1 ? 0.5 : 1, 3, 3.25}, sizeof(double[4]));
    s->request.value_count = 4;
}

/* Returns the total length of the free edges, which only one triangle has. It takes the triangles
 * of `value`, or with `any_value` all of them. */
static double free_edge_length(const contour_fixture *s, double value, bool any_value)
{
    const trc_contours *out = &s->out;
    double(*edges)[4] = calloc(out->corner_count + 1, sizeof *edges), length = 0;
    size_t count = 0;
    for (size_t i = 0; i < out->corner_count; i++)
        if (any_value || out->values[i / 3] == value) {
            edges[count][0] = out->corners[i];
            edges[count++][1] = out->corners[i % 3 == 2 ? i - 2 : i + 1];
        }
    assert_distinct(edges, count);
    for (size_t i = 0; i < count; i++) {
        const double *a = out->points[(int)edges[i][0]], *b = out->points[(int)edges[i][1]];
        if (!bsearch((double[4]){edges[i][1], edges[i][0]}, edges, count, sizeof *edges,
                     compare_rows))
            length += hypot(a[0] - b[0], a[1] - b[1]);
    }
    free(edges);
    return length;
}

/* Checks a filled mesh unmerged, merged, and merged without measuring. Its area for each value must
 * equal that of the regions, and `areas` unless that is NULL. The unmerged mesh has no T-junctions,
 * so its free edges must add up to the regions' perimeters. */
static void check_mesh(contour_fixture *s, const double *values, const double *areas, int count)
{
    for (int merge = 0; merge < 3; merge++) {
        s->request.merge_cells = merge;
        s->request.measure = merge < 2;
        run(s);
        check_points(s);
        for (size_t cell = 0; cell < s->out.cell_count; cell++)
            assert_true(contour_fixture_cell_area(s, cell) > 0);
        for (int i = 0; i < count; i++) {
            double area = contour_fixture_area(s, values[i]), perimeter = 0;
            if (areas)
                assert_near(area, areas[i], 1e-4);
            assert_near(contour_fixture_region_area(s, values[i]), merge < 2 ? area : 0, 1e-7);
            for (size_t r = 0; r < s->summary.region_count; r++)
                perimeter +=
                    (s->summary.regions[r].value == values[i]) * s->summary.regions[r].perimeter;
            if (!merge)
                assert_near(free_edge_length(s, values[i], false), perimeter, 1e-7);
        }
    }
}

TEST(filled_meshes_and_regions_have_the_area_of_clipped_cells)
{
    for (int seed = 0; seed < 120; seed++) {
        contour_fixture s;
        open_random(&s, seed);
        s.request.mode = TRC_CONTOUR_FILLED;
        double areas[4];
        for (int i = 0; i < 4; i++)
            areas[i] = slow_area_above(&s, s.values[i]);
        check_mesh(&s, s.values, areas, 4);
        contour_fixture_close(&s);
    }
}

/* Checks that bands or labels cover the data without gaps or overlaps. Then the only free edges of
 * the unmerged mesh are on the data's boundary. */
static void check_tiling(contour_fixture *s)
{
    s->request.merge_cells = false;
    run(s);
    double area = 0, boundary = free_edge_length(s, 0, true);
    for (size_t cell = 0; cell < s->out.cell_count; cell++)
        area += contour_fixture_cell_area(s, cell);
    assert_near(area, slow_area_above(s, -1), 1e-7);
    s->request.mode = TRC_CONTOUR_FILLED;
    s->request.value_count = 1;
    s->values[0] = -1;
    run(s);
    assert_near(boundary, free_edge_length(s, 0, true), 1e-7);
}

TEST(bands_tile_and_each_is_the_difference_of_two_fillings)
{
    for (int seed = 0; seed < 120; seed++) {
        contour_fixture s;
        open_random(&s, seed);
        s.request.mode = TRC_CONTOUR_BANDS;
        s.samples[0] = 4;
        const double levels[] = {0, 1, 2, 2.5, 3, 4};
        double areas[5];
        for (int i = 0; i < 5; i++)
            areas[i] =
                slow_area_above(&s, levels[i]) - (i < 4) * slow_area_above(&s, levels[i + 1]);
        memcpy(s.values, levels + 1, sizeof(double[4]));
        s.request.value_count = 2 + seed % 3;
        check_mesh(&s, levels + 1, areas + 1, s.request.value_count - 1);
        memcpy(s.values, levels, sizeof levels);
        s.request.value_count = 6;
        check_mesh(&s, levels, areas, 5);
        check_tiling(&s);
        contour_fixture_close(&s);
    }
}

TEST(labels_tile_and_a_lone_one_is_its_mask_at_a_half)
{
    for (int seed = 1; seed < 120; seed += seed % 4 == 3 ? 2 : 1) {
        contour_fixture s;
        open_random(&s, seed);
        s.request.mode = TRC_CONTOUR_LABELS;
        const double labels[] = {1, 2, 3, 4, 0};
        check_mesh(&s, labels, NULL, 5);
        assert_true(contour_fixture_area(&s, 0) == 0);
        s.request.background = -1;
        check_mesh(&s, labels, NULL, 5);
        check_tiling(&s);
        for (int i = 0; i < s.request.volume.size[0] * s.request.volume.size[1]; i++)
            s.samples[i] = floor(s.samples[i] / 3);
        s.request.mode = TRC_CONTOUR_LABELS;
        s.request.background = 0;
        check_mesh(&s, labels, (double[]){slow_area_above(&s, 0.5)}, 1);
        contour_fixture_close(&s);
    }
}

static bool is_on_boundary(const contour_fixture *s, const double point[3])
{
    const int *size = s->request.volume.size;
    for (int y = (int)ceil(point[1]) - 1; y <= (int)point[1] + 1; y++)
        for (int x = (int)ceil(point[0]) - 1; x <= (int)point[0] + 1; x++)
            if (x < 0 || y < 0 || x >= size[0] || y >= size[1] ||
                isnan(s->samples[y * size[0] + x]))
                return true;
    return false;
}

TEST(lines_are_the_loose_segments_and_end_only_at_the_edge_of_the_data)
{
    for (int seed = 0; seed < 120; seed++) {
        contour_fixture s;
        open_random(&s, seed);
        double length = 0, area = 0;
        for (int options = 0; options < 4; options++) {
            s.request.join_lines = options & 2;
            s.request.measure = options & 1;
            run(&s);
            check_points(&s);
            length = options ? length : contour_fixture_length(&s),
            area = options ? area : contour_fixture_area(&s, 2);
            assert_near(contour_fixture_length(&s), length, 1e-7);
            assert_near(contour_fixture_area(&s, 2), area, 1e-8);
        }
        assert_near(contour_fixture_region_area(&s, 2), slow_area_above(&s, 2), 1e-5);
        for (size_t line = 0; line < s.out.cell_count; line++) {
            int32_t first = s.out.corners[s.out.offsets[line]];
            int32_t last = s.out.corners[s.out.offsets[line + 1] - 1];
            assert_true(first == last || (is_on_boundary(&s, s.out.points[first]) &&
                                          is_on_boundary(&s, s.out.points[last])));
        }
        contour_fixture_close(&s);
    }
}

static int root_of(int *parents, int i)
{
    while (parents[i] != i)
        i = parents[i] = parents[parents[i]];
    return i;
}

/* Recomputes a region's diameter and mean from an unmerged mesh, in which triangles of one value
 * that share a point belong to one region. The region is identified by its area and centroid. */
static void describe_slowly(const contour_fixture *s, double value, double area, trc_region *region)
{
    const trc_contours *out = &s->out;
    int *parents = calloc(out->point_count, sizeof *parents), count = 0;
    double(*sums)[3] = calloc(out->point_count, sizeof *sums);
    const double **points = calloc(out->point_count, sizeof *points);
    for (size_t i = 0; i < out->point_count; i++)
        parents[i] = (int)i;
    for (size_t i = 0; i < out->corner_count; i++)
        if (out->values[i / 3] == value)
            parents[root_of(parents, out->corners[i])] = root_of(parents, out->corners[i / 3 * 3]);
    for (size_t i = 0; i < out->corner_count; i++)
        for (int k = 0; out->values[i / 3] == value && k < 3; k++)
            sums[root_of(parents, out->corners[i])][k] +=
                contour_fixture_cell_area(s, i / 3) / 3 *
                (k < 2 ? out->points[out->corners[i]][k] : 1);
    for (int i = 0; i < (int)out->point_count; i++) {
        const double *sum = sums[root_of(parents, i)];
        if (fabs(sum[2] - area) < 1e-7 && fabs(sum[0] / sum[2] - region->centroid[0]) < 1e-5 &&
            fabs(sum[1] / sum[2] - region->centroid[1]) < 1e-5)
            points[count++] = out->points[i];
    }
    double total = 0, samples = 0, diameter = 0;
    for (int i = 0; i < count; i++) {
        const double *p = points[i];
        double sample = s->samples[(int)p[1] * s->request.volume.size[0] + (int)p[0]];
        bool own = p[0] == floor(p[0]) && p[1] == floor(p[1]) &&
                   !(s->request.mode == TRC_CONTOUR_BANDS && sample >= value + 1);
        total += own * sample, samples += own;
        for (int j = 0; j < i; j++)
            diameter = fmax(diameter, hypot(p[0] - points[j][0], p[1] - points[j][1]));
    }
    region->diameter = diameter, region->mean = total / samples;
    free(parents), free(sums), free((void *)points);
}

TEST(regions_are_the_connected_pieces_of_the_mesh)
{
    for (int seed = 0; seed < 60; seed++) {
        contour_fixture s;
        open_random(&s, seed);
        s.request.mode = seed % 4 ? 1 + seed % 3 : 1 + seed / 4 % 2;
        s.request.merge_cells = false;
        if (s.request.mode == TRC_CONTOUR_BANDS)
            memcpy(s.values, (double[]){0.5, 1.5, 2.5, 3.5}, sizeof(double[4]));
        run(&s);
        for (size_t i = 0; i < s.summary.region_count; i += 1 + s.summary.region_count / 25) {
            trc_region ours = s.summary.regions[i], slow = ours;
            describe_slowly(&s, ours.value, ours.area, &slow);
            assert_near(ours.diameter, slow.diameter, 1e-9);
            assert_true(isnan(ours.mean) == isnan(slow.mean) &&
                        !(fabs(ours.mean - slow.mean) > 1e-9));
        }
        contour_fixture_close(&s);
    }
}

TEST(any_number_of_threads_gives_the_same_bytes)
{
    int usual = omp_get_max_threads();
    for (int mode = 0; mode < 4; mode++) {
        contour_fixture s[2];
        for (int i = 0; i < 2; i++) {
            omp_set_num_threads(i ? 5 : 1);
            open_random(&s[i], 15);
            s[i].request.mode = mode;
            run(&s[i]);
        }
        assert_int_equal(s[0].out.point_count, s[1].out.point_count);
        assert_int_equal(s[0].out.cell_count, s[1].out.cell_count);
        assert_int_equal(s[0].summary.region_count, s[1].summary.region_count);
        assert_memory_equal(s[0].out.offsets, s[1].out.offsets,
                            (s->out.cell_count + 1) * sizeof(int32_t));
        assert_memory_equal(s[0].out.values, s[1].out.values, s->out.cell_count * sizeof(double));
        assert_memory_equal(s[0].out.points, s[1].out.points,
                            s->out.point_count * sizeof(double[3]));
        assert_memory_equal(s[0].out.corners, s[1].out.corners,
                            s->out.corner_count * sizeof(int32_t));
        assert_memory_equal(s[0].summary.regions, s[1].summary.regions,
                            s->summary.region_count * sizeof(trc_region));
        contour_fixture_close(&s[0]);
        contour_fixture_close(&s[1]);
    }
    omp_set_num_threads(usual);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(filled_meshes_and_regions_have_the_area_of_clipped_cells),
        cmocka_unit_test(bands_tile_and_each_is_the_difference_of_two_fillings),
        cmocka_unit_test(labels_tile_and_a_lone_one_is_its_mask_at_a_half),
        cmocka_unit_test(lines_are_the_loose_segments_and_end_only_at_the_edge_of_the_data),
        cmocka_unit_test(regions_are_the_connected_pieces_of_the_mesh),
        cmocka_unit_test(any_number_of_threads_gives_the_same_bytes),
    };
    return use_simd_level(argc, argv) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
