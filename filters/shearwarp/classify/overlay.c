/* Turns an overlay's colours into styles, and finds the blocks that have to be filled again. */
#include "shearwarp/classify/overlay.h"

#include "base/mpi/halo_exchange.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { GLOW_LEVELS = 256 };

static trc_status no_memory(trc_error *error)
{
    return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for the overlay. Close other data.");
}

static trc_status check_colors(const trc_shearwarp_overlay *overlay, trc_error *error)
{
    if (!overlay->is_labels && overlay->color_count < 2)
        return trc_fail(error, TRC_INVALID, "An overlay's colour scale needs two rows or more.");
    for (int i = 0; i < overlay->color_count; i++) {
        const trc_overlay_color *row = &overlay->colors[i];
        bool is_valid =
            overlay->is_labels
                ? row->value >= 1 && row->value <= TRC_MAX_LABEL && row->value == floor(row->value)
                : fabs(row->value) < 1e37 && (i == 0 || row->value > row[-1].value);
        for (int k = 0; k < 4; k++) {
            const double amount = k < 3 ? row->color[k] : row->opacity;
            is_valid &= amount >= 0 && amount <= 1;
        }
        if (!is_valid)
            return trc_fail(
                error, TRC_INVALID,
                "The overlay's colours have a wrong row for %g. Each needs %s, and then "
                "four amounts from 0 to 1.",
                row->value, overlay->is_labels ? "a label from 1 to 65535" : "a rising value");
    }
    return TRC_OK;
}

static void style_labels(const trc_shearwarp_overlay *overlay, trc_overlay_style *styles)
{
    for (const trc_overlay_color *row = overlay->colors;
         row < overlay->colors + overlay->color_count; row++) {
        const double level =
            row->opacity > 0.995 ? 1 : pow(-log1p(-row->opacity) / TRC_SURFACE_DEPTH, 0.2);
        styles[(int)row->value] =
            (trc_overlay_style){{(float)row->color[0], (float)row->color[1], (float)row->color[2]},
                                (float)row->opacity,
                                .level = roundf((float)level * UINT8_MAX) / UINT8_MAX};
    }
}

static void style_glow(const trc_shearwarp_overlay *overlay, const double range[2],
                       trc_overlay_style *styles)
{
    const trc_overlay_color *row = overlay->colors, *last = row + overlay->color_count - 1;
    for (int level = 1; level < GLOW_LEVELS; level++) {
        const double value = range[0] + (range[1] - range[0]) * level / (GLOW_LEVELS - 1);
        while (row + 1 < last && row[1].value < value)
            row++;
        const double share = fmin((value - row->value) / (row[1].value - row->value), 1);
        for (int k = 0; k < 3; k++)
            styles[level].color[k] =
                (float)(row->color[k] + (row[1].color[k] - row->color[k]) * share);
        styles[level].opacity =
            (float)-log1p(-fmin(row->opacity + (row[1].opacity - row->opacity) * share, 0.9999));
    }
}

/* Replaces the styles, and gives the labels whose levels have changed. */
static trc_status update_styles(trc_overlay_field *field, const trc_shearwarp_overlay *overlay,
                                trc_label_set *changed, trc_error *error)
{
    size_t count = overlay->is_labels ? 1 : GLOW_LEVELS;
    for (int i = 0; overlay->is_labels && i < overlay->color_count; i++)
        count = (size_t)fmax((double)count, overlay->colors[i].value + 1);
    /* The last is spare, for loads that overrun. */
    trc_overlay_style *styles = calloc(++count, sizeof *styles);
    if (!styles)
        return no_memory(error);
    if (overlay->is_labels)
        style_labels(overlay, styles);
    else
        style_glow(overlay, field->range, styles);
    const trc_overlay_style *old = field->styles.items;
    for (size_t i = 0; i < count || i < field->styles.count; i++)
        if ((i < count ? styles[i].level : 0) != (i < field->styles.count ? old[i].level : 0))
            changed->words[i / 64 % 4] |= 1ULL << i % 64;
    const bool fits = trc_list_assign(&field->styles, styles, count, sizeof *styles);
    free(styles);
    return fits ? TRC_OK : no_memory(error);
}

static trc_status allocate(trc_overlay_field *field, const trc_voxels *voxels, trc_error *error)
{
    const char *purpose = "the overlay";
    field->grid = trc_voxels_grid(voxels);
    size_t bricks = 1;
    for (int axis = 0; axis < 3; axis++) {
        field->blocks[axis] =
            (field->grid.high[axis] - 1) / (axis ? TRC_BLOCK_SIDE : TRC_BLOCK_WIDTH) + 1;
        bricks *= voxels->size[axis] / TRC_MINMAX_BRICK + 1;
    }
    const size_t size = trc_overlay_field_size(field), count = trc_box_count(field->grid);
    if (size > INT32_MAX / sizeof(uint16_t))
        return trc_fail(error, TRC_TOO_LARGE, "A rank can draw an overlay of at most 2^30 voxels.");
    TRC_TRY(trc_buffer_reserve(&field->levels, size, 1, purpose, error));
    memset((uint8_t *)field->levels.data + count, 0, size - count);
    TRC_TRY(trc_buffer_reserve(&field->brick_kinds, bricks, 1, purpose, error));
    memset(field->brick_kinds.data, TRC_OVERLAY_ABSENT, bricks);
    if (!field->is_labels)
        return TRC_OK;
    TRC_TRY(trc_buffer_reserve(&field->labels, size, sizeof(uint16_t), purpose, error));
    memset((uint16_t *)field->labels.data + count, 0, (size - count) * sizeof(uint16_t));
    return trc_buffer_reserve(&field->block_labels, trc_box_count(trc_box_of_size(field->blocks)),
                              sizeof(trc_label_set), purpose, error);
}

/* Lists the blocks that read a voxel of `changed`, or have one of `labels`. Returns their number.
 */
static int list_stale_blocks(const trc_overlay_field *field, const trc_voxels *voxels,
                             trc_box changed, const trc_label_set *labels, int *numbers,
                             trc_box *redone)
{
    const trc_label_set *sets = field->block_labels.data;
    int count = 0;
    for (int number = 0; number < (int)trc_box_count(trc_box_of_size(field->blocks)); number++) {
        const trc_box own = trc_box_shift(trc_block_box(field, number), voxels->first, 1);
        /* This reaches past the padding, and takes in the shift of grid coordinates. */
        bool is_stale = trc_boxes_meet(trc_box_grow(own, TRC_BLOCK_HALO + 2), changed);
        for (int i = 0; !is_stale && sets && i < 4; i++)
            is_stale = sets[number].words[i] & labels->words[i];
        if (is_stale) {
            numbers[count++] = number;
            *redone = trc_box_unite(*redone, own);
        }
    }
    return count;
}

/* Every rank has the whole light volume, so all have to redo the same part of it. */
static trc_status unite_over_ranks(trc_ranks *ranks, trc_box *box, trc_error *error)
{
    double ends[2][3];
    for (int axis = 0; axis < 3; axis++) {
        ends[0][axis] = trc_box_is_empty(*box) ? -INT32_MAX : -box->low[axis];
        ends[1][axis] = box->high[axis];
    }
    TRC_TRY(trc_ranks_reduce(ranks, TRC_GREATEST, ends, 6, error));
    for (int axis = 0; axis < 3; axis++)
        box->low[axis] = (int)-ends[0][axis], box->high[axis] = (int)ends[1][axis];
    return TRC_OK;
}

static trc_status fill_blocks(trc_overlay_blocks job, const trc_volume *source, int count,
                              trc_error *error)
{
    const trc_box own = trc_box_shift(trc_box_of_size(job.voxels->size), job.voxels->first, 1);
    const trc_box needed =
        count ? trc_box_intersect(trc_box_grow(own, TRC_BLOCK_HALO), trc_box_of_size(source->size))
              : (trc_box){0};
    trc_buffer halo = {0};
    trc_status status = trc_exchange_halo(source, needed, &halo, &job.source, error);
    if (status == TRC_OK)
        status = trc_for_each(count, TRC_DISPATCH(trc_fill_overlay_block, job.voxels->simd), &job,
                              (trc_progress){0}, error);
    trc_buffer_free(&halo);
    return status;
}

trc_status trc_overlay_field_update(trc_overlay_field *field, const trc_shearwarp_overlay *overlay,
                                    const trc_voxels *voxels, trc_box changed, trc_box *redone,
                                    trc_error *error)
{
    TRC_TRY(check_colors(overlay, error));
    const double range[2] = {overlay->is_labels ? 0 : overlay->colors[0].value,
                             overlay->is_labels ? 0
                                                : overlay->colors[overlay->color_count - 1].value};
    if (!field->levels.data || field->is_labels != overlay->is_labels ||
        field->range[0] != range[0] || field->range[1] != range[1]) {
        trc_overlay_field_free(field);
        field->is_labels = overlay->is_labels;
        memcpy(field->range, range, sizeof range);
        TRC_TRY(allocate(field, voxels, error));
        changed = trc_box_of_size(overlay->volume.size);
    }
    trc_label_set labels = {0};
    TRC_TRY(update_styles(field, overlay, &labels, error));
    int *numbers = calloc(trc_box_count(trc_box_of_size(field->blocks)) + 1, sizeof *numbers);
    if (!numbers)
        return no_memory(error);
    *redone = (trc_box){0};
    const int count =
        voxels->size[0] ? list_stale_blocks(field, voxels, changed, &labels, numbers, redone) : 0;
    trc_status status = unite_over_ranks(overlay->volume.ranks, redone, error);
    if (status == TRC_OK && !trc_box_is_empty(*redone)) {
        field->version++;
        status = fill_blocks((trc_overlay_blocks){field, voxels, .numbers = numbers},
                             &overlay->volume, count, error);
    }
    free(numbers);
    return status;
}

void trc_overlay_field_free(trc_overlay_field *field)
{
    trc_buffer_free(&field->levels);
    trc_buffer_free(&field->labels);
    trc_buffer_free(&field->brick_kinds);
    trc_buffer_free(&field->block_labels);
    trc_list_free(&field->styles);
    *field = (trc_overlay_field){.version = field->version};
}
