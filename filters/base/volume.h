/* A volume whose voxels belong to the caller. It may have any scalar type and any orientation, and
 * may be distributed over ranks. */
#ifndef TRC_BASE_VOLUME_H
#define TRC_BASE_VOLUME_H

#include "base/box.h"
#include "base/geometry.h"
#include "base/ranks.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum trc_scalar_type {
    TRC_INT8,
    TRC_UINT8,
    TRC_INT16,
    TRC_UINT16,
    TRC_INT32,
    TRC_UINT32,
    TRC_INT64,
    TRC_UINT64,
    TRC_FLOAT32,
    TRC_FLOAT64
} trc_scalar_type;

/* TRC_MAX_SLICE_SIDE is the limit for cores that work on one slice at a time. */
enum { TRC_MAGNITUDE = -1, TRC_MAX_VOLUME_SIDE = 16384, TRC_MAX_SLICE_SIDE = 1000000 };

typedef struct trc_volume {
    const void *voxels; /* components vary fastest, then x, y and z, with no padding */
    trc_scalar_type type;
    int components;
    int component; /* the one to use, or TRC_MAGNITUDE for the length of the tuple */
    int size[3];   /* each from 1 to TRC_MAX_VOLUME_SIDE, unless a core allows more */
    /* This affine transform takes the indices (i, j, k), counted from zero, to the voxel's
     * centre. */
    trc_matrix index_to_world;
    /* A volume of cell data reaches half a voxel beyond its outermost voxel centres. One of point
     * data ends at them, except that an axis with a single voxel is one voxel thick. */
    bool cell_data;
    /* This is NULL, or has a byte for each voxel, like VTK's ghost array. A voxel with any of the
     * bits in `hiding_flags` reads as NaN. */
    const uint8_t *flags;
    uint8_t hiding_flags;
    /* This is NULL unless the volume is distributed. If it is, `voxels` and `flags` cover only this
     * rank's box, `held`. The other voxels read as NaN, and functions that look at all voxels are
     * collective. */
    trc_ranks *ranks;
    trc_box held;
} trc_volume;

/* Returns the box of voxels that are in this process's memory. */
static inline trc_box trc_volume_held(const trc_volume *volume)
{
    return volume->ranks ? volume->held : trc_box_of_size(volume->size);
}

/* The range of a volume's finite values. If there are none, `lowest` is greater than `highest`. */
typedef struct trc_value_range {
    double lowest, highest;
    bool whole_numbers; /* every value is a finite whole number */
    bool infinite[2];   /* whether minus infinity and plus infinity occur too */
} trc_value_range;

/* Returns a volume of point data with one component, unit spacing and its origin at zero. */
trc_volume trc_volume_default(const void *voxels, trc_scalar_type type, const int size[3]);

/* Checks a volume's size, type, component and geometry. The functions below need a volume that
 * passes. */
trc_status trc_volume_check(const trc_volume *volume, trc_error *error);

/* Checks a volume in the same way, but allows up to `most` voxels a side. */
trc_status trc_volume_check_within(const trc_volume *volume, int most, trc_error *error);

/* Reads the `size[0]` values of one row as doubles. */
void trc_volume_read_row(const trc_volume *volume, int y, int z, double *values);

/* Reads `count` values along x as doubles, starting at voxel `at`. */
void trc_volume_read_span(const trc_volume *volume, const int at[3], int count, double *values);

/* Completes values that were read from a distributed volume: each NaN is replaced by the value from
 * the rank that holds the voxel. It is collective, and all ranks must have read the same voxels. */
void trc_volume_complete(const trc_volume *volume, double *values, size_t count);

/* Returns the size of a scalar in bytes. */
size_t trc_scalar_size(trc_scalar_type type);

/* Clamps `value` to the range of `type`, and writes it to `target` as that type. An integer type
 * drops the fraction. */
void trc_store_scalar(trc_scalar_type type, double value, void *target);

/* Returns the distance between neighbouring voxels along `axis`, in world units. */
double trc_volume_spacing(const trc_volume *volume, int axis);

/* Returns the volume of one voxel, in cubed world units. */
double trc_voxel_volume(const trc_volume *volume);

/* Returns the range of all the voxels' values. */
trc_value_range trc_volume_range(const trc_volume *volume);

/* Returns the range of the values of the voxels in `box`. */
trc_value_range trc_volume_range_in(const trc_volume *volume, trc_box box);

/* Returns the index coordinate at which the volume ends along `axis`, on side 0 (low) or 1
 * (high). */
double trc_volume_edge(const trc_volume *volume, int axis, int side);

/* Returns the volume's bounding box in index coordinates: trc_volume_edge() for all six sides. */
trc_cuboid trc_volume_indices(const trc_volume *volume);

/* Computes the volume's bounding box in the world: the least and greatest x, then y, then z. */
void trc_volume_bounds(const trc_volume *volume, double bounds[6]);

#ifdef __cplusplus
}
#endif
#endif
