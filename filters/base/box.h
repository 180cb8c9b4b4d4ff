/* Axis-aligned boxes of integer grid indices, such as those of voxels, nodes or bricks. */
#ifndef TRC_BASE_BOX_H
#define TRC_BASE_BOX_H

#include <stdbool.h>
#include <stddef.h>

/* The indices from `low` up to but not including `high`. A zeroed box is empty. */
typedef struct trc_box {
    int low[3], high[3];
} trc_box;

static inline bool trc_box_is_empty(trc_box box)
{
    return box.low[0] >= box.high[0] || box.low[1] >= box.high[1] || box.low[2] >= box.high[2];
}

static inline trc_box trc_box_of_size(const int size[3])
{
    trc_box box = {{0, 0, 0}, {size[0], size[1], size[2]}};
    return box;
}

static inline trc_box trc_box_intersect(trc_box a, trc_box b)
{
    for (int axis = 0; axis < 3; axis++) {
        a.low[axis] = b.low[axis] > a.low[axis] ? b.low[axis] : a.low[axis];
        a.high[axis] = b.high[axis] < a.high[axis] ? b.high[axis] : a.high[axis];
    }
    return a;
}

/* Returns whether two boxes overlap. Touching is not enough. */
static inline bool trc_boxes_meet(trc_box a, trc_box b)
{
    return !trc_box_is_empty(trc_box_intersect(a, b));
}

/* Returns the smallest box that contains both. An empty box adds nothing. */
static inline trc_box trc_box_unite(trc_box a, trc_box b)
{
    if (trc_box_is_empty(a) || trc_box_is_empty(b))
        return trc_box_is_empty(b) ? a : b;
    for (int axis = 0; axis < 3; axis++) {
        a.low[axis] = b.low[axis] < a.low[axis] ? b.low[axis] : a.low[axis];
        a.high[axis] = b.high[axis] > a.high[axis] ? b.high[axis] : a.high[axis];
    }
    return a;
}

/* Translates a box by `offset` times `sign`, which is 1 or -1. */
static inline trc_box trc_box_shift(trc_box box, const int offset[3], int sign)
{
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] += sign * offset[axis];
        box.high[axis] += sign * offset[axis];
    }
    return box;
}

/* Moves every side outwards by `margin`. */
static inline trc_box trc_box_grow(trc_box box, int margin)
{
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] -= margin;
        box.high[axis] += margin;
    }
    return box;
}

/* Returns whether the box contains the index `at`. */
static inline bool trc_box_holds(trc_box box, const int at[3])
{
    return at[0] >= box.low[0] && at[1] >= box.low[1] && at[2] >= box.low[2] &&
           at[0] < box.high[0] && at[1] < box.high[1] && at[2] < box.high[2];
}

/* Returns the number of indices in the box. */
static inline size_t trc_box_count(trc_box box)
{
    if (trc_box_is_empty(box))
        return 0;
    return (size_t)(box.high[0] - box.low[0]) * (size_t)(box.high[1] - box.low[1]) *
           (size_t)(box.high[2] - box.low[2]);
}

/* Returns whether `box` contains all of `part`. Every box contains an empty one. */
static inline bool trc_box_covers(trc_box box, trc_box part)
{
    return trc_box_count(trc_box_intersect(box, part)) == trc_box_count(part);
}

/* Returns the offset of `at` in an array that covers the box, with x varying fastest. */
static inline size_t trc_box_index(trc_box box, const int at[3])
{
    size_t row = (size_t)(at[2] - box.low[2]) * (size_t)(box.high[1] - box.low[1]) +
                 (size_t)(at[1] - box.low[1]);
    return row * (size_t)(box.high[0] - box.low[0]) + (size_t)(at[0] - box.low[0]);
}

/* Loops over the box with x varying fastest, and declares `int at[3]` for the index. */
// NOLINTBEGIN(bugprone-macro-parentheses): `at` is declared here
#define TRC_FOR_BOX(at, box)                                                                       \
    for (int at[3] = {0, 0, (box).low[2]}; at[2] < (box).high[2]; at[2]++)                         \
        for (at[1] = (box).low[1]; at[1] < (box).high[1]; at[1]++)                                 \
            for (at[0] = (box).low[0]; at[0] < (box).high[0]; at[0]++)
// NOLINTEND(bugprone-macro-parentheses)

#endif
