/* Both kinds of label source give *runs*: consecutive voxels of one row that have one label. */
#ifndef TRC_OVERLAY_RUNS_H
#define TRC_OVERLAY_RUNS_H

#include "base/simd/dispatch.h"
#include "base/volume_line.h"
#include "overlay/overlay.h"

typedef struct trc_run_sink {
    void (*take)(void *context, int label, const int at[3], int count);
    void *context;
} trc_run_sink;

/* The runs of `image` in the slices of `box`, on a grid whose indices `to_image` takes to the
 * image's. */
typedef struct trc_image_runs {
    const trc_volume *image;
    trc_matrix to_image;
    trc_box box;
    trc_run_sink sink;
    int layers[2]; /* the first component to read, and the one after the last */
} trc_image_runs;

/* The job is a trc_image_runs, and the item is a slice's index. */
TRC_DECLARE_KERNEL(trc_find_image_runs);

/* The outlines of one label in one plane. They stand for the slab from `low` to `high` along
 * `normal`. */
typedef struct trc_outline_plane {
    int label;
    double normal[3], offset, low, high;
    size_t first, end; /* among the `order` of trc_outline_planes */
} trc_outline_plane;

typedef struct trc_outline_planes {
    const trc_structures *structures;
    trc_slice_planes slices;
    trc_list planes, order; /* of trc_outline_plane, and of the outlines' numbers as size_t */
} trc_outline_planes;

/* Groups outlines into planes. Returns false if
 * memory runs out. Free the lists even then. */
bool trc_find_outline_planes(trc_outline_planes *planes, const trc_volume *grid);

/* Returns how many words of memory trc_rasterize_slice() needs. */
size_t trc_count_raster_words(trc_box box);

/* Finds the runs in slice `z` of the box `box` of `grid`. `words` must be zero, and is left so. */
void trc_rasterize_slice(const trc_outline_planes *planes, const trc_volume *grid, trc_box box,
                         int z, uint64_t *words, trc_run_sink sink);

/* Returns the transform from the voxel indices of one grid to those of another. */
trc_matrix trc_between_grids(const trc_volume *from, const trc_volume *to);

/* Returns whether the rows of the first grid of such a transform run along those of the second. */
static inline bool trc_rows_are_parallel(const trc_matrix *between)
{
    return fabs(between->m[1][0]) + fabs(between->m[2][0]) < 1e-7;
}

/* One pass over the scan, which measures the labels, writes them, or does both. Its items are
 * *chunks*, each of which takes every `chunks`th slice and has its own table and memory. */
typedef struct trc_label_pass {
    const trc_volume *scan;
    trc_image_runs image; /* its `image` is NULL for structures */
    const trc_outline_planes *planes;
    trc_simd simd;
    int chunks, rows;
    trc_box counted;              /* the voxels that no other rank counts */
    trc_label_statistics *tables; /* NULL in a pass that does not measure */
    uint64_t *words;
    void *labels; /* NULL in a pass that does not write */
    trc_scalar_type type;
    const trc_label_statistics *sizes; /* set if labels may overlap */
} trc_label_pass;

TRC_DECLARE_KERNEL(trc_label_chunk);

/* `source` has all voxels as floats, with `outside` in place of those that are not finite. */
typedef struct trc_value_pass {
    const float *source;
    int size[3];
    trc_matrix to_source;
    trc_box box;
    float outside, *values;
} trc_value_pass;

/* The items are the slices of the pass's box. */
TRC_DECLARE_KERNEL(trc_interpolate_slice);

#endif
