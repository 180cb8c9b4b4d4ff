/* Vectors and 4x4 matrices in double precision, for set-up work outside the kernels. */
#ifndef TRC_BASE_GEOMETRY_H
#define TRC_BASE_GEOMETRY_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TRC_RADIANS_PER_DEGREE 0.017453292519943295

/* A matrix is row-major and applies to column vectors, as vtkMatrix4x4 does. */
typedef struct trc_matrix {
    double m[4][4];
} trc_matrix;

trc_matrix trc_matrix_identity(void);

/* Returns the transform that applies `first` and then `second`. */
trc_matrix trc_matrix_multiply(const trc_matrix *second, const trc_matrix *first);

/* Computes the inverse. Returns false if `matrix` is singular or not finite. */
bool trc_matrix_invert(const trc_matrix *matrix, trc_matrix *inverse);

/* Transforms a point by an affine matrix. */
void trc_matrix_apply(const trc_matrix *matrix, const double point[3], double result[3]);

double trc_dot(const double a[3], const double b[3]);
void trc_cross(const double a[3], const double b[3], double result[3]);

/* Scales `vector` to unit length unless it is zero, and returns the length that it had. */
double trc_normalize(double vector[3]);

/* Returns whether none of the values is NaN or infinite. */
bool trc_all_finite(const double *values, size_t count);

/* An axis-aligned bounding box (AABB) in real coordinates. For grid indices, see trc_box. */
typedef struct trc_cuboid {
    double low[3], high[3];
} trc_cuboid;

/* Returns the greatest value that the dot product of `row` and (x, y, z, 1) takes in `cuboid` if
 * `sign` is 1, or the least if it is -1. */
double trc_extreme_in(const trc_cuboid *cuboid, const double row[4], int sign);

/* Returns the bounding box of `cuboid` after an affine transform. */
trc_cuboid trc_cuboid_around(const trc_matrix *matrix, const trc_cuboid *cuboid);

#ifdef __cplusplus
}
#endif
#endif
