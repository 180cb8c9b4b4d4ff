/* Outlines, meshes and measurements of slices, by marching squares with the asymptotic decider
 * (Nielson and Hamann, 1991). */
#ifndef TRC_CONTOUR_CONTOUR_H
#define TRC_CONTOUR_CONTOUR_H

#include "anatomy/profile.h"
#include "base/parallel.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The cells are segments and triangles, in all slices together. */
enum { TRC_MAX_CONTOUR_VALUES = 4096, TRC_MAX_CONTOUR_CELLS = 1 << 28 };

/* One thread at a time may use a contourer. It keeps its working memory between calls. */
typedef struct trc_contourer trc_contourer;

typedef enum trc_contour_mode {
    TRC_CONTOUR_LINES,
    TRC_CONTOUR_FILLED, /* at or above each value */
    /* From each value up to the next, which the last band includes if no sample exceeds it. */
    TRC_CONTOUR_BANDS,
    TRC_CONTOUR_LABELS, /* each value in the data, up to halfway to its neighbours */
    /* Lines around the samples that connect to `seed` within its slice, and lie from the first
     * value up to any second. */
    TRC_CONTOUR_REGION
} trc_contour_mode;

typedef struct trc_contour_request {
    /* Up to TRC_MAX_SLICE_SIDE voxels a side. A cell with a corner that is NaN is a hole. */
    trc_volume volume;
    trc_contour_mode mode;
    const double *values; /* in any order; with none, those that suit the modality */
    int value_count;
    double background;     /* the label that is left out */
    int axis;              /* across the slices; a volume that is one voxel thick uses its own */
    int numbers[3];        /* of the first slice along each axis */
    int first, last, step; /* those that the volume lacks are left out */
    bool join_lines, merge_cells, measure;
    /* With no values, a region starts with those that differ from the seed's by `tolerance` times
     * the window, or the slice's range if that is empty. Values beyond it count as its ends. */
    double seed[3], window[2], tolerance;
    trc_progress progress;
    trc_modality modality; /* as the scan's file states it, or Auto */
} trc_contour_request;

/* Lines or triangles, in the caller's arrays and as a vtkCellArray has them. No point is stored
 * twice for one value, or for all bands or labels. Seen from the slices that follow, triangles run
 * anticlockwise and lines have the higher values on their left. A closed line repeats its first
 * point. */
typedef struct trc_contours {
    size_t point_count, cell_count, corner_count;
    double (*points)[3];
    int32_t *offsets; /* one more than there are cells */
    int32_t *corners;
    double *values; /* a band's is its lower one */
    int32_t *slices;
} trc_contours;

/* A connected piece of what is at or above a value, or of a band or a label. */
typedef struct trc_region {
    int32_t slice, holes;
    double value;
    double area, perimeter; /* net of holes, and with them */
    double centroid[3];
    double diameter; /* the greatest distance between two of its points */
    double mean;     /* of the samples in it; NaN if it lies between them all */
} trc_region;

typedef struct trc_contour_summary {
    trc_contours contours;     /* the counts alone */
    const trc_region *regions; /* by slice; none unless measured */
    size_t region_count;
    /* If measured: for each value, the sum of its areas times the distance between slices. */
    const double *values, *volumes;
    size_t value_count;
    double limits[2];  /* of a region's values, as far as its slice has them */
    double axes[2][3]; /* in the world, of a step along a row of a slice and to the next row */
} trc_contour_summary;

/* Lines through all slices across K, joined and measured. */
trc_contour_request trc_contour_request_default(const trc_volume *volume);

trc_status trc_contourer_create(trc_contourer **contourer, trc_error *error);

/* What `summary` points to lasts until the next call. The result does not depend on the number of
 * threads. If ranks hold the volume this is collective: each gets the contours and the regions of
 * a run of the slices, and the volumes of all. */
trc_status trc_contourer_run(trc_contourer *contourer, const trc_contour_request *request,
                             trc_contour_summary *summary, trc_error *error);

/* Fills the arrays, after a run that succeeded. */
void trc_contourer_write(trc_contourer *contourer, const trc_contours *contours);

/* An array for each member of trc_region. */
typedef struct trc_region_columns {
    int32_t *slices, *holes;
    double *values, *areas, *perimeters, (*centroids)[3], *diameters, *means;
} trc_region_columns;

void trc_tabulate_regions(const trc_region *regions, size_t count,
                          const trc_region_columns *columns);

/* Accepts NULL. */
void trc_contourer_destroy(trc_contourer *contourer);

#ifdef __cplusplus
}
#endif
#endif
