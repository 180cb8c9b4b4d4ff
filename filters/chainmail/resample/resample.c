#include "chainmail/resample/resample.h"

static void fill(char *target, size_t bytes, const trc_canvas_channel *channel)
{
    if (bytes)
        memcpy(target, channel->air, channel->voxel_size);
    for (size_t done = channel->voxel_size; done < bytes; done *= 2)
        memcpy(target + done, target, done < bytes - done ? done : bytes - done);
}

static void restore_channel(const trc_canvas_channel *channel, trc_box box)
{
    const trc_volume *source = &channel->channel.source;
    trc_box held = trc_volume_held(source), inside = trc_box_intersect(box, held);
    size_t size = channel->voxel_size, bytes = (box.high[0] - box.low[0]) * size;
    for (int z = box.low[2]; z < box.high[2]; z++)
        for (int y = box.low[1]; y < box.high[1]; y++) {
            const int first[3] = {inside.low[0], y, z};
            char *target = trc_target_at(channel, (int[]){box.low[0], y, z});
            size_t before = 0, copied = 0;
            if (trc_box_holds(inside, first)) {
                before = (inside.low[0] - box.low[0]) * size;
                copied = (inside.high[0] - inside.low[0]) * size;
                memcpy(target + before,
                       (const char *)source->voxels + trc_box_index(held, first) * size, copied);
            }
            fill(target, before, channel);
            fill(target + before + copied, bytes - before - copied, channel);
        }
}

void trc_restore(const trc_canvas *canvas, trc_box box)
{
    for (int i = 0; i < canvas->channel_count; i++) {
        trc_box part =
            trc_box_intersect(trc_box_intersect(box, canvas->stale), canvas->channels[i].target);
        if (!trc_box_is_empty(part))
            restore_channel(&canvas->channels[i], part);
    }
}

/* Tiles restore their own voxels, which brings them into the cache. This does a slice of the rest.
 */
static void restore_around(const void *job, int slice)
{
    const trc_canvas *canvas = job;
    trc_box rest = canvas->stale;
    rest.low[2] += slice;
    rest.high[2] = rest.low[2] + 1;
    trc_box painted = trc_box_intersect(rest, canvas->box);
    if (trc_box_is_empty(painted)) {
        trc_restore(canvas, rest);
        return;
    }
    for (int axis = 1; axis >= 0; axis--) {
        trc_box below = rest, above = rest;
        below.high[axis] = rest.low[axis] = painted.low[axis];
        above.low[axis] = rest.high[axis] = painted.high[axis];
        trc_restore(canvas, below);
        trc_restore(canvas, above);
    }
}

static trc_status check_channel(const trc_channel *channel, const trc_volume *scan, bool is_scan,
                                trc_error *error)
{
    TRC_TRY(trc_volume_check(&channel->source, error));
    bool fits = channel->target && (!is_scan || channel->source.voxels == scan->voxels);
    for (int axis = 0; axis < 3; axis++) {
        int extra = channel->source.size[axis] - scan->size[axis];
        fits &= extra * extra <= !is_scan && channel->target_size[axis] > 0;
    }
    return fits ? TRC_OK
                : trc_fail(error, TRC_INVALID,
                           "An array does not lie on the scan's grid, or has no target. Pass the "
                           "scan first.");
}

static trc_status prepare_channels(trc_painter *painter, const trc_lattice *lattice,
                                   const int before[3], const trc_channel *channels, int count,
                                   trc_error *error)
{
    size_t bytes = 0;
    if (count < 1)
        return trc_fail(error, TRC_INVALID, "There is no array to deform. Pass the scan first.");
    for (int i = 0; i < count; i++) {
        TRC_TRY(check_channel(&channels[i], &lattice->scan, i == 0, error));
        bytes += channels[i].source.components * sizeof(double);
    }
    TRC_TRY(trc_buffer_reserve(&painter->channels, count, sizeof(trc_canvas_channel), "the arrays",
                               error));
    TRC_TRY(trc_buffer_reserve(&painter->air, bytes, 1, "the arrays", error));
    char *air = painter->air.data;
    for (int i = 0; i < count; air += channels[i++].source.components * sizeof(double)) {
        const trc_volume *source = &channels[i].source;
        size_t size = trc_scalar_size(source->type);
        ((trc_canvas_channel *)painter->channels.data)[i] = (trc_canvas_channel){
            channels[i], size, size * source->components,
            trc_box_shift(trc_box_of_size(channels[i].target_size), before, -1), air};
        TRC_TRY(trc_choose_air(lattice, source, i == 0, &painter->air_voxels, air, error));
    }
    return TRC_OK;
}

/* Returns the box in which anything changes. */
static trc_box survey_rows(const trc_survey *survey, trc_box *row_reach)
{
    const int *bricks = survey->mesh->lattice->bricks;
    trc_for_each(bricks[2], trc_move_ghosts, survey, (trc_progress){0}, NULL);
    trc_for_each(bricks[2], TRC_DISPATCH(trc_survey_layer, survey->motion->simd), survey,
                 (trc_progress){0}, NULL);
    trc_box changed = {0};
    memset(row_reach, 0, (size_t)bricks[1] * bricks[2] * sizeof *row_reach);
    for (int number = 0; number < survey->mesh->brick_count; number++) {
        if (!survey->motion->near_motion[number])
            continue;
        const trc_mesh_brick *brick = &survey->mesh->bricks[number];
        trc_box *row = &row_reach[number / bricks[0]];
        *row = trc_box_unite(*row, trc_box_unite(brick->changed, brick->seam_reach));
        changed = trc_box_unite(changed, brick->changed);
    }
    return changed;
}

trc_status trc_paint(trc_painter *painter, const trc_survey *survey, const int before[3],
                     const trc_channel *channels, int count, trc_box *changed,
                     trc_progress progress, trc_error *error)
{
    const trc_lattice *lattice = survey->mesh->lattice;
    TRC_TRY(prepare_channels(painter, lattice, before, channels, count, error));
    TRC_TRY(trc_buffer_reserve(&painter->row_reach, (size_t)lattice->bricks[1] * lattice->bricks[2],
                               sizeof(trc_box), "the lattice", error));
    trc_canvas canvas = {.mesh = survey->mesh,
                         .motion = survey->motion,
                         .channels = painter->channels.data,
                         .channel_count = count,
                         .row_reach = painter->row_reach.data};
    trc_box whole = {0};
    for (int i = 0; i < count; i++)
        whole = trc_box_unite(whole, canvas.channels[i].target);
    canvas.stale = trc_box_intersect(trc_box_shift(*changed, before, -1), whole);
    canvas.box = trc_box_intersect(survey_rows(survey, painter->row_reach.data), whole);
    trc_for_each(canvas.stale.high[2] - canvas.stale.low[2], restore_around, &canvas,
                 (trc_progress){0}, NULL);
    for (int axis = 0; axis < 3 && !trc_box_is_empty(canvas.box); axis++) {
        int side = axis ? TRC_TILE_SIDE : TRC_TILE_WIDTH;
        canvas.tiles.high[axis] = (canvas.box.high[axis] - canvas.box.low[axis] - 1) / side + 1;
    }
    *changed = trc_box_shift(canvas.box, before, 1);
    return trc_for_each((int)trc_box_count(canvas.tiles),
                        TRC_DISPATCH(trc_paint_tile, survey->motion->simd), &canvas, progress,
                        error);
}

void trc_painter_free(trc_painter *painter)
{
    trc_buffer_free(&painter->channels);
    trc_buffer_free(&painter->air);
    trc_buffer_free(&painter->row_reach);
    trc_list_free(&painter->air_voxels);
}
