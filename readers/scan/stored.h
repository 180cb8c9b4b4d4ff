/* Turns the numbers that a file stores into those that a slice has. */
#ifndef TRC_SCAN_STORED_H
#define TRC_SCAN_STORED_H

#include "scan/scan.h"

#ifdef __cplusplus
extern "C" {
#endif

/* False unless the file has all `size` bytes. */
bool trc_read_bytes(const char *path, size_t offset, size_t size, void *bytes);

/* How a DICOM image uses the bits of its pixels. Each step applies in this order. */
typedef struct trc_pixel_coding {
    int shift;   /* of the lowest bit that is used */
    bool masked; /* the bits that are not used may hold an overlay */
    bool padded; /* the stored numbers in `padding` are not part of the image, and become `air` */
    int32_t padding[2], air;
    bool inverted; /* low numbers are bright, and are turned into high ones */
} trc_pixel_coding;

/* Sets the padding from its first and last stored number, as the header gives them. It becomes air
 * in Hounsfield units, and otherwise zero. Padding that is air already, or would be tissue, stays.
 */
void trc_set_padding(trc_pixel_coding *coding, const trc_slice *slice, int64_t first, int64_t last,
                     bool hounsfield);

/* Decodes `count` pixels of the slice's type in place. Floating point stays as it is. */
void trc_decode_pixels(const trc_pixel_coding *coding, const trc_slice *slice, void *pixels,
                       size_t count);

/* A lookup table for the stored numbers from `first` on. Those outside it take its ends. */
typedef struct trc_value_table {
    const double *values;
    int count;
    double first;
} trc_value_table;

void trc_look_up_pixels(const trc_value_table *table, trc_scalar_type type, const void *pixels,
                        size_t count, float *values);

/* Writes `count` items of `size` bytes into every `step`th place of `target`. */
void trc_interleave(const void *items, size_t count, size_t size, size_t step, void *target);

#ifdef __cplusplus
}
#endif
#endif
