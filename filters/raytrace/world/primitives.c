/* Creates a world: triangulates the parts' polygons, and packs the triangles and exact shapes into
 * the table of primitives. */
#include "base/os/threads.h"
#include "base/triangulate.h"
#include "raytrace/world/state.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Points are converted CHUNK at a time, and up to SAMPLES of them decide the centre and scale. */
enum { CHUNK = 256, SAMPLES = 255 };

/* About half the world's size in table coordinates. It is large so that the fourth power of a tiny
 * triangle's size does not underflow a float. */
static const double HALF_SIZE = 32768;

trc_status trc_world_table_reserve(trc_world_table *table, size_t count, size_t size,
                                   trc_error *error)
{
    /* Lanes with no hit read row 0, so even an empty table has one. */
    TRC_TRY(trc_buffer_reserve(&table->buffer, count + 1, size, "the surfaces", error));
    memset(table->buffer.data, 0, size);
    table->bytes = (count + 1) * size;
    table->version++;
    return TRC_OK;
}

/* Returns the part with either its exact shapes or their tessellations, but not both. Exact shapes
 * cannot be transformed. */
static trc_part choose_shapes(const trc_part *given)
{
    trc_part part = *given;
    const trc_shapes *shapes = &part.shapes;
    trc_matrix identity = trc_matrix_identity();
    bool exact = shapes->sphere_count + shapes->cone_count + shapes->plane_count > 0;
    for (int i = 0; i < 12; i++)
        exact &= part.placement.m[i / 4][i % 4] == identity.m[i / 4][i % 4];
    if (!exact) {
        part.shapes = (trc_shapes){0};
        return part;
    }
    if (shapes->first_face < part.polygons.face_count)
        part.polygons.face_count = shapes->first_face;
    if (shapes->first_point < part.polygons.point_count)
        part.polygons.point_count = shapes->first_point;
    return part;
}

static trc_status count_triangles(const trc_polygons *polygons, size_t *count, trc_error *error)
{
    TRC_TRY(trc_tuples_check(polygons->positions, "positions", error));
    *count = 0;
    for (size_t face = 0; face < polygons->face_count; face++) {
        int64_t start = trc_index_at(polygons->offsets, face);
        int64_t end = trc_index_at(polygons->offsets, face + 1);
        if (start < 0 || end < start || end - start > TRC_MAX_POLYGON_CORNERS)
            return trc_fail(error, TRC_INVALID, "Face %zu has %.0f corners, and the limit is %d.",
                            face, (double)end - (double)start, TRC_MAX_POLYGON_CORNERS);
        *count += end - start > 2 ? end - start - 2 : 0;
    }
    return TRC_OK;
}

/* Assigns each part its ranges in the tables, where primitives are sorted by type and then by
 * part. */
static trc_status lay_out_parts(trc_world *world, const trc_part *parts, trc_error *error)
{
    trc_part_layout *layouts = world->layouts.data;
    size_t total = 0, points = 0;
    for (int i = 0; i < world->part_count; i++) {
        trc_part part = choose_shapes(&parts[i]);
        size_t counts[TRC_PRIMITIVE_TYPES] = {0, part.shapes.sphere_count, part.shapes.cone_count,
                                              part.shapes.plane_count};
        TRC_TRY(count_triangles(&part.polygons, &counts[TRC_TRIANGLE], error));
        layouts[i] = (trc_part_layout){.first_point = (int32_t)points,
                                       .point_count = (int32_t)part.polygons.point_count,
                                       .placement = part.placement};
        for (int type = 0; type < TRC_PRIMITIVE_TYPES; type++) {
            layouts[i].count[type] = (int32_t)counts[type];
            total += counts[type];
        }
        points += part.polygons.point_count;
        if (total > TRC_MAX_PRIMITIVES || points > INT32_MAX ||
            parts[i].polygons.face_count > INT32_MAX)
            return trc_fail(error, TRC_TOO_LARGE,
                            "The surfaces pass the limit of %d triangles or 2^31 points. Decimate "
                            "them.",
                            TRC_MAX_PRIMITIVES);
    }
    trc_world_tables *tables = &world->tables;
    int32_t *ends[] = {&tables->first_sphere, &tables->first_cone, &tables->first_plane,
                       &tables->count};
    int32_t next = 0;
    for (int type = 0; type < TRC_PRIMITIVE_TYPES; type++) {
        for (int i = 0; i < world->part_count; i++) {
            layouts[i].first[type] = next;
            next += layouts[i].count[type];
        }
        *ends[type] = next;
    }
    world->point_count = (int32_t)points;
    return TRC_OK;
}

static void read_points(const trc_part *part, size_t first, int count, double (*points)[3])
{
    double numbers[4 * CHUNK];
    trc_tuples_read(part->polygons.positions, first, count, numbers);
    for (size_t i = 0; i < (size_t)count; i++)
        trc_matrix_apply(&part->placement, numbers + i * part->polygons.positions.components,
                         points[i]);
}

/* Reads the position of element `i`, and returns a radius that bounds it. A part's elements are its
 * points, spheres, cones and planes, in that order. */
static double read_element(const trc_part *part, size_t i, double position[3])
{
    const trc_shapes *shapes = &part->shapes;
    if (i < part->polygons.point_count) {
        read_points(part, i, 1, (double(*)[3])position);
        return 0;
    }
    i -= part->polygons.point_count;
    if (i < shapes->sphere_count) {
        const double *radii = shapes->spheres[i].radii;
        memcpy(position, shapes->spheres[i].centre, sizeof(double[3]));
        return sqrt(trc_dot(radii, radii));
    }
    i -= shapes->sphere_count;
    if (i >= shapes->cone_count) {
        memcpy(position, shapes->planes[i - shapes->cone_count].point, sizeof(double[3]));
        return 0;
    }
    const trc_cone *cone = &shapes->cones[i];
    double extent = fabs(cone->base_radius) + fabs(cone->apex_radius);
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = (cone->base[axis] + cone->apex[axis]) / 2;
        extent += fabs(cone->apex[axis] - position[axis]);
    }
    return extent;
}

static size_t count_elements(const trc_part *part)
{
    return part->polygons.point_count + part->shapes.sphere_count + part->shapes.cone_count +
           part->shapes.plane_count;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Chooses the table coordinates from a sample of the elements. The centre is their median, which
 * stays near the detail even above a huge floor. The scale only has to be right to within a factor
 * of a million. */
static void choose_centre_and_scale(trc_world *world, const trc_part *parts)
{
    size_t step = ((size_t)world->point_count + world->tables.count) / SAMPLES + 1, next = 0;
    double samples[3][SAMPLES + 1], extent = 0;
    int count = 0;
    for (int i = 0; i < world->part_count; i++) {
        trc_part part = choose_shapes(&parts[i]);
        for (; next < count_elements(&part); next += step) {
            double position[3], radius = read_element(&part, next, position);
            if (!trc_all_finite(position, 3) || !isfinite(radius))
                continue;
            for (int axis = 0; axis < 3; axis++)
                samples[axis][count] = position[axis];
            extent = fmax(extent, radius);
            count++;
        }
        next -= count_elements(&part);
    }
    for (int axis = 0; count && axis < 3; axis++) {
        qsort(samples[axis], count, sizeof(double), ascending);
        world->centre[axis] = samples[axis][count / 2];
        extent = fmax(extent, samples[axis][count - 1] / 2 - samples[axis][0] / 2);
    }
    world->scale = extent > 1e-290 ? exp2(ceil(log2(HALF_SIZE / extent))) : 1;
}

static void convert(const trc_world *world, const double position[3], float converted[3])
{
    for (int axis = 0; axis < 3; axis++)
        converted[axis] = (float)((position[axis] - world->centre[axis]) * world->scale);
}

void trc_world_convert_points(const trc_world *world, const trc_part *part, size_t stride,
                              float *converted)
{
    size_t count = part->polygons.point_count;
#pragma omp parallel for num_threads(trc_thread_count()) if (count > 1 << 14)
    for (size_t first = 0; first < count; first += CHUNK) {
        double points[CHUNK][3];
        int chunk = count - first < CHUNK ? (int)(count - first) : CHUNK;
        read_points(part, first, chunk, points);
        for (int i = 0; i < chunk; i++)
            convert(world, points[i], converted + stride * (first + i));
    }
}

typedef struct scratch {
    trc_buffer points, outline, triangulation;
} scratch;

static trc_status add_triangles(trc_world *world, const trc_polygons *polygons,
                                const trc_part_layout *layout, scratch *scratch, trc_error *error)
{
    const float(*points)[3] = scratch->points.data;
    double(*outline)[3] = scratch->outline.data;
    trc_primitive *triangle =
        (trc_primitive *)world->tables.primitives + layout->first[TRC_TRIANGLE];
    double across[3];
    trc_cross(layout->placement.m[0], layout->placement.m[1], across);
    /* A placement that mirrors reverses the winding, so the corners are then stored backwards. */
    bool mirrored = trc_dot(across, layout->placement.m[2]) < 0;
    int32_t *faces = (int32_t *)world->faces.data + layout->first[TRC_TRIANGLE];
    for (size_t face = 0; face < polygons->face_count; face++) {
        int64_t start = trc_index_at(polygons->offsets, face);
        int count = (int)(trc_index_at(polygons->offsets, face + 1) - start);
        for (int i = 0; i < count; i++) {
            uint64_t point = trc_index_at(polygons->corners, start + i);
            if (point >= polygons->point_count)
                return trc_fail(error, TRC_INVALID,
                                "Face %zu has a point that does not exist. Repair the surface.",
                                face);
            for (int axis = 0; count > 3 && axis < 3; axis++)
                outline[i][axis] = points[point][axis];
        }
        const int32_t(*triangulation)[3] = NULL;
        TRC_TRY(trc_triangulate((const double(*)[3])outline, count, &scratch->triangulation,
                                &triangulation, error));
        for (int i = 0; i < count - 2; i++, triangle++, *faces++ = (int32_t)face)
            for (int corner = 0; corner < 3; corner++) {
                int64_t point = trc_index_at(
                    polygons->corners, start + triangulation[i][mirrored ? 2 - corner : corner]);
                memcpy(triangle->corners[corner].position, points[point], sizeof *points);
                triangle->corners[corner].point = layout->first_point + (int32_t)point;
            }
    }
    return TRC_OK;
}

/* Converts a sphere to table coordinates. Like the next two, it returns the shape's face. */
static double pack_sphere(const trc_world *world, const trc_sphere *sphere, trc_primitive *packed)
{
    *packed = (trc_primitive){.sphere.facing = sphere->radii[0] < 0 ? -1 : 1};
    convert(world, sphere->centre, packed->sphere.centre);
    for (int axis = 0; axis < 3; axis++) {
        packed->sphere.radii[axis] = (float)(fabs(sphere->radii[axis]) * world->scale);
        packed->sphere.inverse_radii[axis] = 1 / packed->sphere.radii[axis];
    }
    return sphere->face;
}

static double pack_cone(const trc_world *world, const trc_cone *cone, trc_primitive *packed)
{
    double middle[3], axis[3], base = fabs(cone->base_radius), apex = fabs(cone->apex_radius);
    for (int i = 0; i < 3; i++) {
        middle[i] = (cone->base[i] + cone->apex[i]) / 2;
        axis[i] = cone->apex[i] - cone->base[i];
    }
    double length = trc_normalize(axis);
    *packed = (trc_primitive){
        .cone = {.facing = cone->base_radius + cone->apex_radius < 0 ? -1 : 1,
                 .axis = {(float)axis[0], (float)axis[1], (float)axis[2]},
                 .half_length = (float)(length / 2 * world->scale),
                 .radius = (float)((base + apex) / 2 * world->scale),
                 .slope = (float)((apex - base) / length),
                 .bounding_radius = (float)((length / 2 + base + apex) * world->scale)}};
    convert(world, middle, packed->cone.middle);
    return cone->face;
}

/* Stores the plane's point nearest to the world's centre, which keeps the coordinates small. */
static double pack_plane(const trc_world *world, const trc_plane *plane, trc_primitive *packed)
{
    double normal[3], offset[3];
    for (int axis = 0; axis < 3; axis++) {
        normal[axis] = plane->normal[axis];
        offset[axis] = (plane->point[axis] - world->centre[axis]) * world->scale;
    }
    trc_normalize(normal);
    *packed = (trc_primitive){0};
    for (int axis = 0; axis < 3; axis++) {
        packed->plane.point[axis] = (float)(normal[axis] * trc_dot(normal, offset));
        packed->plane.normal[axis] = (float)normal[axis];
    }
    return plane->face;
}

static trc_status add_shapes(trc_world *world, const trc_part *part, const trc_part_layout *layout,
                             trc_error *error)
{
    const trc_shapes *shapes = &part->shapes;
    for (int type = TRC_SPHERE; type < TRC_PRIMITIVE_TYPES; type++)
        for (int32_t i = 0; i < layout->count[type]; i++) {
            int32_t number = layout->first[type] + i;
            trc_primitive *packed = (trc_primitive *)world->tables.primitives + number;
            double face = type == TRC_SPHERE ? pack_sphere(world, &shapes->spheres[i], packed)
                          : type == TRC_CONE ? pack_cone(world, &shapes->cones[i], packed)
                                             : pack_plane(world, &shapes->planes[i], packed);
            if (!(face >= 0 && face < (double)part->polygons.face_count))
                return trc_fail(error, TRC_INVALID,
                                "An exact shape has a face that does not exist. Read it again.");
            ((int32_t *)world->faces.data)[number] = (int32_t)face;
        }
    return TRC_OK;
}

static trc_status fill_tables(trc_world *world, const trc_part *parts, scratch *scratch,
                              trc_error *error)
{
    TRC_TRY(trc_buffer_reserve(&world->layouts, world->part_count, sizeof(trc_part_layout),
                               "the surfaces", error));
    TRC_TRY(lay_out_parts(world, parts, error));
    size_t count = world->tables.count;
    trc_world_table *primitives = &world->stored[TRC_PRIMITIVES];
    TRC_TRY(trc_world_table_reserve(primitives, count, sizeof(trc_primitive), error));
    TRC_TRY(trc_buffer_reserve(&world->faces, count, sizeof(int32_t), "the surfaces", error));
    TRC_TRY(trc_buffer_reserve(&scratch->outline, TRC_MAX_POLYGON_CORNERS, sizeof(double[3]),
                               "a polygon", error));
    world->tables.primitives = primitives->buffer.data;
    choose_centre_and_scale(world, parts);
    for (int i = 0; i < world->part_count; i++) {
        trc_part part = choose_shapes(&parts[i]);
        const trc_part_layout *layout = (trc_part_layout *)world->layouts.data + i;
        TRC_TRY(trc_buffer_reserve(&scratch->points, layout->point_count, sizeof(float[3]),
                                   "the surfaces", error));
        trc_world_convert_points(world, &part, 3, scratch->points.data);
        TRC_TRY(add_triangles(world, &part.polygons, layout, scratch, error));
        TRC_TRY(add_shapes(world, &parts[i], layout, error));
    }
    return TRC_OK;
}

trc_status trc_world_create(const trc_part *parts, int count, trc_world **world, trc_error *error)
{
    *world = calloc(1, sizeof **world);
    if (!*world)
        return trc_fail(error, TRC_NO_MEMORY, "Not enough memory. Close other data.");
    (*world)->part_count = count;
    scratch scratch = {0};
    trc_status status = fill_tables(*world, parts, &scratch, error);
    trc_buffer_free(&scratch.points);
    trc_buffer_free(&scratch.outline);
    trc_buffer_free(&scratch.triangulation);
    if (status != TRC_OK) {
        trc_world_destroy(*world);
        *world = NULL;
    }
    return status;
}

void trc_world_destroy(trc_world *world)
{
    if (!world)
        return;
    for (int i = 0; i < TRC_WORLD_TABLE_COUNT; i++)
        trc_buffer_free(&world->stored[i].buffer);
    trc_buffer_free(&world->layouts);
    trc_buffer_free(&world->faces);
    trc_buffer_free(&world->workspaces);
    trc_buffer_free(&world->corner_samples);
    trc_buffer_free(&world->shadow_origins);
    free(world);
}
