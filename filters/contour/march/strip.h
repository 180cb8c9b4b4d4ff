/* A thread's working state while it marches through one strip. */
#ifndef TRC_CONTOUR_MARCH_STRIP_H
#define TRC_CONTOUR_MARCH_STRIP_H

#include "contour/march/mesh.h"

#include <math.h>

/* The bit planes of a strip. Each has one bit for a sample, or for the edge or cell that starts at
 * that sample. A sample's *class* is the number of levels that it is at or above, or its label. */
enum {
    TRC_BIT_VALID,          /* the sample is not NaN */
    TRC_BIT_INSIDE,         /* the sample's class is one that is filled or outlined */
    TRC_BIT_ON_LEVEL,       /* the sample equals a level */
    TRC_BIT_X_CROSSING,     /* the class changes on the edge along x */
    TRC_BIT_Y_CROSSING,     /* the class changes on the edge along y */
    TRC_BIT_VALID_CELL,     /* all four corners are valid */
    TRC_BIT_FULL_CELL,      /* all four corners are valid, inside, and of one class */
    TRC_BIT_REGULAR_CELL,   /* one level crosses the cell as in the sixteen standard cases */
    TRC_BIT_IRREGULAR_CELL, /* the cell may have an outline that only clip.c can find */
    TRC_BIT_PLANE_COUNT
};

/* The indices of the vertex at a sample, and of the first vertex on the edge to its right. Cells
 * share their vertices through two rows of these, so no hash table is needed. */
typedef struct trc_iso_vertex_ids {
    int32_t corner, x_edge;
} trc_iso_vertex_ids;

/* A rectangle of full cells that is still growing upwards. */
typedef struct trc_strip_rectangle {
    int32_t first, end; /* its columns of cells, not including `end` */
    int32_t corners[2]; /* its lower left and lower right vertices */
    double value;
} trc_strip_rectangle;

typedef struct trc_strip {
    const trc_contourer *job;
    trc_strip_mesh *mesh; /* the mesh being built */
    const double *levels; /* those of the mesh's layer */
    int level_count;
    int rows;            /* of cells */
    int words;           /* in a row of a bit plane, which also has an empty word on either side */
    ptrdiff_t stride;    /* between rows of `samples` */
    double *samples;     /* rows -1 to `rows` + 1, with NaN beyond the slice */
    double *classes;     /* for bands, the classes of the last two rows of samples */
    double (*ranges)[2]; /* each row's lowest and highest sample, if there are several levels */
    uint64_t *bits;      /* the bit planes */
    int row;             /* the current row of cells */
    trc_iso_vertex_ids *ids[2]; /* for the rows of samples below and above the current cells */
    int32_t *y_edge_ids;        /* the first vertex on each edge between those two rows */
    /* Those three arrays are not cleared between rows. An index below the array's entry here is
     * left over from an earlier row, and means that the vertex does not exist yet. */
    int32_t first_fresh_id[3];
    trc_strip_rectangle *rectangles[2]; /* those of the previous and the current row, by turns */
    int rectangle_count;
} trc_strip;

/* Returns a row of samples. `row` may be from -1 to `rows` + 1. */
static inline double *trc_strip_samples(const trc_strip *strip, int row)
{
    return strip->samples + (row + 1) * strip->stride;
}

/* Returns a row of a bit plane. `row` has the same range. */
static inline uint64_t *trc_strip_bits(const trc_strip *strip, int plane, int row)
{
    ptrdiff_t rows_before = (ptrdiff_t)plane * (strip->rows + 3) + row + 1;
    return strip->bits + rows_before * (strip->words + 1) + 1;
}

/* Returns a word in which bit x is the row's bit x + 1. */
static inline uint64_t trc_right_neighbour_bits(const uint64_t *word)
{
    return word[0] >> 1 | word[1] << 63;
}

/* Returns a word in which bit x is the row's bit x - 1. */
static inline uint64_t trc_left_neighbour_bits(const uint64_t *word)
{
    return word[0] << 1 | word[-1] >> 63;
}

/* The least distance, in cells, between a crossing and a sample or another crossing. It keeps
 * distinct vertices from having the same position. */
#define TRC_ISO_MIN_GAP 0x1p-24F

/* Returns the fraction of the way from sample `from` to sample `to` at which `level` is crossed. If
 * one sample is infinite, the crossing lies next to the other. */
static inline float trc_iso_crossing(double from, double to, double level)
{
    float t = (float)((level - from) / (to - from));
    t = t < 1 - TRC_ISO_MIN_GAP ? t : 1 - TRC_ISO_MIN_GAP;
    return t > TRC_ISO_MIN_GAP ? t : TRC_ISO_MIN_GAP;
}

/* Returns the bilinear interpolant's value at its saddle point, for the asymptotic decider. The
 * corners are in their order round the cell. */
static inline double trc_saddle_value(double a, double b, double c, double d)
{
    return a - (b - a) * (d - a) / ((c - b) - (d - a));
}

/* Reserves room for `more` items at the end of one of the mesh's lists. Returns false if memory
 * runs out. */
static inline bool trc_strip_reserve(const trc_strip_mesh *mesh, int list, size_t more)
{
    trc_list *all = &mesh->worker->lists[list];
    size_t needed = mesh->starts[list] + mesh->counts[list] + more;
    return needed <= all->capacity || trc_list_reserve(all, needed, TRC_STRIP_ITEM_SIZES[list]);
}

/* Returns the index of the vertex at sample `x` of the row below (0) or above (1) the current
 * cells. It creates the vertex if need be, so reserve room first. A vertex stays hidden only if
 * every call for it says `hidden`. */
static inline int32_t trc_iso_corner_vertex(const trc_strip *strip, int x, int above, bool hidden)
{
    int32_t *id = &strip->ids[above][x].corner;
    trc_iso_vertex *vertices = trc_strip_items(strip->mesh, TRC_STRIP_VERTICES);
    if (*id < strip->first_fresh_id[above]) {
        *id = strip->mesh->counts[TRC_STRIP_VERTICES]++;
        uint32_t sample = (uint32_t)x << TRC_ISO_COLUMN_SHIFT | (strip->row + above)
                                                                    << TRC_ISO_ROW_SHIFT;
        vertices[*id] = (trc_iso_vertex){sample | TRC_ISO_HIDDEN, 0};
    }
    vertices[*id].code &= hidden ? UINT32_MAX : ~(uint32_t)TRC_ISO_HIDDEN;
    return *id;
}

/* Adds the segments and triangles of cell `x` in the current row. A `full` cell gets no triangles,
 * since a rectangle covers it. Returns false if memory runs out. */
bool trc_clip_irregular_cell(const trc_strip *strip, int x, bool full);

/* Links the mesh's segments into chains, and finds its spans if regions are measured. Returns false
 * if memory runs out. */
bool trc_chain_segments(const trc_contourer *job, trc_strip_mesh *mesh, double level);

#ifdef TRC_KERNEL_SUFFIX
/* Reads the strip's samples, and fills TRC_BIT_VALID and TRC_BIT_VALID_CELL for all layers. */
void TRC_KERNEL(trc_load_strip)(trc_strip *strip, int slice, int first_row);

/* Fills the other bit planes for the current layer. */
void TRC_KERNEL(trc_classify_strip)(const trc_strip *strip);
#endif

#endif
