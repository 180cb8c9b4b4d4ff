/* What the reader keeps of a DICOM header, for each slice in the file. */
#ifndef TRC_SCAN_DICOM_FRAME_H
#define TRC_SCAN_DICOM_FRAME_H

#include "anatomy/profile.h"
#include "scan/stored.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Identifies a series as the scanner wrote it. Such a series may hold several volumes. */
typedef struct trc_series_key {
    uint64_t patient; /* a hash, so that the patient's name and ID never leave the header */
    char uid[65];
    int number;
} trc_series_key;

/* Orders keys by series number, UID and patient. Returns a sign, as strcmp() does. */
int trc_compare_series_keys(const trc_series_key *a, const trc_series_key *b);

/* What a PET's header says about its tracer. All are 0 unless the values can become SUV. */
typedef struct trc_injection {
    double kilograms, becquerels, half_life; /* the last is in seconds */
    /* The seconds from the injection to the time that the values are corrected to. That is the
     * series' time, unless `acquired` is less: some programs give a series the time of its export.
     */
    double elapsed, acquired;
} trc_injection;

/* Returns the factor from Bq/ml to SUV by body weight, or 0 if `injection` does not allow one.
 * `first_acquired` is the least `acquired` of the series. */
double trc_suv_factor(const trc_injection *injection, double first_acquired);

/* One slice of a DICOM file. Its strings are null-terminated UTF-8. */
typedef struct trc_dicom_frame {
    int file, index, frame_count; /* this is frame `index` of the `frame_count` in file `file` */
    trc_modality modality;
    trc_series_key series;
    uint64_t instance;           /* a hash of the file's instance UID, or 0 if it has none */
    uint64_t frame_of_reference; /* a hash of that UID, or 0 */
    trc_injection injection;
    char description[200];
    char ascii_description[65]; /* with a question mark for each byte that was not ASCII */
    char modality_code[17], unit[17];
    bool is_localiser;   /* a scout image, taken to plan the scan */
    bool shown_inverted; /* low values should be shown bright, but the values are not changed */

    /* These tell apart the volumes within a series; the integers are hashes of attributes. The last
     * three are only hints, because scanners also change them within one volume. */
    double echo_time;
    uint64_t weighting;   /* diffusion weighting, and magnitude or phase */
    uint64_t image_type;  /* image type, time point and stack ID */
    uint64_t acquisition; /* acquisition number and trigger time */
    double seconds;       /* acquisition time since midnight, or 0 if unknown */

    int width, height;
    double across[3], down[3], thickness; /* as in trc_stack */
    trc_slice slice;
    trc_pixel_coding coding;
    size_t offset; /* where the pixels start in the file if they need no decoder, or else 0 */
} trc_dicom_frame;

/* Sets a frame's position and axes from DICOM's Image Position, Image Orientation and Pixel
 * Spacing. The frame is then moved `shift` millimetres along its normal. */
void trc_place_frame(trc_dicom_frame *frame, const double position[3], const double orientation[6],
                     const double spacing[2], double shift);

/* Returns the distance between neighbouring pixels of a row, in millimetres. */
double trc_frame_pixel_size(const trc_dicom_frame *frame);

/* Orders frames as the scanner made them, as far as that is known: by instance number, then by file
 * and by frame within the file. */
int trc_compare_frame_order(const trc_dicom_frame *a, const trc_dicom_frame *b);

/* Gives -1, 0 or 1 as `a` is less than, equal to or greater than `b`. */
#define TRC_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#ifdef __cplusplus
}
#endif
#endif
