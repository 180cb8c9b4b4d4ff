/* Packs the parts' materials, colours and normals into a world's tables. */
#include "base/list.h"
#include "base/os/threads.h"
#include "raytrace/world/state.h"

#include <math.h>
#include <string.h>

enum { CHUNK = 256 };

trc_finish trc_finish_default(void)
{
    return (trc_finish){.color = {1, 1, 1},
                        .opacity = 1,
                        .ambient = 0.15,
                        .diffuse = 0.75,
                        .specular = 0.2,
                        .shininess = 40,
                        .refractive_index = 1};
}

static trc_status check_material(const trc_coat *material, trc_error *error)
{
    const trc_finish *f = &material->finish;
    const struct {
        const char *name;
        double value, low, high;
    } amounts[] = {{"colour", f->color[0], 0, 1e10},
                   {"colour", f->color[1], 0, 1e10},
                   {"colour", f->color[2], 0, 1e10},
                   {"opacity", f->opacity, 0, 1},
                   {"ambient amount", f->ambient, 0, 1e10},
                   {"diffuse amount", f->diffuse, 0, 1e10},
                   {"specular amount", f->specular, 0, 1e10},
                   {"specular power", f->shininess, 0, 1e10},
                   {"reflection", f->reflection, 0, 1},
                   {"refractive index", f->refractive_index, 0.01, 100}};
    for (size_t i = 0; i < sizeof amounts / sizeof *amounts; i++)
        if (!(amounts[i].value >= amounts[i].low && amounts[i].value <= amounts[i].high))
            return trc_fail(error, TRC_INVALID, "The %s is %g. Give from %g to %g.",
                            amounts[i].name, amounts[i].value, amounts[i].low, amounts[i].high);
    const trc_colors colors[] = {material->face_colors, material->point_colors};
    for (int i = 0; i < 2; i++)
        if (colors[i].bytes && colors[i].components != 3 && colors[i].components != 4)
            return trc_fail(error, TRC_INVALID, "The colours have %d components. Give 3 or 4.",
                            colors[i].components);
    if (material->ramp.coordinates && (material->ramp.size < 1 || material->ramp.size > 1 << 20))
        return trc_fail(error, TRC_INVALID, "The colour map has %d colours. Give 1 to 2^20.",
                        material->ramp.size);
    return trc_tuples_check(material->normals, "normals", error);
}

static uint32_t pack_color(trc_colors colors, size_t i)
{
    if (!colors.bytes)
        return UINT32_MAX;
    const uint8_t *bytes = colors.bytes + i * colors.components;
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 |
           (colors.components == 4 ? (uint32_t)bytes[3] : 255) << 24;
}

/* Transforms a normal by the inverse transpose of a part's placement, and normalises it. A
 * degenerate normal becomes zero. */
static void transform_normal(const trc_matrix *inverse, const double given[3], float normal[3])
{
    double transformed[3];
    for (int axis = 0; axis < 3; axis++)
        transformed[axis] = inverse->m[0][axis] * given[0] + inverse->m[1][axis] * given[1] +
                            inverse->m[2][axis] * given[2];
    double scale = 1 / sqrt(trc_dot(transformed, transformed));
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = scale > 0 && scale < INFINITY ? (float)(transformed[axis] * scale) : 0;
}

static void pack_vertex_attributes(const trc_coat *material, const trc_part_layout *layout,
                                   trc_vertex_attributes *points)
{
    trc_matrix inverse;
    bool smooth = trc_matrix_invert(&layout->placement, &inverse) && material->normals.values;
    size_t count = layout->point_count;
#pragma omp parallel for num_threads(trc_thread_count()) if (count > 1 << 14)
    for (size_t first = 0; first < count; first += CHUNK) {
        double normals[4 * CHUNK];
        size_t chunk = count - first < CHUNK ? count - first : CHUNK;
        if (smooth)
            trc_tuples_read(material->normals, first, (int)chunk, normals);
        for (size_t i = first; i < first + chunk; i++) {
            points[i] = (trc_vertex_attributes){.rgba = pack_color(material->point_colors, i)};
            if (smooth)
                transform_normal(&inverse, normals + (i - first) * material->normals.components,
                                 points[i].normal);
            if (material->ramp.coordinates)
                points[i].ramp_coordinate =
                    material->ramp.coordinates[i][1] < 1 ? material->ramp.coordinates[i][0] : NAN;
        }
    }
}

static float vertex_opacity(const trc_coat *material, const trc_vertex_attributes *point)
{
    if (!material->ramp.coordinates)
        return (float)(point->rgba >> 24) / 255;
    float size = (float)material->ramp.size;
    float entry = isnan(point->ramp_coordinate)
                      ? size
                      : fminf(fmaxf(point->ramp_coordinate * size, 0), size - 1);
    return (float)material->ramp.colors[(int)entry][3] / 255;
}

static trc_packed_material pack_material(const trc_coat *material, size_t ramp_start)
{
    const trc_finish *f = &material->finish;
    return (trc_packed_material){
        .color = {(float)f->color[0], (float)f->color[1], (float)f->color[2]},
        .opacity = (float)f->opacity,
        .ambient = (float)f->ambient,
        .diffuse = (float)f->diffuse,
        .specular = (float)f->specular,
        .shininess = (float)f->shininess,
        .reflection = (float)f->reflection,
        .refractive_index = (float)f->refractive_index,
        .keeps_total_reflection = 1,
        .ramp_start = (float)ramp_start,
        .ramp_size = material->ramp.coordinates ? (float)material->ramp.size : 0};
}

/* Clamps a coefficient to the valid range. NaN becomes 0. */
static float clamp_amount(float given)
{
    return given > 0 ? fminf(given, 1e10F) : 0;
}

/* Returns a part's material with the terms that an NFF face overrides. */
static trc_packed_material with_face_material(trc_packed_material packed, trc_face_material face)
{
    packed.diffuse = clamp_amount(face.diffuse);
    packed.ambient *= packed.diffuse;
    packed.specular = clamp_amount(face.specular);
    packed.reflection = fmaxf(packed.reflection, packed.specular);
    packed.shininess = clamp_amount(face.shininess);
    packed.transmission = clamp_amount(face.transmission);
    if (packed.transmission > 0)
        packed.refractive_index = fminf(fmaxf(face.refractive_index, 0.01F), 100);
    packed.keeps_total_reflection = packed.opacity < 1;
    return packed;
}

static bool same_material(const trc_face_material *a, const trc_face_material *b)
{
    return a->diffuse == b->diffuse && a->specular == b->specular && a->shininess == b->shininess &&
           a->transmission == b->transmission && a->refractive_index == b->refractive_index;
}

/* Gives each primitive of a part its material, colour and transmittance, and appends the materials
 * to `packed_materials`. Consecutive faces with the same NFF material share a row. Returns false if
 * memory runs out. */
static bool pack_primitive_attributes(trc_world *world, const trc_coat *material,
                                      const trc_part_layout *layout, trc_packed_material base,
                                      trc_list *packed_materials)
{
    trc_world_tables *tables = &world->tables;
    const trc_face_material *last = NULL;
    int32_t part_material = (int32_t)packed_materials->count;
    bool vertices_have_alpha = material->ramp.coordinates || material->point_colors.components == 4;
    if (!trc_list_append(packed_materials, &base, sizeof base))
        return false;
    for (int type = 0; type < TRC_PRIMITIVE_TYPES; type++)
        for (int32_t i = layout->first[type], end = i + layout->count[type]; i < end; i++) {
            int32_t face = ((const int32_t *)world->faces.data)[i];
            trc_primitive_attributes *packed =
                (trc_primitive_attributes *)tables->primitive_attributes + i;
            *packed = (trc_primitive_attributes){part_material,
                                                 pack_color(material->face_colors, face), 0, 0};
            if (material->materials && material->materials[face].refractive_index > 0) {
                if (!last || !same_material(last, &material->materials[face])) {
                    last = &material->materials[face];
                    trc_packed_material overridden = with_face_material(base, *last);
                    if (!trc_list_append(packed_materials, &overridden, sizeof overridden))
                        return false;
                }
                packed->material = (int32_t)packed_materials->count - 1;
            }
            /* Shadow rays use the mean opacity of a triangle's three vertices. */
            float opacity_sum = vertices_have_alpha && type == TRC_TRIANGLE ? 0 : 3;
            for (int corner = 0; vertices_have_alpha && type == TRC_TRIANGLE && corner < 3;
                 corner++)
                opacity_sum += vertex_opacity(
                    material,
                    &tables->vertex_attributes[tables->primitives[i].corners[corner].point]);
            packed->transmittance =
                1 - base.opacity * (float)(packed->rgba >> 24) * opacity_sum / (3 * 255);
            tables->has_transmittance |= packed->transmittance > 0;
        }
    return true;
}

static trc_status pack_parts(trc_world *world, const trc_coat *materials,
                             trc_list *packed_materials, trc_error *error)
{
    size_t ramp_start = 0;
    for (int i = 0; i < world->part_count; i++) {
        const trc_coat *material = &materials[i];
        const trc_part_layout *layout = (const trc_part_layout *)world->layouts.data + i;
        pack_vertex_attributes(material, layout,
                               (trc_vertex_attributes *)world->tables.vertex_attributes +
                                   layout->first_point);
        if (!pack_primitive_attributes(world, material, layout, pack_material(material, ramp_start),
                                       packed_materials))
            return trc_fail(error, TRC_NO_MEMORY,
                            "Not enough memory for the materials. Close other data.");
        float(*ramps)[4] = world->stored[TRC_COLOR_RAMPS].buffer.data;
        for (int entry = 0; material->ramp.coordinates && entry <= material->ramp.size;
             entry++, ramp_start++)
            for (int channel = 0; channel < 4; channel++)
                ramps[ramp_start][channel] = (float)material->ramp.colors[entry][channel] / 255;
    }
    trc_world_table *table = &world->stored[TRC_PACKED_MATERIALS];
    TRC_TRY(trc_world_table_reserve(table, packed_materials->count, sizeof(trc_packed_material),
                                    error));
    if (packed_materials->count)
        memcpy(table->buffer.data, packed_materials->items,
               packed_materials->count * sizeof(trc_packed_material));
    world->tables.materials = table->buffer.data;
    return TRC_OK;
}

trc_status trc_world_coat(trc_world *world, const trc_coat *coats, trc_error *error)
{
    trc_world_tables *tables = &world->tables;
    size_t ramp_size = 0;
    world->has_materials = tables->has_normals = tables->has_colors = tables->has_transmittance =
        false;
    for (int i = 0; i < world->part_count; i++) {
        TRC_TRY(check_material(&coats[i], error));
        tables->has_normals |= coats[i].normals.values != NULL;
        tables->has_colors |= coats[i].point_colors.bytes != NULL;
        ramp_size += coats[i].ramp.coordinates ? coats[i].ramp.size + 1 : 0;
    }
    if (ramp_size > 1 << 24)
        return trc_fail(error, TRC_TOO_LARGE,
                        "The colour maps have more than 2^24 colours in all. Merge the blocks.");
    tables->has_ramps = ramp_size > 0;
    trc_world_table *stored = world->stored;
    TRC_TRY(trc_world_table_reserve(&stored[TRC_PRIMITIVE_ATTRIBUTES], tables->count,
                                    sizeof *tables->primitive_attributes, error));
    TRC_TRY(trc_world_table_reserve(&stored[TRC_VERTEX_ATTRIBUTES], world->point_count,
                                    sizeof *tables->vertex_attributes, error));
    TRC_TRY(
        trc_world_table_reserve(&stored[TRC_COLOR_RAMPS], ramp_size, sizeof *tables->ramps, error));
    tables->primitive_attributes = stored[TRC_PRIMITIVE_ATTRIBUTES].buffer.data;
    tables->vertex_attributes = stored[TRC_VERTEX_ATTRIBUTES].buffer.data;
    tables->ramps = stored[TRC_COLOR_RAMPS].buffer.data;
    trc_list materials = {0};
    trc_status status = pack_parts(world, coats, &materials, error);
    trc_list_free(&materials);
    world->has_materials = status == TRC_OK;
    return status;
}
