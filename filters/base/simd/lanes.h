/* The part of simd.h that moves data between memory and lanes, or from lane to lane. */
#ifndef TRC_BASE_SIMD_LANES_H
#define TRC_BASE_SIMD_LANES_H

/* Loads a vector from memory that need not be aligned. Cast the result for integers. */
TRC_INLINE trc_floats trc_load(const void *source)
{
    trc_floats result;
    memcpy(&result, source, sizeof result);
    return result;
}

/* Stores a vector to memory that need not be aligned. Cast the argument for floats. */
TRC_INLINE void trc_store(void *target, trc_ints x)
{
    memcpy(target, &x, sizeof x);
}

/* Returns each lane's own index: 0, 1, 2 and so on. */
TRC_INLINE trc_ints trc_lane_numbers(void)
{
    static const float numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return trc_to_ints(trc_load(numbers));
}

/* Unpacks bit i of `bits` into lane i of a mask. It is the inverse of trc_movemask(). */
TRC_INLINE trc_mask trc_mask_from_bits(uint32_t bits)
{
    return trc_test_bits(1 << trc_lane_numbers(), (int32_t)(bits & UINT16_MAX));
}

/* Returns the minimum over all lanes. */
TRC_INLINE float trc_reduce_min(trc_floats x)
{
    for (int distance = TRC_LANES / 2; distance; distance /= 2)
        x = trc_min(x, (trc_floats)trc_permute((trc_ints)x, trc_lane_numbers() ^ distance));
    return x[0];
}

/* Returns the maximum over all lanes. */
TRC_INLINE float trc_reduce_max(trc_floats x)
{
    return -trc_reduce_min(-x);
}

/* Makes the shuffle control for trc_pick_bytes(), from each lane's first byte, which is 0 to 12. */
TRC_INLINE trc_ints trc_byte_picks(trc_ints first_byte)
{
    return first_byte * 0x01010101 + 0x03020100;
}

/* Loads a *record* for each lane: the 16 bytes at `table + stride * index`. Quad q of `records[i]`
 * gets the record for lane i of quad q. */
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

/* Transposes what trc_load_records() gives, so that `fields[i]` has word i of each lane's
 * record. */
TRC_INLINE void trc_transpose_records(const trc_ints records[4], trc_ints fields[4])
{
    for (size_t half = 0; half < 2; half++) {
        trc_ints first = trc_interleave(records[0], records[1], half);
        trc_ints second = trc_interleave(records[2], records[3], half);
        fields[2 * half] = trc_interleave_pairs(first, second, false);
        fields[2 * half + 1] = trc_interleave_pairs(first, second, true);
    }
}

/* Works like trc_load_triples(), for triples that are `size` bytes apart. */
TRC_INLINE void trc_load_strided_triples(const void *source, size_t size, trc_ints fields[3])
{
    const char *quads[TRC_QUADS];
    for (size_t quad = 0; quad < TRC_QUADS; quad++)
        quads[quad] = (const char *)source + 4 * quad * size;
    trc_ints records[4], all[4];
    for (size_t lane = 0; lane < 4; lane++)
        records[lane] = trc_load_quads(quads, (ptrdiff_t)(lane * size));
    trc_transpose_records(records, all);
    for (int i = 0; i < 3; i++)
        fields[i] = all[i];
}

#if TRC_LANES < 16
TRC_INLINE void trc_load_triples(const float *source, trc_ints fields[3])
{
    trc_load_strided_triples(source, sizeof(float[3]), fields);
}
#endif

/* Gathers four 32-bit words for each lane, from `table + stride * index`. `fields[i]` gets word
 * i. */
TRC_INLINE void trc_gather_records(const void *table, size_t stride, trc_ints index,
                                   trc_ints fields[4])
{
    trc_ints records[4];
    /* This forces the indices into memory. Reloading them is cheaper than the lane extractions that
     * the compiler would choose. */
    __asm__("" : "+m"(index));
    trc_load_records(table, stride, &index, records);
    trc_transpose_records(records, fields);
}

#endif
