/* Fills one block of an overlay's field. It works in arrays that have the block and its halo, and
 * treats each as one long row. What wraps around lands in the halo, and is not used. */
#include "overlay/read_labels.h"
#include "shearwarp/classify/overlay.h"

enum {
    WIDTH = 64,
    SIDE = TRC_BLOCK_SIDE + 2 * TRC_BLOCK_HALO + 1,
    AREA = WIDTH * SIDE,
    COUNT = AREA * SIDE,
    CORNER = TRC_BLOCK_HALO * (1 + WIDTH + AREA), /* where the block itself starts */
    FRACTION_BITS = 4,                            /* that levels have while they are blurred */
    OPAQUE = UINT8_MAX << FRACTION_BITS
};

typedef struct block {
    const trc_overlay_blocks *job;
    trc_box box;
    uint16_t labels[2][COUNT], own[COUNT], levels[2][COUNT], highest[2][COUNT];
} block;

/* The voxels that one row reads. The others, which lie outside the volume, repeat its edge. */
typedef struct row_span {
    size_t first;
    int before, count;
} row_span;

static int clamp(int index, int low, int high)
{
    return index < low ? low : index < high ? index : high - 1;
}

static row_span find_span(const block *b, int row)
{
    const trc_box held = trc_volume_held(&b->job->source);
    const int offsets[3] = {0, row % SIDE, row / SIDE};
    int wanted[3], at[3];
    for (int axis = 0; axis < 3; axis++) {
        wanted[axis] =
            b->job->voxels->first[axis] + b->box.low[axis] - 1 - TRC_BLOCK_HALO + offsets[axis];
        at[axis] = clamp(wanted[axis], held.low[axis], held.high[axis]);
    }
    return (row_span){trc_box_index(held, at), at[0] > wanted[0] ? at[0] - wanted[0] : 0,
                      clamp(wanted[0] + WIDTH - 1, held.low[0], held.high[0]) - at[0] + 1};
}

static void repeat_edges(row_span span, uint16_t *row)
{
    for (int x = 0; x < span.before; x++)
        row[x] = row[span.before];
    for (int x = span.before + span.count; x < WIDTH; x++)
        row[x] = row[x - 1];
}

static void read_glow(block *b)
{
    const double *range = b->job->field->range, scale = UINT8_MAX / (range[1] - range[0]);
    for (ptrdiff_t number = 0; number < (ptrdiff_t)SIDE * SIDE; number++) {
        const row_span span = find_span(b, (int)number);
        uint16_t *restrict row = b->levels[1] + number * WIDTH;
        double values[WIDTH];
        trc_volume_read_line(&b->job->source, span.first, 1, span.count, values);
        for (int x = 0; x < span.count; x++) {
            const float level = (float)((values[x] - range[0]) * scale + 0.5);
            row[span.before + x] =
                (uint16_t)(int32_t)(level > 0 ? level < UINT8_MAX ? level : UINT8_MAX : 0);
        }
        repeat_edges(span, row);
    }
}

static bool is_uniform(const uint16_t *entries, int count)
{
    return memcmp(entries, entries + 1, (count - 1) * sizeof *entries) == 0;
}

/* Gives each voxel the level of its label, and returns the set of the labels. A hidden label
 * becomes 0, so that it needs no style. */
static trc_label_set read_labels(block *b)
{
    const trc_list *styles = &b->job->field->styles;
    trc_label_set set = {0};
    for (ptrdiff_t number = 0; number < (ptrdiff_t)SIDE * SIDE; number++) {
        const row_span span = find_span(b, (int)number);
        uint16_t *labels = b->labels[0] + number * WIDTH, *levels = b->own + number * WIDTH;
        trc_read_labels(&b->job->source, span.first, span.count, labels + span.before);
        repeat_edges(span, labels);
        for (int first = 0, end = is_uniform(labels, WIDTH) ? WIDTH : 0; first < WIDTH;
             first = end) {
            const uint16_t label = labels[first];
            while (end < WIDTH && labels[end] == label)
                end++;
            set.words[label / 64 % 4] |= 1ULL << label % 64;
            const float level =
                label < styles->count ? ((const trc_overlay_style *)styles->items)[label].level : 0;
            const uint16_t fixed = (uint16_t)((int)(level * UINT8_MAX + 0.5F) << FRACTION_BITS);
            for (int x = first; x < end; x++)
                levels[x] = fixed, labels[x] = fixed ? label : 0;
        }
    }
    return set;
}

/* A binomial filter of five taps, along the axis whose voxels are `step` apart. */
static void blur(const uint16_t *restrict from, ptrdiff_t step, uint16_t *restrict to)
{
    for (ptrdiff_t i = 2 * step; i < COUNT - 2 * step; i++)
        to[i] = (uint16_t)(from[i - 2 * step] + from[i + 2 * step] +
                           4 * (from[i - step] + from[i + step]) + 6 * from[i]) >>
                4;
}

/* Gives each voxel the label with the highest level within the filter's reach, and the nearest of
 * those. */
static void spread(const uint16_t *restrict levels, const uint16_t *restrict labels, ptrdiff_t step,
                   uint16_t *restrict to_levels, uint16_t *restrict to_labels)
{
    const ptrdiff_t offsets[4] = {-step, step, -2 * step, 2 * step};
    for (ptrdiff_t i = 2 * step; i < COUNT - 2 * step; i++) {
        uint16_t level = levels[i], label = labels[i];
#pragma GCC unroll 4
        for (int k = 0; k < 4; k++) {
            const uint16_t other_level = levels[i + offsets[k]], other = labels[i + offsets[k]];
            label = other_level > level ? other : label;
            level = other_level > level ? other_level : level;
        }
        to_levels[i] = level, to_labels[i] = label;
    }
}

/* The level of a translucent label would add to the blurred edge of an opaque one inside it, and
 * make that look larger. So the translucent levels are averaged by themselves, and the higher wins.
 */
static void separate_opaque(block *b)
{
    uint16_t *opaque = b->highest[1], *spare = b->highest[0];
    int kinds = 0;
    for (int i = 0; i < COUNT; i++) {
        spare[i] = b->own[i] == OPAQUE ? OPAQUE : 0;
        kinds |= (b->own[i] == OPAQUE) | (b->own[i] != spare[i]) << 1;
    }
    if (kinds != 3)
        return;
    blur(spare, 1, opaque);
    blur(opaque, WIDTH, spare);
    blur(spare, AREA, opaque);
    for (int i = 0; i < COUNT; i++) {
        const int translucent = (int)((float)((b->levels[1][i] - opaque[i]) * OPAQUE) /
                                      (float)(OPAQUE + 1 - opaque[i]));
        const int level = translucent > opaque[i] ? translucent : opaque[i];
        b->levels[1][i] = opaque[i] && level < b->levels[1][i] ? (uint16_t)level : b->levels[1][i];
    }
}

/* Leaves the results in `levels[1]` and `labels[1]`. */
static void smooth_labels(block *b)
{
    if (is_uniform(b->own, COUNT)) {
        memcpy(b->levels[1], b->own, sizeof b->own);
        memcpy(b->labels[1], b->labels[0], sizeof b->own);
    } else {
        memset(b->levels, 0, sizeof b->levels);
        memset(b->highest, 0, sizeof b->highest);
        memset(b->labels[1], 0, sizeof b->own);
        const ptrdiff_t steps[3] = {1, WIDTH, AREA};
        for (int axis = 0; axis < 3; axis++) {
            const int from = axis % 2, to = 1 - from;
            blur(axis ? b->levels[from] : b->own, steps[axis], b->levels[to]);
            spread(axis ? b->highest[from] : b->own, b->labels[from], steps[axis], b->highest[to],
                   b->labels[to]);
        }
        separate_opaque(b);
    }
    /* A label keeps half its level, so that the blur cannot wipe out a thin vessel. */
    for (int i = 0; i < COUNT; i++) {
        const uint16_t least = b->own[i] / 2, level = b->levels[1][i];
        b->levels[1][i] = (uint16_t)((level > least ? level : least) + 8) >> FRACTION_BITS;
    }
}

static void store(const block *b)
{
    const trc_overlay_field *field = b->job->field;
    const int width = b->box.high[0] - b->box.low[0];
    trc_box rows = b->box;
    rows.high[0] = rows.low[0] + 1;
    TRC_FOR_BOX (at, rows) {
        const size_t to = trc_box_index(field->grid, at);
        const int from = CORNER + (at[1] - rows.low[1]) * WIDTH + (at[2] - rows.low[2]) * AREA;
        uint8_t *restrict levels = (uint8_t *)field->levels.data + to;
        for (int x = 0; x < width; x++)
            levels[x] = (uint8_t)b->levels[1][from + x];
        if (field->is_labels)
            memcpy((uint16_t *)field->labels.data + to, &b->labels[1][from],
                   width * sizeof(uint16_t));
    }
}

/* Finds what the overlay does in a row of bricks, whose first voxel is `levels`. */
static void classify_bricks(const uint16_t *levels, bool is_labels, int count, uint8_t *kinds)
{
    enum { SPAN = TRC_MINMAX_BRICK + 1 };
    uint16_t lowest[WIDTH], highest[WIDTH] = {0};
    memset(lowest, UINT8_MAX, sizeof lowest);
    for (int row = 0; row < SPAN * SPAN; row++)
        for (int x = 0; x < WIDTH; x++) {
            const uint16_t level = levels[row / SPAN * AREA + row % SPAN * WIDTH + x];
            lowest[x] = level < lowest[x] ? level : lowest[x];
            highest[x] = level > highest[x] ? level : highest[x];
        }
    for (int brick = 0; brick < count; brick++) {
        uint16_t low = UINT16_MAX, high = 0;
        for (int x = brick * TRC_MINMAX_BRICK; x < brick * TRC_MINMAX_BRICK + SPAN; x++)
            low = lowest[x] < low ? lowest[x] : low, high = highest[x] > high ? highest[x] : high;
        const bool is_clear = is_labels && low == high && high < UINT8_MAX;
        kinds[brick] = high == 0  ? TRC_OVERLAY_ABSENT
                       : is_clear ? TRC_OVERLAY_TINTS
                                  : TRC_OVERLAY_SHOWS;
    }
}

static void store_bricks(const block *b)
{
    trc_box all = {0}, own;
    for (int axis = 0; axis < 3; axis++) {
        all.high[axis] = b->job->voxels->size[axis] / TRC_MINMAX_BRICK + 1;
        own.low[axis] = b->box.low[axis] / TRC_MINMAX_BRICK;
        own.high[axis] = (b->box.high[axis] + TRC_MINMAX_BRICK - 1) / TRC_MINMAX_BRICK;
    }
    own = trc_box_intersect(own, all);
    const int count = own.high[0] - own.low[0];
    own.high[0] = own.low[0] + (count > 0);
    TRC_FOR_BOX (at, own) {
        const int first = CORNER + TRC_MINMAX_BRICK *
                                       ((at[1] - own.low[1]) * WIDTH + (at[2] - own.low[2]) * AREA);
        classify_bricks(&b->levels[1][first], b->job->field->is_labels, count,
                        (uint8_t *)b->job->field->brick_kinds.data + trc_box_index(all, at));
    }
}

void TRC_KERNEL(trc_fill_overlay_block)(const void *context, int item)
{
    block b;
    b.job = context;
    const trc_overlay_field *field = b.job->field;
    const int number = b.job->numbers[item];
    b.box = trc_block_box(field, number);
    if (field->is_labels) {
        ((trc_label_set *)field->block_labels.data)[number] = read_labels(&b);
        smooth_labels(&b);
    } else {
        read_glow(&b);
    }
    store(&b);
    store_bricks(&b);
}
