#include "shearwarp/distribute/sort_last.h"

#include "shearwarp/distribute/packed_rows.h"
#include "shearwarp/distribute/partition_planes.h"

#include <omp.h>
#include <string.h>

static int count_parcels(const trc_parcels *parcels)
{
    return parcels->frame->face->size[1] / TRC_TILE_HEIGHT;
}

static size_t send_parcels(const trc_parcels *parcels, const trc_ranks *ranks, int peer)
{
    int count = count_parcels(parcels);
    size_t *starts = parcels->starts, slot = trc_parcel_size(parcels->frame->face);
    trc_for_each(count, TRC_DISPATCH(trc_pack_parcel, parcels->frame->simd), parcels,
                 (trc_progress){0}, NULL);
    starts[0] = 0;
    for (int i = 0; i < count; i++) {
        memmove(parcels->bytes + starts[i], parcels->bytes + i * slot, starts[i + 1]);
        starts[i + 1] += starts[i];
    }
    ranks->send(ranks->context, peer, starts, (count + 1) * sizeof *starts);
    ranks->send(ranks->context, peer, parcels->bytes, starts[count]);
    return (count + 1) * sizeof *starts + starts[count];
}

static void receive_parcels(const trc_parcels *parcels, const trc_ranks *ranks, int peer)
{
    int count = count_parcels(parcels);
    ranks->receive(ranks->context, peer, parcels->starts, (count + 1) * sizeof *parcels->starts);
    ranks->receive(ranks->context, peer, parcels->bytes, parcels->starts[count]);
    trc_for_each(count, TRC_DISPATCH(trc_blend_parcel, parcels->frame->simd), parcels,
                 (trc_progress){0}, NULL);
}

static size_t climb(trc_parcels *parcels, const trc_sharing *sharing, const trc_ranks *ranks)
{
    trc_share path[32], halves[2];
    int depth = 0;
    for (path[0] = sharing->whole; path[depth].count > 1; depth++) {
        trc_halve(&path[depth], halves);
        path[depth + 1] = halves[ranks->rank >= halves[1].first];
    }
    while (depth--) {
        int axis = trc_halve(&path[depth], halves);
        if (ranks->rank == halves[1].first)
            return send_parcels(parcels, ranks, halves[0].first);
        parcels->in_front =
            !trc_lower_is_nearer(parcels->frame->face, sharing, axis, halves[1].space.low[axis]);
        receive_parcels(parcels, ranks, halves[1].first);
    }
    return 0;
}

/* Were it not so, the ranks would not agree on how much is sent. */
static trc_status check_likeness(const trc_parcels *parcels, trc_ranks *ranks, trc_error *error)
{
    const int *size = parcels->frame->face->size;
    double own[3] = {size[0], size[1], 2 * parcels->frame->view->blend + parcels->compressed};
    double ends[6] = {own[0], own[1], own[2], -own[0], -own[1], -own[2]};
    TRC_TRY(trc_ranks_reduce(ranks, TRC_GREATEST, ends, 6, error));
    for (int i = 0; i < 3; i++)
        if (ends[i] != -ends[3 + i])
            return trc_fail(error, TRC_INVALID,
                            "The ranks have different views. Run one build on all machines.");
    return TRC_OK;
}

trc_status trc_blend_ranks(const trc_frame *frame, const trc_sharing *sharing, trc_ranks *ranks,
                           trc_buffer *memory, double *sent_bytes, trc_error *error)
{
    atomic_bool damaged = false;
    trc_parcels parcels = {.frame = frame,
                           .compressed = frame->view->compress && trc_can_compress(),
                           .damaged = &damaged};
    size_t count = count_parcels(&parcels), starts = (count + 1) * sizeof *parcels.starts;
    size_t scratch = omp_get_max_threads() * trc_scratch_size(frame->face);
    TRC_TRY(trc_buffer_reserve(memory, 1, scratch + starts + count * trc_parcel_size(frame->face),
                               "the other ranks' images", error));
    parcels.scratch = memory->data;
    parcels.starts = (size_t *)(parcels.scratch + scratch);
    parcels.bytes = parcels.scratch + scratch + starts;
    TRC_TRY(check_likeness(&parcels, ranks, error));
    if (ranks->rank < sharing->whole.count)
        *sent_bytes += (double)climb(&parcels, sharing, ranks);
    return damaged ? trc_fail(error, TRC_INVALID, "An image arrived damaged. Check the network.")
                   : TRC_OK;
}
