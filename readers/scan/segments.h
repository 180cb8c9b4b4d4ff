/* Assembles the frames of a DICOM segmentation into a label image. A frame may be missing if it is
 * empty. Segments that overlap go into different *layers*, which become the image's components. */
#ifndef TRC_SCAN_SEGMENTS_H
#define TRC_SCAN_SEGMENTS_H

#include "base/volume.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { TRC_SEGMENT_LABELS = 65536, TRC_MAX_LAYERS = 64 };

typedef struct trc_segment_frame {
    double position[3], thickness; /* the latter is 0 if unknown */
    int label;                     /* 0 if the pixels themselves are labels */
    int slices[2]; /* the first slice of the image that it covers, and the one after its last */
} trc_segment_frame;

/* Sets each frame's `slices`, `*count`, and the last two columns of `index_to_world`, whose first
 * two must be set. `spacing` is what the file states, or 0. */
trc_status trc_place_segment_frames(trc_segment_frame *frames, size_t frame_count, double spacing,
                                    trc_matrix *index_to_world, int *count, trc_error *error);

/* Consecutive voxels of one row that have one label. */
typedef struct trc_segment_run {
    uint16_t label, x, y, z, count;
} trc_segment_run;

typedef struct trc_segment_pixels {
    const uint8_t *bytes;
    size_t size;             /* in bytes */
    int width, height, bits; /* `bits` is 1, 8 or 16 */
    int full;                /* a pixel belongs to its frame's label from half of this on */
    int padding;             /* a label that stands for none, as 0 does */
} trc_segment_pixels;

/* Appends the runs of all frames to `runs`. Fails if there are too few pixels. */
trc_status trc_find_segment_runs(const trc_segment_pixels *pixels, const trc_segment_frame *frames,
                                 size_t frame_count, trc_list *runs, trc_error *error);

/* Gives each label the first layer in which it overlaps no lower label, and counts the layers.
 * `layers` has TRC_SEGMENT_LABELS entries. */
trc_status trc_assign_layers(const trc_segment_run *runs, size_t run_count, const int size[3],
                             uint8_t *layers, int *layer_count, trc_error *error);

/* Fills `voxels` with the slices from `first` up to `end` of `image`, which gives only the size,
 * the components and the type. That is TRC_UINT8 or TRC_UINT16. */
void trc_paint_segments(const trc_segment_run *runs, size_t run_count, const uint8_t *layers,
                        const trc_volume *image, int first, int end, void *voxels);

typedef struct trc_renumbering {
    int from, to;
} trc_renumbering;

/* Replaces labels among `count` voxels that lie `stride` apart. Fails if `type` is too narrow. */
trc_status trc_renumber_labels(void *voxels, trc_scalar_type type, size_t count, size_t stride,
                               const trc_renumbering *changes, size_t change_count,
                               trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
