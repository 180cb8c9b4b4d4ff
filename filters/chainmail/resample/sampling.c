#include "chainmail/resample/sampling.h"

#include <float.h>
#include <math.h>

/* Sources are rounded to this many steps in a voxel, so that a move by whole voxels copies values
 * exactly. */
static const float SUBDIVISIONS = 128;

/* The gathered taps. Each of the four rows along x has a pair of values for each fragment. */
typedef struct taps {
    _Alignas(64) char rows[4][2 * sizeof(double) * TRC_FRAGMENT_BATCH];
} taps;

void TRC_KERNEL(trc_locate_sources)(const trc_voxel_tile *tile, const trc_output_channel *channel,
                                    trc_fragment_sources *restrict sources)
{
    const trc_voxel_fragments *fragments = &tile->fragments;
    const int *size = channel->channel.source.size;
    const trc_box held = trc_volume_held(&channel->channel.source);
    for (int i = 0; i < fragments->count; i += TRC_LANES) {
        trc_uints slots = (trc_uints)trc_load(fragments->slots + i);
        const trc_uints voxels[3] = {slots % TRC_VOXEL_TILE_WIDTH,
                                     slots / TRC_VOXEL_TILE_WIDTH % TRC_VOXEL_TILE_SIDE,
                                     slots / TRC_VOXEL_TILE_SLICE};
        trc_floats coverage =
            fragments->from_splats ? trc_load(fragments->coverages + i) : trc_broadcast(1);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            trc_floats at = trc_to_floats((trc_ints)voxels[axis] + tile->box.low[axis]) +
                            trc_round(trc_load(fragments->offsets[axis] + i) * SUBDIVISIONS) *
                                (1 / SUBDIVISIONS);
            trc_floats inside = trc_clamp(at, (float)held.low[axis], (float)held.high[axis] - 1);
            coverage *= trc_clamp(1 - trc_abs(at - inside), 0, 1);
            trc_ints first =
                trc_to_ints(trc_min(inside, trc_broadcast((float)held.high[axis] - 1.5F)));
            trc_store(sources->first_taps[axis] + i, first);
            trc_store(sources->fractions[axis] + i, (trc_ints)(inside - trc_to_floats(first)));
        }
        trc_store(sources->coverages + i, (trc_ints)coverage);
    }
    ptrdiff_t stride = (ptrdiff_t)channel->voxel_size;
    sources->origin = 0;
    for (int axis = 0; axis < 3; axis++) {
        sources->strides[axis] = stride;
        sources->steps[axis] = size[axis] > 1 ? stride : 0;
        sources->origin -= held.low[axis] * stride;
        stride *= held.high[axis] - held.low[axis];
    }
    uint32_t width = held.high[0] - held.low[0], slice = width * (held.high[1] - held.low[1]);
    uint64_t voxel_size = channel->voxel_size;
    for (int i = 0, count = fragments->count; i < count; i++)
        sources->addresses[i] =
            sources->origin +
            (int64_t)(voxel_size * (sources->first_taps[0][i] + sources->first_taps[1][i] * width +
                                    (uint64_t)(uint32_t)sources->first_taps[2][i] * slice));
}

/* Returns the byte offset of one tap of fragment `i`. A splat's taps are clamped to its stencil,
 * and one that is outside its blend mask is replaced by the splat's own voxel. */
TRC_INLINE ptrdiff_t tap_address(const trc_voxel_fragments *fragments,
                                 const trc_fragment_sources *sources, const int *size, int i,
                                 int corner)
{
    ptrdiff_t address = 0, own = sources->origin;
    if (!fragments->from_splats) {
        for (int axis = 0; axis < 3; axis++)
            address += (corner >> axis & 1) * sources->steps[axis];
        return sources->addresses[i] + address;
    }
    const trc_voxel_splat *splat = fragments->splats[i];
    int bit = TRC_STENCIL_CENTRE;
    for (int axis = 0, weight = 1; axis < 3; axis++, weight *= 3) {
        int voxel = splat->voxel[axis] - (splat->voxel[axis] == size[axis]);
        int offset = sources->first_taps[axis][i] + (corner >> axis & 1) - voxel;
        offset = (offset > 0) - (offset < 0);
        bit += weight * offset;
        own += voxel * sources->strides[axis];
        address += offset * sources->steps[axis];
    }
    return own + (splat->blend_mask >> bit & 1 ? address : 0);
}

/* Copies the taps of all fragments. Two that are adjacent in memory are copied as a pair. */
TRC_INLINE void gather(const trc_voxel_fragments *fragments, const trc_fragment_sources *sources,
                       const int *volume_size, const char *voxels, taps *restrict gathered,
                       size_t size)
{
    const ptrdiff_t *steps = sources->steps;
    const char *rows[4] = {voxels, voxels + steps[1], voxels + steps[2],
                           voxels + steps[1] + steps[2]};
    bool paired = steps[0] == (ptrdiff_t)size;
    int count = fragments->count;
    for (int i = 0; paired && i < count; i++)
#pragma GCC unroll 4
        for (int row = 0; row < 4; row++)
            memcpy(gathered->rows[row] + 2 * size * i, rows[row] + sources->addresses[i], 2 * size);
    for (int i = 0; (!paired || fragments->from_splats) && i < count; i++) {
        if (paired && fragments->splats[i]->blend_mask == TRC_WHOLE_STENCIL)
            continue;
#pragma GCC unroll 8
        for (int corner = 0; corner < 8; corner++)
            memcpy(gathered->rows[corner / 2] + size * (2 * i + corner % 2),
                   voxels + tap_address(fragments, sources, volume_size, i, corner), size);
    }
}

/* Returns whether a source lies exactly on a tap other than its lowest. That happens at the last
 * voxel along an axis. */
TRC_INLINE bool is_on_last_voxel(const trc_fragment_sources *sources, int i)
{
    float x = sources->fractions[0][i], y = sources->fractions[1][i], z = sources->fractions[2][i];
    bool all_zero_or_one = x * x + y * y + z * z == x + y + z;
    return (x == 1 || y == 1 || z == 1) && all_zero_or_one && sources->coverages[i] == 1;
}

/* Sets each sample to the nearest tap, or to air if it is less than half covered. If the samples
 * are `blended` already, it replaces only those that are not finite, and those that should be exact
 * copies but may have been rounded. */
TRC_INLINE void pick(const trc_voxel_fragments *fragments, const trc_fragment_sources *sources,
                     const trc_output_channel *channel, size_t offset, bool blended,
                     trc_fragment_samples *restrict samples, size_t size)
{
    const trc_volume *source = &channel->channel.source;
    bool picked = false;
    for (int i = 0; i < fragments->count; i++) {
        char *sample = samples->bytes + size * i;
        if (blended && isfinite(samples->values[i]) && !is_on_last_voxel(sources, i))
            continue;
        int corner = 0;
        for (int axis = 0; axis < 3; axis++)
            corner |= (sources->fractions[axis][i] > 0.5F) << axis;
        const char *tap =
            (const char *)source->voxels + tap_address(fragments, sources, source->size, i, corner);
        memcpy(sample, (sources->coverages[i] >= 0.5F ? tap : channel->air) + offset, size);
        picked = true;
    }
    if (!picked)
        return;
    trc_volume row =
        trc_volume_default(samples->bytes, source->type, (int[]){fragments->count, 1, 1});
    double values[TRC_FRAGMENT_BATCH];
    trc_volume_read_row(&row, 0, 0, values);
    for (int i = 0; i < fragments->count; i++)
        samples->values[i] = (float)values[i] > -FLT_MAX ? (float)values[i] : -FLT_MAX;
}

#define LERP(a, b, fraction) ((a) + ((b) - (a)) * (fraction))
#define AS_IS(value) (value)
#define ROUND_LONG(value) fmin(rint(value), 0x1.fffffffffffffp62)

/* Defines trilinear interpolation for one scalar type. It computes in `real`, which holds every
 * value of `type` exactly, or as nearly as a double can. */
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define DEFINE_BLEND(type, real, round)                                                            \
    static void blend_##type(const taps *restrict gathered,                                        \
                             const trc_fragment_sources *restrict sources, int count,              \
                             const char *air_bytes, trc_fragment_samples *samples)                 \
    {                                                                                              \
        type air;                                                                                  \
        memcpy(&air, air_bytes, sizeof air);                                                       \
        type *restrict blended = (type *)samples->bytes;                                           \
        float *restrict values = samples->values;                                                  \
        for (ptrdiff_t i = 0; i < count; i++) {                                                    \
            real rows[4], coverage = fabsf(sources->coverages[i]);                                 \
            for (int row = 0; row < 4; row++) {                                                    \
                const type *pairs = (const type *)gathered->rows[row];                             \
                rows[row] =                                                                        \
                    LERP((real)pairs[2 * i], (real)pairs[2 * i + 1], sources->fractions[0][i]);    \
            }                                                                                      \
            real near = LERP(rows[0], rows[1], sources->fractions[1][i]);                          \
            real far = LERP(rows[2], rows[3], sources->fractions[1][i]);                           \
            real value = LERP(near, far, sources->fractions[2][i]);                                \
            value = LERP(value, (real)air, 1 - coverage);                                          \
            blended[i] = (type)round(value);                                                       \
            values[i] = (float)value;                                                              \
        }                                                                                          \
    }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_BLEND(int8_t, float, rintf)
DEFINE_BLEND(uint8_t, float, rintf)
DEFINE_BLEND(int16_t, float, rintf)
DEFINE_BLEND(uint16_t, float, rintf)
DEFINE_BLEND(int32_t, double, rint)
DEFINE_BLEND(uint32_t, double, rint)
DEFINE_BLEND(int64_t, double, ROUND_LONG)
DEFINE_BLEND(uint64_t, double, ROUND_LONG)
DEFINE_BLEND(float, float, AS_IS)
DEFINE_BLEND(double, double, AS_IS)

void TRC_KERNEL(trc_sample_channel)(const trc_voxel_fragments *fragments,
                                    const trc_fragment_sources *sources,
                                    const trc_output_channel *channel, int component,
                                    trc_fragment_samples *samples)
{
    static void (*const blends[])(const taps *, const trc_fragment_sources *, int, const char *,
                                  trc_fragment_samples *) = {
        blend_int8_t,   blend_uint8_t, blend_int16_t,  blend_uint16_t, blend_int32_t,
        blend_uint32_t, blend_int64_t, blend_uint64_t, blend_float,    blend_double};
    const trc_volume *source = &channel->channel.source;
    size_t size = channel->value_size, offset = component * size;
    bool blended = !channel->channel.labels;
    if (blended) {
        taps gathered;
        TRC_BY_SIZE(size, gather, fragments, sources, source->size,
                    (const char *)source->voxels + offset, &gathered);
        blends[source->type](&gathered, sources, fragments->count, channel->air + offset, samples);
    }
    if (!blended || source->type >= TRC_FLOAT32)
        TRC_BY_SIZE(size, pick, fragments, sources, channel, offset, blended, samples);
}
