/* Fills the tables that say how a world looks. */
#include "base/list.h"
#include "base/os/threads.h"
#include "raytrace/world/state.h"

#include <math.h>
#include <string.h>

enum { RUN = 256 };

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

static trc_status check_coat(const trc_coat *coat, trc_error *error)
{
    const trc_finish *f = &coat->finish;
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
    const trc_colors colors[] = {coat->face_colors, coat->point_colors};
    for (int i = 0; i < 2; i++)
        if (colors[i].bytes && colors[i].components != 3 && colors[i].components != 4)
            return trc_fail(error, TRC_INVALID, "The colours have %d components. Give 3 or 4.",
                            colors[i].components);
    if (coat->ramp.coordinates && (coat->ramp.size < 1 || coat->ramp.size > 1 << 20))
        return trc_fail(error, TRC_INVALID, "The colour map has %d colours. Give 1 to 2^20.",
                        coat->ramp.size);
    return trc_tuples_check(coat->normals, "normals", error);
}

static uint32_t pack_color(trc_colors colors, size_t i)
{
    if (!colors.bytes)
        return UINT32_MAX;
    const uint8_t *bytes = colors.bytes + i * colors.components;
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 |
           (colors.components == 4 ? (uint32_t)bytes[3] : 255) << 24;
}

/* By the transposed inverse of the placement. */
static void turn_normal(const trc_matrix *inverse, const double given[3], float normal[3])
{
    double turned[3];
    for (int axis = 0; axis < 3; axis++)
        turned[axis] = inverse->m[0][axis] * given[0] + inverse->m[1][axis] * given[1] +
                       inverse->m[2][axis] * given[2];
    double scale = 1 / sqrt(trc_dot(turned, turned));
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = scale > 0 && scale < INFINITY ? (float)(turned[axis] * scale) : 0;
}

static void coat_points(const trc_coat *coat, const trc_part_place *place, trc_point_coat *points)
{
    trc_matrix inverse;
    bool smooth = trc_matrix_invert(&place->placement, &inverse) && coat->normals.values;
    size_t count = place->point_count;
#pragma omp parallel for num_threads(trc_thread_count()) if (count > 1 << 14)
    for (size_t first = 0; first < count; first += RUN) {
        double normals[4 * RUN];
        size_t run = count - first < RUN ? count - first : RUN;
        if (smooth)
            trc_tuples_read(coat->normals, first, (int)run, normals);
        for (size_t i = first; i < first + run; i++) {
            points[i] = (trc_point_coat){.rgba = pack_color(coat->point_colors, i)};
            if (smooth)
                turn_normal(&inverse, normals + (i - first) * coat->normals.components,
                            points[i].normal);
            if (coat->ramp.coordinates)
                points[i].place =
                    coat->ramp.coordinates[i][1] < 1 ? coat->ramp.coordinates[i][0] : NAN;
        }
    }
}

static float point_opacity(const trc_coat *coat, const trc_point_coat *point)
{
    if (!coat->ramp.coordinates)
        return (float)(point->rgba >> 24) / 255;
    float size = (float)coat->ramp.size;
    float entry = isnan(point->place) ? size : fminf(fmaxf(point->place * size, 0), size - 1);
    return (float)coat->ramp.colors[(int)entry][3] / 255;
}

static trc_packed_finish pack_finish(const trc_coat *coat, size_t ramp_start)
{
    const trc_finish *f = &coat->finish;
    return (trc_packed_finish){
        .color = {(float)f->color[0], (float)f->color[1], (float)f->color[2]},
        .opacity = (float)f->opacity,
        .ambient = (float)f->ambient,
        .diffuse = (float)f->diffuse,
        .specular = (float)f->specular,
        .shininess = (float)f->shininess,
        .reflection = (float)f->reflection,
        .refractive_index = (float)f->refractive_index,
        .sheer = 1,
        .ramp_start = (float)ramp_start,
        .ramp_size = coat->ramp.coordinates ? (float)coat->ramp.size : 0};
}

static float amount(float given)
{
    return given > 0 ? fminf(given, 1e10F) : 0;
}

static trc_packed_finish with_material(trc_packed_finish finish, trc_face_material material)
{
    finish.diffuse = amount(material.diffuse);
    finish.ambient *= finish.diffuse;
    finish.specular = amount(material.specular);
    finish.reflection = fmaxf(finish.reflection, finish.specular);
    finish.shininess = amount(material.shininess);
    finish.transmission = amount(material.transmission);
    if (finish.transmission > 0)
        finish.refractive_index = fminf(fmaxf(material.refractive_index, 0.01F), 100);
    finish.sheer = finish.opacity < 1;
    return finish;
}

static bool same_material(const trc_face_material *a, const trc_face_material *b)
{
    return a->diffuse == b->diffuse && a->specular == b->specular && a->shininess == b->shininess &&
           a->transmission == b->transmission && a->refractive_index == b->refractive_index;
}

/* Faces in a row with one material share a finish. False if memory runs out. */
static bool coat_primitives(trc_world *world, const trc_coat *coat, const trc_part_place *place,
                            trc_packed_finish finish, trc_list *finishes)
{
    trc_tables *tables = &world->tables;
    const trc_face_material *last = NULL;
    int32_t own = (int32_t)finishes->count;
    bool tinted = coat->ramp.coordinates || coat->point_colors.components == 4;
    if (!trc_list_append(finishes, &finish, sizeof finish))
        return false;
    for (int kind = 0; kind < TRC_KINDS; kind++)
        for (int32_t i = place->first[kind], end = i + place->count[kind]; i < end; i++) {
            int32_t face = ((const int32_t *)world->faces.data)[i];
            trc_primitive_coat *packed = (trc_primitive_coat *)tables->coats + i;
            *packed = (trc_primitive_coat){own, pack_color(coat->face_colors, face), 0, 0};
            if (coat->materials && coat->materials[face].refractive_index > 0) {
                if (!last || !same_material(last, &coat->materials[face])) {
                    last = &coat->materials[face];
                    trc_packed_finish special = with_material(finish, *last);
                    if (!trc_list_append(finishes, &special, sizeof special))
                        return false;
                }
                packed->finish = (int32_t)finishes->count - 1;
            }
            float thirds = tinted && kind == TRC_TRIANGLE ? 0 : 3;
            for (int corner = 0; tinted && kind == TRC_TRIANGLE && corner < 3; corner++)
                thirds += point_opacity(
                    coat, &tables->points[tables->primitives[i].corners[corner].point]);
            packed->clarity = 1 - finish.opacity * (float)(packed->rgba >> 24) * thirds / 765;
            tables->has_clarity |= packed->clarity > 0;
        }
    return true;
}

static trc_status coat_parts(trc_world *world, const trc_coat *coats, trc_list *finishes,
                             trc_error *error)
{
    size_t ramp_start = 0;
    for (int i = 0; i < world->part_count; i++) {
        const trc_coat *coat = &coats[i];
        const trc_part_place *place = (const trc_part_place *)world->places.data + i;
        coat_points(coat, place, (trc_point_coat *)world->tables.points + place->first_point);
        if (!coat_primitives(world, coat, place, pack_finish(coat, ramp_start), finishes))
            return trc_fail(error, TRC_NO_MEMORY,
                            "Not enough memory for the materials. Close other data.");
        float(*ramps)[4] = world->stored[TRC_RAMPS].buffer.data;
        for (int entry = 0; coat->ramp.coordinates && entry <= coat->ramp.size;
             entry++, ramp_start++)
            for (int channel = 0; channel < 4; channel++)
                ramps[ramp_start][channel] = (float)coat->ramp.colors[entry][channel] / 255;
    }
    trc_table *table = &world->stored[TRC_FINISHES];
    TRC_TRY(trc_table_reserve(table, finishes->count, sizeof(trc_packed_finish), error));
    if (finishes->count)
        memcpy(table->buffer.data, finishes->items, finishes->count * sizeof(trc_packed_finish));
    world->tables.finishes = table->buffer.data;
    return TRC_OK;
}

trc_status trc_world_coat(trc_world *world, const trc_coat *coats, trc_error *error)
{
    trc_tables *tables = &world->tables;
    size_t ramp_size = 0;
    world->coated = tables->has_normals = tables->has_colors = tables->has_clarity = false;
    for (int i = 0; i < world->part_count; i++) {
        TRC_TRY(check_coat(&coats[i], error));
        tables->has_normals |= coats[i].normals.values != NULL;
        tables->has_colors |= coats[i].point_colors.bytes != NULL;
        ramp_size += coats[i].ramp.coordinates ? coats[i].ramp.size + 1 : 0;
    }
    if (ramp_size > 1 << 24)
        return trc_fail(error, TRC_TOO_LARGE,
                        "The colour maps have more than 2^24 colours in all. Merge the blocks.");
    tables->has_ramps = ramp_size > 0;
    trc_table *stored = world->stored;
    TRC_TRY(trc_table_reserve(&stored[TRC_COATS], tables->count, sizeof *tables->coats, error));
    TRC_TRY(
        trc_table_reserve(&stored[TRC_POINTS], world->point_count, sizeof *tables->points, error));
    TRC_TRY(trc_table_reserve(&stored[TRC_RAMPS], ramp_size, sizeof *tables->ramps, error));
    tables->coats = stored[TRC_COATS].buffer.data;
    tables->points = stored[TRC_POINTS].buffer.data;
    tables->ramps = stored[TRC_RAMPS].buffer.data;
    trc_list finishes = {0};
    trc_status status = coat_parts(world, coats, &finishes, error);
    trc_list_free(&finishes);
    world->coated = status == TRC_OK;
    return status;
}
