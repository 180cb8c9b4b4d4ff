#include "shearwarp/classify/labels.h"

#include "base/mpi/halo_exchange.h"

#include <math.h>
#include <string.h>

enum { SPARE_BYTES = 16 };

typedef struct label_copy {
    const trc_labels *labels;
    trc_volume source;
    trc_box changed;
} label_copy;

static void copy_slice(const void *context, int slice)
{
    const label_copy *job = context;
    const trc_box held = trc_volume_held(&job->source), changed = job->changed;
    for (int y = changed.low[1]; y < changed.high[1]; y++) {
        const int at[3] = {changed.low[0], y, changed.low[2] + slice};
        memcpy((uint8_t *)job->labels->bytes.data + trc_box_index(job->labels->box, at),
               (const uint8_t *)job->source.voxels + trc_box_index(held, at),
               changed.high[0] - changed.low[0]);
    }
}

size_t trc_labels_size(const trc_labels *labels)
{
    return trc_box_count(labels->box) + SPARE_BYTES;
}

trc_status trc_labels_copy(trc_labels *labels, const trc_volume *volume, trc_box box,
                           trc_box changed, trc_error *error)
{
    if (volume->type != TRC_UINT8 || volume->components != 1)
        return trc_fail(error, TRC_INVALID, "The labels must be one unsigned byte for each voxel.");
    if (trc_box_count(box) > INT32_MAX - SPARE_BYTES)
        return trc_fail(error, TRC_TOO_LARGE, "A rank can colour at most 2^31 voxels by labels.");
    label_copy job = {labels,
                      .changed = labels->bytes.data ? trc_box_intersect(changed, box) : box};
    trc_buffer halo = {0};
    labels->box = box;
    labels->version++;
    trc_status status = trc_exchange_halo(volume, box, &halo, &job.source, error);
    if (status == TRC_OK)
        status =
            trc_buffer_reserve(&labels->bytes, trc_labels_size(labels), 1, "the labels", error);
    if (status == TRC_OK && !trc_box_is_empty(job.changed))
        status = trc_for_each(job.changed.high[2] - job.changed.low[2], copy_slice, &job,
                              (trc_progress){0}, error);
    trc_buffer_free(&halo);
    return status;
}

static trc_status check_rows(trc_map map, int amounts, const char *name, trc_error *error)
{
    for (int number = 0; number < map.count; number++) {
        const double *row = map.rows + (ptrdiff_t)(1 + amounts) * number;
        bool valid = row[0] >= 0 && row[0] < TRC_LABEL_COUNT && row[0] == floor(row[0]);
        for (int i = 1; i <= amounts; i++)
            valid &= row[i] >= 0 && row[i] <= 1;
        if (!valid)
            return trc_fail(error, TRC_INVALID,
                            "Row %d of the tissue %s needs a whole number from 0 to 255, and then "
                            "amounts from 0 to 1.",
                            number + 1, name);
    }
    return TRC_OK;
}

trc_status trc_labels_style(trc_labels *labels, const trc_shearwarp_view *view,
                            bool *densities_changed, trc_error *error)
{
    TRC_TRY(check_rows(view->label_colors, 3, "colours", error));
    TRC_TRY(check_rows(view->label_opacity, 1, "opacities", error));
    trc_label_style styles[TRC_LABEL_COUNT];
    for (int label = 0; label < TRC_LABEL_COUNT; label++)
        styles[label] = (trc_label_style){.density = 1};
    for (ptrdiff_t number = 0; number < view->label_colors.count; number++) {
        const double *row = view->label_colors.rows + 4 * number;
        styles[(int)row[0]] =
            (trc_label_style){{(float)row[1], (float)row[2], (float)row[3]}, 1, 1};
    }
    for (ptrdiff_t number = 0; number < view->label_opacity.count; number++) {
        const double *row = view->label_opacity.rows + 2 * number;
        styles[(int)row[0]].density = (float)row[1];
    }
    *densities_changed = false;
    for (int label = 0; label < TRC_LABEL_COUNT; label++)
        *densities_changed |= styles[label].density != labels->styles[label].density;
    memcpy(labels->styles, styles, sizeof styles);
    return TRC_OK;
}
