/* The CPU's compositing loop. It takes a tile of rays through the volume, one layer of bricks at a
 * time. empty_space.h finds the packets that have work in a layer. For each slab, sampling.h then
 * interpolates their values, and blending.h classifies, shades and accumulates them. rays.h starts
 * the rays and stores the result. single_ray.h is the same loop for a GPU. */
#include "shearwarp/composite/composite.h"

#include "shearwarp/composite/blending.h"
#include "shearwarp/composite/empty_space.h"
#include "shearwarp/composite/overlay.h"

typedef struct compositor {
    plane planes[TRC_MAX_SLAB_STEPS]; /* where each step of the slab samples */
    tile tile;
    packet_list active; /* the packets that pass occupied bricks in this layer */
    /* The active packets that have visible values in this slab. A faint packet is blended in one
     * step for the whole slab, and a dense one step by step. */
    packet_list faint, dense;
    const trc_frame *frame;
    slices slices;
} compositor;

/* Samples slice `t` for packets that have just become active, as if a slab had ended there. */
TRC_INLINE void sample_first_slice(compositor *c, const packet_list *list, int t, variant variant)
{
    const slices slices = c->slices;
    ptrdiff_t slice = slice_offset(&slices, t);
    locate_plane(c->frame->face, &slices, &c->tile, (float)t, false, variant.floats, c->planes);
    for (int i = 0, count = list->count; i < count; i++) {
        footprint at = find_footprint(&slices, c->planes, list->items[i]);
        c->tile.packets[list->items[i]].values[variant.steps] =
            to_bins(&slices, sample_slice(&slices, &at, slice, variant.floats));
    }
}

/* Samples every step of `slab` for the active packets. The previous slab's last value becomes the
 * first. */
TRC_INLINE void sample_slab(compositor *c, int slab, variant variant)
{
    const slices slices = c->slices;
    for (int step = 0; step < variant.steps; step++)
        locate_plane(c->frame->face, &slices, &c->tile, (float)slab + step_fraction(step, variant),
                     variant.nearest, variant.floats, &c->planes[step]);
    ptrdiff_t sides[2] = {slice_offset(&slices, slab), slice_offset(&slices, slab + 1)};
    for (int i = 0, count = c->active.count; i < count; i++) {
        unsigned index = c->active.items[i];
        trc_floats *values = c->tile.packets[index].values;
        values[0] = values[variant.steps];
        for (int step = 0; step < variant.steps; step++) {
            footprint at = find_footprint(&slices, &c->planes[step], index);
            values[step + 1] = to_bins(&slices, sample_step(&slices, &at, sides, step, variant));
        }
    }
}

/* Sorts the active packets into faint, dense and invisible for this slab, and drops those whose
 * rays have all ended. */
TRC_INLINE void sort_packets(compositor *c, int slab, variant variant)
{
    trc_bin_interval visible_bins = c->frame->preintegration->visible,
                     dense_bins = c->frame->preintegration->dense;
    /* Below this transmittance, separate steps make no visible difference. */
    const float min_transmittance = 0.35F;
    bool divisible = c->frame->view->divisible;
    int active = 0, faint = 0, dense = 0;
    for (int i = 0, count = c->active.count; i < count; i++) {
        unsigned index = c->active.items[i];
        const packet *packet = &c->tile.packets[index];
        trc_floats low = variant.floats ? trc_broadcast(INFINITY) : packet->values[variant.steps];
        trc_floats high = variant.floats ? -low : low;
        for (int end = variant.nearest; end < variant.steps + variant.floats; end++) {
            low = trc_min(packet->values[end], low);
            high = trc_max(packet->values[end], high);
        }
        trc_mask running = trc_less(trc_broadcast((float)slab), packet->exit);
        bool visible = trc_any(running & overlaps(low, high, visible_bins));
        /* A divisible view ignores the state of the rays, because that depends on the number of
         * ranks. */
        trc_mask heavy = overlaps(low, high, dense_bins);
        if (!divisible)
            heavy &= running & trc_less(trc_broadcast(min_transmittance), packet->transmittance);
        bool split = visible & (variant.nearest || (variant.steps > 1 && trc_any(heavy)));
        /* A slab with NaN at either end is split too, so that the data's edge stays in place. */
        if (variant.floats && variant.steps > 1) {
            trc_floats rise = packet->values[variant.steps] - packet->values[0];
            split |= visible && !trc_all(trc_equal(rise, rise));
        }
        append_if(&c->active, &active, index, trc_any(running));
        append_if(&c->faint, &faint, index, visible > split); /* visible and not split */
        append_if(&c->dense, &dense, index, split);
    }
    c->active.count = active;
    c->faint.count = faint;
    c->dense.count = dense;
}

/* Samples a new gradient on `plane` for each listed packet, and keeps the previous one. The plane
 * lies `fraction` of the way through `slab`. */
TRC_INLINE void sample_gradients(compositor *c, const packet_list *list, const plane *plane,
                                 int slab, float fraction, bool on_slice, bool floats)
{
    const slices slices = c->slices;
    ptrdiff_t around[4];
    find_slices_around(&slices, slab, fraction, around);
    for (int i = 0, count = list->count; i < count; i++) {
        footprint at = find_footprint(&slices, plane, list->items[i]);
        trc_vectors sum = sample_gradient(&slices, &at, around, fraction, on_slice, floats);
        trc_vectors *gradients = c->tile.packets[list->items[i]].gradients;
        /* Copy field by field: GCC would copy the struct in halves, which stalls the next load. */
        gradients[0].x = gradients[1].x;
        gradients[0].y = gradients[1].y;
        gradients[0].z = gradients[1].z;
        gradients[1] = sum;
    }
}

/* Gives each listed packet the gradients at the start of step `first` and at the start of step
 * `end`. Most packets already have the former, from the previous interval. */
TRC_INLINE void update_gradients(compositor *c, const packet_list *list, int slab, int first,
                                 int end, variant variant)
{
    packet_list lacking;
    int count = 0;
    for (int i = 0; i < list->count; i++) {
        int *last = &c->tile.gradient_step[list->items[i]];
        append_if(&lacking, &count, list->items[i], *last != slab * variant.steps + first);
        *last = slab * variant.steps + end;
    }
    lacking.count = count;
#pragma GCC unroll 1
    /* The first pass samples the front for the packets that lack it, and the second the back for
     * all. */
    for (int back = count == 0; back < 2; back++) {
        int step = back ? end : first;
        float fraction = (float)step / (float)variant.steps;
        plane located;
        const plane *plane = &located;
        if (step == 0 || variant.nearest)
            locate_plane(c->frame->face, &c->slices, &c->tile, (float)slab + fraction, false,
                         variant.floats, &located);
        else
            plane = &c->planes[step - 1];
        if (variant.steps == 1 || step == 0 || step == variant.steps)
            sample_gradients(c, back ? list : &lacking, plane, slab, fraction, true,
                             variant.floats);
        else
            sample_gradients(c, back ? list : &lacking, plane, slab, fraction, false,
                             variant.floats);
    }
}

/* Blends the steps from `first` up to but not including `end`, as a single interval. */
TRC_INLINE void blend_steps(compositor *c, const packet_list *list, int slab, int first, int end,
                            variant variant)
{
    const trc_frame *frame = c->frame;
    float length = 1 / (float)variant.steps;
    interval interval = {(float)slab + (float)first * length, (float)(end - first) * length,
                         variant.nearest ? end : first, end};
    sample samples[BATCH];
    batch batch = {frame, &c->tile, list->items, list->count, interval, samples, first == 0};
    if (frame->view->blend != TRC_BLEND_COMPOSITE) {
        project(batch, variant.floats);
        return;
    }
    if (needs_gradients(frame))
        update_gradients(c, list, slab, first, end, variant);
    for (int left = list->count; left > 0; left -= BATCH, batch.items += BATCH) {
        batch.count = left < BATCH ? left : BATCH;
        composite(batch, variant.floats);
    }
}

TRC_INLINE void blend_slab(compositor *c, int slab, variant variant)
{
    /* Step -1 stands for the whole slab, which the faint packets take at once. A single call site
     * keeps the inlined code small enough for the instruction cache. */
    for (int step = -1; step < (variant.steps > 1 ? variant.steps : 0); step++) {
        const packet_list *list = step < 0 ? &c->faint : &c->dense;
        if (list->count > 0)
            blend_steps(c, list, slab, step < 0 ? 0 : step, step < 0 ? variant.steps : step + 1,
                        variant);
    }
}

/* Makes the packets in `found` the active ones. Those that were not active in the previous slab are
 * started if they are new, and sampled at slice `from`. */
TRC_INLINE void enter_layer(compositor *c, packet_set found, int from, variant variant)
{
    tile *tile = &c->tile;

    packet_set behind = found & ~tile->sampled;
    tile->sampled = found;
    list_packets(found, &c->active);
    if (!behind)
        return;

    for (packet_set fresh = found & ~tile->started; fresh; fresh &= fresh - 1)
        start_packet(c->frame, tile, __builtin_ctzll(fresh));
    tile->started |= found;
    packet_list joining;
    list_packets(behind, &joining);
    sample_first_slice(c, &joining, from, variant);
}

/* Marks the packets that left the active list during this layer as finished. */
TRC_INLINE void leave_layer(compositor *c)
{
    packet_set alive = c->tile.alive & ~c->tile.sampled;
    for (int i = 0; i < c->active.count; i++)
        alive |= (packet_set)1 << c->active.items[i];
    c->tile.alive = alive;
}

/* The slabs in one layer of bricks, and the packets that pass an occupied one there. */
typedef struct layer {
    int first, end;
    packet_set found;
} layer;

/* Returns the first layer, from `slab` on, in which any packet has work. */
static layer find_layer(const compositor *c, int slab)
{
    const trc_cubemap_face *face = c->frame->face;
    layer layer = {slab, slab, 0};
    while (!layer.found && layer.end < face->end_slab && c->tile.alive) {
        layer.first = layer.end;
        layer.end = end_of_layer(face, layer.first);
        layer.found = find_occupied(c->frame, c->frame->bricks->occupancy, &c->slices, &c->tile,
                                    layer.first, layer.end);
    }
    return layer;
}

/* Returns the packets that meet the overlay in a layer. */
TRC_COLD packet_set find_overlaid(const compositor *c, layer now)
{
    return find_occupied(c->frame, c->frame->bricks->overlaid, &c->slices, &c->tile, now.first,
                         now.end);
}

/* Prefetches the overlay where a packet's corner rays will be. Its loads otherwise wait on memory
 * for most of their time. */
TRC_INLINE void prefetch_overlay(const compositor *c, unsigned index, float t)
{
    const trc_overlay_lookup *lookup = &c->frame->overlay;
    const ray_bundle rays = packet_rays(c->frame->face, &c->tile, index);
    const trc_vectors point = trc_vectors_add_scaled(rays.origin, rays.direction, trc_broadcast(t));
    const trc_ints first = find_corner(&lookup->grid, point_in_grid(&lookup->grid, point)).index;
    for (int lane = 0; lane < TRC_LANES; lane += 5)
        for (int row = 0; row < 4; row++) {
            const int32_t entry =
                first[lane] + row % 2 * lookup->grid.steps[0] + row / 2 * lookup->grid.steps[1];
            __builtin_prefetch(lookup->levels + entry, 0, 2);
            if (lookup->labels)
                __builtin_prefetch(lookup->labels + entry, 0, 2);
        }
}

/* Blends the overlay's part of `slab`, for the active packets that are in `set`. */
TRC_COLD void blend_overlay_slab(compositor *c, packet_set set, int slab)
{
    packet_list list;
    int count = 0;
    for (int i = 0; i < c->active.count; i++)
        append_if(&list, &count, c->active.items[i], set >> c->active.items[i] & 1);
    for (int i = 0; i < count; i++)
        prefetch_overlay(c, list.items[i], (float)slab + 2.5F);
    c->tile.overlaid = 0;
    for (int done = 0; done < count; done += BATCH)
        blend_overlay(c->frame, &c->tile, list.items + done,
                      count - done < BATCH ? count - done : BATCH, slab);
}

TRC_INLINE void prefetch_slices(const compositor *c, packet_set set, int first, int end,
                                bool floats)
{
    for (int t = first; set && t < end; t++)
        prefetch_slice(c->frame->face, &c->slices, &c->tile, set, t, floats);
}

/* Marches the tile through the volume. The next layer's slices are prefetched while the current
 * layer is composited. */
TRC_INLINE void march(compositor *c, variant variant)
{
    layer now = find_layer(c, c->frame->face->first_slab);
    prefetch_slices(c, now.found, now.first, now.end + 2, variant.floats);
    while (now.found) {
        layer next = find_layer(c, now.end);
        bool adjacent = next.first == now.end;
        enter_layer(c, now.found & c->tile.alive, now.first, variant);
        prefetch_slices(c, adjacent ? next.found & ~now.found : next.found, next.first,
                        next.first + 2, variant.floats);
        packet_set overlaid = c->frame->overlay.levels ? find_overlaid(c, now) : 0;
        c->tile.overlaid = 0;
        for (int slab = now.first; slab < now.end && c->active.count > 0; slab++) {
            int ahead = next.first + 2 + slab - now.first;
            prefetch_slices(c, next.found, ahead, ahead + 1, variant.floats);
            if (overlaid)
                blend_overlay_slab(c, overlaid, slab);
            sample_slab(c, slab, variant);
            sort_packets(c, slab, variant);
            blend_slab(c, slab, variant);
        }
        leave_layer(c);
        c->tile.sampled = adjacent ? c->tile.sampled : 0;
        now = next;
    }
}

/* Calls march() with constant arguments, so that each variant is compiled separately. */
TRC_INLINE void march_voxels(compositor *c, bool floats)
{
    int steps = c->frame->face->steps;
    if (c->frame->view->nearest)
        march(c, (variant){floats, true, steps});
    else if (steps == 1)
        march(c, (variant){floats, false, 1});
    else if (steps == 2)
        march(c, (variant){floats, false, 2});
    else if (steps == 3)
        march(c, (variant){floats, false, 3});
    else
        march(c, (variant){floats, false, TRC_MAX_SLAB_STEPS});
}

/* Returns the packets of a tile that the warp will read. */
static packet_set find_needed(const trc_cubemap_face *face, const int first_ray[2])
{
    const double margin = 1.5; /* in rays; enough for bilinear interpolation */
    double span[2];
    if (!trc_polygon_span(&face->rays, first_ray[1] - margin,
                          first_ray[1] + TILE_HEIGHT - 1 + margin, span))
        return 0;
    packet_set needed = 0;
    for (int column = 0; column < PACKET_COLUMNS; column++) {
        int first = first_ray[0] + 4 * column;
        needed |= (packet_set)(first + 3 + margin >= span[0] && first - margin <= span[1])
                  << column;
    }
    for (int row = 1; row < PACKET_ROWS; row++)
        needed |= needed << PACKET_COLUMNS;
    return needed;
}

static void composite_rays(const trc_frame *frame, int column, int row)
{
    compositor c;
    c.frame = frame;
    c.slices = open_slices(frame);

    c.tile.first_ray[0] = column;
    c.tile.first_ray[1] = row;
    c.tile.alive = find_needed(frame->face, c.tile.first_ray);
    c.tile.started = c.tile.sampled = 0;
    for (int i = 0; i < PACKETS; i++)
        c.tile.overlay_slices[i] = INT_MIN;
    if (frame->voxels->floats)
        march_voxels(&c, true);
    else
        march_voxels(&c, false);
    for (unsigned index = 0; index < PACKETS; index++) {
        if (c.tile.started >> index & 1)
            store_packet(frame, &c.tile, index);
        else
            clear_packet(frame, &c.tile, index);
    }
}

static void classify_rays(const trc_frame *frame, int column, int row)
{
    tile tile;
    tile.first_ray[0] = column;
    tile.first_ray[1] = row;
    for (unsigned index = 0; index < PACKETS; index++) {
        ray_bundle rays = packet_rays(frame->face, &tile, index);
        trc_ints words[4];
        trc_gather_records(frame->colors, sizeof(uint64_t),
                           trc_to_ints(rays.numbers[1]) * frame->face->size[0] +
                               trc_to_ints(rays.numbers[0]),
                           words);
        tile.packets[index].color =
            (trc_vectors){.x = (trc_floats)words[0], .y = (trc_floats)words[1]};
        classify_projection(frame, &tile.packets[index]);
        finish_packet(frame, &tile, index);
    }
}

/* Calls `work` on tile `item`, in two halves if the vectors are too narrow to take it whole. */
static void split_tile(const trc_frame *frame, int item, void (*work)(const trc_frame *, int, int))
{
    int across = frame->face->size[0] / TRC_SHEAR_TILE_WIDTH;
    for (int row = 0; row < TRC_SHEAR_TILE_HEIGHT; row += TILE_HEIGHT)
        work(frame, item % across * TRC_SHEAR_TILE_WIDTH,
             item / across * TRC_SHEAR_TILE_HEIGHT + row);
}

void TRC_KERNEL(trc_classify_tile)(const void *job, int item)
{
    split_tile(job, item, classify_rays);
}

void TRC_KERNEL(trc_composite_tile)(const void *job, int item)
{
    split_tile(job, item, composite_rays);
}
