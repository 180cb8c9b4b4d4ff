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

void trc_solid_keep_specks(const trc_solid_mesh *mesh, const float (*rough)[3])
{
    for (size_t i = 0; i < mesh->point_count; i++)
        for (int axis = 0; axis < 3; axis++)
            mesh->points[i][axis] += 0.1F * (rough[i][axis] - mesh->points[i][axis]);
}

/* Returns how fast the volume grows as all points move along their normals. */
static double find_normals(const trc_solid_mesh *mesh, float (*normals)[3])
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
        growth += trc_normalize(normal) / 6;
        for (int axis = 0; axis < 3; axis++)
            normals[i][axis] = (float)normal[axis];
    }
    return growth;
}

void trc_solid_finish(const trc_solid_mesh *mesh, const trc_matrix *to_world, double volume,
                      float (*normals)[3])
{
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
    /* Newton's method. The steps are limited, since the volume of a shrunken speck grows slowly. */
    const double longest = cbrt(volume) / 8;
    for (int step = 0; step < 20; step++) {
        const double growth = find_normals(mesh, normals), lack = volume - trc_solid_volume(mesh);
        if (!(fabs(lack) > 1e-3 * volume && growth > 0))
            return;
        const float distance = (float)fmin(fmax(lack / growth, -longest), longest);
        for (size_t i = 0; i < mesh->point_count; i++)
            for (int axis = 0; axis < 3; axis++)
                mesh->points[i][axis] += distance * normals[i][axis];
    }
}
