#include "chainmail/resample/output.h"

/* Fills `bytes` bytes with voxels of air, by copies that double in size. */
static void fill(char *target, size_t bytes, const trc_output_channel *channel)
{
    if (bytes)
        memcpy(target, channel->air, channel->voxel_size);
    for (size_t done = channel->voxel_size; done < bytes; done *= 2)
        memcpy(target + done, target, done < bytes - done ? done : bytes - done);
}

static void restore_channel(const trc_output_channel *channel, trc_box box)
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

void trc_restore_undeformed(const trc_deformed_output *output, trc_box box)
{
    for (int i = 0; i < output->channel_count; i++) {
        trc_box part =
            trc_box_intersect(trc_box_intersect(box, output->stale), output->channels[i].target);
        if (!trc_box_is_empty(part))
            restore_channel(&output->channels[i], part);
    }
}

/* Restores the stale voxels of one z slice that lie outside the tiles. */
static void restore_slice_around(const void *job, int slice)
{
    const trc_deformed_output *output = job;
    trc_box rest = output->stale;
    rest.low[2] += slice;
    rest.high[2] = rest.low[2] + 1;
    trc_box tiled = trc_box_intersect(rest, output->box);
    if (trc_box_is_empty(tiled)) {
        trc_restore_undeformed(output, rest);
        return;
    }
    for (int axis = 1; axis >= 0; axis--) {
        trc_box below = rest, above = rest;
        below.high[axis] = rest.low[axis] = tiled.low[axis];
        above.low[axis] = rest.high[axis] = tiled.high[axis];
        trc_restore_undeformed(output, below);
        trc_restore_undeformed(output, above);
    }
}

void trc_restore_around_tiles(const trc_deformed_output *output)
{
    trc_for_each(output->stale.high[2] - output->stale.low[2], restore_slice_around, output,
                 (trc_progress){0}, NULL);
}
