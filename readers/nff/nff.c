/* The NFF reader's entry point. A scene takes these stages:
 *
 * 1. This file loads the text.
 * 2. lexer.c splits it into tokens, and converts the numbers.
 * 3. parse.c reads the entities into the lists of contents.h.
 * 4. tessellate.c chooses how finely to tessellate each shape, and writes the triangles on
 *    request. */
#include "base/buffer.h"
#include "nff/contents.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

trc_status trc_nff_parse(const char *text, size_t size, trc_progress progress, trc_nff **scene,
                         trc_error *error)
{
    *scene = calloc(1, sizeof **scene);
    if (!*scene)
        return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for the scene. Close other data.");
    trc_status status = trc_nff_parse_entities(*scene, text, size, progress, error);
    if (status == TRC_OK) {
        trc_nff_plan_tessellation(*scene);
        return TRC_OK;
    }
    trc_nff_destroy(*scene);
    *scene = NULL;
    return status;
}

static trc_status load(FILE *file, trc_buffer *text, size_t *size, trc_error *error)
{
    struct stat about;
    if (!file || fstat(fileno(file), &about) != 0)
        return trc_fail(error, TRC_INVALID, "It cannot be opened: %s.", strerror(errno));
    if (!S_ISREG(about.st_mode))
        return trc_fail(error, TRC_INVALID, "It is not a file. Choose one.");
    if (about.st_size > INT64_C(1) << 32)
        return trc_fail(error, TRC_TOO_LARGE, "It is larger than the limit of 4 GiB. Split it.");
    TRC_TRY(trc_buffer_reserve(text, about.st_size, 1, "the file", error));
    *size = fread(text->data, 1, about.st_size, file);
    return ferror(file) ? trc_fail(error, TRC_INVALID, "It cannot be read: %s.", strerror(errno))
                        : TRC_OK;
}

trc_status trc_nff_read(const char *path, trc_progress progress, trc_nff **scene, trc_error *error)
{
    *scene = NULL;
    trc_buffer text = {0};
    size_t size = 0;
    FILE *file = fopen(path, "rb");
    trc_status status = load(file, &text, &size, error);
    if (file)
        (void)fclose(file);
    if (status == TRC_OK)
        status = trc_nff_parse(text.data, size, progress, scene, error);
    trc_buffer_free(&text);
    return status;
}

trc_nff_stage trc_nff_get_stage(const trc_nff *scene)
{
    return scene->stage;
}

trc_shapes trc_nff_get_shapes(const trc_nff *scene)
{
    return (trc_shapes){scene->spheres.items,  scene->cones.items,  scene->planes.items,
                        scene->spheres.count,  scene->cones.count,  scene->planes.count,
                        scene->triangle_count, scene->corners.count};
}

trc_nff_mesh trc_nff_measure(const trc_nff *scene)
{
    return (trc_nff_mesh){.point_count = scene->point_count, .face_count = scene->face_count};
}

void trc_nff_destroy(trc_nff *scene)
{
    if (!scene)
        return;
    trc_list *lists[] = {&scene->lights,         &scene->materials,      &scene->polygons,
                         &scene->corners,        &scene->normals,        &scene->spheres,
                         &scene->cones,          &scene->planes,         &scene->sphere_materials,
                         &scene->cone_materials, &scene->plane_materials};
    for (size_t i = 0; i < sizeof lists / sizeof(trc_list *); i++)
        trc_list_free(lists[i]);
    free(scene);
}
