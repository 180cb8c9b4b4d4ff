/* A thread's view of the patch that it is marching through. */
#ifndef TRC_CONTOUR_STRIP_H
#define TRC_CONTOUR_STRIP_H

#include "contour/work.h"

#include <math.h>

/* A bit for each sample, or for the edge or cell that starts there. A sample's *class* is how many
 * levels it is at or above, or its label. */
enum {
    TRC_VALID,
    TRC_INSIDE, /* its class is wanted */
    TRC_EQUAL,  /* to a level */
    TRC_ACROSS, /* the class changes along x */
    TRC_UPWARD, /* and along y */
    TRC_USABLE, /* a cell with four valid corners */
    TRC_WHOLE,  /* and all of one wanted class */
    TRC_PLAIN,  /* a cell that the table of sixteen cases covers */
    TRC_ODD,    /* any other that pieces.c has to see */
    TRC_PLANES
};

/* The article's indexing, by place rather than by a hash: the numbers of the vertices at a sample,
 * and on the edge to its right. Those from before the row was begun are stale. */
typedef struct trc_numbers {
    int32_t corner, across;
} trc_numbers;

/* Whole cells, from `first` up to `end`, that a rectangle is growing from. */
typedef struct trc_run {
    int32_t first, end, corners[2];
    double owner;
} trc_run;

typedef struct trc_strip {
    const trc_contourer *job;
    trc_patch *patch;
    const double *levels;
    int level_count;
    int rows, words; /* of cells; and in a row of bits, which has an empty word on either side */
    ptrdiff_t stride;
    double *samples;     /* rows -1 to `rows` + 1, with NaN beyond the slice */
    double *classes;     /* two rows */
    double (*ranges)[2]; /* of each row's samples, if there are several levels */
    uint64_t *bits;
    int row;                 /* of cells, in hand */
    trc_numbers *numbers[2]; /* of the rows of samples below and above it */
    int32_t *uprights;       /* of the vertices on the edges between them */
    int32_t fresh[3];        /* the least number that is not stale in each of those three */
    trc_run *runs[2];
    int run_count;
} trc_strip;

static inline double *trc_samples_at(const trc_strip *strip, int row)
{
    return strip->samples + (row + 1) * strip->stride;
}

static inline uint64_t *trc_plane_at(const trc_strip *strip, int plane, int row)
{
    return strip->bits + ((ptrdiff_t)plane * (strip->rows + 3) + row + 1) * (strip->words + 1) + 1;
}

/* Bit x of the result is bit x + 1, or x - 1, of the row. */
static inline uint64_t trc_from_right(const uint64_t *word)
{
    return word[0] >> 1 | word[1] << 63;
}

static inline uint64_t trc_from_left(const uint64_t *word)
{
    return word[0] << 1 | word[-1] >> 63;
}

/* A crossing stays this far from a sample that is not equal to its level. */
#define TRC_LEAST_STEP 0x1p-24F

/* Where `level` lies from `from` to `to`. It is at the finite end if the other is not. */
static inline float trc_crossing(double from, double to, double level)
{
    float t = (float)((level - from) / (to - from));
    t = t < 1 - TRC_LEAST_STEP ? t : 1 - TRC_LEAST_STEP;
    return t > TRC_LEAST_STEP ? t : TRC_LEAST_STEP;
}

/* The bilinear function's value at its saddle, for corners in their order round the cell. */
static inline double trc_saddle(double a, double b, double c, double d)
{
    return a - (b - a) * (d - a) / ((c - b) - (d - a));
}

/* Makes room for `more` items at the end of one of the patch's lists. */
static inline bool trc_make_room(const trc_patch *patch, int list, size_t more)
{
    trc_list *all = &patch->worker->lists[list];
    size_t needed = patch->starts[list] + patch->counts[list] + more;
    return needed <= all->capacity || trc_list_reserve(all, needed, TRC_ITEM_SIZES[list]);
}

/* At a sample of the row below (0) or above (1) the cells in hand. There has to be room. */
static inline int32_t trc_corner_vertex(const trc_strip *strip, int x, int above, bool hidden)
{
    int32_t *number = &strip->numbers[above][x].corner;
    trc_vertex *vertices = trc_items(strip->patch, TRC_VERTICES);
    if (*number < strip->fresh[above]) {
        *number = strip->patch->counts[TRC_VERTICES]++;
        vertices[*number] = (trc_vertex){
            (uint32_t)x << TRC_X_SHIFT | (strip->row + above) << TRC_ROW_SHIFT | TRC_HIDDEN, 0};
    }
    vertices[*number].place &= hidden ? UINT32_MAX : ~(uint32_t)TRC_HIDDEN;
    return *number;
}

/* The value, band or label of a sample that is inside. */
double trc_owner_of(const trc_contourer *job, const double *levels, int count, double sample);

/* Adds any cell's triangles, unless it is `whole`, and its segments. False if memory runs out. */
bool trc_add_pieces(const trc_strip *strip, int x, bool whole);

/* Chains the patch's segments into fragments, and finds its spans. Likewise. */
bool trc_chain_patch(const trc_contourer *job, trc_patch *patch, double level);

/* Reads the samples and sets TRC_VALID and TRC_USABLE; then, for each layer, sets the rest. */
#ifdef TRC_KERNEL_SUFFIX
void TRC_KERNEL(trc_load_strip)(trc_strip *strip, int slice, int first_row);
void TRC_KERNEL(trc_classify_strip)(const trc_strip *strip);
#endif

#endif
