#include "scan/dicom_frame.h"

#include <math.h>
#include <string.h>

void trc_place_frame(trc_dicom_frame *frame, const double position[3], const double orientation[6],
                     const double spacing[2], double shift)
{
    double axes[2][3], normal[3];
    memcpy(axes, orientation, sizeof axes);
    trc_normalize(axes[0]);
    trc_normalize(axes[1]);
    trc_cross(axes[0], axes[1], normal);
    /* Pixel Spacing gives the distance between rows first, and that between columns second. */
    for (int row = 0; row < 3; row++) {
        frame->slice.position[row] = position[row] + shift * normal[row];
        frame->across[row] = axes[0][row] * spacing[1];
        frame->down[row] = axes[1][row] * spacing[0];
    }
}

double trc_frame_pixel_size(const trc_dicom_frame *frame)
{
    return sqrt(trc_dot(frame->across, frame->across));
}

int trc_compare_series_keys(const trc_series_key *a, const trc_series_key *b)
{
    int order = TRC_COMPARE(a->number, b->number);
    order = order ? order : strcmp(a->uid, b->uid);
    return order ? order : TRC_COMPARE(a->patient, b->patient);
}

int trc_compare_frame_order(const trc_dicom_frame *a, const trc_dicom_frame *b)
{
    int order = TRC_COMPARE(a->slice.number, b->slice.number);
    order = order ? order : TRC_COMPARE(a->file, b->file);
    return order ? order : TRC_COMPARE(a->index, b->index);
}
