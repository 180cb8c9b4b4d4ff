#include "base/geometry.h"

#include <math.h>

trc_matrix trc_matrix_identity(void)
{
    return (trc_matrix){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
}

trc_matrix trc_matrix_multiply(const trc_matrix *second, const trc_matrix *first)
{
    trc_matrix product = {0};
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            for (int k = 0; k < 4; k++)
                product.m[row][column] += second->m[row][k] * first->m[k][column];
    return product;
}

static double cofactor(const trc_matrix *matrix, int row, int column)
{
    double minor[3][3];
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            minor[i][j] = matrix->m[i + (i >= row)][j + (j >= column)];
    double normal[3];
    trc_cross(minor[0], minor[1], normal);
    return ((row + column) % 2 ? -1 : 1) * trc_dot(normal, minor[2]);
}

/* This uses cofactors, which keep the zeros of affine and orthographic transforms exact. Gaussian
 * elimination would not. */
bool trc_matrix_invert(const trc_matrix *matrix, trc_matrix *inverse)
{
    double determinant = 0;
    for (int column = 0; column < 4; column++)
        determinant += matrix->m[3][column] * cofactor(matrix, 3, column);
    bool finite = isfinite(determinant);
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 4; column++)
            inverse->m[row][column] = cofactor(matrix, column, row) / determinant;
        finite = finite && trc_all_finite(inverse->m[row], 4);
    }
    return finite;
}

void trc_matrix_apply(const trc_matrix *matrix, const double point[3], double result[3])
{
    for (int row = 0; row < 3; row++)
        result[row] = trc_dot(matrix->m[row], point) + matrix->m[row][3];
}

double trc_dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

void trc_cross(const double a[3], const double b[3], double result[3])
{
    result[0] = a[1] * b[2] - a[2] * b[1];
    result[1] = a[2] * b[0] - a[0] * b[2];
    result[2] = a[0] * b[1] - a[1] * b[0];
}

double trc_normalize(double vector[3])
{
    double length = sqrt(trc_dot(vector, vector));
    for (int axis = 0; axis < 3 && length > 0; axis++)
        vector[axis] /= length;
    return length;
}

bool trc_all_finite(const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

double trc_extreme_in(const trc_cuboid *cuboid, const double row[4], int sign)
{
    double sum = row[3];
    for (int axis = 0; axis < 3; axis++)
        if (row[axis] != 0) /* the cuboid may be infinite, and 0 times that is NaN */
            sum += row[axis] * (sign * row[axis] > 0 ? cuboid->high[axis] : cuboid->low[axis]);
    return sum;
}

trc_cuboid trc_cuboid_around(const trc_matrix *matrix, const trc_cuboid *cuboid)
{
    trc_cuboid around;
    for (int axis = 0; axis < 3; axis++) {
        around.low[axis] = trc_extreme_in(cuboid, matrix->m[axis], -1);
        around.high[axis] = trc_extreme_in(cuboid, matrix->m[axis], 1);
    }
    return around;
}
