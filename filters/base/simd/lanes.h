/* The part of simd.h that moves numbers between memory and lanes, or from lane to lane. */
#ifndef TRC_BASE_SIMD_LANES_H
#define TRC_BASE_SIMD_LANES_H

TRC_INLINE trc_floats trc_load(const void *source)
{
    trc_floats result;
    memcpy(&result, source, sizeof result);
    return result;
}

TRC_INLINE void trc_store(void *target, trc_ints x)
{
    memcpy(target, &x, sizeof x);
}

/* 0, 1, 2 and so on. */
TRC_INLINE trc_ints trc_lane_numbers(void)
{
    static const float numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return trc_to_ints(trc_load(numbers));
}

/* The mask whose trc_bits() are the low bits of `bits`. */
TRC_INLINE trc_mask trc_mask_of(uint32_t bits)
{
    return trc_has(1 << trc_lane_numbers(), (int32_t)(bits & UINT16_MAX));
}

/* Of all the lanes. */
TRC_INLINE float trc_least(trc_floats x)
{
    for (int apart = TRC_LANES / 2; apart; apart /= 2)
        x = trc_min(x, (trc_floats)trc_permute((trc_ints)x, trc_lane_numbers() ^ apart));
    return x[0];
}

TRC_INLINE float trc_greatest(trc_floats x)
{
    return -trc_least(-x);
}

/* Picks for trc_pick_bytes() that start at `first_byte`, from 0 to 12. */
TRC_INLINE trc_ints trc_byte_picks(trc_ints first_byte)
{
    return first_byte * 0x01010101 + 0x03020100;
}

/* A record is the 16 bytes at `table + stride * index`. Quad q of `records[i]` gets the record for
 * lane i of that quad. */
TRC_INLINE void trc_load_records(const void *table, size_t stride, const trc_ints *index,
                                 trc_ints records[4])
{
    const uint32_t *indices = (const uint32_t *)index;
    for (int lane = 0; lane < 4; lane++) {
        const char *addresses[TRC_QUADS];
        for (int quad = 0; quad < TRC_QUADS; quad++)
            addresses[quad] = (const char *)table + stride * indices[4 * quad + lane];
        records[lane] = trc_load_quads(addresses, 0);
    }
}

/* `fields[i]` gets word i of each lane's record. */
TRC_INLINE void trc_split_records(const trc_ints records[4], trc_ints fields[4])
{
    for (size_t half = 0; half < 2; half++) {
        trc_ints first = trc_interleave(records[0], records[1], half);
        trc_ints second = trc_interleave(records[2], records[3], half);
        fields[2 * half] = trc_interleave_pairs(first, second, false);
        fields[2 * half + 1] = trc_interleave_pairs(first, second, true);
    }
}

/* As trc_load_triples(), for records that are `size` bytes apart. */
TRC_INLINE void trc_load_spaced(const void *source, size_t size, trc_ints fields[3])
{
    const char *quads[TRC_QUADS];
    for (size_t quad = 0; quad < TRC_QUADS; quad++)
        quads[quad] = (const char *)source + 4 * quad * size;
    trc_ints records[4], all[4];
    for (size_t lane = 0; lane < 4; lane++)
        records[lane] = trc_load_quads(quads, (ptrdiff_t)(lane * size));
    trc_split_records(records, all);
    for (int i = 0; i < 3; i++)
        fields[i] = all[i];
}

#if TRC_LANES < 16
TRC_INLINE void trc_load_triples(const float *source, trc_ints fields[3])
{
    trc_load_spaced(source, sizeof(float[3]), fields);
}
#endif

TRC_INLINE void trc_gather_records(const void *table, size_t stride, trc_ints index,
                                   trc_ints fields[4])
{
    trc_ints records[4];
    /* Reloading the lanes is cheaper than the extractions that the compiler would prefer. */
    __asm__("" : "+m"(index));
    trc_load_records(table, stride, &index, records);
    trc_split_records(records, fields);
}

#endif
