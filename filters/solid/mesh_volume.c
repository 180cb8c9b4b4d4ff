/* Measures a closed mesh, and gives it back the volume that smoothing and decimation took. */
#include "solid/solid.h"

#include <math.h>
#include <string.h>

/* Gives a triangle's normal, whose length is twice its area. */
static void find_area_vector(const trc_solid_mesh *mesh, const int64_t corners[3], double vector[3])
{
    double edges[2][3];
    for (int i = 0; i < 6; i++)
        edges[i / 3][i % 3] =
            (double)mesh->points[corners[1 + i / 3]][i % 3] - mesh->points[corners[0]][i % 3];
    trc_cross(edges[0], edges[1], vector);
}

double trc_solid_volume(const trc_solid_mesh *mesh)
{
    double sum = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        double vector[3];
        find_area_vector(mesh, mesh->triangles[i], vector);
        sum += vector[0] * (mesh->points[mesh->triangles[i][0]][0] - mesh->points[0][0]) +
               vector[1] * (mesh->points[mesh->triangles[i][0]][1] - mesh->points[0][1]) +
               vector[2] * (mesh->points[mesh->triangles[i][0]][2] - mesh->points[0][2]);
    }
    return sum / 6;
}

static bool is_on_edge(const trc_solid *solid, const float point[3], int axis)
{
    return point[axis] <= solid->edges.low[axis] + 1e-3 ||
           point[axis] >= solid->edges.high[axis] - 1e-3;
}

/* Moves a point along one axis, but not out of the volume. */
static void move(const trc_solid *solid, float point[3], int axis, float distance)
{
    point[axis] =
        (float)fmin(fmax(point[axis] + distance, solid->edges.low[axis]), solid->edges.high[axis]);
}

void trc_solid_restrain(const trc_solid *solid, const trc_solid_mesh *mesh, const float (*rough)[3])
{
    for (size_t i = 0; i < mesh->point_count; i++)
        for (int axis = 0; axis < 3; axis++)
            move(solid, mesh->points[i], axis,
                 (is_on_edge(solid, rough[i], axis) ? 1 : 0.1F) *
                     (rough[i][axis] - mesh->points[i][axis]));
}

/* Returns how fast the volume grows as all points move along their normals. If `solid` is given, no
 * normal leads off the plane of one of its edges. */
static double find_normals(const trc_solid *solid, const trc_solid_mesh *mesh, float (*normals)[3])
{
    memset(normals, 0, mesh->point_count * sizeof *normals);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        double vector[3];
        find_area_vector(mesh, mesh->triangles[i], vector);
        for (int k = 0; k < 9; k++)
            normals[mesh->triangles[i][k / 3]][k % 3] += (float)vector[k % 3];
    }
    double growth = 0;
    for (size_t i = 0; i < mesh->point_count; i++) {
        double normal[3] = {normals[i][0], normals[i][1], normals[i][2]};
        const double length = trc_normalize(normal);
        for (int axis = 0; axis < 3; axis++) {
            normals[i][axis] =
                solid && is_on_edge(solid, mesh->points[i], axis) ? 0 : (float)normal[axis];
            growth += length * normal[axis] * normals[i][axis] / 6;
        }
    }
    return growth;
}

/* Newton's method. The steps are limited, since the volume of a shrunken speck grows slowly. */
static void restore_volume(const trc_solid *solid, const trc_solid_mesh *mesh, double volume,
                           float (*normals)[3])
{
    const double longest = fmin(cbrt(volume) / 8, 0.5);
    for (int step = 0; step < 20; step++) {
        const double lack = volume - trc_solid_volume(mesh);
        const double growth = fabs(lack) > 1e-3 * volume ? find_normals(solid, mesh, normals) : 0;
        if (!(growth > 0))
            return;
        const float distance = (float)fmin(fmax(lack / growth, -longest), longest);
        for (size_t i = 0; i < mesh->point_count; i++)
            for (int axis = 0; axis < 3; axis++)
                move(solid, mesh->points[i], axis, distance * normals[i][axis]);
    }
}

void trc_solid_finish(const trc_solid *solid, const trc_solid_mesh *mesh, double voxels,
                      float (*normals)[3])
{
    restore_volume(solid, mesh, voxels, normals);
    const trc_matrix *to_world = &solid->index_to_world;
    for (size_t i = 0; i < mesh->point_count; i++) {
        float *point = mesh->points[i];
        double world[3];
        trc_matrix_apply(to_world, (double[]){point[0], point[1], point[2]}, world);
        for (int axis = 0; axis < 3; axis++)
            point[axis] = (float)world[axis];
    }
    double across[3];
    trc_cross(to_world->m[0], to_world->m[1], across);
    for (size_t i = 0; trc_dot(across, to_world->m[2]) < 0 && i < mesh->triangle_count; i++) {
        const int64_t first = mesh->triangles[i][0];
        mesh->triangles[i][0] = mesh->triangles[i][1], mesh->triangles[i][1] = first;
    }
    find_normals(NULL, mesh, normals);
}
