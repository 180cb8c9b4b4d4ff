/* Decides which fragments show, and writes them. Tissue at rest always stays. Elsewhere the greater
 * value of the scan wins, which puts tissue over air and bone over flesh, and joins their surfaces
 * smoothly. */
#include "chainmail/resample/fragments.h"

#include "chainmail/resample/sampling.h"

#include <float.h>
#include <math.h>

typedef struct winners {
    int32_t fragments[TRC_FRAGMENT_BATCH];
    int count;
} winners;

/* Returns the value that a fragment has to beat at a voxel that has not moved. */
static float value_at_rest(trc_voxel_tile *tile, int slot)
{
    const trc_lattice *lattice = tile->output->embedding->lattice;
    int at[3];
    trc_slot_voxel(tile, slot, at);
    double value = NAN;
    bool inside = trc_box_holds(trc_box_of_size(lattice->scan.size), at);
    if (inside && trc_voxel_material(lattice, at, &value))
        return tile->values[slot] = INFINITY;
    /* The table and the background of a masked CT count as air although their values are high, so
     * any fragment beats them. */
    return value > -FLT_MAX && value < lattice->lowest[1] ? (float)value : -FLT_MAX;
}

/* Lists the fragments that beat the value at their voxel so far, and updates that value. */
static void test_fragments(trc_voxel_tile *tile, const trc_fragment_samples *samples,
                           winners *restrict won)
{
    int count = tile->fragments.count, found = 0;
    const float *values = samples->values;
    float tissue = (float)tile->output->embedding->lattice->lowest[1];
    /* Most fragments of cells land where tissue has left, and win at once. */
    for (int end = tile->fragments.from_splats ? 0 : count; found < end; found++) {
        float *known = &tile->values[tile->fragments.slots[found]];
        if (!(values[found] > *known))
            break;
        *known = values[found];
    }
    for (int i = 0; i < found; i++)
        won->fragments[i] = i;
    for (int i = found; i < count; i++) {
        int slot = tile->fragments.slots[i];
        float known = tile->values[slot];
        if (__builtin_expect(isnan(known), false))
            known = value_at_rest(tile, slot);
        if (values[i] > known && !(tile->fragments.fringes[i] != 0 && known > tissue)) {
            tile->values[slot] = values[i];
            won->fragments[found++] = i;
        }
    }
    won->count = found;
}

/* Finds each fragment's byte offset from the tile's first voxel in a channel's target. A tile's
 * slices hold under 2^32 voxels, because the output's sides are limited. */
TRC_INLINE void find_addresses(const trc_voxel_tile *tile, const trc_output_channel *channel,
                               ptrdiff_t *restrict addresses)
{
    uint32_t voxel = (uint32_t)channel->voxel_size;
    uint32_t width = channel->channel.target_size[0],
             area = width * channel->channel.target_size[1];
    for (int i = 0, count = tile->fragments.count; i < count; i++) {
        uint32_t slot = tile->fragments.slots[i];
        uint32_t in_slice =
            slot % TRC_VOXEL_TILE_WIDTH + slot / TRC_VOXEL_TILE_WIDTH % TRC_VOXEL_TILE_SIDE * width;
        addresses[i] =
            (ptrdiff_t)((uint64_t)(in_slice + slot / TRC_VOXEL_TILE_SLICE * area) * voxel);
    }
}

/* Writes one component of the winning fragments to a channel's target. `size` is that of a value,
 * in bytes. */
TRC_INLINE void scatter(const trc_voxel_tile *tile, const winners *won,
                        const trc_output_channel *channel, int component,
                        const trc_fragment_samples *samples, size_t size)
{
    const trc_box target = channel->target;
    ptrdiff_t addresses[TRC_FRAGMENT_BATCH];
    find_addresses(tile, channel, addresses);
    char *first = trc_target_at(channel, tile->box.low) + component * size;
    const int count = won->count;
    if (count == tile->fragments.count && trc_box_covers(target, tile->box)) {
#pragma GCC unroll 4
        for (int i = 0; i < count; i++)
            memcpy(first + addresses[i], samples->bytes + size * i, size);
        return;
    }
    bool clipped = !trc_box_covers(target, tile->box);
    for (int n = 0; n < count; n++) {
        int i = won->fragments[n], at[3];
        if (clipped)
            trc_slot_voxel(tile, tile->fragments.slots[i], at);
        if (!clipped || trc_box_holds(target, at))
            memcpy(first + addresses[i], samples->bytes + size * i, size);
    }
}

void TRC_KERNEL(trc_resolve_fragments)(trc_voxel_tile *tile)
{
    const trc_deformed_output *output = tile->output;
    int deciding = output->embedding->lattice->scan.component;
    trc_fragment_sources sources;
    trc_fragment_samples samples;
    winners won;
    won.count = tile->fragments.count;
    for (int i = 0; won.count && i < output->channel_count; i++) {
        const trc_output_channel *channel = &output->channels[i];
        int components = channel->channel.source.components;
        if (!trc_boxes_meet(tile->box, channel->target) && i > 0)
            continue;
        TRC_KERNEL(trc_locate_sources)(tile, channel, &sources);
        for (int turn = 0; turn < components; turn++) {
            /* The scan's own component goes first, because it decides the winners for all the
             * others. */
            int component = (deciding + turn) % components;
            TRC_KERNEL(trc_sample_channel)
            (&tile->fragments, &sources, channel, component, &samples);
            if (i == 0 && turn == 0)
                test_fragments(tile, &samples, &won);
            TRC_BY_SIZE(channel->value_size, scatter, tile, &won, channel, component, &samples);
        }
    }
    tile->fragments.count = 0;
    tile->fragments.from_moving = false;
}
