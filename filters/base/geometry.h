/* Vectors and 4x4 matrices in double precision, for set-up work outside the kernels. */
#ifndef TRC_BASE_GEOMETRY_H
#define TRC_BASE_GEOMETRY_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TRC_RADIANS_PER_DEGREE 0.017453292519943295

/* Row-major and applied to column vectors, as vtkMatrix4x4 is. */
typedef struct trc_matrix {
    double m[4][4];
} trc_matrix;

trc_matrix trc_matrix_identity(void);

/* The transform that applies `second` after `first`. */
trc_matrix trc_matrix_multiply(const trc_matrix *second, const trc_matrix *first);

/* False if `matrix` is singular or not finite. */
bool trc_matrix_invert(const trc_matrix *matrix, trc_matrix *inverse);

/* Transforms a point by an affine matrix. */
void trc_matrix_apply(const trc_matrix *matrix, const double point[3], double result[3]);

double trc_dot(const double a[3], const double b[3]);
void trc_cross(const double a[3], const double b[3], double result[3]);

/* Scales `vector` to unit length unless it is zero, and returns the length that it had. */
double trc_normalize(double vector[3]);

bool trc_all_finite(const double *values, size_t count);

typedef struct trc_cuboid {
    double low[3], high[3];
} trc_cuboid;

/* Of the dot product of `row` and (x, y, z, 1), with `sign` 1 for the greatest and -1 the least. */
double trc_extreme_in(const trc_cuboid *cuboid, const double row[4], int sign);

/* Around what an affine matrix makes of `cuboid`. */
trc_cuboid trc_cuboid_around(const trc_matrix *matrix, const trc_cuboid *cuboid);

#ifdef __cplusplus
}
#endif
#endif
