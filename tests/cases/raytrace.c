/* The ray tracer's case for the promises and the fuzzer: it parses, tessellates and traces a small
 * NFF scene. */
#include "raytrace/raytrace.h"
#include "cases/cases.h"
#include "nff/nff.h"

static const char SCENE[] = "f 1 0.8 0.5 0.6 0.3 20 0.4 1.3\n s 8 10 10 4\n c 14 8 4 2 14 8 16 1\n"
                            "f 0.4 0.6 1 0.9 0 1 0 0\n p 4 0 0 3 20 0 3 20 20 3 0 20 3\n";

static trc_nff *scene;
static trc_world *world;
static struct options {
    trc_raytrace_view view;
    trc_light light;
    trc_matrix placement;
    trc_finish finish;
    bool with_materials;
} o;

static void reset(void)
{
    o = (struct options){trc_raytrace_view_default(),
                         trc_point_light((double[]){20, -10, 40}, (double[]){1, 1, 1}),
                         trc_matrix_identity(), trc_finish_default(), true};
    o.view.lights = &o.light;
    o.view.light_count = 1;
}

static void finish(void)
{
    trc_world_destroy(world);
    trc_nff_destroy(scene);
    world = NULL;
    scene = NULL;
}

static trc_status run(trc_progress progress, trc_error *error)
{
    finish();
    TRC_TRY(trc_nff_parse(SCENE, sizeof SCENE - 1, progress, &scene, error));
    trc_nff_mesh mesh = trc_nff_measure(scene);
    mesh.positions = case_output(mesh.point_count, sizeof *mesh.positions);
    mesh.normals = case_output(mesh.point_count, sizeof *mesh.normals);
    mesh.offsets = case_output(mesh.face_count + 1, sizeof *mesh.offsets);
    mesh.corners = case_output(mesh.face_count, sizeof *mesh.corners);
    mesh.colors = case_output(mesh.face_count, sizeof *mesh.colors);
    mesh.materials = case_output(mesh.face_count, sizeof *mesh.materials);
    TRC_TRY(trc_nff_tessellate(scene, &mesh, error));
    trc_part part = {{mesh.point_count,
                      mesh.face_count,
                      {mesh.positions, TRC_FLOAT64, 3},
                      {mesh.offsets, false},
                      {mesh.corners, false}},
                     trc_nff_get_shapes(scene),
                     o.placement};
    trc_coat material = {o.finish,
                         {mesh.normals, TRC_FLOAT32, 3},
                         {mesh.colors[0], 4},
                         .materials = o.with_materials ? mesh.materials : NULL};
    trc_image image;
    trc_ray_counts counts;
    TRC_TRY(trc_world_create(&part, 1, &world, error));
    TRC_TRY(trc_world_coat(world, &material, error));
    TRC_TRY(case_picture(&o.view.world_to_clip, &image, error));
    o.view.progress = progress;
    return trc_raytrace(world, &o.view, &image, &counts, error);
}

static const case_option fuzzed_options[] = {CAMERA_OPTIONS,
                                             LIGHT_OPTIONS(o.light),
                                             CASE_OPTION(DOUBLE, o.placement),
                                             CASE_OPTION(DOUBLE, o.finish),
                                             CASE_OPTION(BOOL, o.with_materials),
                                             CASE_OPTION(DOUBLE, o.view.hither),
                                             CASE_OPTION(INT, o.view.sampling),
                                             CASE_OPTION(INT, o.view.max_depth),
                                             CASE_OPTION(BOOL, o.view.shadows),
                                             CASE_OPTION(BOOL, o.view.fresnel),
                                             CASE_OPTION(DOUBLE, o.view.lamp_angle),
                                             CASE_OPTION(DOUBLE, o.view.ambient_occlusion),
                                             CASE_OPTION(DOUBLE, o.view.occlusion_distance),
                                             CASE_OPTION(DOUBLE, o.light.radius),
                                             COUNT_OPTION(o.view.light_count, 1),
                                             CASE_OPTION(DOUBLE, o.view.background),
                                             CASE_OPTION(INT, o.view.turn),
                                             CASE_OPTION(INT, o.view.turns),
                                             {0}};

const core_case raytrace_case = {"raytrace", reset, run, finish, fuzzed_options, false};
