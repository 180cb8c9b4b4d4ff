/* Loads a block's positions, normals or colours, of any scalar type, into vectors of floats. */
#ifndef TRC_LIGHTING_BLOCK_TUPLES_H
#define TRC_LIGHTING_BLOCK_TUPLES_H

#include "base/simd/functions.h"
#include "lighting/blocks.h"

enum { TRC_BLOCK_VECTORS = TRC_VERTEX_BLOCK / TRC_LANES };

/* A block of tuples as floats. `values` points into the caller's array if that can be read
 * directly, and otherwise into `copy`. Either way a vector load may read past the last tuple. */
typedef struct trc_block_tuples {
    const float *values;
    size_t components;
    float copy[4 * TRC_VERTEX_BLOCK + 1];
} trc_block_tuples;

/* Opens the block that starts at tuple `first` of `total`. Tuples that need converting have
 * `origin` subtracted in double precision, and `rest` becomes zero. Otherwise `rest` becomes
 * `origin`, for the caller to subtract. The last tuple is repeated into any spare lanes. */
static inline void trc_open_block_tuples(trc_tuples tuples, size_t first, size_t total,
                                         const double origin[3], trc_block_tuples *block,
                                         float rest[3])
{
    int components = tuples.components;
    bool as_is = tuples.type == TRC_FLOAT32 && total - first > TRC_VERTEX_BLOCK;
    block->components = components;
    block->values = as_is ? (const float *)tuples.values + first * components : block->copy;
    for (int axis = 0; axis < 3; axis++)
        rest[axis] = as_is ? (float)origin[axis] : 0;
    if (as_is)
        return;
    double numbers[4 * TRC_VERTEX_BLOCK] = {0};
    int count = total - first < TRC_VERTEX_BLOCK ? (int)(total - first) : TRC_VERTEX_BLOCK;
    trc_tuples_read(tuples, first, count, numbers);
    block->components = 3;
    float *copy = block->copy;
    for (ptrdiff_t i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++)
            *copy++ = (float)(numbers[i * components + axis] - origin[axis]);
    for (; count % TRC_LANES; count++, copy += 3)
        memcpy(copy, copy - 3, sizeof(float[3]));
    *copy = 0;
}

TRC_INLINE trc_vectors trc_load_tuples(const trc_block_tuples *block, int vector)
{
    size_t size = block->components * sizeof(float);
    const char *first = (const char *)block->values + size * TRC_LANES * vector;
    trc_ints fields[3];
    if (block->components == 3)
        trc_load_triples((const float *)first, fields);
    else
        trc_load_strided_triples(first, size, fields);
    return (trc_vectors){(trc_floats)fields[0], (trc_floats)fields[1], (trc_floats)fields[2]};
}

#endif
