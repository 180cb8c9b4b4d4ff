/* Elastic relaxation. Each free node moves towards the mean of its neighbours, weighted by the
 * stiffness of the links, as far as those links allow. Linked nodes never move at once (red-black
 * Gauss-Seidel), so no limit is ever passed. */
#include "chainmail/lanes.h"

#include <math.h>

enum { MOST_VECTORS = (TRC_MAX_VOLUME_SIDE + 2 * TRC_BRICK_WIDTH) / TRC_LANES };

/* A shift below this fraction of a voxel is not made, so that motion has an edge. */
static const float NEGLIGIBLE = 2e-3F;

/* What links ask of their nodes' shifts. */
typedef struct demand {
    trc_floats pull, weight, least, most;
} demand;

typedef struct row_job {
    const trc_lattice *lattice;
    int axis;
    float lengths[3], overshoot, negligible;
} row_job;

TRC_INLINE trc_floats link_limit(const row_job *job, int limit, ptrdiff_t node, int direction)
{
    const float *half = job->lattice->limits[limit] + node;
    return (trc_load(half) + trc_load(half + trc_step(job->lattice, direction))) *
           job->lengths[direction / 2];
}

/* `ahead` is the neighbours' displacement less the nodes'. */
TRC_INLINE void add_link(const row_job *job, ptrdiff_t node, trc_ints links, int direction,
                         trc_floats ahead, demand *asked)
{
    bool lengthwise = direction / 2 == job->axis;
    int above = !lengthwise ? TRC_SHEAR : direction % 2 ? TRC_STRETCH : TRC_COMPRESSION;
    trc_floats up = link_limit(job, above, node, direction);
    trc_floats down = lengthwise ? link_limit(job, !above, node, direction) : up;
    trc_mask linked = trc_has(links, 1 << direction);
    trc_floats weight = trc_keep(linked, trc_reciprocal(up + down + job->negligible));
    asked->pull += weight * ahead;
    asked->weight += weight;
    asked->least = trc_select(linked, trc_max(asked->least, ahead - up), asked->least);
    asked->most = trc_select(linked, trc_min(asked->most, ahead + down), asked->most);
}

/* Shifts the free nodes at even or at odd x. `values` has the row's displacements. */
TRC_INLINE trc_floats shift(const row_job *job, ptrdiff_t node, const float *values, demand asked,
                            trc_mask chosen, uint32_t *shifted)
{
    trc_ints links = trc_load_bytes(job->lattice->links + node);
    trc_floats here = trc_load(values);
    add_link(job, node, links, 0, trc_load(values - 1) - here, &asked);
    add_link(job, node, links, 1, trc_load(values + 1) - here, &asked);
    trc_floats by = job->overshoot * asked.pull * trc_reciprocal(asked.weight);
    by = trc_min(asked.most, trc_max(asked.least, by)); /* NaN without links */
    chosen &= trc_less(trc_splat(job->negligible), trc_abs(by));
    *shifted |= trc_bits(chosen);
    return trc_select(chosen, here + by, here);
}

TRC_INLINE demand across_rows(const row_job *job, ptrdiff_t node, const float *values)
{
    trc_ints links = trc_load_bytes(job->lattice->links + node);
    demand asked = {.least = trc_splat(-INFINITY), .most = trc_splat(INFINITY)};
#pragma GCC unroll 4
    for (int direction = 2; direction < TRC_DIRECTIONS; direction++)
        add_link(job, node, links, direction,
                 trc_load(values + trc_step(job->lattice, direction)) - trc_load(values), &asked);
    return asked;
}

/* One row through `count` bricks from `brick` on. Even nodes go to a copy, and odd ones from that
 * back, so that no load waits for the store before it. */
TRC_INLINE void relax_run(const trc_relaxation *relaxation, const row_job *job, ptrdiff_t first,
                          int brick, int count)
{
    enum { EACH = TRC_BRICK_WIDTH / TRC_LANES };
    const trc_motion *motion = relaxation->motion;
    float *values = motion->along[job->axis] + first;
    demand asked[MOST_VECTORS];
    trc_floats copy[MOST_VECTORS + 2];
    uint32_t free[MOST_VECTORS], shifted[MOST_VECTORS];
    trc_mask odd = trc_has(trc_lane_numbers(), 1);
    copy[0] = trc_splat(values[-1]);
    copy[count * EACH + 1] = trc_splat(values[count * TRC_BRICK_WIDTH]);
    for (int i = 0; i < count * EACH; i++) {
        ptrdiff_t node = first + i * TRC_LANES;
        trc_mask movable = trc_equal(trc_load_holders(motion, node), trc_splat(TRC_FREE)) &
                           trc_has(trc_load_bytes(job->lattice->links + node), TRC_ALL_LINKS);
        free[i] = trc_bits(movable);
        shifted[i] = 0;
        copy[i + 1] = trc_load(values + i * TRC_LANES);
        if (!free[i])
            continue;
        asked[i] = across_rows(job, node, values + i * TRC_LANES);
        copy[i + 1] =
            shift(job, node, values + i * TRC_LANES, asked[i], movable & ~odd, &shifted[i]);
    }
    for (int i = 0; i < count * EACH; i++) {
        if (!free[i])
            continue;
        trc_store(values + i * TRC_LANES,
                  (trc_ints)shift(job, first + i * TRC_LANES, (const float *)&copy[i + 1], asked[i],
                                  trc_mask_of(free[i]) & odd, &shifted[i]));
        relaxation->stirred[brick + i / EACH] |= (shifted[i] != 0) << job->axis;
        motion->moved[brick + i / EACH] |= (shifted[i] != 0) << job->axis;
    }
}

TRC_INLINE void relax_bricks(const trc_relaxation *relaxation, int axis, int first, int end)
{
    const trc_lattice *lattice = relaxation->motion->lattice;
    row_job job = {
        lattice,
        axis,
        {trc_link_length(lattice, 0), trc_link_length(lattice, 1), trc_link_length(lattice, 2)},
        relaxation->overshoot,
        NEGLIGIBLE * (float)lattice->spacing[axis]};
    for (int brick = first; brick < end; brick++) {
        int count = 0;
        while (brick + count < end && relaxation->restless[brick + count] >> axis & 1)
            count++;
        if (count == 0)
            continue;
        trc_box places = trc_brick_places(lattice, brick);
        for (int row = 0; row < TRC_BRICK_ROWS; row++)
            if ((row + row / TRC_BRICK_SIDE) % 2 == relaxation->colour)
                relax_run(relaxation, &job, trc_brick_row(lattice, places, row), brick, count);
        brick += count;
    }
}

void TRC_KERNEL(trc_relax_layer)(const void *job, int layer)
{
    const trc_relaxation *relaxation = job;
    const int *bricks = relaxation->motion->lattice->bricks;
    for (int row = layer * bricks[1]; row < (layer + 1) * bricks[1]; row++) {
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++)
            relax_bricks(relaxation, axis, row * bricks[0], (row + 1) * bricks[0]);
    }
}
