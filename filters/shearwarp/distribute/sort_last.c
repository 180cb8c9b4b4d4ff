#include "shearwarp/distribute/sort_last.h"

#include "shearwarp/distribute/packed_rows.h"
#include "shearwarp/distribute/partition_planes.h"

#include <omp.h>
#include <string.h>

static int count_strips(const trc_packed_rows *packed_rows)
{
    return packed_rows->frame->face->size[1] / TRC_SHEAR_TILE_HEIGHT;
}

/* Packs the strips in parallel, closes the gaps between them, and sends them. Returns the bytes
 * sent. */
static size_t send_image(const trc_packed_rows *packed_rows, const trc_ranks *ranks, int peer)
{
    int count = count_strips(packed_rows);
    size_t *starts = packed_rows->starts, slot = trc_packed_strip_bound(packed_rows->frame->face);
    trc_for_each(count, TRC_DISPATCH(trc_pack_strip, packed_rows->frame->simd), packed_rows,
                 (trc_progress){0}, NULL);
    starts[0] = 0;
    for (int i = 0; i < count; i++) {
        memmove(packed_rows->bytes + starts[i], packed_rows->bytes + i * slot, starts[i + 1]);
        starts[i + 1] += starts[i];
    }
    ranks->send(ranks->context, peer, starts, (count + 1) * sizeof *starts);
    ranks->send(ranks->context, peer, packed_rows->bytes, starts[count]);
    return (count + 1) * sizeof *starts + starts[count];
}

static void receive_image(const trc_packed_rows *packed_rows, const trc_ranks *ranks, int peer)
{
    int count = count_strips(packed_rows);
    ranks->receive(ranks->context, peer, packed_rows->starts,
                   (count + 1) * sizeof *packed_rows->starts);
    ranks->receive(ranks->context, peer, packed_rows->bytes, packed_rows->starts[count]);
    trc_for_each(count, TRC_DISPATCH(trc_blend_strip, packed_rows->frame->simd), packed_rows,
                 (trc_progress){0}, NULL);
}

/* Walks from this rank's leaf towards the root. At each node the first rank of the upper half sends
 * its image to the first of the lower half, and is then done. Returns the bytes sent. */
static size_t merge_up_tree(trc_packed_rows *packed_rows, const trc_sharing *sharing,
                            const trc_ranks *ranks)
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
            return send_image(packed_rows, ranks, halves[0].first);
        packed_rows->in_front = !trc_lower_is_nearer(packed_rows->frame->face, sharing, axis,
                                                     halves[1].space.low[axis]);
        receive_image(packed_rows, ranks, halves[1].first);
    }
    return 0;
}

/* Fails unless all ranks have the same image size, blend mode and compression. Otherwise they would
 * disagree about how many bytes are sent. */
static trc_status check_views_agree(const trc_packed_rows *packed_rows, trc_ranks *ranks,
                                    trc_error *error)
{
    const int *size = packed_rows->frame->face->size;
    double own[3] = {size[0], size[1],
                     2 * packed_rows->frame->view->blend + packed_rows->compressed};
    /* One maximum over the ranks finds both the greatest and, negated, the least of each. */
    double extremes[6] = {own[0], own[1], own[2], -own[0], -own[1], -own[2]};
    TRC_TRY(trc_ranks_reduce(ranks, TRC_GREATEST, extremes, 6, error));
    for (int i = 0; i < 3; i++)
        if (extremes[i] != -extremes[3 + i])
            return trc_fail(error, TRC_INVALID,
                            "The ranks have different views. Run one build on all machines.");
    return TRC_OK;
}

trc_status trc_sort_last_composite(const trc_frame *frame, const trc_sharing *sharing,
                                   trc_ranks *ranks, trc_buffer *memory, double *sent_bytes,
                                   trc_error *error)
{
    atomic_bool damaged = false;
    trc_packed_rows packed_rows = {.frame = frame,
                                   .compressed = frame->view->compress && trc_can_compress(),
                                   .damaged = &damaged};
    size_t count = count_strips(&packed_rows), starts = (count + 1) * sizeof *packed_rows.starts;
    size_t scratch = omp_get_max_threads() * trc_strip_scratch_size(frame->face);
    TRC_TRY(trc_buffer_reserve(memory, 1,
                               scratch + starts + count * trc_packed_strip_bound(frame->face),
                               "the other ranks' images", error));
    packed_rows.scratch = memory->data;
    packed_rows.starts = (size_t *)(packed_rows.scratch + scratch);
    packed_rows.bytes = packed_rows.scratch + scratch + starts;
    TRC_TRY(check_views_agree(&packed_rows, ranks, error));
    if (ranks->rank < sharing->whole.count)
        *sent_bytes += (double)merge_up_tree(&packed_rows, sharing, ranks);
    return damaged ? trc_fail(error, TRC_INVALID, "An image arrived damaged. Check the network.")
                   : TRC_OK;
}
