/* Random stacks of slices through a linear field, whose value is known everywhere. */
#include "scan/scan.h"
#include "unit/unit.h"

enum { SIDE = 20, MOST_SLICES = 14 };

typedef struct stack_fixture {
    trc_stack stack;
    trc_slice slices[MOST_SLICES];
    float pixels[MOST_SLICES][SIDE][SIDE][2];
    double axes[3][3];
} stack_fixture;

static const double GRADIENT[3] = {3, -2, 5};

static double field(const double point[3], int component)
{
    return trc_dot(point, GRADIENT) + 100 * component;
}

static void sample_slice(stack_fixture *p, int k, double depth, double tilt, double slope)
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

/* The stack may be tilted or skewed, and may run either way. Its spacing changes at most once. */
static void random_stack(stack_fixture *p, uint64_t *seed)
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
        sample_slice(p, k, depth, tilt, uniform(seed, 0.5, 2));
        depth += k < 3 ? gap : gap * later;
    }
}

/* Returns whether all slices near `point` cover it, so that no background is blended in. */
static bool is_well_inside(const stack_fixture *p, const double point[3])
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

/* Linear interpolation reproduces the field exactly. But along an axis that is not resampled,
 * pixels up to 0.15 voxel off the grid are used as they are. Returns the largest error that this
 * causes. */
static double snapping_error(const trc_stack *stack, const trc_grid *grid)
{
    const int counts[3] = {stack->width, stack->height, stack->count};
    double error = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (grid->size[axis] != counts[axis])
            continue;
        const double unit[3] = {grid->direction[0][axis], grid->direction[1][axis],
                                grid->direction[2][axis]};
        double farthest = 0;
        for (int k = 0; k < stack->count; k++)
            for (int row = 0; row < SIDE; row++) {
                const int indices[3] = {0, row, k};
                double found = trc_dot(unit, stack->slices[k].position) +
                               row * trc_dot(unit, stack->down) - trc_dot(unit, grid->origin);
                farthest = fmax(farthest, fabs(found - indices[axis] * grid->spacing[axis]));
            }
        assert_near(farthest / grid->spacing[axis], 0, 0.15);
        error += farthest * fabs(trc_dot(unit, GRADIENT));
    }
    return error;
}

TEST(every_voxel_has_the_value_of_its_position)
{
    static stack_fixture p;
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        random_stack(&p, &seed);
        trc_grid grid;
        trc_error error;
        if (trc_stack_plan(&p.stack, &grid, &error) != TRC_OK)
            fail_msg("%s", error.message);
        trc_box all = trc_box_of_size(grid.size);
        float(*voxels)[2] = malloc((trc_box_count(all) + 1) * sizeof *voxels);
        assert_int_equal(
            trc_stack_fill(&p.stack, &grid, all, false, voxels, (trc_progress){0}, NULL), TRC_OK);
        /* The values are below 512, where a float's last bit is worth 3e-5. */
        double tolerance = 1e-4 + snapping_error(&p.stack, &grid);
        int inside = 0;
        TRC_FOR_BOX (at, all) {
            double point[3];
            for (int i = 0; i < 3; i++)
                point[i] = grid.origin[i] +
                           trc_dot(grid.direction[i],
                                   (double[]){at[0] * grid.spacing[0], at[1] * grid.spacing[1],
                                              at[2] * grid.spacing[2]});
            for (int component = 0; component < 2 && is_well_inside(&p, point);
                 component++, inside++)
                assert_near(voxels[trc_box_index(all, at)][component], field(point, component),
                            tolerance);
        }
        assert_at_least(inside, 500);
        free(voxels);
    }
}

TEST(any_slice_that_is_missing_from_within_is_noticed)
{
    static stack_fixture p;
    uint64_t seed = 2;
    for (int round = 0; round < 200; round++) {
        random_stack(&p, &seed);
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
        cmocka_unit_test(every_voxel_has_the_value_of_its_position),
        cmocka_unit_test(any_slice_that_is_missing_from_within_is_noticed),
    };
    return use_simd_level(argc, argv) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
