/* What marching gives to the later stages: a *strip mesh* for each strip of each layer. It holds
 * vertices, triangles, the segments of outlines, and those segments linked into chains. */
#ifndef TRC_CONTOUR_MARCH_MESH_H
#define TRC_CONTOUR_MARCH_MESH_H

#include "contour/plan/job.h"

/* A vertex at a sample, or at the fraction `t` of a cell beyond it along x, y or both. */
typedef struct trc_iso_vertex {
    uint32_t code; /* from the high bits down: the sample's column, its row in the strip, flags */
    float t;
} trc_iso_vertex;

enum {
    TRC_ISO_ALONG_X = 1,
    TRC_ISO_ALONG_Y = 2,
    TRC_ISO_HIDDEN = 4, /* the vertex only closes a loop, and is not in the output */
    TRC_ISO_ROW_SHIFT = 3,
    TRC_ISO_ROW_MASK = 511,
    TRC_ISO_COLUMN_SHIFT = 12
};

/* A strip's rows of samples have to fit in TRC_ISO_ROW_MASK. */
enum { TRC_MAX_STRIP_ROWS = 510 };

static inline int trc_iso_column(trc_iso_vertex vertex)
{
    return (int)(vertex.code >> TRC_ISO_COLUMN_SHIFT);
}

static inline int trc_iso_row(trc_iso_vertex vertex)
{
    return (int)(vertex.code >> TRC_ISO_ROW_SHIFT & TRC_ISO_ROW_MASK);
}

typedef struct trc_slice_point {
    double x, y;
} trc_slice_point;

/* Returns a vertex's position in the slice, given the first row of its strip. */
static inline trc_slice_point trc_iso_position(trc_iso_vertex vertex, int first_row)
{
    float dx = vertex.t * (float)(vertex.code & TRC_ISO_ALONG_X);
    float dy = vertex.t * (float)((vertex.code & TRC_ISO_ALONG_Y) >> 1);
    return (trc_slice_point){trc_iso_column(vertex) + (double)dx,
                             first_row + trc_iso_row(vertex) + (double)dy};
}

/* A directed segment of an outline, with its region on the left. Each end is a *slot*, plus a flag.
 *
 * A slot is normally a vertex's index. In a multi-valued layer two outlines pass through a vertex
 * in opposite directions. There a slot is twice the index, plus the chequerboard parity of the cell
 * in which the outline goes on. */
typedef struct trc_iso_segment {
    uint32_t from, to;
} trc_iso_segment;

enum {
    TRC_ISO_JUNCTION = 1 << 30, /* in `from`: other segments may start at the same point */
    TRC_ISO_BOUNDARY = 1 << 30, /* in `to`: the segment lies on the boundary of the data */
    TRC_ISO_SLOT_MASK = (1 << 30) - 1
};

/* A chain of consecutive segments within one strip mesh. join/join.c joins chains into loops. */
typedef struct trc_iso_chain {
    double value;         /* the level, band or label of its region */
    int32_t first, count; /* its range of TRC_STRIP_PATHS, including both ends */
    bool closed, on_boundary;
} trc_iso_chain;

/* An interval of a region on a *scanline*, which runs just above a row of samples. */
typedef struct trc_scanline_span {
    int32_t row, first, last; /* the samples strictly inside the interval */
    int32_t chains[2];        /* the chains at its left and right ends */
} trc_scanline_span;

/* The lists of a strip mesh. Those of values are only filled in a multi-valued layer. */
enum {
    TRC_STRIP_VERTICES,
    /* For each vertex, its index among the mesh's own output points; join/weld.c fills this. A
     * vertex that the next strip has too belongs to that strip, and has the complement (~) of its
     * vertex index there. A hidden vertex has TRC_ISO_NO_POINT. */
    TRC_STRIP_POINT_IDS,
    TRC_STRIP_SEGMENTS,
    TRC_STRIP_SEGMENT_VALUES,
    TRC_STRIP_TRIANGLES,
    TRC_STRIP_TRIANGLE_VALUES,
    TRC_STRIP_PATHS, /* the vertex indices of one chain after another */
    TRC_STRIP_CHAINS,
    TRC_STRIP_SPANS,
    TRC_STRIP_LIST_COUNT
};

enum { TRC_ISO_NO_POINT = INT32_MIN };

static const size_t TRC_STRIP_ITEM_SIZES[TRC_STRIP_LIST_COUNT] = {
    [TRC_STRIP_VERTICES] = sizeof(trc_iso_vertex),
    [TRC_STRIP_POINT_IDS] = sizeof(int32_t),
    [TRC_STRIP_SEGMENTS] = sizeof(trc_iso_segment),
    [TRC_STRIP_SEGMENT_VALUES] = sizeof(double),
    [TRC_STRIP_TRIANGLES] = sizeof(int32_t[3]),
    [TRC_STRIP_TRIANGLE_VALUES] = sizeof(double),
    [TRC_STRIP_PATHS] = sizeof(int32_t),
    [TRC_STRIP_CHAINS] = sizeof(trc_iso_chain),
    [TRC_STRIP_SPANS] = sizeof(trc_scanline_span)};

/* One thread's memory. It is aligned so that no two threads share a cache line. */
typedef struct trc_contour_worker {
    /* The items of all the meshes that the thread has made. No list's pointer is ever NULL. */
    _Alignas(64) trc_list lists[TRC_STRIP_LIST_COUNT];
    trc_buffer strip; /* the arrays of its trc_strip */
    trc_buffer scratch;
} trc_contour_worker;

typedef struct trc_strip_mesh {
    /* The mesh's items are a range of each of this worker's lists. */
    trc_contour_worker *worker;
    size_t starts[TRC_STRIP_LIST_COUNT];
    int32_t counts[TRC_STRIP_LIST_COUNT];
    int32_t boundary_count; /* how many segments have TRC_ISO_BOUNDARY */
    bool has_hidden;        /* whether any vertex may have TRC_ISO_HIDDEN */
    /* Vertices on the strip's bottom row have indices below `bottom_end`, and those on its top row
     * have indices from `top_start` on. */
    int32_t bottom_end, top_start;
    int32_t point_count;                          /* how many output points belong to this mesh */
    int32_t first_point, first_cell, first_chain; /* its offsets among those of all meshes */
} trc_strip_mesh;

/* Returns the mesh's first item in one of its lists. The pointer moves when that list grows. */
static inline void *trc_strip_items(const trc_strip_mesh *mesh, int list)
{
    return (char *)mesh->worker->lists[list].items +
           mesh->starts[list] * TRC_STRIP_ITEM_SIZES[list];
}

/* Returns a layer's meshes, one for each strip. */
static inline trc_strip_mesh *trc_layer_meshes(const trc_contourer *job, int layer)
{
    return (trc_strip_mesh *)job->meshes.data + (size_t)layer * job->strip_count;
}

#endif
