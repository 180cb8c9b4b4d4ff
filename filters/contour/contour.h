/* Outlines, fills and measures regions on the slices of a volume. It uses marching squares, with
 * the asymptotic decider for saddles (Nielson and Hamann, 1991).
 *
 * Create a contourer, and start a request from trc_contour_request_default(). trc_contourer_run()
 * then gives the measurements and the sizes of the output. Allocate arrays of those sizes, and let
 * trc_contourer_write() fill them. */
#ifndef TRC_CONTOUR_CONTOUR_H
#define TRC_CONTOUR_CONTOUR_H

#include "anatomy/profile.h"
#include "base/parallel.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The limits on a request's values, and on the segments and triangles of all slices together. */
enum { TRC_MAX_CONTOUR_VALUES = 4096, TRC_MAX_CONTOUR_CELLS = 1 << 28 };

/* Holds the working memory, and reuses it between runs. Only one thread at a time may use a
 * contourer. */
typedef struct trc_contourer trc_contourer;

typedef enum trc_contour_mode {
    /* Isolines around what is at or above each value. */
    TRC_CONTOUR_LINES,
    /* Triangles over what is at or above each value. */
    TRC_CONTOUR_FILLED,
    /* Triangles from each value up to the next. The last band includes its upper value if no
     * sample exceeds that. */
    TRC_CONTOUR_BANDS,
    /* Triangles for each distinct value in the data, reaching halfway to its neighbours. */
    TRC_CONTOUR_LABELS,
    /* Lines around the one region that connects to `seed` within its slice. Its samples lie from
     * the first value up to the second, if there is one. With no values it finds its own limits. */
    TRC_CONTOUR_REGION
} trc_contour_mode;

typedef struct trc_contour_request {
    /* The volume may have up to TRC_MAX_SLICE_SIDE voxels a side. A grid cell that has a NaN corner
     * becomes a hole. */
    trc_volume volume;
    trc_contour_mode mode;
    /* The values to contour, in any order. If there are none, the modality decides them. */
    const double *values;
    int value_count;
    /* The label that TRC_CONTOUR_LABELS leaves out. */
    double background;
    /* The axis across the slices: 0, 1 or 2 for I, J or K. A volume that is one voxel thick is
     * always sliced across its thin axis. */
    int axis;
    /* The number that the volume's first slice has, along each axis. */
    int numbers[3];
    /* The slices to contour, by those numbers. Any that the volume lacks are left out. */
    int first, last, step;
    /* `join_lines` gives ordered polylines in place of loose segments. `merge_cells` merges fully
     * covered cells into rectangles, which leaves T-junctions. `measure` fills in the summary's
     * regions and volumes. */
    bool join_lines, merge_cells, measure;
    /* For TRC_CONTOUR_REGION. `seed` is a point in world coordinates. With no values, the region
     * starts from the samples that differ from the seed's by at most `tolerance` (0 to 1) times the
     * width of `window`. That is the lowest and highest value on display, and values beyond it
     * count as its ends. An empty window stands for the slice's range. */
    double seed[3], window[2], tolerance;
    trc_progress progress;
    trc_modality modality; /* what the scan's file states, or TRC_MODALITY_AUTO */
} trc_contour_request;

/* The output: lines or triangles in the caller's arrays, laid out as in a vtkCellArray. Each point
 * is stored once for a value, or once for all bands or labels. Seen from the later slices,
 * triangles run anticlockwise and lines have the higher values on their left. A closed line repeats
 * its first point. */
typedef struct trc_contours {
    size_t point_count, cell_count, corner_count;
    double (*points)[3]; /* in world coordinates */
    int32_t *offsets;    /* where each cell starts in `corners`; `cell_count` + 1 entries */
    int32_t *corners;    /* indices into `points` */
    double *values;      /* each cell's value or label; for a band, its lower value */
    int32_t *slices;     /* each cell's slice number */
} trc_contours;

/* The measurements of one connected region of a slice: of what is at or above a value, or of a band
 * or a label. Lengths and positions are the world's. */
typedef struct trc_region {
    int32_t slice, holes;
    double value;
    double area, perimeter; /* the area excludes the holes; the perimeter includes theirs */
    double centroid[3];
    double diameter; /* the greatest distance between two of its points */
    double mean;     /* of the samples in the region; NaN if it contains none */
} trc_region;

typedef struct trc_contour_summary {
    trc_contours contours;     /* only the counts are set */
    const trc_region *regions; /* in order of slice; none unless `measure` is set */
    size_t region_count;
    /* If `measure` is set, these are the values in ascending order and the volume of each. A volume
     * is the sum of the value's areas, times the distance between the contoured slices. */
    const double *values, *volumes;
    size_t value_count;
    double limits[2];  /* for TRC_CONTOUR_REGION, the limits used, clamped to the slice's range */
    double axes[2][3]; /* the world vectors of one step along a slice's row, and to its next row */
} trc_contour_summary;

/* Returns a request for joined and measured lines on all slices across K, at the values that suit
 * the modality. */
trc_contour_request trc_contour_request_default(const trc_volume *volume);

/* Creates a contourer. Free it with trc_contourer_destroy(). */
trc_status trc_contourer_create(trc_contourer **contourer, trc_error *error);

/* Computes the contours and fills `summary`, whose pointers stay valid until the next run. The
 * result does not depend on the number of threads.
 *
 * If MPI ranks hold the volume, all of them must call this. Each gets the contours and regions of
 * some consecutive slices, and the volumes summed over all slices. */
trc_status trc_contourer_run(trc_contourer *contourer, const trc_contour_request *request,
                             trc_contour_summary *summary, trc_error *error);

/* Writes the contours of the last run, which must have succeeded. `contours` needs the summary's
 * counts, and arrays of those sizes. */
void trc_contourer_write(trc_contourer *contourer, const trc_contours *contours);

/* A table of regions, with one array for each member of trc_region. */
typedef struct trc_region_columns {
    int32_t *slices, *holes;
    double *values, *areas, *perimeters, (*centroids)[3], *diameters, *means;
} trc_region_columns;

/* Copies `count` regions into the columns, each of which needs room for that many. */
void trc_tabulate_regions(const trc_region *regions, size_t count,
                          const trc_region_columns *columns);

/* Frees a contourer. Accepts NULL. */
void trc_contourer_destroy(trc_contourer *contourer);

#ifdef __cplusplus
}
#endif
#endif
