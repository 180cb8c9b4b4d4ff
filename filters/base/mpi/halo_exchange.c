#include "base/mpi/halo_exchange.h"

#include <string.h>

/* The voxels that one rank has, and those that it asks for. */
typedef struct rank_boxes {
    trc_box held, wanted;
} rank_boxes;

/* The exchange of one array: either the voxels or their flags. */
typedef struct transfer {
    trc_ranks *ranks;
    const rank_boxes *boxes; /* one for each rank */
    const char *source;      /* NULL stands for zeros */
    char *target;
    char *slice; /* staging memory for one message */
    size_t size; /* in bytes, for each voxel */
} transfer;

static size_t slice_area(trc_box box)
{
    box.high[2] = box.low[2] + 1;
    return trc_box_count(box);
}

/* Copies `box` from an array that covers `from` to one that covers `to`. */
static void copy_box(trc_box box, const char *source, trc_box from, char *target, trc_box to,
                     size_t size)
{
    size_t bytes = size * (box.high[0] - box.low[0]);
    box.high[0] = box.low[0] + 1;
    TRC_FOR_BOX (at, box) {
        char *row = target + size * trc_box_index(to, at);
        if (source)
            memcpy(row, source + size * trc_box_index(from, at), bytes);
        else
            memset(row, 0, bytes);
    }
}

/* Moves the voxels that rank `from` holds and rank `to` wants, one slice to a message. Both ranks
 * call it. */
static void transfer_overlap(const transfer *t, int from, int to)
{
    trc_box held = t->boxes[from].held, wanted = t->boxes[to].wanted;
    trc_box box = trc_box_intersect(held, wanted), slice = box;
    if (trc_box_is_empty(box))
        return;
    if (from == to) {
        copy_box(box, t->source, held, t->target, wanted, t->size);
        return;
    }
    for (; slice.low[2] < box.high[2]; slice.low[2]++) {
        slice.high[2] = slice.low[2] + 1;
        size_t bytes = t->size * trc_box_count(slice);
        if (from == t->ranks->rank) {
            copy_box(slice, t->source, held, t->slice, slice, t->size);
            t->ranks->send(t->ranks->context, to, t->slice, bytes);
        } else {
            t->ranks->receive(t->ranks->context, from, t->slice, bytes);
            copy_box(slice, t->slice, slice, t->target, wanted, t->size);
        }
    }
}

/* Every rank goes through its pairs in the same global order, so blocking sends cannot deadlock. */
static void exchange(const transfer *t)
{
    for (int peer = 0, own = t->ranks->rank; peer < t->ranks->count; peer++) {
        int lower = peer < own ? peer : own, higher = peer + own - lower;
        transfer_overlap(t, lower, higher);
        if (peer != own)
            transfer_overlap(t, higher, lower);
    }
}

/* Tells every rank the boxes of all, and checks that the wanted voxels are held somewhere. It ends
 * with a barrier, so that the exchange starts only if no rank has failed. */
static trc_status gather_boxes(trc_ranks *ranks, rank_boxes own, rank_boxes *boxes,
                               trc_error *error)
{
    memset(boxes, 0, ranks->count * sizeof *boxes);
    boxes[ranks->rank] = own;
    TRC_TRY(trc_ranks_reduce(ranks, TRC_BITWISE_OR, boxes, ranks->count * sizeof *boxes, error));
    size_t offered = 0;
    for (int rank = 0; rank < ranks->count; rank++)
        offered += trc_box_count(trc_box_intersect(boxes[rank].held, own.wanted));
    if (offered < trc_box_count(own.wanted))
        return trc_fail(error, TRC_INVALID,
                        "The ranks' pieces leave a gap in the image. Apply Resample To Image.");
    return trc_ranks_meet(ranks, error);
}

trc_status trc_exchange_halo(const trc_volume *volume, trc_box wanted, trc_buffer *memory,
                             trc_volume *part, trc_error *error)
{
    *part = *volume;
    trc_ranks *ranks = volume->ranks;
    if (!ranks)
        return TRC_OK;
    if (trc_box_covers(volume->held, wanted))
        wanted = (trc_box){0};
    size_t size = trc_scalar_size(volume->type) * volume->components, count = trc_box_count(wanted);
    size_t areas[2] = {slice_area(volume->held), slice_area(wanted)};
    /* `memory` has these four parts, in this order. The voxels start on a cache line. */
    size_t boxes_bytes = (ranks->count * sizeof(rank_boxes) + 63) / 64 * 64;
    size_t voxel_bytes = count * size, flag_bytes = volume->hiding_flags ? count : 0;
    size_t staging_bytes = size * areas[areas[1] > areas[0]];
    TRC_TRY(trc_buffer_reserve(memory, 1, boxes_bytes + voxel_bytes + flag_bytes + staging_bytes,
                               "this rank's share of the volume", error));
    TRC_TRY(gather_boxes(ranks, (rank_boxes){volume->held, wanted}, memory->data, error));
    char *target = memset((char *)memory->data + boxes_bytes, 0, voxel_bytes + flag_bytes);
    char *staging = target + voxel_bytes + flag_bytes;
    exchange(&(transfer){ranks, memory->data, volume->voxels, target, staging, size});
    if (volume->hiding_flags)
        exchange(&(transfer){ranks, memory->data, (const char *)volume->flags, target + voxel_bytes,
                             staging, 1});
    if (count) {
        part->held = wanted;
        part->voxels = target;
        part->flags = flag_bytes ? (const uint8_t *)target + voxel_bytes : NULL;
    }
    return TRC_OK;
}
