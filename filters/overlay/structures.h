/* *Structures* are labels that are given by flat, closed outlines, as in an RT Structure Set. A
 * point is inside a label if an odd number of its outlines in one plane enclose it. */
#ifndef TRC_OVERLAY_STRUCTURES_H
#define TRC_OVERLAY_STRUCTURES_H

#include "base/parallel.h"
#include "base/shapes.h"
#include "base/volume.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { TRC_MAX_LABEL = 65535 };

/* An outline has `count` points from `first` on. It does not repeat its first point. */
typedef struct trc_outline {
    size_t first;
    int32_t count, label;
} trc_outline;

/* Zero this before its first use. */
typedef struct trc_structures {
    trc_list points; /* of double[3], in world coordinates */
    trc_list outlines;
} trc_structures;

void trc_structures_free(trc_structures *structures);

/* Appends polylines, each with the label that `labels` has for it. A closed one repeats its first
 * point. One that is open must end at the edge of a slice across the third axis of `grid`, with its
 * inside on its left, and is closed along that edge. `grid` may be NULL if all are closed. */
trc_status trc_structures_add(trc_structures *structures, const trc_polygons *lines,
                              const int32_t *labels, const trc_volume *grid, trc_error *error);

/* Appends the outlines of an image's labels, where they cross `slice`. That is a grid of one
 * voxel's thickness, whose own voxels are not read. */
trc_status trc_structures_trace(trc_structures *structures, const trc_volume *labels,
                                const trc_volume *slice, trc_error *error);

/* Appends to `joined` the outlines of `structures` that have the given numbers, which must lie in
 * one plane. Each hole is joined to the outline around it by a channel of no width, a *keyhole*.
 * Programs that fill each outline by itself then keep the holes. */
trc_status trc_structures_cut_keyholes(const trc_structures *structures, const size_t *numbers,
                                       size_t count, trc_structures *joined, trc_error *error);

/* The planes of a scan's slices as it was acquired, which may be unevenly spaced. */
typedef struct trc_slice_planes {
    double normal[3];      /* a unit vector */
    const double *offsets; /* along it, in rising order */
    int count;
} trc_slice_planes;

/* Returns the slice at `offset`, or -1 if there is none. */
int trc_find_slice_at(const trc_slice_planes *slices, double offset);

/* Returns the slice on which outline `number` lies, or -1 if there is none. */
int trc_find_outline_slice(const trc_structures *structures, size_t number,
                           const trc_slice_planes *slices);

/* Returns an outline's points. */
static inline const double *trc_outline_points(const trc_structures *structures,
                                               const trc_outline *outline)
{
    return (const double *)structures->points.items + 3 * outline->first;
}

/* Returns an outline's area, and gives its unit normal, by Newell's method. */
double trc_outline_area(const trc_structures *structures, const trc_outline *outline,
                        double normal[3]);

#ifdef __cplusplus
}
#endif
#endif
