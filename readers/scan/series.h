/* Sorts the frames of DICOM files into series, each of which is one volume. */
#ifndef TRC_SCAN_SERIES_H
#define TRC_SCAN_SERIES_H

#include "anatomy/profile.h"
#include "base/list.h"
#include "scan/stored.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { TRC_MAX_SERIES = 20000 };

/* A series as the scanner wrote it, which may hold several volumes. */
typedef struct trc_series_key {
    uint64_t patient; /* a hash, so that no name or number leaves the header */
    char uid[65];
    int number;
} trc_series_key;

int trc_compare_series_keys(const trc_series_key *a, const trc_series_key *b);

/* One slice of a file. Its texts are null-terminated UTF-8. */
typedef struct trc_dicom_frame {
    int file, index, frame_count; /* it is frame `index` of the file */
    trc_modality modality;
    trc_series_key series;
    uint64_t instance; /* a hash of the file's UID, or 0 */
    char description[200];
    char ascii_description[65]; /* with a question mark for each byte that was not ASCII */
    char modality_code[17], unit[17];
    bool is_localiser;
    bool shown_inverted; /* low values are to be bright, though they are left as they are */

    /* What tells the volumes of a series apart; the whole numbers are hashes. Scanners change
     * the last three within one volume too. */
    double echo_time;
    uint64_t weighting;   /* diffusion, and magnitude or phase */
    uint64_t image_type;  /* and the time point */
    uint64_t acquisition; /* and the trigger time */
    double seconds;       /* of the day, at which it was taken; or 0 */

    int width, height;
    double across[3], down[3], thickness;
    trc_slice slice;
    trc_pixel_coding coding;
    size_t offset; /* of the file's pixels if they need no decoder, or else 0 */
} trc_dicom_frame;

/* Places a frame from DICOM's position, orientation and pixel spacing, and then moves it `shift`
 * millimetres along its normal. */
void trc_place_frame(trc_dicom_frame *frame, const double position[3], const double orientation[6],
                     const double spacing[2], double shift);

typedef struct trc_series {
    char name[400];
    char ascii_name[272]; /* from the ASCII description, as state files of 0.2.0 have it */
    size_t first, count;  /* of its frames in the listing */
} trc_series;

typedef struct trc_series_request {
    const trc_dicom_frame *frames;
    size_t frame_count;       /* at least 1 */
    const char *const *paths; /* of the files */
    int chosen_file;          /* whose series comes first; or -1 for the longest */
    /* Asked of frames that are alike in all else, to tell a copy from a repeat. */
    bool (*have_same_pixels)(void *context, const trc_dicom_frame *a, const trc_dicom_frame *b);
    void *context;
} trc_series_request;

/* Starts zeroed. */
typedef struct trc_series_listing {
    trc_list series; /* of trc_series, by number but for the first */
    trc_list frames; /* of pointers to the request's; each but a copy is there once */
} trc_series_listing;

trc_status trc_find_series(const trc_series_request *request, trc_series_listing *listing,
                           trc_error *error);

static inline const trc_dicom_frame *trc_series_frame(const trc_series_listing *listing,
                                                      const trc_series *series, size_t number)
{
    return ((const trc_dicom_frame *const *)listing->frames.items)[series->first + number];
}

/* `wanted` is Auto or nothing for the first, or a series' name or number. */
trc_status trc_choose_series(const trc_series_listing *listing, const char *wanted,
                             const trc_series **chosen, trc_error *error);

/* Whether `other` is more of what the scanner wrote with `series`, and not just a localiser. */
bool trc_is_rest_of_series(const trc_series_listing *listing, const trc_series *series,
                           const trc_series *other);

void trc_series_listing_free(trc_series_listing *listing);

#ifdef __cplusplus
}
#endif
#endif
