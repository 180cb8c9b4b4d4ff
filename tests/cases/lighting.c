/* The lighting case for the promises and the fuzzer: a small mesh under a rig, with shadows. */
#include "cases/cases.h"
#include "lighting/rigs.h"
#include "raytrace/shadows.h"

#include <math.h>

enum { POINTS = 600 };

static trc_world *world;
static struct options {
    trc_illumination illumination;
    trc_light lights[1 + TRC_MOST_RIG_LIGHTS];
    trc_rig rig;
    double bounds[6];
    float points[POINTS][3], normals[POINTS][3];
} o;
static int32_t offsets[POINTS / 3 + 1], corners[POINTS];

static void reset(void)
{
    o = (struct options){{.material = trc_grey_material(0.1, 0.7, 0.3, 20), .eye = {0, -9, 2}},
                         {trc_point_light((double[]){2, -3, 4}, (double[]){1, 1, 0})},
                         .bounds = {-1, 1, -1, 1, -1, 1}};
    for (int i = 0; i < POINTS; i++) {
        corners[i] = i;
        offsets[i / 3 + 1] = i + 1;
        for (int axis = 0; axis < 3; axis++)
            o.points[i][axis] = o.normals[i][axis] = sinf((float)i * (0.1F + 0.07F * (float)axis));
    }
}

static trc_status run(trc_progress progress, trc_error *error)
{
    trc_illumination *all = &o.illumination;
    trc_vertices vertices = {POINTS, {o.points, TRC_FLOAT32, 3}, {o.normals, TRC_FLOAT32, 3}, {0}};
    trc_part part = {{POINTS, POINTS / 3, vertices.positions, {offsets, false}, {corners, false}},
                     {0},
                     trc_matrix_identity()};
    TRC_TRY(trc_rig_make(o.rig, o.bounds, all->eye, o.lights + 1, &all->light_count, error));
    all->lights = o.lights;
    all->light_count++;
    all->progress = progress;
    TRC_TRY(world ? TRC_OK : trc_world_create(&part, 1, &world, error));
    TRC_TRY(trc_world_shadows(world, 0, &vertices, progress, &all->shadows, error));
    uint8_t *colors = case_output(POINTS, 3);
    return trc_light_vertices(all, &vertices, colors, case_output(POINTS, sizeof(float)), error);
}

static void finish(void)
{
    trc_world_destroy(world);
    world = NULL;
}

static const case_option fuzzed_options[] = {LIGHT_OPTIONS(o.lights[0]),
                                             MATERIAL_OPTIONS(o.illumination.material),
                                             CASE_OPTION(DOUBLE, o.illumination.global_ambient),
                                             CASE_OPTION(DOUBLE, o.illumination.eye),
                                             CASE_OPTION(BOOL, o.illumination.two_sided),
                                             CASE_OPTION(INT, o.rig),
                                             CASE_OPTION(DOUBLE, o.bounds),
                                             CASE_OPTION(FLOAT, o.points[0]),
                                             CASE_OPTION(FLOAT, o.points[POINTS - 1]),
                                             CASE_OPTION(FLOAT, o.normals[0]),
                                             {0}};

const core_case lighting_case = {"lighting", reset, run, finish, fuzzed_options, false};
