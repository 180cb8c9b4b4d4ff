#include "scan/coordinates.h"

#include "base/tuples.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* Ignores letter case. Symbols of one or two letters have no plural, so "ms" is not metres. */
static bool is_word_or_plural(const char *text, const char *word)
{
    size_t length = strlen(word);
    return strncasecmp(text, word, length) == 0 &&
           (!text[length] || (length > 2 && strcasecmp(text + length, "s") == 0));
}

double trc_millimetres_in(const char *unit)
{
    static const struct {
        const char *name;
        double millimetres;
    } prefixes[] = {{"", 1e3}, {"centi", 10}, {"milli", 1}, {"micro", 1e-3}, {"nano", 1e-6}},
      others[] = {{"", 1},          {"mm", 1},    {"cm", 10},     {"m", 1e3},
                  {"um", 1e-3},     {"µm", 1e-3}, {"μm", 1e-3},   {"\xb5m", 1e-3},
                  {"micron", 1e-3}, {"nm", 1e-6}, {"inch", 25.4}, {"inches", 25.4},
                  {"in", 25.4},     {"pixel", 1}, {"voxel", 1}};
    unit = unit ? unit : "";
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (is_word_or_plural(unit, others[i].name))
            return others[i].millimetres;
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++) {
        size_t length = strlen(prefixes[i].name);
        if (strncasecmp(unit, prefixes[i].name, length) == 0 &&
            (is_word_or_plural(unit + length, "meter") ||
             is_word_or_plural(unit + length, "metre")))
            return prefixes[i].millimetres;
    }
    return 0;
}

trc_matrix trc_to_lps(const trc_matrix *to_file_space, trc_space space, const double millimetres[3])
{
    const bool reversed[3] = {space == TRC_SPACE_RAS,
                              space == TRC_SPACE_RAS || space == TRC_SPACE_LAS, false};
    trc_matrix matrix = trc_matrix_identity();
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            matrix.m[row][column] =
                (reversed[row] ? -1 : 1) * millimetres[row] * to_file_space->m[row][column];
    return matrix;
}

static void get_column(const trc_matrix *matrix, int column, double vector[3])
{
    for (int row = 0; row < 3; row++)
        vector[row] = matrix->m[row][column];
}

static void find_normal(const trc_matrix *matrix, double normal[3])
{
    double across[3], down[3];
    get_column(matrix, 0, across);
    get_column(matrix, 1, down);
    trc_cross(across, down, normal);
}

void trc_complete_axes(trc_matrix *index_to_world)
{
    double normal[3];
    find_normal(index_to_world, normal);
    trc_normalize(normal);
    for (int row = 0; row < 3; row++)
        index_to_world->m[row][2] = normal[row];
}

/* Returns the determinant of a transform's linear part, which is negative if it is left-handed.
 * Returns 0 if the transform is absent or not finite. */
static double signed_volume(const trc_matrix *form)
{
    if (!form || !trc_all_finite(form->m[0], 4) || !trc_all_finite(form->m[1], 4) ||
        !trc_all_finite(form->m[2], 4))
        return 0;
    double normal[3], last[3];
    find_normal(form, normal);
    get_column(form, 2, last);
    return trc_dot(normal, last);
}

trc_nifti_placement trc_choose_nifti_form(const trc_matrix *sform, const trc_matrix *qform)
{
    double s = signed_volume(sform), q = signed_volume(qform);
    return (trc_nifti_placement){s ? sform : q ? qform : NULL, s * q < 0};
}

trc_status trc_stack_of_block(const int size[3], int components, const trc_matrix *index_to_world,
                              trc_slice model, trc_slice *slices, trc_stack *stack,
                              trc_error *error)
{
    trc_matrix inverse;
    if (!trc_matrix_invert(index_to_world, &inverse))
        return trc_fail(
            error, TRC_INVALID,
            "Its spacing or orientation is flat or not a number. The header is damaged.");
    *stack = (trc_stack){size[0], size[1], components, .slices = slices, .count = size[2]};
    double step[3];
    get_column(index_to_world, 0, stack->across);
    get_column(index_to_world, 1, stack->down);
    get_column(index_to_world, 2, step);
    stack->thickness = trc_normalize(step);
    /* trc_stack_plan() refuses a stack that is too large before it looks at the slices. */
    for (int k = 0; k < size[2] && k < TRC_MAX_VOLUME_SIDE; k++) {
        slices[k] = model;
        slices[k].source = k;
        trc_matrix_apply(index_to_world, (double[]){0, 0, k}, slices[k].position);
    }
    return TRC_OK;
}

void trc_transform_vectors(const trc_matrix *matrix, trc_scalar_type type, void *vectors,
                           size_t count)
{
    size_t size = trc_scalar_size(type);
    for (size_t i = 0; i < count; i++) {
        double vector[3];
        trc_tuples_read((trc_tuples){vectors, type, 3}, i, 1, vector);
        for (size_t row = 0; row < 3; row++)
            trc_store_scalar(type, trc_dot(matrix->m[row], vector) + 0.0,
                             (char *)vectors + (3 * i + row) * size);
    }
}
