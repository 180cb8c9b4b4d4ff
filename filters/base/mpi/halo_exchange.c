#include "base/mpi/halo_exchange.h"

#include <string.h>

typedef struct stock {
    trc_box held, wanted;
} stock;

/* One array on its way: the voxels, or their flags. */
typedef struct transfer {
    trc_ranks *ranks;
    const stock *stocks;
    const char *source; /* NULL stands for zeros */
    char *target, *slice;
    size_t size; /* of an item */
} transfer;

static size_t slice_area(trc_box box)
{
    box.high[2] = box.low[2] + 1;
    return trc_box_count(box);
}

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

static void deliver(const transfer *t, int from, int to)
{
    trc_box held = t->stocks[from].held, wanted = t->stocks[to].wanted;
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

/* All ranks take their pairs in one order, so none waits for another that waits for it. */
static void exchange(const transfer *t)
{
    for (int peer = 0, own = t->ranks->rank; peer < t->ranks->count; peer++) {
        int lower = peer < own ? peer : own, higher = peer + own - lower;
        deliver(t, lower, higher);
        if (peer != own)
            deliver(t, higher, lower);
    }
}

static trc_status take_stock(trc_ranks *ranks, stock own, stock *stocks, trc_error *error)
{
    memset(stocks, 0, ranks->count * sizeof *stocks);
    stocks[ranks->rank] = own;
    TRC_TRY(trc_ranks_reduce(ranks, TRC_BITWISE_OR, stocks, ranks->count * sizeof *stocks, error));
    size_t offered = 0;
    for (int rank = 0; rank < ranks->count; rank++)
        offered += trc_box_count(trc_box_intersect(stocks[rank].held, own.wanted));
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
    size_t list = (ranks->count * sizeof(stock) + 63) / 64 * 64, voxels = count * size;
    size_t flags = volume->hiding_flags ? count : 0, slice = size * areas[areas[1] > areas[0]];
    TRC_TRY(trc_buffer_reserve(memory, 1, list + voxels + flags + slice,
                               "this rank's share of the volume", error));
    TRC_TRY(take_stock(ranks, (stock){volume->held, wanted}, memory->data, error));
    char *target = memset((char *)memory->data + list, 0, voxels + flags);
    char *spare = target + voxels + flags;
    exchange(&(transfer){ranks, memory->data, volume->voxels, target, spare, size});
    if (volume->hiding_flags)
        exchange(&(transfer){ranks, memory->data, (const char *)volume->flags, target + voxels,
                             spare, 1});
    if (count) {
        part->held = wanted;
        part->voxels = target;
        part->flags = flags ? (const uint8_t *)target + voxels : NULL;
    }
    return TRC_OK;
}
