#include "base/volume.h"

#include "base/os/threads.h"
#include "base/volume_line.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

trc_volume trc_volume_default(const void *voxels, trc_scalar_type type, const int size[3])
{
    return (trc_volume){.voxels = voxels,
                        .type = type,
                        .components = 1,
                        .size = {size[0], size[1], size[2]},
                        .index_to_world = trc_matrix_identity()};
}

trc_status trc_volume_check(const trc_volume *volume, trc_error *error)
{
    return trc_volume_check_within(volume, TRC_MAX_VOLUME_SIDE, error);
}

trc_status trc_volume_check_within(const trc_volume *volume, int most, trc_error *error)
{
    const int *size = volume->size;
    if (size[0] < 1 || size[1] < 1 || size[2] < 1 ||
        (!volume->voxels && !trc_box_is_empty(trc_volume_held(volume))))
        return trc_fail(error, TRC_INVALID, "The volume has no voxels. Check its extent.");
    for (int axis = 0; axis < 3; axis++)
        if (size[axis] > most)
            return trc_fail(error, TRC_TOO_LARGE,
                            "The volume is %d x %d x %d voxels, and the limit is %d a side. "
                            "Extract a subset or resample it.",
                            size[0], size[1], size[2], most);
    if ((unsigned)volume->type > TRC_FLOAT64)
        return trc_fail(error, TRC_INVALID, "Unknown scalar type %d.", (int)volume->type);
    if (volume->components < 1 || volume->component < TRC_MAGNITUDE ||
        volume->component >= volume->components)
        return trc_fail(error, TRC_INVALID,
                        "There is no component %d: the array has %d, counted from 0.",
                        volume->component, volume->components);
    trc_matrix inverse;
    if (!trc_matrix_invert(&volume->index_to_world, &inverse))
        return trc_fail(error, TRC_INVALID,
                        "The volume's geometry is flat or not finite. Check its spacing, origin "
                        "and direction.");
    return TRC_OK;
}

void trc_volume_read_span(const trc_volume *volume, const int at[3], int count, double *values)
{
    trc_box held = trc_volume_held(volume);
    trc_box span = {{at[0], at[1], at[2]}, {at[0] + count, at[1] + 1, at[2] + 1}};
    if (volume->ranks) {
        span = trc_box_intersect(span, held);
        for (int x = 0; trc_box_count(span) < (size_t)count && x < count; x++)
            values[x] = NAN;
        if (trc_box_is_empty(span))
            return;
    }
    trc_volume_read_line(volume, trc_box_index(held, span.low), 1, span.high[0] - span.low[0],
                         values + (span.low[0] - at[0]));
}

void trc_volume_complete(const trc_volume *volume, double *values, size_t count)
{
    if (!volume->ranks)
        return;
    /* The values are merged by a bitwise OR. The first pass turns NaN into zero bits and inverts
     * the rest; ranks that know a value all give the same bits. The second pass inverts them back,
     * which makes NaN of a value that no rank knows. */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < count; i++) {
            uint64_t bits = UINT64_MAX;
            if (pass || !isnan(values[i]))
                memcpy(&bits, &values[i], sizeof bits);
            bits = ~bits;
            memcpy(&values[i], &bits, sizeof bits);
        }
        if (!pass)
            trc_ranks_reduce(volume->ranks, TRC_BITWISE_OR, values, count * sizeof *values, NULL);
    }
}

void trc_volume_read_row(const trc_volume *volume, int y, int z, double *values)
{
    trc_volume_read_span(volume, (int[]){0, y, z}, volume->size[0], values);
}

size_t trc_scalar_size(trc_scalar_type type)
{
    /* The integer types come in pairs of one size, from 1 to 8 bytes, and the two floating-point
     * types follow. */
    return type >= TRC_FLOAT32 ? 4U << (type - TRC_FLOAT32) : 1U << type / 2;
}

void trc_store_scalar(trc_scalar_type type, double value, void *target)
{
#define STORE(tag, type, least, most)                                                              \
    case tag:                                                                                      \
        memcpy(target, &(type){(type)fmin(fmax(value, least), most)}, sizeof(type));               \
        break;
    switch (type) {
        STORE(TRC_INT8, int8_t, INT8_MIN, INT8_MAX)
        STORE(TRC_UINT8, uint8_t, 0, UINT8_MAX)
        STORE(TRC_INT16, int16_t, INT16_MIN, INT16_MAX)
        STORE(TRC_UINT16, uint16_t, 0, UINT16_MAX)
        STORE(TRC_INT32, int32_t, INT32_MIN, INT32_MAX)
        STORE(TRC_UINT32, uint32_t, 0, UINT32_MAX)
        STORE(TRC_INT64, int64_t, -0x1p63, 0x1.fffffffffffffp62)
        STORE(TRC_UINT64, uint64_t, 0, 0x1.fffffffffffffp63)
        STORE(TRC_FLOAT32, float, -3e38, 3e38)
        STORE(TRC_FLOAT64, double, -INFINITY, INFINITY)
    }
#undef STORE
}

double trc_volume_spacing(const trc_volume *volume, int axis)
{
    const double(*m)[4] = volume->index_to_world.m;
    return hypot(hypot(m[0][axis], m[1][axis]), m[2][axis]);
}

/* A fast path for the usual types of scans, which finds the range of `count` voxels without
 * converting them. Returns false if it does not apply to the volume. */
static bool find_small_integer_range(const trc_volume *volume, size_t first, int count,
                                     double range[2])
{
    if (volume->components > 1 || volume->component == TRC_MAGNITUDE || volume->flags)
        return false;
#define MEASURE(tag, scalar)                                                                       \
    if (volume->type == (tag)) {                                                                   \
        const scalar *values = (const scalar *)volume->voxels + first;                             \
        scalar lowest = values[0], highest = lowest;                                               \
        for (int x = 0; x < count; x++) {                                                          \
            lowest = values[x] < lowest ? values[x] : lowest;                                      \
            highest = values[x] > highest ? values[x] : highest;                                   \
        }                                                                                          \
        range[0] = lowest;                                                                         \
        range[1] = highest;                                                                        \
        return true;                                                                               \
    }
    MEASURE(TRC_UINT8, uint8_t)
    MEASURE(TRC_INT16, int16_t)
    MEASURE(TRC_UINT16, uint16_t)
#undef MEASURE
    return false;
}

trc_value_range trc_volume_range(const trc_volume *volume)
{
    return trc_volume_range_in(volume, trc_volume_held(volume));
}

trc_value_range trc_volume_range_in(const trc_volume *volume, trc_box box)
{
    double lowest = INFINITY, highest = -INFINITY; /* of the finite values */
    double least = 0, most = 0;                    /* of all values, to detect infinities */
    bool whole = true;
    enum { RUN = 2048 };
    trc_box held = trc_volume_held(volume);
    box = trc_box_intersect(box, held);
    /* The work is cut into lines that are contiguous in memory, and those into runs. A box that
     * covers all the held voxels is one line; any other has a line for each row. */
    size_t voxels = trc_box_count(box), rows = box.high[1] - box.low[1];
    size_t length = trc_box_covers(box, held) ? voxels : (size_t)(box.high[0] - box.low[0]);
    size_t runs = (length + RUN - 1) / RUN, all_runs = voxels ? voxels / length * runs : 0;
#pragma omp parallel for num_threads(trc_thread_count()) reduction(min : lowest, least) reduction(max : highest, most) reduction(& : whole)
    for (size_t run = 0; run < all_runs; run++) {
        size_t line = run / runs, along = run % runs * RUN;
        const int start[3] = {box.low[0], box.low[1] + (int)(line % rows),
                              box.low[2] + (int)(line / rows)};
        size_t first = trc_box_index(held, start) + along;
        double values[RUN], fractions = 0;
        int count = length - along < RUN ? (int)(length - along) : RUN;
        if (find_small_integer_range(volume, first, count, values)) {
            lowest = values[0] < lowest ? values[0] : lowest;
            highest = values[1] > highest ? values[1] : highest;
            continue;
        }
        trc_volume_read_line(volume, first, 1, count, values);
#pragma omp simd reduction(min : lowest, least) reduction(max : highest, most) reduction(+ : fractions)
        for (int x = 0; x < count; x++) {
            /* Adding 0 times the value turns infinity into NaN, which no comparison picks. Adding
             * and then subtracting 1.5 * 2^52 rounds to a whole number. */
            double value = values[x] + values[x] * 0, rounded = value + 0x1.8p52 - 0x1.8p52;
            lowest = value < lowest ? value : lowest;
            highest = value > highest ? value : highest;
            least = values[x] < least ? values[x] : least;
            most = values[x] > most ? values[x] : most;
            fractions += fabs(value - rounded);
        }
        whole &= fractions == 0;
    }
    /* Minima are negated, so that one reduction to the maximum serves for all five. */
    double all[] = {-lowest, highest, !whole, -least, most};
    trc_ranks_reduce(volume->ranks, TRC_GREATEST, all, sizeof all / sizeof *all, NULL);
    return (trc_value_range){-all[0], all[1], all[2] == 0, {isinf(all[3]), isinf(all[4])}};
}

double trc_volume_edge(const trc_volume *volume, int axis, int side)
{
    double margin = volume->cell_data || volume->size[axis] == 1 ? 0.5 : 0;
    return side ? volume->size[axis] - 1 + margin : -margin;
}

trc_cuboid trc_volume_indices(const trc_volume *volume)
{
    trc_cuboid indices;
    for (int axis = 0; axis < 3; axis++) {
        indices.low[axis] = trc_volume_edge(volume, axis, 0);
        indices.high[axis] = trc_volume_edge(volume, axis, 1);
    }
    return indices;
}

void trc_volume_bounds(const trc_volume *volume, double bounds[6])
{
    trc_cuboid indices = trc_volume_indices(volume);
    trc_cuboid world = trc_cuboid_around(&volume->index_to_world, &indices);
    for (size_t axis = 0; axis < 3; axis++) {
        bounds[2 * axis] = world.low[axis];
        bounds[2 * axis + 1] = world.high[axis];
    }
}

double trc_voxel_volume(const trc_volume *volume)
{
    double across[3];
    trc_cross(volume->index_to_world.m[0], volume->index_to_world.m[1], across);
    return fabs(trc_dot(across, volume->index_to_world.m[2]));
}
