#include "scan/stored.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

bool trc_read_bytes(const char *path, size_t offset, size_t size, void *bytes)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    bool whole = fseeko(file, (off_t)offset, SEEK_SET) == 0 && fread(bytes, 1, size, file) == size;
    return fclose(file) == 0 && whole;
}

/* In trc_scalar_type, each signed integer type is followed by its unsigned one. */
static bool is_signed(const trc_slice *slice)
{
    return slice->type % 2 == 0;
}

static int used_bits(const trc_slice *slice)
{
    int all = 8 * (int)trc_scalar_size(slice->type);
    return slice->bits > 0 && slice->bits < all ? slice->bits : all;
}

/* Reinterprets a number from the header with the slice's bits and signedness. Headers often give a
 * signed image's padding value as unsigned, and the reverse. */
static int32_t as_stored(const trc_slice *slice, int64_t number)
{
    int bits = used_bits(slice) < 16 ? used_bits(slice) : 16;
    int32_t low_bits = (int32_t)(number & ((1 << bits) - 1));
    bool negative = is_signed(slice) && low_bits >> (bits - 1);
    return negative ? low_bits - (1 << bits) : low_bits;
}

void trc_set_padding(trc_pixel_coding *coding, const trc_slice *slice, int64_t first, int64_t last,
                     bool hounsfield)
{
    if (slice->type > TRC_UINT32 || !isfinite(slice->slope + slice->intercept) || !slice->slope)
        return;
    int32_t a = as_stored(slice, first), b = as_stored(slice, last);
    double value = a * slice->slope + slice->intercept;
    double count = ldexp(1, used_bits(slice)), least = is_signed(slice) ? -count / 2 : 0;
    double air = rint(((hounsfield ? -1000 : 0) - slice->intercept) / slice->slope);
    coding->padded = !hounsfield || value < -1100 || value > 3071;
    coding->padding[0] = a < b ? a : b;
    coding->padding[1] = a < b ? b : a;
    coding->air = (int32_t)fmin(fmax(air, least), fmin(least + count - 1, INT32_MAX));
}

/* Defines decode_TYPE(), where `word` is the unsigned type of the same size. The sign is extended
 * only if the unused bits are all clear; otherwise the file has extended it already. */
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define DEFINE_DECODE(type, word)                                                                  \
    static void decode_##type(trc_pixel_coding coding, int bits, bool has_sign, type *pixels,      \
                              size_t count)                                                        \
    {                                                                                              \
        const word used = (word)(((uint64_t)1 << bits) - 1), unused = (word)~used;                 \
        const word mask = coding.masked ? used : (word) ~(word)0;                                  \
        const word sign = has_sign ? (word)((word)1 << (bits - 1)) : 0,                            \
                   sign_and_unused = unused | sign;                                                \
        const word inversion = !coding.inverted ? 0 : has_sign ? (word) ~(word)0 : used;           \
        const type low = (type)coding.padding[0], high = (type)coding.padding[1];                  \
        const type air = (type)(coding.inverted ? 0 : coding.air);                                 \
        for (size_t i = 0; i < count; i++) {                                                       \
            word raw = (word)((word)pixels[i] >> coding.shift) & mask;                             \
            type number =                                                                          \
                (type)((has_sign & ((raw & sign_and_unused) == sign)) ? raw | sign_and_unused      \
                                                                      : raw);                      \
            bool is_padding = coding.padded & (number >= low) & (number <= high);                  \
            pixels[i] = is_padding ? air : (type)((word)number ^ inversion);                       \
        }                                                                                          \
    }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_DECODE(int8_t, uint8_t)
DEFINE_DECODE(uint8_t, uint8_t)
DEFINE_DECODE(int16_t, uint16_t)
DEFINE_DECODE(uint16_t, uint16_t)
DEFINE_DECODE(int32_t, uint32_t)
DEFINE_DECODE(uint32_t, uint32_t)

void trc_decode_pixels(const trc_pixel_coding *coding, const trc_slice *slice, void *pixels,
                       size_t count)
{
    int all = 8 * (int)trc_scalar_size(slice->type), bits = used_bits(slice);
    trc_pixel_coding own = *coding;
    own.shift = own.shift > 0 && own.shift <= all - bits ? own.shift : 0;
    if (bits == all && !own.padded && !own.inverted)
        return;
#define DECODE(tag, scalar)                                                                        \
    if (slice->type == (tag))                                                                      \
    decode_##scalar(own, bits, is_signed(slice), pixels, count)
    DECODE(TRC_INT8, int8_t);
    DECODE(TRC_UINT8, uint8_t);
    DECODE(TRC_INT16, int16_t);
    DECODE(TRC_UINT16, uint16_t);
    DECODE(TRC_INT32, int32_t);
    DECODE(TRC_UINT32, uint32_t);
#undef DECODE
}

void trc_look_up_pixels(const trc_value_table *table, trc_scalar_type type, const void *pixels,
                        size_t count, float *values)
{
    enum { CHUNK = 1024 };
    double stored[CHUNK];
    for (size_t first = 0; first < count; first += CHUNK) {
        int chunk = count - first < CHUNK ? (int)(count - first) : CHUNK;
        trc_volume row = trc_volume_default((const char *)pixels + first * trc_scalar_size(type),
                                            type, (int[]){chunk, 1, 1});
        trc_volume_read_row(&row, 0, 0, stored);
        for (int i = 0; i < chunk; i++)
            values[first + i] =
                (float)
                    table->values[(int)fmin(fmax(stored[i] - table->first, 0), table->count - 1)];
    }
}

void trc_copy_strided(const void *items, size_t count, size_t size, size_t step, void *target)
{
    for (size_t i = 0; i < count; i++)
        memcpy((char *)target + i * step * size, (const char *)items + i * size, size);
}
