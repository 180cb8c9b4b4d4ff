#include "support/set.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const spd_scene SPD[SPD_COUNT] = {{"balls", {263169, 175095, 0, 954368}},
                                  {"gears", {245086, 304643, 207564, 2246955}},
                                  {"mount", {173125, 354769, 354769, 412922}},
                                  {"rings", {263169, 315236, 0, 1085002}},
                                  {"teapot", {161120, 225248, 0, 407656}},
                                  {"tetra", {49788, 0, 0, 46112}},
                                  {"tree", {169836, 0, 0, 1097419}}};

const char *public_file(const char *folder, const char *name, const char *extension)
{
    static char path[4096];
    const char *data = getenv("TROCAR_DATA");
    (void)snprintf(path, sizeof path, "%s/%s/%s%s", data ? data : TRC_DEFAULT_DATA, folder, name,
                   extension);
    return path;
}

static void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory)
        abort();
    return memory;
}

trc_status set_build(set *set)
{
    trc_world_destroy(set->world);
    TRC_TRY(trc_world_create(&set->part, 1, &set->world, &set->error));
    return trc_world_coat(set->world, &set->coat, &set->error);
}

trc_status set_resize(set *set, int width, int height)
{
    free(set->image.rgba);
    set->image = (trc_image){allocate((size_t)width * height, 4), width, height, false};
    double bounds[6], reach = 0;
    for (int axis = 0; axis < 3; axis++)
        reach += 4 * fabs(set->camera.position[axis] - set->camera.focal_point[axis]);
    for (int i = 0; i < 6; i++)
        bounds[i] = set->camera.focal_point[i / 2] + (i % 2 ? reach : -reach);
    return trc_camera_projection(&set->camera, bounds, (double)width / height,
                                 &set->view.world_to_clip, &set->error);
}

static void free_mesh(const trc_nff_mesh *mesh)
{
    void *arrays[] = {mesh->positions, mesh->normals, mesh->offsets,
                      mesh->corners,   mesh->colors,  mesh->materials};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
}

void set_replace_mesh(set *set, trc_nff_mesh mesh)
{
    free_mesh(&set->mesh);
    set->mesh = mesh;
    set->part = (trc_part){{mesh.point_count,
                            mesh.face_count,
                            {mesh.positions, TRC_FLOAT64, 3},
                            {mesh.offsets, false},
                            {mesh.corners, false}},
                           {.first_face = mesh.face_count, .first_point = mesh.point_count},
                           trc_matrix_identity()};
    set->coat.normals = (trc_tuples){mesh.normals, TRC_FLOAT32, 3};
    set->coat.face_colors = (trc_colors){mesh.colors[0], 4};
    set->coat.materials = mesh.materials;
}

static trc_status tessellate(set *set)
{
    trc_nff_mesh mesh = trc_nff_measure(set->scene);
    mesh.positions = allocate(mesh.point_count, sizeof *mesh.positions);
    mesh.normals = allocate(mesh.point_count, sizeof *mesh.normals);
    mesh.offsets = allocate(mesh.face_count, sizeof *mesh.offsets);
    mesh.corners = allocate(mesh.face_count, sizeof *mesh.corners);
    mesh.colors = allocate(mesh.face_count, sizeof *mesh.colors);
    mesh.materials = allocate(mesh.face_count, sizeof *mesh.materials);
    set_replace_mesh(set, mesh);
    set->part.shapes = trc_nff_get_shapes(set->scene);
    set->coat.finish = trc_finish_default();
    return trc_nff_tessellate(set->scene, &mesh, &set->error);
}

static trc_status dress(set *set)
{
    TRC_TRY(tessellate(set));
    trc_nff_stage stage = trc_nff_get_stage(set->scene);
    set->coat.finish.ambient = stage.ambient;
    set->view = trc_raytrace_view_default();
    set->view.sampling = TRC_SAMPLE_SPD;
    set->view.hither = stage.hither;
    set->view.lights = set->lights;
    for (size_t i = 0; i < stage.light_count && i < SET_MOST_LIGHTS; i++)
        set->lights[set->view.light_count++] =
            trc_point_light(stage.lights[i].position, stage.lights[i].color);
    memcpy(set->view.background, stage.background, sizeof stage.background);
    set->view.background[3] = 1;
    set->camera = stage.camera;
    if (trc_dot(stage.camera.view_up, stage.camera.view_up) == 0)
        set->camera = (trc_camera){{0, -10, 0}, {0}, {0, 0, 1}, 45, false, 1};
    TRC_TRY(set_build(set));
    return set_resize(set, (int)fmin(stage.resolution[0], 512),
                      (int)fmin(stage.resolution[1], 512));
}

trc_status set_parse(set *set, const char *text, size_t size)
{
    *set = (struct set){0};
    TRC_TRY(trc_nff_parse(text, size, (trc_progress){0}, &set->scene, &set->error));
    return dress(set);
}

trc_status set_read(set *set, const char *path)
{
    *set = (struct set){0};
    TRC_TRY(trc_nff_read(path, (trc_progress){0}, &set->scene, &set->error));
    return dress(set);
}

trc_status set_trace(set *set)
{
    return trc_raytrace(set->world, &set->view, &set->image, &set->counts, &set->error);
}

void set_close(set *set)
{
    free_mesh(&set->mesh);
    free(set->image.rgba);
    trc_world_destroy(set->world);
    trc_nff_destroy(set->scene);
}

double picture_psnr(const uint8_t *a, const uint8_t *b, size_t pixels)
{
    double sum = 0;
    for (size_t i = 0; i < 4 * pixels; i++)
        sum += i % 4 < 3 ? (a[i] - b[i]) * (a[i] - b[i]) : 0;
    return 10 * log10(255.0 * 255 * 3 * (double)pixels / sum);
}
