/* Random stacks of slices through a field that is known everywhere. */
#include "scan/scan.h"
#include "unit/unit.h"

enum { SIDE = 20, MOST_SLICES = 14 };

typedef struct pile {
    trc_stack stack;
    trc_slice slices[MOST_SLICES];
    float pixels[MOST_SLICES][SIDE][SIDE][2];
    double axes[3][3];
} pile;

static double field(const double point[3], int component)
{
    return trc_dot(point, (double[]){3, -2, 5}) + 100 * component;
}

static void lay_slice(pile *p, int k, double depth, double tilt, double slope)
{
    trc_slice *slice = p->slices + k;
    *slice = (trc_slice){.slope = slope,
                         .intercept = k,
                         .type = TRC_FLOAT32,
                         .number = k + 1,
                         .pixels = p->pixels[k]};
    for (int i = 0; i < 3; i++)
        slice->position[i] = 7 + depth * (p->axes[2][i] + tilt * p->axes[1][i]);
    TRC_FOR_BOX (at, trc_box_of_size((int[]){2, SIDE, SIDE})) {
        double point[3];
        for (int i = 0; i < 3; i++)
            point[i] = slice->position[i] + at[1] * p->stack.across[i] + at[2] * p->stack.down[i];
        p->pixels[k][at[2]][at[1]][at[0]] = (float)((field(point, at[0]) - k) / slope);
    }
}

/* The spacing changes once at most, and the slices may run either way. */
static void random_pile(pile *p, uint64_t *seed)
{
    random_rotation(seed, p->axes);
    p->stack = (trc_stack){SIDE, SIDE, 2, .slices = p->slices,
                           .count = 6 + random_below(seed, MOST_SLICES - 5)};
    double skew = random_below(seed, 3) ? 0 : uniform(seed, -0.2, 0.2),
           tilt = random_below(seed, 2) * uniform(seed, -0.4, 0.4);
    for (int i = 0; i < 3; i++) {
        p->stack.across[i] = 0.9 * p->axes[0][i];
        p->stack.down[i] = 1.2 * p->axes[1][i] + skew * p->axes[0][i];
    }
    double gap = random_below(seed, 2) ? 1 : -1,
           later = random_below(seed, 2) ? 1 : uniform(seed, 1.3, 2.5), depth = 0;
    for (int k = 0; k < p->stack.count; k++) {
        lay_slice(p, k, depth, tilt, uniform(seed, 0.5, 2));
        depth += k < 3 ? gap : gap * later;
    }
}

static bool is_well_inside(const pile *p, const double point[3])
{
    for (int k = 0; k < p->stack.count; k++) {
        double offset[3];
        for (int i = 0; i < 3; i++)
            offset[i] = point[i] - p->slices[k].position[i];
        double row = trc_dot(offset, p->axes[1]) / 1.2, column = trc_dot(offset, p->axes[0]) / 0.9;
        if (fabs(trc_dot(offset, p->axes[2])) < 2.6 &&
            (row < 0 || row > SIDE - 1 || column < 5 || column > SIDE - 6))
            return false;
    }
    return true;
}

TEST(every_voxel_has_the_value_of_its_place)
{
    static pile p;
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        random_pile(&p, &seed);
        trc_grid grid;
        trc_error error;
        if (trc_stack_plan(&p.stack, &grid, &error) != TRC_OK)
            fail_msg("%s", error.message);
        trc_box all = trc_box_of_size(grid.size);
        float(*voxels)[2] = malloc((trc_box_count(all) + 1) * sizeof *voxels);
        assert_int_equal(
            trc_stack_fill(&p.stack, &grid, all, false, voxels, (trc_progress){0}, NULL), TRC_OK);
        int inside = 0;
        TRC_FOR_BOX (at, all) {
            double point[3];
            for (int i = 0; i < 3; i++)
                point[i] = grid.origin[i] +
                           trc_dot(grid.direction[i],
                                   (double[]){at[0] * grid.spacing[0], at[1] * grid.spacing[1],
                                              at[2] * grid.spacing[2]});
            /* A slice within 0.15 voxel of its place along each axis stays as it is. */
            for (int part = 0; part < 2 && is_well_inside(&p, point); part++, inside++)
                assert_near(voxels[trc_box_index(all, at)][part], field(point, part),
                            0.15 * 6.2 * 2);
        }
        assert_at_least(inside, 500);
        free(voxels);
    }
}

TEST(any_slice_that_is_missing_from_within_is_noticed)
{
    static pile p;
    uint64_t seed = 2;
    for (int round = 0; round < 200; round++) {
        random_pile(&p, &seed);
        int lost = 1 + random_below(&seed, p.stack.count - 2);
        p.slices[lost] = p.slices[--p.stack.count];
        trc_grid grid;
        trc_error error;
        assert_int_equal(trc_stack_plan(&p.stack, &grid, &error), TRC_INVALID);
        assert_non_null(strstr(error.message, "missing"));
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_voxel_has_the_value_of_its_place),
        cmocka_unit_test(any_slice_that_is_missing_from_within_is_noticed),
    };
    return use_simd_level(argc, argv) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
