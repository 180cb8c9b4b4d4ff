/* The functions of packet_wide.h for a GPU, where a packet is one ray. */
#ifndef TRC_SHEARWARP_COMPOSITE_PACKET_SINGLE_H
#define TRC_SHEARWARP_COMPOSITE_PACKET_SINGLE_H

#include "base/simd/simd.h"
#include "shearwarp/factorize/cubemap_face.h"

enum { PACKETS = 1 };

TRC_INLINE trc_ints ray_columns(unsigned index)
{
    return (trc_ints)index;
}

TRC_INLINE trc_ints ray_rows(unsigned index)
{
    return (trc_ints)index;
}

TRC_INLINE void store_pairs(const trc_cubemap_face *face, const int first_ray[2], unsigned index,
                            trc_ints first, trc_ints second, void *image)
{
    ((uint64_t *)image)[(size_t)first_ray[1] * face->size[0] + first_ray[0] + index] =
        (uint64_t)(uint32_t)second << 32 | (uint32_t)first;
}

TRC_INLINE trc_floats load_each(const float *table, trc_ints index)
{
    return table[index];
}

TRC_INLINE void load_cell_pairs(const void *cells, trc_ints first, trc_ints words[4])
{
    for (int i = 0; i < 4; i++)
        words[i] = ((const int32_t *)cells)[2 * first + i];
}

TRC_INLINE trc_ints load_four_bytes(const uint8_t *bytes, trc_ints first)
{
    bytes += first;
    return (trc_ints)(bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24);
}

TRC_INLINE int32_t first_lane_of(trc_ints values, __attribute__((unused)) uint32_t lanes)
{
    return values;
}

TRC_INLINE trc_floats interpolate_table(const float *table, trc_ints entry, trc_floats fraction)
{
    return trc_lerp(table[entry], table[entry + 1], fraction);
}

TRC_INLINE void subtract_sums(const trc_prefix_sums *table, const trc_ints *first,
                              const trc_ints *end, trc_ints sums[4])
{
    trc_ints before[4];
    trc_gather_records(table, sizeof *table, *first, before);
    trc_gather_records(table, sizeof *table, *end, sums);
    for (int i = 0; i < 4; i++)
        sums[i] -= before[i];
}

#endif
