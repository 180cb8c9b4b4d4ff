/* Parses NFF. A file is a list of entities, each of which is a keyword and its numbers; the table
 * ENTITIES gives the function that reads each. */
#include "base/image.h"
#include "base/triangulate.h"
#include "nff/contents.h"
#include "nff/lexer.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct parser {
    trc_nff_lexer lexer;
    trc_nff *scene;
    trc_error *error;
    const char *entity; /* the name of the entity being read, for messages */
    size_t line;        /* where that entity starts */
    size_t view_line, shape_count;
    bool has_from, has_at, has_up;
} parser;

/* Fails with a message that starts with the line's number. */
__attribute__((format(printf, 3, 4))) static trc_status refuse(const parser *p, size_t line,
                                                               const char *format, ...)
{
    trc_error cause;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    return trc_fail(p->error, TRC_INVALID, "Line %zu: %s", line, cause.message);
}

static bool token_has(const trc_nff_lexer *lexer, char letter)
{
    return memchr(lexer->token, letter, lexer->rest - lexer->token) != NULL;
}

static trc_status refuse_comma(const parser *p)
{
    char quote[TRC_NFF_QUOTE_SIZE];
    return refuse(p, p->lexer.line,
                  "\"%s\" has a comma. Write decimals with a point, and spaces between numbers.",
                  trc_nff_quote_token(&p->lexer, quote));
}

static trc_status refuse_number(const parser *p)
{
    char quote[TRC_NFF_QUOTE_SIZE];
    if (p->lexer.token == p->lexer.end)
        return refuse(p, p->lexer.previous_line,
                      "The file ends inside the %s of line %zu. It may have been cut short.",
                      p->entity, p->line);
    if (token_has(&p->lexer, ','))
        return refuse_comma(p);
    return refuse(p, p->lexer.line, "The %s of line %zu needs a number%s, and has \"%s\".",
                  p->entity, p->line, p->lexer.is_number ? " within 1e30" : "",
                  trc_nff_quote_token(&p->lexer, quote));
}

static trc_status read_numbers(parser *p, int count, double *numbers)
{
    for (int i = 0; i < count; i++) {
        if (!p->lexer.is_number || !(fabs(p->lexer.number) <= 1e30))
            return refuse_number(p);
        numbers[i] = p->lexer.number;
        trc_nff_next_token(&p->lexer);
    }
    return TRC_OK;
}

/* Reads colours or coefficients, which must be from 0 to 1e10. */
static trc_status read_amounts(parser *p, int count, double *amounts)
{
    TRC_TRY(read_numbers(p, count, amounts));
    for (int i = 0; i < count; i++)
        if (amounts[i] < 0 || amounts[i] > 1e10)
            return refuse(p, p->lexer.previous_line, "The %s has %g. Give from 0 to 1e10.",
                          p->entity, amounts[i]);
    return TRC_OK;
}

static trc_status append(parser *p, trc_list *list, const void *item, size_t size)
{
    return trc_list_append(list, item, size)
               ? TRC_OK
               : trc_fail(p->error, TRC_NO_MEMORY,
                          "Not enough memory for the scene. Close other data.");
}

static trc_status count_shapes(parser *p, size_t count)
{
    p->shape_count += count;
    if (p->shape_count <= TRC_MAX_NFF_SHAPES)
        return TRC_OK;
    refuse(p, p->line, "The scene passes the limit of %d shapes and triangles. Split it.",
           TRC_MAX_NFF_SHAPES);
    return TRC_TOO_LARGE;
}

static trc_status add_shape(parser *p, trc_list *shapes, trc_list *materials, const void *shape,
                            size_t size)
{
    int32_t material = (int32_t)p->scene->materials.count - 1;
    TRC_TRY(count_shapes(p, 1));
    TRC_TRY(append(p, materials, &material, sizeof material));
    return append(p, shapes, shape, size);
}

static trc_status read_polygon_of(parser *p, bool has_normals)
{
    trc_nff *scene = p->scene;
    double count = 0, numbers[6];
    TRC_TRY(read_numbers(p, 1, &count));
    if (count < 3 || count > TRC_MAX_POLYGON_CORNERS || count != floor(count))
        return refuse(p, p->lexer.previous_line, "The %s has %.10g corners. Give 3 to %d.",
                      p->entity, count, TRC_MAX_POLYGON_CORNERS);
    trc_nff_polygon polygon = {(int32_t)count, (int32_t)scene->materials.count - 1, has_normals};
    TRC_TRY(count_shapes(p, polygon.count - 2));
    scene->triangle_count += polygon.count - 2;
    for (int i = 0; i < polygon.count; i++) {
        TRC_TRY(read_numbers(p, has_normals ? 6 : 3, numbers));
        TRC_TRY(append(p, &scene->corners, numbers, sizeof(double[3])));
        if (has_normals)
            TRC_TRY(append(p, &scene->normals, numbers + 3, sizeof(double[3])));
    }
    return append(p, &scene->polygons, &polygon, sizeof polygon);
}

static trc_status read_polygon(parser *p)
{
    return read_polygon_of(p, false);
}

static trc_status read_patch(parser *p)
{
    return read_polygon_of(p, true);
}

static trc_status read_sphere(parser *p)
{
    trc_sphere sphere = {0};
    double *radii = sphere.radii;
    TRC_TRY(read_numbers(p, 3, sphere.centre));
    TRC_TRY(read_numbers(p, 1, radii));
    radii[1] = radii[2] = radii[0];
    if (p->lexer.is_number) {
        p->entity = "ellipsoid";
        TRC_TRY(read_numbers(p, 2, radii + 1));
    }
    for (int axis = 1; axis < 3; axis++)
        if ((radii[axis] < 0) != (radii[0] < 0) || (radii[axis] > 0) != (radii[0] > 0))
            return refuse(p, p->line,
                          "The ellipsoid's radii must be all positive or all negative.");
    return add_shape(p, &p->scene->spheres, &p->scene->sphere_materials, &sphere, sizeof sphere);
}

static trc_status read_cone(parser *p)
{
    double n[8];
    TRC_TRY(read_numbers(p, 8, n));
    trc_cone cone = {{n[0], n[1], n[2]}, n[3], {n[4], n[5], n[6]}, n[7], 0};
    if (trc_normalize((double[]){n[4] - n[0], n[5] - n[1], n[6] - n[2]}) == 0)
        return refuse(p, p->line, "The cone's base and apex are at one point. Move one of them.");
    if (cone.base_radius * cone.apex_radius < 0)
        return refuse(p, p->line, "The cone has one negative radius. Make both or neither so.");
    return add_shape(p, &p->scene->cones, &p->scene->cone_materials, &cone, sizeof cone);
}

static trc_status read_plane(parser *p)
{
    double n[9];
    TRC_TRY(read_numbers(p, 9, n));
    trc_plane plane = {.point = {n[0], n[1], n[2]}};
    trc_polygon_normal((const double(*)[3])n, 3, plane.normal);
    if (trc_normalize(plane.normal) == 0)
        return refuse(p, p->line, "The plane's three points are in a line. Move one of them.");
    return add_shape(p, &p->scene->planes, &p->scene->plane_materials, &plane, sizeof plane);
}

/* Adds a material from the numbers red, green, blue, Kd, Ks, shine, T and index. A colour above 1
 * does not fit a byte, so the excess is moved into Kd, which is all that the colour multiplies. */
static trc_status add_material(parser *p, const double n[8])
{
    double excess = fmax(fmax(n[0], 1), fmax(n[1], n[2]));
    trc_nff_material material = {.color[3] = 255,
                                 .shading = {(float)(n[3] * excess), (float)n[4], (float)n[5],
                                             (float)n[6], n[7] > 0 ? (float)n[7] : 1}};
    for (int channel = 0; channel < 3; channel++)
        material.color[channel] = (uint8_t)(255 * n[channel] / excess + 0.5);
    return append(p, &p->scene->materials, &material, sizeof material);
}

static trc_status read_material(parser *p)
{
    double numbers[8] = {0, 0, 0, 1, 0, 1, 0, 1};
    TRC_TRY(read_amounts(p, 3, numbers));
    for (int i = 3; i < 8 && p->lexer.is_number && p->lexer.line == p->lexer.previous_line; i++)
        TRC_TRY(read_amounts(p, 1, numbers + i));
    return add_material(p, numbers);
}

static trc_status read_light(parser *p)
{
    /* A negative red marks a light with no colour, for finish_lights(). */
    trc_nff_light light = {.color = {-1}};
    TRC_TRY(read_numbers(p, 3, light.position));
    if (p->lexer.is_number)
        TRC_TRY(read_amounts(p, 3, light.color));
    return append(p, &p->scene->lights, &light, sizeof light);
}

static trc_status read_background(parser *p)
{
    double *color = p->scene->stage.background;
    TRC_TRY(read_amounts(p, 3, color));
    for (int channel = 0; channel < 3; channel++)
        color[channel] = fmin(color[channel], 1);
    return TRC_OK;
}

static trc_status read_view(parser *p)
{
    p->view_line = p->line;
    return TRC_OK;
}

static trc_status read_view_vector(parser *p, bool *given, double vector[3])
{
    *given = true;
    p->view_line = p->view_line ? p->view_line : p->line;
    return read_numbers(p, 3, vector);
}

static trc_status read_from(parser *p)
{
    return read_view_vector(p, &p->has_from, p->scene->stage.camera.position);
}

static trc_status read_at(parser *p)
{
    return read_view_vector(p, &p->has_at, p->scene->stage.camera.focal_point);
}

static trc_status read_up(parser *p)
{
    return read_view_vector(p, &p->has_up, p->scene->stage.camera.view_up);
}

static trc_status read_angle(parser *p)
{
    double *angle = &p->scene->stage.camera.view_angle;
    TRC_TRY(read_numbers(p, 1, angle));
    return *angle > 0 && *angle < 180
               ? TRC_OK
               : refuse(p, p->line, "The angle is %g. Give between 0 and 180 degrees.", *angle);
}

static trc_status read_hither(parser *p)
{
    return read_numbers(p, 1, &p->scene->stage.hither);
}

static trc_status read_resolution(parser *p)
{
    double *size = p->scene->stage.resolution;
    TRC_TRY(read_numbers(p, 2, size));
    for (int i = 0; i < 2; i++)
        if (size[i] < 1 || size[i] > TRC_MAX_IMAGE_SIDE || size[i] != floor(size[i]))
            return refuse(p, p->line, "The resolution has %g. Give 1 to %d pixels a side.", size[i],
                          TRC_MAX_IMAGE_SIDE);
    return TRC_OK;
}

/* Skips "tess", which tells other programs how finely to tessellate. */
static trc_status skip_tessellation(parser *p)
{
    return read_numbers(p, 1, &(double){0});
}

static const struct entity {
    const char *keyword, *name;
    trc_status (*read)(parser *p);
    bool textured; /* its line may end with a texture's file name, which is skipped */
} ENTITIES[] = {{"p", "polygon", read_polygon, false},
                {"s", "sphere", read_sphere, true},
                {"pp", "patch", read_patch, false},
                {"c", "cone", read_cone, true},
                {"f", "material", read_material, true},
                {"l", "light", read_light, false},
                {"pl", "plane", read_plane, true},
                {"b", "background", read_background, false},
                {"v", "view", read_view, false},
                {"from", "\"from\"", read_from, false},
                {"at", "\"at\"", read_at, false},
                {"up", "\"up\"", read_up, false},
                {"angle", "angle", read_angle, false},
                {"hither", "hither", read_hither, false},
                {"resolution", "resolution", read_resolution, false},
                {"tess", "\"tess\"", skip_tessellation, false}};

/* Fails on a token that is no keyword, with the likeliest cause. */
static trc_status refuse_token(const parser *p)
{
    const trc_nff_lexer *lexer = &p->lexer;
    char quote[TRC_NFF_QUOTE_SIZE];
    trc_nff_quote_token(lexer, quote);
    if (token_has(lexer, 0) || (unsigned char)*lexer->token >= 0xfe)
        return refuse(p, lexer->line,
                      "This is binary or UTF-16, not plain text. Save it as UTF-8.");
    if (!p->entity && trc_nff_token_is(lexer, "nff"))
        return refuse(p, lexer->line,
                      "This is the NFF of Sense8's WorldToolKit, another format of the same name. "
                      "Convert it to OBJ or PLY.");
    if (p->entity && lexer->is_number)
        return refuse(p, lexer->line, "The number %s is left over after the %s of line %zu.", quote,
                      p->entity, p->line);
    if (p->entity && token_has(lexer, ','))
        return refuse_comma(p);
    return refuse(p, lexer->line,
                  "\"%s\" is not a known shape or keyword. Remove it, or put # before a comment.",
                  quote);
}

/* Returns whether the token looks like a file name on the entity's line. It must end in an
 * extension, which no number or keyword does. */
static bool at_file_name(const trc_nff_lexer *lexer)
{
    if (lexer->is_number || lexer->line != lexer->previous_line || lexer->rest - lexer->token < 4)
        return false;
    char last = (char)(lexer->rest[-1] | 0x20);
    return token_has(lexer, '.') && !token_has(lexer, ',') && last >= 'a' && last <= 'z' &&
           (unsigned)(lexer->rest[-2] - '0') > 9;
}

static trc_status read_entity(parser *p)
{
    for (size_t i = 0; i < sizeof ENTITIES / sizeof *ENTITIES; i++) {
        if (!trc_nff_token_is(&p->lexer, ENTITIES[i].keyword))
            continue;
        p->entity = ENTITIES[i].name;
        p->line = p->lexer.line;
        trc_nff_next_token(&p->lexer);
        TRC_TRY(ENTITIES[i].read(p));
        if (ENTITIES[i].textured && at_file_name(&p->lexer))
            trc_nff_next_token(&p->lexer);
        return TRC_OK;
    }
    return refuse_token(p);
}

static trc_status finish_view(const parser *p)
{
    trc_nff_stage *stage = &p->scene->stage;
    /* NFF measures the view angle between the centres of the top and bottom rows of pixels, and
     * ParaView between their outer edges. */
    double rows = stage->resolution[1], half = stage->camera.view_angle / 2;
    stage->camera.view_angle = 2 / TRC_RADIANS_PER_DEGREE *
                               atan(tan(half * TRC_RADIANS_PER_DEGREE) * rows / fmax(rows - 1, 1));
    if (!p->view_line)
        return TRC_OK;
    if (!p->has_from || !p->has_at || !p->has_up)
        return refuse(p, p->view_line, "The view has no \"%s\". Add it.",
                      !p->has_from ? "from"
                      : !p->has_at ? "at"
                                   : "up");
    trc_error cause;
    if (trc_camera_projection(&stage->camera, (double[]){0, 1, 0, 1, 0, 1}, 1, &(trc_matrix){0},
                              &cause) != TRC_OK)
        return refuse(p, p->view_line, "%s", cause.message);
    return TRC_OK;
}

/* Gives the ambient light, and each light with no colour, the intensity that Haines's own pictures
 * use. */
static void finish_lights(trc_nff *scene)
{
    trc_nff_light *lights = scene->lights.items;
    size_t count = scene->lights.count;
    double intensity = count ? 0.5 / sqrt((double)count) : 0.15;
    for (size_t i = 0; i < count; i++)
        if (lights[i].color[0] < 0)
            lights[i].color[0] = lights[i].color[1] = lights[i].color[2] = intensity;
    scene->stage.ambient = intensity;
    scene->stage.lights = lights;
    scene->stage.light_count = count;
}

trc_status trc_nff_parse_entities(trc_nff *scene, const char *text, size_t size,
                                  trc_progress progress, trc_error *error)
{
    parser p = {.lexer = trc_nff_lexer_open(text, size), .scene = scene, .error = error};
    scene->stage = (trc_nff_stage){.camera = {.view_angle = 45}, .resolution = {512, 512}};
    TRC_TRY(add_material(&p, (double[]){0.8, 0.8, 0.8, 0.9, 0, 1, 0, 1}));
    if (p.lexer.token == p.lexer.end)
        return refuse(&p, 1, "The file holds no scene.");
    for (size_t count = 0; p.lexer.token != p.lexer.end; count++) {
        if (count % 4096 == 0 && progress.report &&
            !progress.report(progress.context, (double)(p.lexer.token - text) / (double)size))
            return trc_fail(error, TRC_ABORTED, "Aborted.");
        TRC_TRY(read_entity(&p));
    }
    finish_lights(scene);
    return finish_view(&p);
}
