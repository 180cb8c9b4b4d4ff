/* Checks that hold for any contours. */
#ifndef TRC_TESTS_CONTOUR_CONTOURING_H
#define TRC_TESTS_CONTOUR_CONTOURING_H

#include "fixtures/contour.h"
#include "unit/unit.h"

static inline void run(contour_fixture *fixture)
{
    if (contour_fixture_run(fixture) != TRC_OK)
        fail_msg("%s", fixture->error.message);
}

static inline int compare_rows(const void *first, const void *second)
{
    const double *a = first, *b = second;
    for (int i = 0; i < 4; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

static inline void assert_distinct(double (*rows)[4], size_t count)
{
    qsort(rows, count, sizeof *rows, compare_rows);
    for (size_t i = 1; i < count; i++)
        if (compare_rows(rows[i - 1], rows[i]) == 0)
            fail_msg("%g %g %g %g is there twice", rows[i][0], rows[i][1], rows[i][2], rows[i][3]);
}

/* Checks that every point is used, that none is stored twice, and that no cell visits a point twice
 * except to close a line. */
static inline void check_points(const contour_fixture *fixture)
{
    const trc_contours *out = &fixture->out;
    double(*rows)[4] = calloc(out->point_count + 1, sizeof *rows);
    size_t *last_user = calloc(out->point_count + 1, sizeof *last_user);
    bool layered = fixture->request.mode <= TRC_CONTOUR_FILLED;
    assert_int_equal(out->offsets[0], 0);
    for (size_t cell = 0; cell < out->cell_count; cell++) {
        int32_t first = out->offsets[cell], end = out->offsets[cell + 1];
        assert_true(end - first >= 2);
        end -= end - first > 3 && out->corners[first] == out->corners[end - 1];
        for (int32_t i = first; i < end; i++) {
            size_t point = out->corners[i];
            assert_true(point < out->point_count && last_user[point] != cell + 1);
            last_user[point] = cell + 1;
            memcpy(rows[point], out->points[point], sizeof *out->points);
            rows[point][3] = layered ? out->values[cell] : 0;
        }
    }
    for (size_t i = 0; i < out->point_count; i++)
        assert_true(last_user[i]);
    assert_distinct(rows, out->point_count);
    free(rows);
    free(last_user);
}

#endif
