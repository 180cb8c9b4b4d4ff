#include "lighting/normals.h"

#include "base/os/threads.h"

#include <math.h>

/* Reads a corner's position. Returns false if its point does not exist. */
static inline bool read_corner(const trc_polygons *polygons, int64_t corner, double position[4])
{
    const trc_tuples *all = &polygons->positions;
    size_t point = (size_t)trc_index_at(polygons->corners, corner);
    if (point >= polygons->point_count)
        return false;
    if (all->type == TRC_FLOAT32)
        for (int axis = 0; axis < 3; axis++)
            position[axis] = ((const float *)all->values)[point * all->components + axis];
    else if (all->type == TRC_FLOAT64)
        for (int axis = 0; axis < 3; axis++)
            position[axis] = ((const double *)all->values)[point * all->components + axis];
    else
        trc_tuples_read(*all, point, 1, position);
    return true;
}

typedef struct face {
    int64_t first, end;
    double start[4], area[3]; /* its first corner, and its normal times twice its area */
} face;

/* Fills in `f` for face `number`. Returns false unless its area is finite and not zero. */
static inline bool measure_face(const trc_polygons *polygons, size_t number, face *f)
{
    *f = (face){.first = trc_index_at(polygons->offsets, number),
                .end = trc_index_at(polygons->offsets, number + 1)};
    double last[4], next[4];
    if (f->end - f->first < 3 || !read_corner(polygons, f->first, f->start) ||
        !read_corner(polygons, f->first + 1, last))
        return false;
    for (int axis = 0; axis < 3; axis++)
        last[axis] -= f->start[axis];
    for (int64_t corner = f->first + 2; corner < f->end; corner++) {
        if (!read_corner(polygons, corner, next))
            return false;
        for (int axis = 0; axis < 3; axis++)
            next[axis] -= f->start[axis];
        double part[3];
        trc_cross(last, next, part);
        for (int axis = 0; axis < 3; axis++) {
            f->area[axis] += part[axis];
            last[axis] = next[axis];
        }
    }
    return isnormal(trc_dot(f->area, f->area));
}

void trc_add_face_normals(const trc_polygons *polygons, float (*sums)[3])
{
    face f;
    for (size_t number = 0; number < polygons->face_count; number++) {
        if (!measure_face(polygons, number, &f))
            continue;
        double scale = 1 / sqrt(trc_dot(f.area, f.area));
        for (int64_t corner = f.first; corner < f.end; corner++)
            for (int axis = 0; axis < 3; axis++)
                sums[trc_index_at(polygons->corners, corner)][axis] +=
                    (float)(f.area[axis] * scale);
    }
}

void trc_finish_normals(float (*sums)[3], size_t count, float sign)
{
#pragma omp parallel for num_threads(trc_thread_count()) if (count > 1 << 16)
    for (size_t i = 0; i < count; i++) {
        float *sum = sums[i], length = sqrtf(sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2]);
        float scale = length > 0 ? sign / length : 0;
        for (int axis = 0; axis < 3; axis++)
            sum[axis] *= scale;
    }
}

void trc_add_to_owners(const float (*normals)[3], const double *owners, size_t count,
                       float (*sums)[3], size_t sum_count)
{
    for (size_t i = 0; i < count; i++) {
        double owner = round(owners[i]);
        if (fabs(owners[i] - owner) < 1e-4 && owner >= 0 && owner < (double)sum_count)
            for (int axis = 0; axis < 3; axis++)
                sums[(size_t)owner][axis] += normals[i][axis];
    }
}

double trc_enclosed_volume(const trc_polygons *polygons)
{
    double volume = 0, apex[3] = {NAN};
    face f;
    for (size_t number = 0; number < polygons->face_count; number++) {
        if (!measure_face(polygons, number, &f))
            continue;
        /* The tetrahedra share an apex on the surface, so a surface far from the origin loses no
         * precision. */
        for (int axis = 0, unset = isnan(apex[0]); axis < 3; axis++) {
            apex[axis] = unset ? f.start[axis] : apex[axis];
            volume += (f.start[axis] - apex[axis]) * f.area[axis];
        }
    }
    return volume / 6;
}
