/* Writes the state of the nodes in the form that users see. */
#include "chainmail/displacement/lanes.h"

#include <math.h>

enum { STRAIN = 3, TIMESTAMP, COLUMNS, WIDEST = TRC_MAX_VOLUME_SIDE + 2 * TRC_BRICK_WIDTH };

typedef struct sources {
    float to_world[3][3];
    /* The timestamps that dragged anything, and how far. */
    const trc_timestamps *stamps[3 * TRC_MAX_PULLS];
    float moves[3 * TRC_MAX_PULLS];
    int count;
} sources;

static void find_sources(const trc_motion *motion, sources *found)
{
    const trc_lattice *lattice = motion->lattice;
    found->count = 0;
    for (int axis = 0; axis < 3; axis++) {
        for (int row = 0; row < 3; row++)
            found->to_world[row][axis] =
                (float)(lattice->scan.index_to_world.m[row][axis] / lattice->spacing[axis]);
        for (int pull = 0; pull < motion->retractor_count; pull++) {
            const trc_retractor *retractor = &motion->retractors[pull];
            float move = retractor->achieved[axis];
            found->stamps[found->count] =
                retractor->stamps[trc_equivalent_direction(lattice, 2 * axis + (move > 0))];
            found->moves[found->count] = fabsf(move);
            found->count += move != 0;
        }
    }
}

TRC_INLINE trc_floats squared_strain(const trc_motion *motion, ptrdiff_t node, trc_ints links,
                                     int axes)
{
    trc_floats most = {0};
#pragma GCC unroll 6
    for (int direction = 0; direction < TRC_DIRECTIONS; direction++) {
        trc_floats squares = {0};
        float scale = 1 / trc_link_length(motion->lattice, direction / 2);
        for (int axis = 0; axis < 3; axis++) {
            const float *along = motion->along[axis] + node;
            if (!(axes >> axis & 1))
                continue;
            trc_floats shift =
                scale * (trc_load(along + trc_step(motion->lattice, direction)) - trc_load(along));
            squares += shift * shift;
        }
        most = trc_max(most, trc_keep(trc_has(links, 1 << direction), squares));
    }
    return most;
}

/* `axes` are those with any motion nearby. */
TRC_INLINE void describe(const trc_motion *motion, const sources *from, ptrdiff_t node, int axes,
                         trc_floats columns[COLUMNS])
{
    trc_ints links = trc_load_bytes(motion->lattice->links + node);
    trc_mask tissue = trc_has(links, TRC_IS_TISSUE);
    for (int column = 0; column < COLUMNS; column++)
        columns[column] = trc_splat(column == TIMESTAMP ? INFINITY : 0);
    if (!axes || !trc_any(tissue))
        return;
    for (int axis = 0; axis < 3; axis++)
        for (int row = 0; axes >> axis & 1 && row < 3; row++)
            columns[row] +=
                from->to_world[row][axis] * trc_keep(tissue, trc_load(motion->along[axis] + node));
    columns[STRAIN] = squared_strain(motion, node, links, axes);
    trc_mask grabbed = trc_less(trc_splat(TRC_PINNED), trc_load_holders(motion, node));
    trc_floats earliest = trc_select(grabbed, trc_splat(0), trc_splat(INFINITY));
    for (int i = 0; i < from->count; i++) {
        if (!from->stamps[i]->reached[node / TRC_BRICK_WIDTH])
            continue;
        trc_floats time = trc_load_times(from->stamps[i], node);
        earliest = trc_select(trc_less(time, trc_splat(from->moves[i])), trc_min(time, earliest),
                              earliest);
    }
    columns[TIMESTAMP] = earliest;
}

static void write_row(const trc_report *report, float (*restrict row)[WIDEST], const int place[3],
                      int count)
{
    const trc_lattice *lattice = report->motion->lattice;
    int low = place[0];
    size_t first = trc_box_index(trc_real_places(lattice), place);
    float *restrict displacement = report->nodes->displacement + 3 * first;
    float *restrict strain = report->nodes->strain + first;
    int16_t *restrict tissue = report->nodes->tissue + first;
    const uint8_t *kinds = lattice->kinds + trc_node_at(lattice, place);
    for (int i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++)
            displacement[3 * i + axis] = row[axis][low + i];
    for (int i = 0; i < count; i++)
        strain[i] = sqrtf(row[STRAIN][low + i]);
    for (int i = 0; report->with_air && i < count; i++)
        tissue[i] = (int16_t)(kinds[i] - 1);
    memcpy(report->nodes->timestamp + first, row[TIMESTAMP] + low, count * sizeof(float));
}

void TRC_KERNEL(trc_report_slice)(const void *job, int slice)
{
    const trc_report *report = job;
    const trc_motion *motion = report->motion;
    trc_box box = report->places;
    sources from;
    find_sources(motion, &from);
    float row[COLUMNS][WIDEST];
    int place[3] = {0, 0, box.low[2] + slice};
    for (place[1] = box.low[1]; place[1] < box.high[1]; place[1]++) {
        const uint8_t *kinds =
            motion->lattice->kinds + trc_node_at(motion->lattice, (int[]){0, place[1], place[2]});
        int low = box.low[0], high = box.high[0];
        while (!report->with_air && low < high &&
               !trc_any(trc_has(trc_load_bytes(kinds + low), UINT8_MAX)))
            low += TRC_LANES;
        while (!report->with_air && low < high &&
               !trc_any(trc_has(trc_load_bytes(kinds + high - TRC_LANES), UINT8_MAX)))
            high -= TRC_LANES;
        for (place[0] = low & -TRC_LANES; place[0] < high; place[0] += TRC_LANES) {
            trc_floats columns[COLUMNS];
            describe(motion, &from, trc_node_at(motion->lattice, place),
                     motion->near_motion[trc_brick_at(motion->lattice, place)], columns);
            for (int column = 0; column < COLUMNS; column++)
                trc_store(row[column] + place[0], (trc_ints)columns[column]);
        }
        place[0] = low;
        if (low < high)
            write_row(report, row, place, high - low);
    }
}
