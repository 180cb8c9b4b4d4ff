/* The shear: composites the slices, front to back, into one tile of the intermediate image. */
#include "shearwarp/blending.h"
#include "shearwarp/skipping.h"

/* Constants in each build of the loops below, so that the compiler leaves out the rest. */
typedef struct variant {
    bool floats, nearest;
    int steps;
} variant;

typedef struct compositor {
    tile tile;
    plane slice_planes[2]; /* on the last even and odd slices */
    plane step_planes[TRC_MOST_STEPS];
    slab_values values[PACKETS + 1];         /* in the order of `visible` */
    contribution contributions[PACKETS + 1]; /* in the order of `lit` */
    packet_list active;                      /* passing occupied bricks */
    packet_list visible; /* of those, with values that the maps may show in this slab */
    packet_list lit;     /* of those, with opacity */
    const trc_frame *frame;
    slices slices;
    blender blender;
} compositor;

TRC_INLINE void sample_first_slice(compositor *c, const packet_list *list, int t, variant variant)
{
    const slices slices = c->slices;
    ptrdiff_t slice = slice_offset(&slices, t);
    for (int i = 0, count = list->count; i < count; i++) {
        footprint at = find_footprint(&slices, &c->slice_planes[t & 1], list->items[i]);
        c->tile.packets[list->items[i]].value =
            to_bins(&slices, sample_slice(&slices, &at, slice, variant.floats));
    }
}

/* How far through the slab a step samples: at its end, or for nearest voxels in its middle. */
TRC_INLINE float step_fraction(int step, variant variant)
{
    return ((float)step + (variant.nearest ? 0.5F : 1)) / (float)variant.steps;
}

TRC_INLINE trc_floats sample_step(const compositor *c, const slices *slices, unsigned index,
                                  int slab, const ptrdiff_t sides[2], int step, variant variant)
{
    bool on_slice = !variant.nearest && step == variant.steps - 1;
    const plane *plane = on_slice ? &c->slice_planes[~slab & 1] : &c->step_planes[step];
    footprint at = find_footprint(slices, plane, index);
    float fraction = step_fraction(step, variant);
    if (on_slice || variant.nearest)
        return sample_slice(slices, &at, sides[fraction > 0.5F], variant.floats);
    return trc_lerp(sample_slice(slices, &at, sides[0], variant.floats),
                    sample_slice(slices, &at, sides[1], variant.floats), trc_splat(fraction));
}

/* Also drops the packets whose rays have all ended. */
TRC_INLINE void sample_slab(compositor *c, int slab, variant variant)
{
    const slices slices = c->slices;
    const trc_face *face = c->frame->face;
    locate_plane(face, &slices, &c->tile, (float)slab + 1, false, variant.floats,
                 &c->slice_planes[~slab & 1]);
    for (int step = 0; step < variant.steps - !variant.nearest; step++)
        locate_plane(face, &slices, &c->tile, (float)slab + step_fraction(step, variant),
                     variant.nearest, variant.floats, &c->step_planes[step]);

    ptrdiff_t sides[2] = {slice_offset(&slices, slab), slice_offset(&slices, slab + 1)};
    trc_floats lowest_visible = trc_splat(c->frame->transfer->lowest_visible);
    trc_floats highest_visible = trc_splat(c->frame->transfer->highest_visible);
    int active = 0, visible = 0;
    for (int i = 0, count = c->active.count; i < count; i++) {
        unsigned index = c->active.items[i];
        packet *packet = &c->tile.packets[index];
        slab_values *values = &c->values[visible];
        trc_floats value = values->ends[0] = packet->value, low = trc_splat(INFINITY), high = -low;
        if (!variant.nearest) {
            low = variant.floats ? trc_min(value, low) : value;
            high = variant.floats ? trc_max(value, high) : value;
        }
        for (int step = 0; step < variant.steps; step++) {
            value = to_bins(&slices, sample_step(c, &slices, index, slab, sides, step, variant));
            values->ends[step + 1] = value;
            low = trc_min(value, low);
            high = trc_max(value, high);
        }
        packet->value = value;
        trc_mask running = trc_less(trc_splat((float)slab), packet->exit);
        append_if(
            &c->visible, &visible, index,
            trc_any(running & trc_less(low, highest_visible) & trc_less(lowest_visible, high)));
        append_if(&c->active, &active, index, trc_any(running));
    }
    c->active.count = active;
    c->visible.count = visible;
}

/* Takes the gradient on slice `t` for the packets that lack it. */
TRC_INLINE void sample_gradients(compositor *c, const packet_list *list, int t, variant variant)
{
    packet_list lacking;
    int count = 0;
    for (int i = 0; i < list->count; i++)
        append_if(&lacking, &count, list->items[i], c->tile.gradient_slice[list->items[i]] < t);
    const slices slices = c->slices;
    ptrdiff_t around[3] = {slice_offset(&slices, t - 1), slice_offset(&slices, t),
                           slice_offset(&slices, t + 1)};
    for (int i = 0; i < count; i++) {
        unsigned index = lacking.items[i];
        footprint at = find_footprint(&slices, &c->slice_planes[t & 1], index);
        c->tile.packets[index].gradients[t & 1] =
            sample_gradient(&slices, &at, around, variant.floats);
        c->tile.gradient_slice[index] = t;
    }
}

TRC_INLINE void classify_slab(compositor *c, int slab, variant variant)
{
    const blender blender = c->blender;
    bool by_gradient = c->frame->transfer->gradient_opacity.count > 0,
         depth = c->frame->view->depth;
    int lit = 0;
    for (int i = 0, count = c->visible.count; i < count; i++) {
        unsigned index = c->visible.items[i];
        packet *packet = &c->tile.packets[index];
        trc_floats transparency = packet->transparency;
        contribution added = {0};
        for (int step = 0; step < variant.steps; step++) {
            float middle = ((float)step + 0.5F) / (float)variant.steps;
            trc_floats density = packet->step_weight;
            if (by_gradient)
                density *= gradient_factor(c->frame, &blender,
                                           gradient_in_slab(packet, slab, trc_splat(middle)));
            segment segment = clip_step(packet, &c->values[i], slab, step, variant.steps,
                                        variant.nearest, variant.floats);
            absorb(&blender, segment, density, middle, &transparency, &added);
        }
        trc_mask seen = trc_less(trc_splat(0), added.opacity);
        if (depth)
            note_extent(packet, seen, slab);
        packet->transparency = transparency;
        packet->exit = trc_select(trc_less(transparency, trc_splat(blender.opaque_limit)),
                                  trc_splat(-INFINITY), packet->exit);
        c->contributions[lit] = added;
        append_if(&c->lit, &lit, index, trc_any(seen));
    }
    c->lit.count = lit;
}

TRC_INLINE void composite_slab(compositor *c, int slab, variant variant)
{
    const trc_frame *frame = c->frame;
    if (frame->transfer->gradient_opacity.count > 0)
        for (int t = slab; t <= slab + 1; t++)
            sample_gradients(c, &c->visible, t, variant);
    classify_slab(c, slab, variant);
    bool shade = frame->view->shade;
    if (shade)
        for (int t = slab; t <= slab + 1; t++)
            sample_gradients(c, &c->lit, t, variant);
    const blender blender = c->blender;
    for (int i = 0, count = c->lit.count; i < count; i++) {
        unsigned index = c->lit.items[i];
        const contribution *added = &c->contributions[i];
        trc_vectors color =
            shade ? shade_slab(frame, &blender, &c->tile, index, slab, variant.steps, added)
                  : added->color;
        packet *packet = &c->tile.packets[index];
        packet->color = trc_vectors_add_scaled(packet->color, color, trc_splat(1));
    }
}

TRC_INLINE void project_slab(compositor *c, int slab, variant variant)
{
    const trc_shearwarp_view *view = c->frame->view;
    for (int i = 0; i < c->visible.count; i++) {
        packet *packet = &c->tile.packets[c->visible.items[i]];
        trc_floats covered = packet->color.y;
        for (int step = 0; step < variant.steps; step++)
            project_segment(view->blend,
                            clip_step(packet, &c->values[i], slab, step, variant.steps,
                                      variant.nearest, variant.floats),
                            packet);
        if (view->depth)
            note_extent(packet, trc_less(covered, packet->color.y), slab);
    }
}

TRC_INLINE void list_packets(const uint32_t chosen[PACKET_ROWS], packet_list *list)
{
    int count = 0;
    for (unsigned row = 0; row < PACKET_ROWS; row++)
        if (chosen[row])
            for (unsigned column = 0; column < PACKET_COLUMNS; column++)
                append_if(list, &count, row * PACKET_COLUMNS + column, chosen[row] >> column & 1);
    list->count = count;
}

/* Lists the packets that have work from slice `from` to `to`, and brings them up to the first. */
TRC_INLINE void enter_layer(compositor *c, int from, int to, variant variant)
{
    tile *tile = &c->tile;
    uint32_t found[PACKET_ROWS], behind[PACKET_ROWS];
    find_occupied(c->frame, &c->slices, tile, from, to, found);
    for (unsigned row = 0; row < PACKET_ROWS; row++) {
        behind[row] = found[row] & ~tile->sampled[row];
        tile->sampled[row] = found[row];
    }
    list_packets(found, &c->active);
    packet_list joining;
    list_packets(behind, &joining);
    if (joining.count == 0)
        return;
    for (int i = 0; i < joining.count; i++) {
        unsigned index = joining.items[i], bit = 1U << index % PACKET_COLUMNS;
        if (!(tile->started[index / PACKET_COLUMNS] & bit))
            start_packet(c->frame, tile, index);
        tile->started[index / PACKET_COLUMNS] |= bit;
    }
    locate_plane(c->frame->face, &c->slices, tile, (float)from, false, variant.floats,
                 &c->slice_planes[from & 1]);
    sample_first_slice(c, &joining, from, variant);
}

/* Marks the packets that were dropped in this layer, and says whether any others remain. */
TRC_INLINE bool leave_layer(compositor *c)
{
    tile *tile = &c->tile;
    uint32_t any = 0;
    for (int row = 0; row < PACKET_ROWS; row++)
        tile->alive[row] &= ~tile->sampled[row];
    for (int i = 0; i < c->active.count; i++)
        tile->alive[c->active.items[i] / PACKET_COLUMNS] |= 1U
                                                            << c->active.items[i] % PACKET_COLUMNS;
    for (int row = 0; row < PACKET_ROWS; row++)
        any |= tile->alive[row];
    return any;
}

TRC_INLINE void march(compositor *c, variant variant)
{
    const trc_face *face = c->frame->face;
    for (int slab = face->first_slab; slab < face->end_slab;) {
        int layer_end =
            slab + TRC_BRICK - ((slab + face->direction * face->far_slice) & (TRC_BRICK - 1));
        layer_end = layer_end < face->end_slab ? layer_end : face->end_slab;
        enter_layer(c, slab, layer_end, variant);
        for (; slab < layer_end && c->active.count > 0; slab++) {
            sample_slab(c, slab, variant);
            if (c->visible.count == 0)
                continue;
            if (c->frame->view->blend == TRC_BLEND_COMPOSITE)
                composite_slab(c, slab, variant);
            else
                project_slab(c, slab, variant);
        }
        if (!leave_layer(c))
            return;
        slab = layer_end;
    }
}

TRC_INLINE void march_voxels(compositor *c, bool floats)
{
    int steps = c->frame->face->steps;
    if (c->frame->view->nearest)
        march(c, (variant){floats, true, steps});
    else if (steps == 1)
        march(c, (variant){floats, false, 1});
    else if (steps == 2)
        march(c, (variant){floats, false, 2});
    else
        march(c, (variant){floats, false, steps});
}

/* Only the packets that the warp will read come to life. */
static bool open_tile(const trc_face *face, int item, tile *tile)
{
    int across = face->size[0] / TRC_TILE_WIDTH;
    tile->first_ray[0] = item % across * TRC_TILE_WIDTH;
    tile->first_ray[1] = item / across * TRC_TILE_HEIGHT;
    const double reach = 1.5;
    double span[2];
    uint32_t needed = 0;
    if (trc_polygon_span(&face->rays, tile->first_ray[1] - reach,
                         tile->first_ray[1] + TRC_TILE_HEIGHT - 1 + reach, span))
        for (int column = 0; column < PACKET_COLUMNS; column++) {
            int first = tile->first_ray[0] + 4 * column;
            needed |= (uint32_t)(first + 3 + reach >= span[0] && first - reach <= span[1])
                      << column;
        }
    for (int row = 0; row < PACKET_ROWS; row++) {
        tile->alive[row] = needed;
        tile->started[row] = tile->sampled[row] = 0;
    }
    return needed;
}

void TRC_KERNEL(trc_composite_tile)(const void *job, int item)
{
    const trc_frame *frame = job;
    compositor c;
    c.frame = frame;
    c.slices = open_slices(frame);
    c.blender = (blender){frame->transfer->sums.data, (float)frame->transfer->bins - 0.5F,
                          opaque_limit(frame->view), c.slices.bin_scale};
    if (open_tile(frame->face, item, &c.tile)) {
        if (frame->voxels->floats)
            march_voxels(&c, true);
        else
            march_voxels(&c, false);
    }
    for (unsigned index = 0; index < PACKETS; index++) {
        if (!(c.tile.started[index / PACKET_COLUMNS] >> index % PACKET_COLUMNS & 1)) {
            clear_packet(frame, &c.tile, index);
            continue;
        }
        if (frame->view->blend != TRC_BLEND_COMPOSITE)
            classify_projection(frame, &c.blender, &c.tile.packets[index]);
        finish_packet(frame, &c.tile, index);
    }
}
