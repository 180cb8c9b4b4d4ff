#include "base/shapes.h"

#include "base/os/threads.h"

/* Hashes a word together with its position in the array, so that threads may sum the hashes in any
 * order. */
static inline uint64_t mix(uint64_t word, uint64_t position)
{
    word = (word ^ word >> 29 ^ position * 0x9e3779b97f4a7c15U) * 0xbf58476d1ce4e5b9U;
    return word ^ word >> 32;
}

static uint64_t hash_indices(trc_indices indices, size_t count)
{
    uint64_t sum = count;
#pragma omp parallel for num_threads(trc_thread_count()) reduction(+ : sum) if (count > 1 << 16)
    for (size_t i = 0; i < count; i++)
        sum += mix((uint64_t)trc_index_at(indices, i), i);
    return sum;
}

uint64_t trc_polygons_hash(const trc_polygons *polygons)
{
    const trc_tuples *positions = &polygons->positions;
    size_t words =
        polygons->point_count * positions->components * trc_scalar_size(positions->type) / 4;
    size_t faces = polygons->face_count;
    return mix(hash_indices((trc_indices){positions->values, false}, words), 1) +
           mix(hash_indices(polygons->offsets, faces), 2) +
           mix(hash_indices(polygons->corners, faces ? trc_index_at(polygons->offsets, faces) : 0),
               3);
}
