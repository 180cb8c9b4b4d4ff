/* Checks the numbers in a setup, and names the row that is at fault. */
#include "chainmail/setup/setup.h"

#include <math.h>
#include <string.h>

/* Checks a table whose rows are `size` bytes of doubles. With `has_radius`, the last column must
 * not be negative. */
static trc_status check_rows(const char *name, const void *rows, int count, int most, size_t size,
                             bool has_radius, trc_error *error)
{
    if (count < 0 || count > most)
        return trc_fail(error, TRC_TOO_LARGE, "%s has %d rows, and the limit is %d. Use fewer.",
                        name, count, most);
    size_t columns = size / sizeof(double);
    const double *row = rows;
    for (int number = 1; number <= count; number++, row += columns) {
        for (size_t column = 0; column < columns; column++)
            if (!(fabs(row[column]) < 1e100))
                return trc_fail(error, TRC_INVALID,
                                "Row %d of %s has %g in column %zu. Give a finite number.", number,
                                name, row[column], column + 1);
        if (has_radius && row[columns - 1] < 0)
            return trc_fail(error, TRC_INVALID,
                            "Row %d of %s has the negative radius %g. Give 0 or more.", number,
                            name, row[columns - 1]);
    }
    return TRC_OK;
}

static trc_status check_tissues(const trc_tissue *tissues, int count, trc_error *error)
{
    TRC_TRY(check_rows("Tissues", tissues, count, TRC_MAX_TISSUES, sizeof *tissues, false, error));
    for (int row = 0; row < count; row++) {
        const trc_tissue *tissue = &tissues[row];
        if (row > 0 && tissue->lowest <= tissue[-1].lowest)
            return trc_fail(error, TRC_INVALID,
                            "Tissues is out of order: row %d starts at %g, after a row that starts "
                            "at %g. Sort the rows by rising value.",
                            row + 1, tissue->lowest, tissue[-1].lowest);
        double least = fmin(tissue->stretch, fmin(tissue->compression, tissue->shear));
        double most = fmax(tissue->stretch, fmax(tissue->compression, tissue->shear));
        if (least < 0 || most > TRC_MAX_LIMIT)
            return trc_fail(
                error, TRC_INVALID, "Row %d of Tissues has the %s limit %g. Give from 0 to %d.",
                row + 1, least < 0 ? "negative" : "huge", least < 0 ? least : most, TRC_MAX_LIMIT);
    }
    return TRC_OK;
}

static trc_status check_materials(const trc_elastic_material *materials, int count,
                                  trc_error *error)
{
    TRC_TRY(check_rows("Materials", materials, count, TRC_MAX_TISSUES, sizeof *materials, false,
                       error));
    for (int row = 0; row < count; row++) {
        const trc_elastic_material *material = &materials[row];
        if (row > 0 && material->lowest <= material[-1].lowest)
            return trc_fail(error, TRC_INVALID,
                            "Materials is out of order: row %d starts at %g, after a row that "
                            "starts at %g. Sort the rows by rising value.",
                            row + 1, material->lowest, material[-1].lowest);
        if (material->young < 0 || material->poisson < 0 || material->poisson > 0.5)
            return trc_fail(error, TRC_INVALID,
                            "Row %d of Materials has a modulus of %g and a Poisson's ratio of %g. "
                            "Give a modulus of 0 or more, and a ratio from 0 to 0.5.",
                            row + 1, material->young, material->poisson);
    }
    return TRC_OK;
}

static trc_status check_label_materials(const trc_chainmail_setup *s, trc_error *error)
{
    TRC_TRY(check_rows("LabelMaterials", s->label_materials, s->label_material_count,
                       TRC_MAX_TISSUES, sizeof(trc_elastic_material), false, error));
    for (int row = 0; row < s->label_material_count; row++) {
        const trc_elastic_material *material = &s->label_materials[row];
        if (!(material->young > 0) || material->poisson < 0 || material->poisson > 0.5)
            return trc_fail(error, TRC_INVALID,
                            "Row %d of LabelMaterials has a modulus of %g and a Poisson's ratio of "
                            "%g. Give a modulus above 0, and a ratio from 0 to 0.5.",
                            row + 1, material->young, material->poisson);
    }
    return TRC_OK;
}

/* The elastic model measures strain along the grid's axes, so those have to be at right angles. */
static trc_status check_right_angles(const trc_volume *scan, trc_error *error)
{
    const double(*m)[4] = scan->index_to_world.m;
    for (int a = 0; a < 3; a++) {
        int b = (a + 1) % 3;
        double cosine = (m[0][a] * m[0][b] + m[1][a] * m[1][b] + m[2][a] * m[2][b]) /
                        (trc_volume_spacing(scan, a) * trc_volume_spacing(scan, b));
        if (fabs(cosine) > 1e-3)
            return trc_fail(error, TRC_INVALID,
                            "The grid is sheared, which the elastic model cannot follow. Apply "
                            "Resample To Image first.");
    }
    return TRC_OK;
}

static trc_status check_elastic(const trc_volume *scan, const trc_chainmail_setup *s,
                                trc_error *error)
{
    TRC_TRY(check_right_angles(scan, error));
    TRC_TRY(check_materials(s->materials, s->material_count, error));
    TRC_TRY(check_label_materials(s, error));
    TRC_TRY(check_rows("Placements", s->placements, s->placement_count,
                       TRC_MAX_PULLS - s->pull_count, sizeof(trc_placement), true, error));
    TRC_TRY(check_rows("Waypoints", s->waypoints, s->waypoint_count, TRC_MAX_ROWS,
                       sizeof(trc_waypoint), false, error));
    TRC_TRY(s->labels ? trc_volume_check(s->labels, error) : TRC_OK);
    if (s->labels && memcmp(s->labels->size, scan->size, sizeof scan->size) != 0)
        return trc_fail(error, TRC_INVALID,
                        "The labels do not lie on the scan's grid. Resample them.");
    int handles = s->pull_count + s->placement_count;
    for (int row = 0; row < s->waypoint_count; row++) {
        double handle = s->waypoints[row].handle;
        if (handle < 0 || handle >= handles || handle != floor(handle))
            return trc_fail(error, TRC_INVALID,
                            "Row %d of Waypoints is for handle %g, and there are %d. Count them "
                            "from 0, pulls before placements.",
                            row + 1, handle, handles);
    }
    return TRC_OK;
}

static trc_status check_choices(const trc_chainmail_setup *setup, trc_error *error)
{
    if ((unsigned)setup->preset > TRC_TISSUES_MR || (unsigned)setup->anchor > TRC_ANCHOR_NONE ||
        (unsigned)setup->solver > TRC_SOLVER_SWEEP || (unsigned)setup->model > TRC_MODEL_ELASTIC)
        return trc_fail(error, TRC_INVALID,
                        "There is no such model, preset, anchor or solver. Choose from the lists.");
    if (!(setup->fraction >= 0 && setup->fraction <= 1))
        return trc_fail(error, TRC_INVALID, "Progress is %g. Give from 0 to 1.", setup->fraction);
    if (setup->relaxation < 0 || setup->relaxation > TRC_MAX_RELAXATION)
        return trc_fail(error, TRC_INVALID, "Relaxation is %d. Give from 0 to %d steps.",
                        setup->relaxation, TRC_MAX_RELAXATION);
    for (int axis = 0; axis < 3; axis++)
        if (setup->node_stride[axis] < 0 || setup->node_stride[axis] > TRC_MAX_NODE_STRIDE)
            return trc_fail(error, TRC_INVALID,
                            "NodeStride has %d. Give from 1 to %d voxels, or 0 to have it chosen.",
                            setup->node_stride[axis], TRC_MAX_NODE_STRIDE);
    return TRC_OK;
}

trc_status trc_check_setup(const trc_volume *scan, const trc_chainmail_setup *s, trc_error *error)
{
    TRC_TRY(check_rows("SoftIncisions", s->soft_incisions, s->soft_incision_count, TRC_MAX_ROWS,
                       sizeof(trc_incision), false, error));
    TRC_TRY(check_rows("Osteotomies", s->osteotomies, s->osteotomy_count, TRC_MAX_ROWS,
                       sizeof(trc_incision), false, error));
    TRC_TRY(check_rows("Incisions", s->incisions, s->incision_count, TRC_MAX_ROWS,
                       sizeof(trc_incision), false, error));
    TRC_TRY(check_rows("Releases", s->releases, s->release_count, TRC_MAX_ROWS, sizeof(trc_ball),
                       true, error));
    TRC_TRY(check_rows("Pins", s->pins, s->pin_count, TRC_MAX_ROWS, sizeof(trc_ball), true, error));
    TRC_TRY(
        check_rows("Pulls", s->pulls, s->pull_count, TRC_MAX_PULLS, sizeof(trc_pull), true, error));
    TRC_TRY(check_choices(s, error));
    return s->model == TRC_MODEL_ELASTIC ? check_elastic(scan, s, error)
                                         : check_tissues(s->tissues, s->tissue_count, error);
}
