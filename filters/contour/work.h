/* What the stages of contouring hand to each other.
 *
 * A *layer* is one slice at one value, or with all its bands or labels. A *strip* is some rows of a
 * slice, and a *patch* is a strip of a layer. Neighbouring strips share a row of samples. Within a
 * slice, x runs along the rows, and a region lies to the left of its segments. */
#ifndef TRC_CONTOUR_WORK_H
#define TRC_CONTOUR_WORK_H

#include "base/buffer.h"
#include "base/list.h"
#include "base/simd/dispatch.h"
#include "contour/contour.h"

#include <stdatomic.h>

/* A sample, or a point that lies `t` further along x, y or both. */
typedef struct trc_vertex {
    uint32_t place; /* x, then the row in the strip, then these flags */
    float t;
} trc_vertex;

enum { TRC_ALONG_X = 1, TRC_ALONG_Y = 2, TRC_HIDDEN = 4, TRC_ROW_SHIFT = 3, TRC_X_SHIFT = 12 };
enum { TRC_MOST_STRIP_ROWS = 510 };

static inline int trc_column_of(trc_vertex vertex)
{
    return (int)(vertex.place >> TRC_X_SHIFT);
}

static inline int trc_row_of(trc_vertex vertex)
{
    return (int)(vertex.place >> TRC_ROW_SHIFT & 511);
}

typedef struct trc_spot {
    double x, y;
} trc_spot;

static inline trc_spot trc_spot_of(trc_vertex vertex, int first_row)
{
    return (trc_spot){trc_column_of(vertex) + (double)(vertex.t * (float)(vertex.place & 1)),
                      first_row + trc_row_of(vertex) +
                          (double)(vertex.t * (float)(vertex.place >> 1 & 1))};
}

/* Each end is a *slot*: a vertex's number, or where regions tile twice that, plus the parity of the
 * cell in which the outline goes on. */
typedef struct trc_segment {
    uint32_t from, to;
} trc_segment;

/* In `from`: it starts where several may. In `to`: it lies on the edge of the data. */
enum { TRC_BREAK = 1 << 30, TRC_RIM = 1 << 30, TRC_SLOT = (1 << 30) - 1 };

/* Segments in a row within one patch, which only join.c connects further. */
typedef struct trc_fragment {
    double owner;         /* its value, band or label */
    int32_t first, count; /* of its vertices in the patch's paths, with both ends */
    bool closed, rim;
} trc_fragment;

/* A stretch of a region, just above a row of samples and between two fragments. */
typedef struct trc_span {
    int32_t row, first, last; /* the samples strictly inside it */
    int32_t fragments[2];
} trc_span;

typedef struct trc_sum {
    double total, count;
} trc_sum;

/* The owners are doubles, and only kept where regions tile. */
enum {
    TRC_VERTICES,
    TRC_RANKS, /* for each vertex, its number in the patch's output; see output.c */
    TRC_SEGMENTS,
    TRC_SEGMENT_OWNERS,
    TRC_TRIANGLES,
    TRC_TRIANGLE_OWNERS,
    TRC_PATHS,
    TRC_FRAGMENTS,
    TRC_SPANS,
    TRC_LISTS
};

static const size_t TRC_ITEM_SIZES[TRC_LISTS] = {
    sizeof(trc_vertex), sizeof(int32_t), sizeof(trc_segment),  sizeof(double),  sizeof(int32_t[3]),
    sizeof(double),     sizeof(int32_t), sizeof(trc_fragment), sizeof(trc_span)};

/* A thread's lists hold all of its patches, and are never null. */
typedef struct trc_worker {
    _Alignas(64) trc_list lists[TRC_LISTS];
    trc_buffer strip, spare;
} trc_worker;

typedef struct trc_patch {
    trc_worker *worker;
    size_t starts[TRC_LISTS];
    int32_t counts[TRC_LISTS];
    int32_t rims;                  /* among the segments */
    bool hides;                    /* whether any vertex may be there for measuring alone */
    int32_t bottom_end, top_start; /* no vertex between these is on a shared row */
    int32_t point_count;           /* of its own */
    int32_t first_point, first_cell, first_fragment; /* among all */
} trc_patch;

static inline void *trc_items(const trc_patch *patch, int list)
{
    return (char *)patch->worker->lists[list].items + patch->starts[list] * TRC_ITEM_SIZES[list];
}

/* What joining finds for a fragment. Numbers of fragments count from the layer's first. */
typedef struct trc_link {
    int32_t strip;
    int32_t next;   /* in its loop, which touches itself nowhere */
    int32_t loop;   /* the loop's first fragment */
    int32_t parent; /* towards the fragment that stands for its region */
    int32_t line,
        corner; /* among the layer's: the line that it starts or -1, and its first corner */
    bool ends_line;
} trc_link;

/* Where an open fragment starts. */
typedef struct trc_start {
    trc_spot spot;
    double owner;
    int32_t fragment;
    double sample; /* that it adds to its region, or NaN */
} trc_start;

typedef struct trc_layer {
    int32_t first_fragment, fragment_count, start_count;
    int32_t first_line, line_count, first_corner, corner_count;
    int32_t first_region, region_count;
} trc_layer;

/* Sums over a loop, and later over a region. Lengths are the world's. */
typedef struct trc_tally {
    double area, moments[2], perimeter, diameter;
    trc_sum samples;
    int32_t holes;
    int32_t first_outer, next_outer; /* a region can have several outer loops, which touch */
} trc_tally;

/* Replaces samples before they are contoured, so that the outline of a mask runs halfway between
 * its voxels and the background whatever their values. */
typedef struct trc_background_mask {
    bool used;
    double background;
    double outside, inside; /* what the background and all else become; NaN keeps the latter */
} trc_background_mask;

struct trc_contourer {
    trc_contour_request request;
    double levels[TRC_MAX_CONTOUR_VALUES]; /* ascending */
    int level_count;
    trc_background_mask mask;
    bool open_top;  /* whether what is above the last level is wanted */
    bool tiles;     /* whether a layer has regions of several values */
    bool outlines;  /* whether segments are wanted */
    bool rings;     /* whether those have to close, along the edge of the data if need be */
    bool backwards; /* whether output is turned round, to be anticlockwise in the world */
    int width, height, first_slice, slice_count, layers_per_slice, strip_rows, strip_count;
    trc_buffer seeded;     /* the slice that a region is found in */
    trc_buffer fetched;    /* this rank's slices, if it had them from others */
    size_t steps[3];       /* in voxels: along a row, to the next row, and to the next slice */
    double to_world[4][3]; /* likewise, and then the first voxel's position */
    double metric[3];      /* x, y becomes m0 x + m1 y, m2 y with the world's lengths */
    double thickness;      /* that each slice stands for */
    trc_simd simd;

    trc_buffer workers;
    int worker_count;
    int32_t most_vertices;      /* in a patch */
    trc_buffer patches, layers; /* a layer's patches are in a row */
    trc_buffer links, starts, tallies, regions, volumes;
    trc_list totals; /* the volumes over all ranks */
    trc_contours output;
    atomic_size_t *cell_total;
    atomic_bool *short_of_memory;
};

static inline int trc_first_row(const trc_contourer *job, int strip)
{
    return strip * job->strip_rows;
}

/* Of cells. */
static inline int trc_rows_in(const trc_contourer *job, int strip)
{
    int left = job->height - 1 - trc_first_row(job, strip);
    return left < job->strip_rows ? left : job->strip_rows;
}

/* Its index in the volume. */
static inline int trc_slice_of(const trc_contourer *job, int layer)
{
    return job->first_slice + layer / job->layers_per_slice * job->request.step;
}

/* The number of the first voxel of a row, among those that this rank holds. */
static inline size_t trc_row_start(const trc_contourer *job, int slice, int y)
{
    int first = trc_volume_held(&job->request.volume).low[job->request.axis];
    return (slice - first) * job->steps[2] + y * job->steps[1];
}

static inline double trc_level_of(const trc_contourer *job, int layer)
{
    return job->levels[layer % job->layers_per_slice];
}

static inline trc_patch *trc_patches_of(const trc_contourer *job, int layer)
{
    return (trc_patch *)job->patches.data + (size_t)layer * job->strip_count;
}

trc_worker *trc_own_worker(const trc_contourer *job);

/* The calling thread's spare memory, or NULL after noting the shortage. */
void *trc_spare(const trc_contourer *job, size_t count, size_t size);

/* A flat volume uses its own. */
trc_status trc_choose_axis(trc_contour_request *request, trc_error *error);

typedef struct trc_seeded {
    double limits[2], mean;
} trc_seeded;

/* Turns a request for a region into one for lines, which borrows `region`. */
trc_status trc_isolate_region(trc_contourer *job, trc_contour_request *request, trc_seeded *region,
                              trc_error *error);

/* Checks the request, and fills in the job down to `simd`. */
trc_status trc_contourer_plan(trc_contourer *job, const trc_contour_request *request,
                              trc_error *error);

/* The stages, in order. An item is a strip of a slice, a patch or a layer. */
TRC_DECLARE_KERNEL(trc_march_strip);
TRC_DECLARE_KERNEL(trc_stitch_patch);
void trc_join_layer(const void *contourer, int number);
TRC_DECLARE_KERNEL(trc_sum_patch);
TRC_DECLARE_KERNEL(trc_unite_layer);
TRC_DECLARE_KERNEL(trc_describe_layer);
TRC_DECLARE_KERNEL(trc_write_patch);

#endif
