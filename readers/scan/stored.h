/* Reads and decodes stored pixel values. A slice's slope and intercept are applied later, when the
 * grid is filled. */
#ifndef TRC_SCAN_STORED_H
#define TRC_SCAN_STORED_H

#include "scan/scan.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Reads `size` bytes from a file, starting at `offset`. Returns false unless it gets them all. */
bool trc_read_bytes(const char *path, size_t offset, size_t size, void *bytes);

/* How a DICOM image uses the bits of its pixels. Decoding takes the steps in this order. */
typedef struct trc_pixel_coding {
    int shift;   /* the position of the lowest bit that is used */
    bool masked; /* clear the unused bits, which may hold an overlay */
    bool padded; /* replace the stored values from padding[0] to padding[1] by `air` */
    int32_t padding[2], air;
    bool inverted; /* reverse the values, because the file shows low ones as bright */
} trc_pixel_coding;

/* Sets the range of stored values that mark pixels outside the image, from the header's `first` and
 * `last`. Such pixels become air (-1000) in a scan in Hounsfield units, and 0 in any other. In
 * Hounsfield units, padding from -1100 to 3071 is left alone, since it is air already or could be
 * tissue. */
void trc_set_padding(trc_pixel_coding *coding, const trc_slice *slice, int64_t first, int64_t last,
                     bool hounsfield);

/* Decodes `count` pixels of the slice's type in place. Floating-point pixels are left as they
 * are. */
void trc_decode_pixels(const trc_pixel_coding *coding, const trc_slice *slice, void *pixels,
                       size_t count);

/* A lookup table whose first entry is for the stored value `first`. Stored values outside the table
 * get its nearer end. */
typedef struct trc_value_table {
    const double *values;
    int count;
    double first;
} trc_value_table;

/* Maps `count` pixels of `type` through the table. */
void trc_look_up_pixels(const trc_value_table *table, trc_scalar_type type, const void *pixels,
                        size_t count, float *values);

/* Copies `count` packed items of `size` bytes to `target`, where they lie `step` items apart. */
void trc_copy_strided(const void *items, size_t count, size_t size, size_t step, void *target);

#ifdef __cplusplus
}
#endif
#endif
