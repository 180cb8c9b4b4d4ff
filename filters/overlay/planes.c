/* Groups the outlines of each label by plane, and finds the slab that each plane stands for. */
#include "base/statistics.h"
#include "overlay/runs.h"

#include <stdlib.h>
#include <string.h>

/* Outlines lie in one plane if their offsets differ by less than this share of a voxel. */
static const double SAME_PLANE = 0.1;
/* Normals count as parallel from this cosine on, which is that of about 2.5 degrees. */
static const double PARALLEL = 0.999;
enum { MOST_NORMALS = 256, MANY_GAPS = 8 };

typedef struct sorted_outline {
    double area, offset;
    size_t number;
    int label, normal; /* `normal` is an index among the distinct normals */
} sorted_outline;

static int compare_areas(const void *first, const void *second)
{
    const sorted_outline *a = first, *b = second;
    return a->area != b->area ? a->area < b->area ? 1 : -1 : a->number < b->number ? -1 : 1;
}

static int compare_places(const void *first, const void *second)
{
    const sorted_outline *a = first, *b = second;
    if (a->label != b->label || a->normal != b->normal)
        return a->label != b->label ? a->label - b->label : a->normal - b->normal;
    return a->offset != b->offset ? a->offset < b->offset ? -1 : 1 : a->number < b->number ? -1 : 1;
}

/* Returns the distance along `normal` between the slices of `grid` that it crosses most steeply. */
static double voxel_thickness(const trc_volume *grid, const double normal[3])
{
    const double(*m)[4] = grid->index_to_world.m;
    double thickness = 0, steepest = -1;
    for (int axis = 0; axis < 3; axis++) {
        const double step = fabs(trc_dot(normal, (double[]){m[0][axis], m[1][axis], m[2][axis]}));
        if (step / trc_volume_spacing(grid, axis) > steepest)
            steepest = step / trc_volume_spacing(grid, axis), thickness = step;
    }
    return thickness;
}

/* Gives each outline a normal and its offset along that. The largest go first, because the normal
 * of a small outline is ruined by the rounding of its points. */
static void find_normals(const trc_structures *structures, sorted_outline *sorted, size_t count,
                         double (*normals)[3])
{
    const trc_outline *outlines = structures->outlines.items;
    qsort(sorted, count, sizeof *sorted, compare_areas);
    int known = 0;
    for (sorted_outline *own = sorted; own < sorted + count; own++) {
        const trc_outline *outline = &outlines[own->number];
        double normal[3], best = 0;
        trc_outline_area(structures, outline, normal);
        for (int i = 0; i < known; i++)
            if (fabs(trc_dot(normal, normals[i])) > best)
                best = fabs(trc_dot(normal, normals[i])), own->normal = i;
        if (best < PARALLEL && known < MOST_NORMALS)
            memcpy(normals[own->normal = known++], normal, sizeof normal);
        const double *points = trc_outline_points(structures, outline);
        for (ptrdiff_t i = 0; i < outline->count; i++)
            own->offset += trc_dot(points + 3 * i, normals[own->normal]) / outline->count;
    }
    qsort(sorted, count, sizeof *sorted, compare_places);
}

/* Returns the distance from plane `i` to the next of its label, or NaN if there is none. */
static double gap_after(const trc_list *list, ptrdiff_t i)
{
    const trc_outline_plane *planes = list->items;
    if (i < 0 || i + 1 >= (ptrdiff_t)list->count || planes[i].label != planes[i + 1].label ||
        trc_dot(planes[i].normal, planes[i + 1].normal) < PARALLEL)
        return NAN;
    return planes[i + 1].offset - planes[i].offset;
}

/* Returns that distance if the label goes on across it. A wide gap is a break between two islands,
 * unless it is one of three equal gaps in a row, as where a scan's slices are thicker. */
static double bridged_gap(const trc_list *list, ptrdiff_t i, double usual)
{
    const double gap = gap_after(list, i);
    int alike = 1;
    for (int way = -1; way <= 1; way += 2)
        for (ptrdiff_t j = i + way; alike < 3 && fabs(gap_after(list, j) - gap) < 0.1 * gap;
             j += way)
            alike++;
    return gap <= 1.5 * usual || (alike == 3 && gap <= 3 * usual) ? gap : NAN;
}

/* Finds the distances from a plane to the slices before and after it. Returns false unless it lies
 * on one, or beyond all. Without `slices`, it takes those of the grid. */
static bool find_slice_gaps(const trc_outline_plane *plane, const trc_slice_planes *slices,
                            const trc_volume *grid, double gaps[2])
{
    const double(*m)[4] = grid->index_to_world.m;
    gaps[0] = gaps[1] = voxel_thickness(grid, plane->normal);
    if (!slices) {
        const double first = trc_dot(plane->normal, (double[]){m[0][3], m[1][3], m[2][3]});
        int parallel_axes = 0;
        for (int axis = 0; axis < 3; axis++)
            parallel_axes +=
                fabs(trc_dot(plane->normal, (double[]){m[0][axis], m[1][axis], m[2][axis]})) <
                1e-3 * trc_volume_spacing(grid, axis);
        return parallel_axes == 2 &&
               fabs(remainder(plane->offset - first, gaps[0])) < 0.16 * gaps[0];
    }
    const double cosine = trc_dot(plane->normal, slices->normal), *offsets = slices->offsets;
    const double offset = copysign(1, cosine) * plane->offset;
    const int last = slices->count - 1, k = trc_find_slice_at(slices, offset);
    if (fabs(cosine) < PARALLEL || k < 0)
        return fabs(cosine) >= PARALLEL && (offset < offsets[0] || offset > offsets[last]);
    gaps[cosine < 0] = k > 0 ? offsets[k] - offsets[k - 1] : offsets[1] - offsets[0];
    gaps[cosine > 0] = k < last ? offsets[k + 1] - offsets[k] : offsets[k] - offsets[k - 1];
    return true;
}

/* The bias decides a voxel that lies exactly between two planes. */
static void set_slab(trc_outline_plane *plane, double below, double above)
{
    plane->low = plane->offset - 0.5001 * below;
    plane->high = plane->offset + 0.4999 * above;
}

/* Gives each plane its own slice. Returns false unless all lie on slices, and were drawn on those.
 */
static bool take_slices(const trc_list *list, const trc_slice_planes *slices,
                        const trc_volume *grid, double drawn_gap)
{
    trc_outline_plane *planes = list->items;
    double narrowest = INFINITY, gaps[2];
    for (size_t i = 0; i < list->count; i++) {
        if (!find_slice_gaps(&planes[i], slices, grid, gaps))
            return false;
        set_slab(&planes[i], gaps[0], gaps[1]);
        narrowest = fmin(narrowest, gaps[0]);
    }
    return drawn_gap < 1.5 * narrowest;
}

/* `gaps` has room for a number for each plane. */
static void find_slabs(const trc_outline_planes *found, const trc_volume *grid, double *gaps)
{
    const trc_list *list = &found->planes;
    size_t count = 0;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)list->count; i++)
        if (!isnan(gaps[count] = gap_after(list, i)))
            count++;
    trc_sort_values(gaps, count);
    /* If many planes have the narrowest gap, that is the spacing of the slices they were drawn on.
     */
    const double drawn_gap =
        count >= MANY_GAPS && gaps[MANY_GAPS - 1] < 1.1 * gaps[0] ? gaps[0] : 0;
    if ((found->slices.count > 1 && take_slices(list, &found->slices, grid, drawn_gap)) ||
        take_slices(list, NULL, grid, drawn_gap))
        return;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)list->count; i++) {
        trc_outline_plane *plane = (trc_outline_plane *)list->items + i;
        const double usual = count > 1 ? gaps[count / 4] : voxel_thickness(grid, plane->normal);
        const double below = bridged_gap(list, i - 1, usual), above = bridged_gap(list, i, usual);
        const double either = isnan(fmin(below, above)) ? usual : fmin(below, above);
        set_slab(plane, isnan(below) ? either : below, isnan(above) ? either : above);
    }
}

bool trc_find_outline_planes(trc_outline_planes *found, const trc_volume *grid)
{
    const trc_structures *structures = found->structures;
    const size_t most = structures->outlines.count + 1;
    sorted_outline *sorted = calloc(most, sizeof *sorted);
    double normals[MOST_NORMALS][3], *gaps = calloc(most, sizeof *gaps);
    const bool fits = sorted && gaps && trc_list_reserve(&found->order, most, sizeof(size_t)) &&
                      trc_list_reserve(&found->planes, most, sizeof(trc_outline_plane));
    size_t count = 0;
    for (size_t i = 0; fits && i < structures->outlines.count; i++) {
        const trc_outline *outline = (const trc_outline *)structures->outlines.items + i;
        sorted[count] = (sorted_outline){trc_outline_area(structures, outline, normals[0]),
                                         .number = i, .label = outline->label};
        count += sorted[count].area > 0 && isfinite(sorted[count].area);
    }
    if (count)
        find_normals(structures, sorted, count, normals);
    trc_outline_plane *plane = NULL;
    for (size_t i = 0; i < count; i++) {
        const sorted_outline *own = &sorted[i];
        const double *normal = normals[own->normal];
        if (!plane || own->label != own[-1].label || own->normal != own[-1].normal ||
            own->offset - plane->offset > SAME_PLANE * fmin(voxel_thickness(grid, normal), 1)) {
            plane = (trc_outline_plane *)found->planes.items + found->planes.count++;
            *plane = (trc_outline_plane){
                own->label, {normal[0], normal[1], normal[2]}, own->offset, .first = i};
        }
        plane->end = i + 1;
        ((size_t *)found->order.items)[i] = own->number;
    }
    if (count)
        find_slabs(found, grid, gaps);
    free(sorted);
    free(gaps);
    return fits;
}
