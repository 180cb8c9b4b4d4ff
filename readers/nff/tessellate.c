/* Converts a scene to triangles: first its polygons, then a tessellation of each exact shape. */
#include "base/triangulate.h"
#include "nff/contents.h"

#include <math.h>
#include <string.h>

/* A tessellation of level n has 4n sides and, for a sphere, 2n - 1 rings of points. FINEST is the
 * highest level. The levels are lowered until the shapes' triangles fit FACE_BUDGET, if they
 * can. */
enum { FINEST = 12, FACE_BUDGET = 1 << 19 };

static int level_of(const trc_nff *scene, double radius)
{
    double level = ceil(scene->fineness * sqrt(radius / scene->largest_radius));
    return level > FINEST ? FINEST : level > 1 ? (int)level : 1;
}

static double sphere_radius(const trc_sphere *sphere)
{
    return fmax(fabs(sphere->radii[0]), fmax(fabs(sphere->radii[1]), fabs(sphere->radii[2])));
}

static double cone_radius(const trc_cone *cone)
{
    return fmax(fabs(cone->base_radius), fabs(cone->apex_radius));
}

/* Sets each shape's first face, and counts the points and faces, at the current fineness. */
static void lay_out(trc_nff *scene)
{
    size_t points = scene->corners.count, faces = scene->triangle_count;
    trc_sphere *spheres = scene->spheres.items;
    for (size_t i = 0; i < scene->spheres.count; i++) {
        size_t level = level_of(scene, sphere_radius(&spheres[i]));
        spheres[i].face = (double)faces;
        points += 4 * level * (2 * level - 1) + 2;
        faces += 8 * level * (2 * level - 1);
    }
    trc_cone *cones = scene->cones.items;
    for (size_t i = 0; i < scene->cones.count; i++) {
        size_t level = level_of(scene, cone_radius(&cones[i]));
        cones[i].face = (double)faces;
        points += 8 * level;
        faces += 8 * level;
    }
    for (size_t i = 0; i < scene->planes.count; i++, points += 4, faces += 2)
        ((trc_plane *)scene->planes.items)[i].face = (double)faces;
    scene->point_count = points;
    scene->face_count = faces;
}

void trc_nff_plan_tessellation(trc_nff *scene)
{
    double largest = 1e-300;
    for (size_t i = 0; i < scene->spheres.count; i++)
        largest = fmax(largest, sphere_radius((trc_sphere *)scene->spheres.items + i));
    for (size_t i = 0; i < scene->cones.count; i++)
        largest = fmax(largest, cone_radius((trc_cone *)scene->cones.items + i));
    scene->largest_radius = largest;
    scene->fineness = 8 * (scene->spheres.count + scene->cones.count) < FACE_BUDGET ? 1000 : 1;
    lay_out(scene);
    while (scene->fineness > 1 && scene->face_count - scene->triangle_count > FACE_BUDGET) {
        scene->fineness *= 0.75;
        lay_out(scene);
    }
}

typedef struct writer {
    const trc_nff *scene;
    const trc_nff_mesh *mesh;
    int32_t points, faces; /* how many have been written */
    /* The shape being written: its first point, its material, and whether it faces inwards. */
    int32_t first;
    const trc_nff_material *material;
    bool inside_out;

    double circles[FINEST + 1][4 * FINEST][2]; /* cosine and sine for each level and side */
} writer;

static void begin_shape(writer *w, int32_t material, bool inside_out)
{
    w->first = w->points;
    w->material = (const trc_nff_material *)w->scene->materials.items + material;
    w->inside_out = inside_out;
}

static void add_point(writer *w, const double position[3], const double normal[3])
{
    double length = sqrt(trc_dot(normal, normal));
    double scale = length > 0 ? (w->inside_out ? -1 : 1) / length : 0;
    for (int axis = 0; axis < 3; axis++) {
        w->mesh->positions[w->points][axis] = position[axis];
        w->mesh->normals[w->points][axis] = (float)(normal[axis] * scale);
    }
    w->points++;
}

static void add_face(writer *w, int a, int b, int c)
{
    int32_t *corners = w->mesh->corners[w->faces];
    corners[0] = w->first + a;
    corners[1] = w->first + (w->inside_out ? c : b);
    corners[2] = w->first + (w->inside_out ? b : c);
    memcpy(w->mesh->colors[w->faces], w->material->color, sizeof w->material->color);
    w->mesh->materials[w->faces++] = w->material->shading;
    w->mesh->offsets[w->faces] = 3 * w->faces;
}

/* Adds the triangles between the ring of points that starts at `lower` and the next ring. */
static void add_band(writer *w, int lower, int sides)
{
    for (int side = 0, last = sides - 1; side < sides; last = side++) {
        add_face(w, lower + last, lower + side, lower + sides + side);
        add_face(w, lower + last, lower + sides + side, lower + sides + last);
    }
}

static trc_status add_polygons(writer *w, trc_buffer *scratch, trc_error *error)
{
    const double(*corners)[3] = w->scene->corners.items, (*normals)[3] = w->scene->normals.items;
    for (size_t i = 0; i < w->scene->polygons.count; i++) {
        trc_nff_polygon polygon = ((const trc_nff_polygon *)w->scene->polygons.items)[i];
        double flat[3];
        const int32_t(*triangles)[3] = NULL;
        trc_polygon_normal(corners, polygon.count, flat);
        TRC_TRY(trc_triangulate(corners, polygon.count, scratch, &triangles, error));
        begin_shape(w, polygon.material, false);
        for (int corner = 0; corner < polygon.count; corner++)
            add_point(w, *corners++, polygon.has_normals ? *normals++ : flat);
        for (int face = 0; face < polygon.count - 2; face++)
            add_face(w, triangles[face][0], triangles[face][1], triangles[face][2]);
    }
    return TRC_OK;
}

static void add_sphere_point(writer *w, const trc_sphere *sphere, const double unit[3])
{
    const double *radii = sphere->radii;
    double position[3], normal[3];
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = sphere->centre[axis] + fabs(radii[axis]) * unit[axis];
        normal[axis] = unit[axis] * radii[(axis + 1) % 3] * radii[(axis + 2) % 3];
    }
    add_point(w, position, normal);
}

static void add_sphere(writer *w, const trc_sphere *sphere, int32_t material)
{
    int level = level_of(w->scene, sphere_radius(sphere)), sides = 4 * level, rings = 2 * level - 1;
    double(*circle)[2] = w->circles[level];
    begin_shape(w, material, sphere->radii[0] < 0);
    for (int ring = 1; ring <= rings; ring++)
        for (int side = 0; side < sides; side++)
            add_sphere_point(w, sphere,
                             (double[]){circle[ring][1] * circle[side][0],
                                        circle[ring][1] * circle[side][1], -circle[ring][0]});
    add_sphere_point(w, sphere, (double[]){0, 0, -1});
    add_sphere_point(w, sphere, (double[]){0, 0, 1});
    int top = (rings - 1) * sides, poles = rings * sides;
    for (int lower = 0; lower < top; lower += sides)
        add_band(w, lower, sides);
    for (int side = 0, last = sides - 1; side < sides; last = side++) {
        add_face(w, poles, side, last);
        add_face(w, poles + 1, top + last, top + side);
    }
}

/* Finds two unit vectors that make a right-handed frame with the unit vector `axis`. */
static void find_tangents(const double axis[3], double tangents[2][3])
{
    bool along_x = fabs(axis[0]) > 0.7;
    trc_cross((double[]){!along_x, along_x, 0}, axis, tangents[0]);
    trc_normalize(tangents[0]);
    trc_cross(axis, tangents[0], tangents[1]);
}

static void add_cone(writer *w, const trc_cone *cone, int32_t material)
{
    int level = level_of(w->scene, cone_radius(cone)), sides = 4 * level;
    double axis[3], tangents[2][3], radii[2] = {fabs(cone->base_radius), fabs(cone->apex_radius)};
    for (int i = 0; i < 3; i++)
        axis[i] = cone->apex[i] - cone->base[i];
    double length = trc_normalize(axis);
    find_tangents(axis, tangents);
    begin_shape(w, material, cone->base_radius + cone->apex_radius < 0);
    for (int end = 0; end < 2; end++)
        for (int side = 0; side < sides; side++) {
            const double *direction = w->circles[level][side];
            double position[3], normal[3];
            for (int i = 0; i < 3; i++) {
                double outward = direction[0] * tangents[0][i] + direction[1] * tangents[1][i];
                position[i] = (end ? cone->apex : cone->base)[i] + radii[end] * outward;
                normal[i] = length * outward + (radii[0] - radii[1]) * axis[i];
            }
            add_point(w, position, normal);
        }
    add_band(w, 0, sides);
}

/* Tessellates an unbounded plane as a square, centred under the rest of the scene and twice as
 * wide. `bounding_sphere` is that scene's centre and radius. */
static void add_plane(writer *w, const trc_plane *plane, int32_t material,
                      const double bounding_sphere[4])
{
    double tangents[2][3],
        height = trc_dot(plane->normal, bounding_sphere) - trc_dot(plane->normal, plane->point);
    find_tangents(plane->normal, tangents);
    begin_shape(w, material, false);
    for (int corner = 0; corner < 4; corner++) {
        double position[3];
        for (int i = 0; i < 3; i++)
            position[i] = bounding_sphere[i] - height * plane->normal[i] +
                          bounding_sphere[3] * ((corner & 1 ? 2 : -2) * tangents[0][i] +
                                                (corner & 2 ? 2 : -2) * tangents[1][i]);
        add_point(w, position, plane->normal);
    }
    add_face(w, 0, 1, 3);
    add_face(w, 0, 3, 2);
}

static void find_bounding_sphere(const writer *w, double bounding_sphere[4])
{
    double half[3] = {0};
    for (int axis = 0; w->points && axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (int32_t i = 0; i < w->points; i++) {
            low = fmin(low, w->mesh->positions[i][axis]);
            high = fmax(high, w->mesh->positions[i][axis]);
        }
        half[axis] = (high - low) / 2;
        bounding_sphere[axis] = low + half[axis];
    }
    bounding_sphere[3] = trc_dot(half, half) > 0 ? trc_normalize(half) : 1;
}

trc_status trc_nff_tessellate(const trc_nff *scene, const trc_nff_mesh *mesh, trc_error *error)
{
    writer w = {.scene = scene, .mesh = mesh};
    for (int level = 1; level <= FINEST; level++)
        for (int side = 0; side < 4 * level; side++) {
            w.circles[level][side][0] = cos(M_PI / 2 * side / level);
            w.circles[level][side][1] = sin(M_PI / 2 * side / level);
        }
    mesh->offsets[0] = 0;
    trc_buffer scratch = {0};
    trc_status status = add_polygons(&w, &scratch, error);
    trc_buffer_free(&scratch);
    TRC_TRY(status);
    trc_shapes shapes = trc_nff_get_shapes(scene);
    for (size_t i = 0; i < shapes.sphere_count; i++)
        add_sphere(&w, &shapes.spheres[i], ((const int32_t *)scene->sphere_materials.items)[i]);
    for (size_t i = 0; i < shapes.cone_count; i++)
        add_cone(&w, &shapes.cones[i], ((const int32_t *)scene->cone_materials.items)[i]);
    double bounding_sphere[4] = {0};
    if (shapes.plane_count)
        find_bounding_sphere(&w, bounding_sphere);
    for (size_t i = 0; i < shapes.plane_count; i++)
        add_plane(&w, &shapes.planes[i], ((const int32_t *)scene->plane_materials.items)[i],
                  bounding_sphere);
    return TRC_OK;
}
