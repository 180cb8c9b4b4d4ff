/* A row sweeps a line along a depth vector. A soft incision ends where that sweep meets bone, and
 * an osteotomy begins where it enters bone. Both look at nodes, which every rank has. */
#include "chainmail/lattice/incisions.h"

#include <math.h>

enum { MOST_SAMPLES = 1024 };

/* One position of the blade: a line from its top to its bottom, in world coordinates. */
typedef struct blade_line {
    double top[3], bottom[3];
} blade_line;

bool trc_add_blade(trc_list *blades, const trc_lattice *lattice, trc_blade_kind kind,
                   const double *const corners[3])
{
    trc_blade blade;
    double voxels[3][3];
    for (int i = 0; i < 3; i++)
        trc_matrix_apply(&lattice->world_to_index, corners[i], voxels[i]);
    return !trc_blade_make((const double(*)[3])voxels, kind, &blade) ||
           trc_list_append(blades, &blade, sizeof blade);
}

static bool add_strip(trc_list *blades, const trc_lattice *lattice, trc_blade_kind kind,
                      const blade_line *from, const blade_line *to)
{
    return trc_add_blade(blades, lattice, kind,
                         (const double *[]){from->top, to->top, to->bottom}) &&
           trc_add_blade(blades, lattice, kind,
                         (const double *[]){from->top, to->bottom, from->bottom});
}

/* Returns the line through `point` from `top` to `bottom`, which are multiples of `depth`. */
static blade_line line_through(const double point[3], const double depth[3], double top,
                               double bottom)
{
    blade_line line;
    for (int axis = 0; axis < 3; axis++) {
        line.top[axis] = point[axis] + top * depth[axis];
        line.bottom[axis] = point[axis] + bottom * depth[axis];
    }
    return line;
}

/* Converts a world vector to steps between nodes, and returns the largest of them. */
static double to_node_steps(const trc_lattice *lattice, const double vector[3], double steps[3])
{
    for (int axis = 0; axis < 3; axis++)
        steps[axis] = trc_dot(lattice->world_to_index.m[axis], vector) / lattice->stride[axis];
    return fmax(fabs(steps[0]), fmax(fabs(steps[1]), fabs(steps[2])));
}

/* Walks from `point` along `sign` times `depth`, to the first place whose nearest node is `rigid`
 * or is not. Returns the distance to a link beyond that place as a fraction of `depth`, or 1 if
 * there is no such place. */
static double walk_until(const trc_lattice *lattice, const double point[3], const double depth[3],
                         double sign, bool rigid)
{
    double start[3], steps[3], link = 1 / to_node_steps(lattice, depth, steps);
    trc_matrix_apply(&lattice->world_to_index, point, start);
    double first = 0, last = 1;
    for (int axis = 0; axis < 3; axis++) {
        start[axis] = start[axis] / lattice->stride[axis] + 1.5;
        steps[axis] *= sign;
        double low = -start[axis] / steps[axis];
        double high = (lattice->nodes[axis] + 2 - start[axis]) / steps[axis];
        first = fmax(first, fmin(low, high));
        last = fmin(last, fmax(low, high));
    }
    if (!rigid && !(first == 0 && last > 0))
        return 0;
    for (int step = 0; step < 4 * TRC_MAX_VOLUME_SIDE && first + step * link / 3 <= last; step++) {
        double along = first + step * link / 3;
        int index[3];
        for (int axis = 0; axis < 3; axis++)
            index[axis] =
                (int)fmin(fmax(start[axis] + along * steps[axis], 0), lattice->nodes[axis] + 1);
        if (!!(lattice->links[trc_node_at(lattice, index)] & TRC_IS_RIGID) == rigid)
            return along > 0 || rigid ? fmin(along + link, 1) : 0;
    }
    return 1;
}

/* Returns into how many parts to divide a row's line, so that each spans at most one link. */
static int count_samples(const trc_lattice *lattice, const trc_incision *row)
{
    double way[3], steps[3];
    for (int axis = 0; axis < 3; axis++)
        way[axis] = row->end[axis] - row->start[axis];
    return (int)fmin(floor(to_node_steps(lattice, way, steps)) + 1, MOST_SAMPLES);
}

static void sample_point(const trc_incision *row, double fraction, double point[3])
{
    for (int axis = 0; axis < 3; axis++)
        point[axis] = (1 - fraction) * row->start[axis] + fraction * row->end[axis];
}

static bool add_soft_incision(trc_list *blades, const trc_lattice *lattice, const trc_incision *row)
{
    int count = count_samples(lattice, row);
    double reaches[MOST_SAMPLES + 1] = {0}, point[3];
    for (int i = 0; i <= count; i++) {
        sample_point(row, (double)i / count, point);
        reaches[i] = walk_until(lattice, point, row->depth, 1, true);
    }
    blade_line from = line_through(row->start, row->depth, 0, reaches[0]);
    for (int i = 1; i <= count; i++) {
        if (i < count && reaches[i - 1] == reaches[i] && reaches[i] == reaches[i + 1])
            continue;
        sample_point(row, (double)i / count, point);
        blade_line to = line_through(point, row->depth, 0, reaches[i]);
        if (!add_strip(blades, lattice, TRC_BLADE_SOFT, &from, &to))
            return false;
        from = to;
    }
    return true;
}

/* Returns how far to draw the saw back to clear the bone that its line starts in, as a fraction of
 * the depth. A straight line between two points on a skull runs inside it. */
static double find_clearance(const trc_lattice *lattice, const trc_incision *row)
{
    double clearance = 0, point[3];
    for (int i = 0, count = count_samples(lattice, row); i <= count; i++) {
        sample_point(row, (double)i / count, point);
        clearance = fmax(clearance, walk_until(lattice, point, row->depth, -1, false));
    }
    return clearance;
}

static bool same_point(const double a[3], const double b[3])
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

/* Fills the wedges between two rows that meet at `corner` and sweep in different directions. */
static bool add_joint(trc_list *blades, const trc_lattice *lattice, const double corner[3],
                      const blade_line *from, const blade_line *to)
{
    return trc_add_blade(blades, lattice, TRC_BLADE_SAW,
                         (const double *[]){corner, from->top, to->top}) &&
           trc_add_blade(blades, lattice, TRC_BLADE_SAW,
                         (const double *[]){corner, from->bottom, to->bottom});
}

static bool add_osteotomies(trc_list *blades, const trc_lattice *lattice, const trc_incision *rows,
                            int count)
{
    bool has_memory = true;
    blade_line first = {0}, previous = {0};
    for (int i = 0, first_row = 0; has_memory && i < count; i++) {
        const trc_incision *row = &rows[i];
        double top = -find_clearance(lattice, row);
        blade_line from = line_through(row->start, row->depth, top, 1);
        blade_line to = line_through(row->end, row->depth, top, 1);
        has_memory = add_strip(blades, lattice, TRC_BLADE_SAW, &from, &to);
        if (i == 0 || !same_point(rows[i - 1].end, row->start))
            first_row = i, first = from;
        else if (!same_point(rows[i - 1].depth, row->depth))
            has_memory &= add_joint(blades, lattice, row->start, &previous, &from);
        if (same_point(row->end, rows[first_row].start) &&
            !same_point(row->depth, rows[first_row].depth))
            has_memory &= add_joint(blades, lattice, row->end, &to, &first);
        previous = to;
    }
    return has_memory;
}

bool trc_add_incision_blades(trc_list *blades, const trc_lattice *lattice,
                             const trc_chainmail_setup *setup)
{
    bool has_memory = true;
    for (int i = 0; has_memory && i < setup->incision_count; i++) {
        const trc_incision *row = &setup->incisions[i];
        blade_line from = line_through(row->start, row->depth, 0, 1);
        blade_line to = line_through(row->end, row->depth, 0, 1);
        has_memory = add_strip(blades, lattice, TRC_BLADE_ANY, &from, &to);
    }
    for (int i = 0; has_memory && i < setup->soft_incision_count; i++)
        has_memory = add_soft_incision(blades, lattice, &setup->soft_incisions[i]);
    return has_memory &&
           add_osteotomies(blades, lattice, setup->osteotomies, setup->osteotomy_count);
}
