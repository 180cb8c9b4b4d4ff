/* Seeded random scenes, with every feature in any combination, against the ray caster. */
#include "fixtures/random_volumes.h"
#include "unit/unit.h"

/* The ray caster is compared at every second pixel of every second row. */
enum { STRIDE = 2, GRID_SIDE = FIXTURE_SIDE / STRIDE };

typedef struct reference_grid {
    double rgba[GRID_SIDE][GRID_SIDE][4];
    int width, height;
} reference_grid;

typedef struct squared_errors {
    double color, alpha, pixels;
} squared_errors;

/* Returns the PSNR in dB of the colour or of the alpha, whichever is worse. */
static double worse_psnr(squared_errors errors)
{
    return -10 * log10(fmax(errors.color / 3, errors.alpha) / fmax(errors.pixels, 1));
}

static void add_pixel(squared_errors *errors, const uint8_t *actual, const double expected[4])
{
    for (int channel = 0; channel < 3; channel++)
        errors->color += pow(actual[channel] / 255.0 - expected[channel], 2);
    errors->alpha += pow(actual[3] / 255.0 - expected[3], 2);
    errors->pixels++;
}

/* A point is smooth if no channel of the reference differs by more than 0.1 at its neighbours. */
static bool is_smooth(const reference_grid *grid, int x, int y)
{
    if (x == 0 || y == 0 || x == grid->width - 1 || y == grid->height - 1)
        return false;
    for (int row = y - 1; row <= y + 1; row++)
        for (int column = x - 1; column <= x + 1; column++)
            for (int channel = 0; channel < 4; channel++)
                if (fabs(grid->rgba[row][column][channel] - grid->rgba[y][x][channel]) > 0.1)
                    return false;
    return true;
}

/* Sums the errors over all pixels that either picture covers, and over the smooth ones alone. */
static void measure_errors(const shearwarp_fixture *s, squared_errors *all, squared_errors *smooth)
{
    static reference_grid grid;
    grid.width = s->image.width / STRIDE;
    grid.height = s->image.height / STRIDE;
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < grid.height; y++)
        for (int x = 0; x < grid.width; x++)
            cast_ray(&s->volume, &s->work.view, &s->image, STRIDE * x, STRIDE * y, grid.rgba[y][x]);
    for (int y = 0; y < grid.height; y++)
        for (int x = 0; x < grid.width; x++) {
            const uint8_t *actual = s->pixels + (size_t)4 * STRIDE * (y * s->image.width + x);
            if (actual[3] == 0 && grid.rgba[y][x][3] < 0.5 / 255)
                continue;
            add_pixel(all, actual, grid.rgba[y][x]);
            if (is_smooth(&grid, x, y))
                add_pixel(smooth, actual, grid.rgba[y][x]);
        }
}

/* These small pictures are full of hard edges, where the volume's sides and the cropping box cut
 * the lumps. The warp blends the rays on both sides of such an edge, whereas the ray caster takes
 * one ray through the pixel's centre. That difference sets the PSNR of a whole picture, so the
 * strict bound is for the smooth pixels.
 *
 * Nearest-voxel sampling adds edges along each ray, and an intensity projection depends on where
 * its samples fall, so those kinds of scene have lower bounds. */
TEST(random_scenes_match_the_ray_caster)
{
    enum { SCENES = 150 };
    static const struct {
        double all, smooth;                  /* the least PSNR, in dB */
    } bounds[2][2] = {{{25, 46}, {30, 43}},  /* compositing: linear, nearest */
                      {{26, 40}, {25, 38}}}; /* projections: linear, nearest */
    double mean_psnr = 0, covered = 0, smooth_pixels = 0;
    for (uint64_t scene = 1; scene <= SCENES; scene++) {
        shearwarp_fixture *s = random_volume_scene(scene * 0x9e3779b97f4a7c15U);
        draw(s);
        squared_errors all = {0}, smooth = {0};
        measure_errors(s, &all, &smooth);
        bool projects = s->work.view.blend != TRC_BLEND_COMPOSITE, nearest = s->work.view.nearest;
        if (!(worse_psnr(all) >= bounds[projects][nearest].all &&
              worse_psnr(smooth) >= bounds[projects][nearest].smooth))
            fail_msg("scene %d: %.1f dB in all, and %.1f dB where it is smooth", (int)scene,
                     worse_psnr(all), worse_psnr(smooth));
        mean_psnr += fmin(-10 * log10(all.color / 3 / all.pixels), 60) / SCENES;
        covered += all.pixels;
        smooth_pixels += smooth.pixels;
    }
    assert_at_least(mean_psnr, 46);
    assert_at_least(covered / (SCENES * GRID_SIDE * GRID_SIDE), 0.3);
    assert_at_least(smooth_pixels / covered, 0.5);
}

static double wild_number(uint64_t *seed)
{
    static const double special[] = {0, 1, -1, 0.5, NAN, INFINITY, 1e300, 1e-300};
    return one_in(seed, 3) ? special[random_below(seed, 8)]
                           : copysign(pow(10, uniform(seed, -12, 12)), uniform(seed, -1, 1));
}

/* This test mainly gives the sanitizers a chance to find overflows and stray accesses. */
TEST(absurd_settings_give_a_picture_or_a_message)
{
    int drawn = 0;
    for (uint64_t trial = 1; trial <= 1500; trial++) {
        uint64_t seed = trial * 0x9e3779b97f4a7c15U;
        shearwarp_fixture *s =
            shearwarp_fixture_open(1 + random_below(&seed, 9), 1 + random_below(&seed, 9), 5);
        shearwarp_fixture_fill_with_lumps(s, seed, one_in(&seed, 2));
        trc_shearwarp_view *view = &s->work.view;
        s->image.width = 1 + random_below(&seed, 20);
        s->image.height = 1 + random_below(&seed, 20);
        place_camera(s, &seed, &s->volume);
        view->quality = random_below(&seed, 2);
        view->blend = one_in(&seed, 2) ? random_below(&seed, 4) : 0;
        view->nearest = one_in(&seed, 4);
        view->cropping = one_in(&seed, 4);
        if (one_in(&seed, 3))
            add_surface(s, &seed);
        for (int edits = 1 + random_below(&seed, 3); edits > 0; edits--) {
            int row = random_below(&seed, 4), column = random_below(&seed, 4);
            double *targets[] = {&view->world_to_clip.m[row][column],
                                 &view->placement.m[row % 3][column],
                                 &s->volume.index_to_world.m[row % 3][column],
                                 &s->work.opacity[row][0],
                                 &s->work.color[row][0],
                                 &view->opacity_unit_distance,
                                 &view->crop[row + column % 3],
                                 &view->material.shininess};
            *targets[random_below(&seed, 8)] = wild_number(&seed);
            if (one_in(&seed, 4))
                s->voxels[column] = (float)fmin(wild_number(&seed), 3e38);
        }
        trc_status status = shearwarp_fixture_render(s);
        assert_true(status == TRC_OK || s->error.message[0]);
        drawn += status == TRC_OK;
    }
    assert_at_least(drawn, 950);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_scenes_match_the_ray_caster),
        cmocka_unit_test(absurd_settings_give_a_picture_or_a_message),
    };
    return use_simd_level(argc, argv) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
