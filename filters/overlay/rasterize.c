/* Scan-converts outlines by the even-odd rule, at any angle to the grid.
 *
 * Each plane gets axes u and v such that v is constant along the grid's rows. Where an edge crosses
 * a row's v, it flips that row's bit at the first voxel beyond it. The set bits of a row are then
 * the ends of its runs, and need no sorting. */
#include "overlay/runs.h"

/* A coordinate in one slice of the box: at_corner + x * per_column + y * per_row. */
typedef struct coordinate {
    double at_corner, per_column, per_row;
} coordinate;

typedef struct raster {
    int corner[3], width, height;
    size_t row_words;
    uint64_t *words;
    double u_axis[3], v_axis[3];
    coordinate u, v, w; /* w runs along the normal */
    int rows[2];        /* the rows that meet the slab */
} raster;

size_t trc_count_raster_words(trc_box box)
{
    return trc_box_is_empty(box)
               ? 0
               : (size_t)((box.high[0] - box.low[0]) / 64 + 1) * (box.high[1] - box.low[1]);
}

/* Keeps a rate from being zero. Dividing by it then sends a crossing to one end or the other. */
static double nonzero(double rate)
{
    return fabs(rate) > 1e-13 ? rate : 1e-13;
}

static coordinate along(const trc_volume *grid, const int corner[3], const double axis[3])
{
    const double(*m)[4] = grid->index_to_world.m;
    double world[3];
    trc_matrix_apply(&grid->index_to_world, (double[]){corner[0], corner[1], corner[2]}, world);
    return (coordinate){trc_dot(axis, world),
                        nonzero(trc_dot(axis, (double[]){m[0][0], m[1][0], m[2][0]})),
                        nonzero(trc_dot(axis, (double[]){m[0][1], m[1][1], m[2][1]}))};
}

/* Returns the first whole number at or after `position`, from `low` to `high`. */
static inline int first_after(double position, int low, int high)
{
    if (!(position > low))
        return low;
    return position < high ? (int)position + ((int)position < position) : high;
}

/* Narrows `range` to the i for which start + i * rate is from `low` to `high`. */
static void clip(double start, double rate, double low, double high, int range[2])
{
    const int first = first_after(((rate > 0 ? low : high) - start) / rate, range[0], range[1]);
    range[1] = first_after(((rate > 0 ? high : low) - start) / rate, first, range[1]);
    range[0] = first;
}

static void choose_axes(raster *r, const trc_volume *grid, const double normal[3])
{
    const double(*m)[4] = grid->index_to_world.m;
    for (int axis = 0; axis < 2; axis++) {
        /* If the rows run along the normal, any axes will do. */
        trc_cross(normal, (double[]){m[0][axis], m[1][axis], m[2][axis]}, r->v_axis);
        if (trc_normalize(r->v_axis) > 1e-7 * trc_volume_spacing(grid, axis))
            break;
    }
    trc_cross(r->v_axis, normal, r->u_axis);
    r->u = along(grid, r->corner, r->u_axis);
    r->v = along(grid, r->corner, r->v_axis);
}

static void flip_crossings(raster *r, const double *points, int count, int crossed[2])
{
    const double per_v = 1 / r->v.per_row, per_u = 1 / fabs(r->u.per_column);
    double u0 = 0, y0 = 0;
    for (ptrdiff_t i = 0; i <= count; i++) {
        const double *point = points + 3 * (i < count ? i : 0);
        const double u = trc_dot(point, r->u_axis) - r->u.at_corner,
                     y = (trc_dot(point, r->v_axis) - r->v.at_corner) * per_v;
        const int first = first_after(y < y0 ? y : y0, r->rows[0], r->rows[1]),
                  end = i ? first_after(y < y0 ? y0 : y, first, r->rows[1]) : first;
        for (int row = first; row < end; row++) {
            const double crossing = u0 + (u - u0) * (row - y0) / (y - y0) - row * r->u.per_row;
            const int x = first_after(crossing * per_u, 0, r->width);
            r->words[row * r->row_words + x / 64] ^= 1ULL << x % 64;
            crossed[0] = row < crossed[0] ? row : crossed[0];
            crossed[1] = row < crossed[1] ? crossed[1] : row + 1;
        }
        u0 = u, y0 = y;
    }
}

static void give_row(const raster *r, const trc_outline_plane *plane, int y, trc_run_sink sink)
{
    int slab[2] = {0, r->width}, start = -1;
    clip(r->w.at_corner + y * r->w.per_row, r->w.per_column, plane->low, plane->high, slab);
    uint64_t *words = r->words + y * r->row_words;
    for (int word = 0; word < (int)r->row_words; word++)
        for (; words[word]; words[word] &= words[word] - 1) {
            const int x = 64 * word + __builtin_ctzll(words[word]);
            const int first = start > slab[0] ? start : slab[0], end = x < slab[1] ? x : slab[1];
            if (start >= 0 && first < end)
                sink.take(sink.context, plane->label,
                          (int[]){r->corner[0] + first, r->corner[1] + y, r->corner[2]},
                          end - first);
            start = start < 0 ? x : -1;
        }
}

void trc_rasterize_slice(const trc_outline_planes *planes, const trc_volume *grid, trc_box box,
                         int z, uint64_t *words, trc_run_sink sink)
{
    raster r = {
        {box.low[0], box.low[1], z}, box.high[0] - box.low[0], .height = box.high[1] - box.low[1]};
    r.row_words = r.width / 64 + 1;
    r.words = words;
    const trc_outline_plane *all = planes->planes.items;
    const trc_outline *outlines = planes->structures->outlines.items;
    for (const trc_outline_plane *plane = all; plane < all + planes->planes.count; plane++) {
        if (plane == all || trc_dot(plane->normal, plane[-1].normal) < 1 - 1e-12)
            r.w = along(grid, r.corner, plane->normal);
        const double rise = r.w.per_column * (r.width - 1);
        r.rows[0] = 0, r.rows[1] = r.height;
        clip(r.w.at_corner, r.w.per_row, plane->low - fmax(rise, 0), plane->high - fmin(rise, 0),
             r.rows);
        if (r.rows[0] == r.rows[1])
            continue;
        choose_axes(&r, grid, plane->normal);
        int crossed[2] = {r.height, 0};
        for (size_t i = plane->first; i < plane->end; i++) {
            const trc_outline *outline = outlines + ((const size_t *)planes->order.items)[i];
            flip_crossings(&r, trc_outline_points(planes->structures, outline), outline->count,
                           crossed);
        }
        for (int y = crossed[0]; y < crossed[1]; y++)
            give_row(&r, plane, y, sink);
    }
}
