/* Sorts the frames of DICOM files into series, each of which is one volume. */
#ifndef TRC_SCAN_SERIES_H
#define TRC_SCAN_SERIES_H

#include "base/list.h"
#include "scan/dicom_frame.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { TRC_MAX_SERIES = 20000 };

/* One volume that the user can choose to open. */
typedef struct trc_series {
    char name[400];       /* as shown to the user, such as "3: CT Head, 120 slices" */
    char ascii_name[272]; /* the name as state files of version 0.2.0 spell it */
    size_t first, count;  /* the range of its frames in the listing's `frames` */
} trc_series;

typedef struct trc_series_request {
    const trc_dicom_frame *frames;
    size_t frame_count;       /* at least 1 */
    const char *const *paths; /* indexed by a frame's `file` */
    int chosen_file;          /* its series is listed first; -1 puts the longest first */
    /* Compares the pixels of two frames whose headers agree. That tells a copy of a file from a
     * repeated acquisition. */
    bool (*have_same_pixels)(void *context, const trc_dicom_frame *a, const trc_dicom_frame *b);
    void *context;
} trc_series_request;

/* The series that were found. Zero it before its first use. */
typedef struct trc_series_listing {
    trc_list series; /* of trc_series: the default one, then the others by series number */
    trc_list frames; /* of pointers to the request's frames, without the copies */
} trc_series_listing;

/* Groups the request's frames into series, and names them. The frames must outlive `listing`. */
trc_status trc_find_series(const trc_series_request *request, trc_series_listing *listing,
                           trc_error *error);

/* Returns frame `number` of `series`, counted from 0. */
static inline const trc_dicom_frame *trc_series_frame(const trc_series_listing *listing,
                                                      const trc_series *series, size_t number)
{
    return ((const trc_dicom_frame *const *)listing->frames.items)[series->first + number];
}

/* Looks up a series by its name or its series number. "Auto" or an empty string gives the first. */
trc_status trc_choose_series(const trc_series_listing *listing, const char *wanted,
                             const trc_series **chosen, trc_error *error);

/* Returns whether `other` is another volume of the DICOM series that `series` came from, such as a
 * second echo. A localiser does not count. */
bool trc_is_rest_of_series(const trc_series_listing *listing, const trc_series *series,
                           const trc_series *other);

void trc_series_listing_free(trc_series_listing *listing);

#ifdef __cplusplus
}
#endif
#endif
