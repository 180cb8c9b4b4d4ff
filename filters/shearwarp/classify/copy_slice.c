/* Encodes one slice of a volume into the first copy, and transposes it into the second. */
#include "base/simd/simd.h"
#include "base/volume_line.h"
#include "shearwarp/classify/voxels.h"

/* Encodes a row. Returns false if a value does not fit the encoding; clamping infinity to a float
 * does not count. */
static bool encode_row(const trc_voxels *voxels, const double *values, int count, void *row)
{
    double offset = voxels->offset, factor = 1 / voxels->scale, lost = 0;
    double lowest = voxels->range.lowest, highest = voxels->range.highest;
    if (voxels->floats) {
#pragma omp simd reduction(+ : lost)
        for (int x = 0; x < count; x++) {
            double value = values[x] < lowest ? lowest : values[x];
            value = value > highest ? highest : value;
            ((float *)row)[x] = (float)((value - offset) * factor);
            lost += fabs(values[x]) < INFINITY ? fabs(value - values[x]) : 0;
        }
        return lost == 0;
    }
#pragma omp simd reduction(+ : lost)
    for (int x = 0; x < count; x++) {
        double value = values[x] > lowest ? values[x] : lowest;
        int stored = (int)((value < highest ? value : highest) - offset);
        ((int16_t *)row)[x] = (int16_t)stored;
        lost += fabs(stored + offset - values[x]);
    }
    return lost == 0;
}

/* Does the same for the usual type of a scan, without converting it. */
static bool encode_shorts(const trc_voxels *voxels, const int16_t *restrict values, int count,
                          int16_t *restrict row)
{
    const uint16_t offset = (uint16_t)(int64_t)voxels->offset;
    int16_t lowest = INT16_MAX, highest = INT16_MIN;
    for (int x = 0; x < count; x++) {
        lowest = values[x] < lowest ? values[x] : lowest;
        highest = values[x] > highest ? values[x] : highest;
        row[x] = (int16_t)(values[x] - offset);
    }
    return lowest >= voxels->range.lowest && highest <= voxels->range.highest;
}

/* Encodes `count` voxels of the volume from `at`. */
static bool encode_span(const trc_voxels *voxels, const trc_volume *volume, const int at[3],
                        int count, void *row)
{
    trc_box held = trc_volume_held(volume),
            span = {{at[0], at[1], at[2]}, {at[0] + count, at[1] + 1, at[2] + 1}};
    double values[TRC_MAX_VOLUME_SIDE];
    if (!trc_box_covers(held, span))
        trc_volume_read_span(volume, at, count, values);
    else if (volume->type == TRC_INT16 && volume->components == 1 && volume->component == 0 &&
             !volume->flags && !voxels->floats)
        return encode_shorts(voxels, (const int16_t *)volume->voxels + trc_box_index(held, at),
                             count, row);
    else
        trc_volume_read_line(volume, trc_box_index(held, at), 1, count, values);
    return encode_row(voxels, values, count, row);
}

/* Transposes a block that is one vector wide, and one quad of `voxel`-byte values high. */
TRC_INLINE void transpose_block(const char *source, ptrdiff_t source_row, char *target,
                                ptrdiff_t target_row, size_t voxel)
{
    const ptrdiff_t per_lane = sizeof(float) / voxel;
    for (ptrdiff_t half = 0; half < per_lane; half++) {
        trc_ints rows[4];
        union {
            trc_ints vectors[4];
            char quads[4][TRC_QUADS][16];
        } columns;
        for (ptrdiff_t i = 0; i < 4; i++) {
            /* A lane of shorts takes the even or the odd voxel from each of two rows. */
            trc_uints upper = (trc_uints)trc_load(source + per_lane * i * source_row);
            trc_uints lower = (trc_uints)trc_load(source + (per_lane * (i + 1) - 1) * source_row);
            rows[i] = (trc_ints)(per_lane == 1 ? upper
                                 : half        ? upper >> 16 | (lower & 0xffff0000)
                                               : (upper & 0xffff) | lower << 16);
        }
        trc_transpose_records(rows, columns.vectors);
        char *column = target + half * target_row;
#pragma GCC unroll 16
        for (int lane = 0; lane < TRC_LANES; lane++, column += per_lane * target_row) {
            __asm__("" : "+r"(column)); /* Stepping is cheaper than a table of every offset. */
            memcpy(column, columns.quads[lane % 4][lane / 4], 16);
        }
    }
}

/* Fills the box `band` of the second copy from the first. It lies in one slice. */
TRC_INLINE void transpose_band(const trc_voxels *voxels, trc_box band, size_t voxel)
{
    const trc_voxel_copy *from = &voxels->copies[0], *to = &voxels->copies[1];
    const char *source = (const char *)from->buffer.data + band.low[2] * from->strides[2];
    char *target = (char *)to->buffer.data + band.low[2] * to->strides[2];
    const ptrdiff_t source_row = from->strides[1], target_row = to->strides[0];
    const int width = (int)(sizeof(trc_ints) / voxel), height = (int)(16 / voxel);
    if (band.high[0] - band.low[0] < width || band.high[1] - band.low[1] < height) {
        TRC_FOR_BOX (at, band)
            memcpy(target + at[0] * target_row + at[1] * voxel,
                   source + at[1] * source_row + at[0] * voxel, voxel);
        return;
    }
    /* The last block along each axis steps back, so that it ends with the band. */
    for (int left = band.low[0]; left < band.high[0]; left += width)
        for (int top = band.low[1]; top < band.high[1]; top += height) {
            int x = left + width < band.high[0] ? left : band.high[0] - width;
            int y = top + height < band.high[1] ? top : band.high[1] - height;
            transpose_block(source + y * source_row + x * voxel, source_row,
                            target + x * target_row + y * voxel, target_row, voxel);
        }
}

/* Fills a row of the first copy, with its padding. */
static bool copy_row(const trc_voxel_fill *fill, int y, int z)
{
    const trc_voxels *voxels = fill->voxels;
    const trc_voxel_copy *copy = &voxels->copies[0];
    const int *origin = voxels->first, *size = voxels->size;
    const ptrdiff_t voxel = copy->strides[0];
    int first = trc_source_index(fill->grid.low[0], size[0]),
        last = trc_source_index(fill->grid.high[0] - 1, size[0]);
    char *row = (char *)copy->buffer.data + z * copy->strides[2] + y * copy->strides[1];
    const int at[3] = {origin[0] + first, origin[1] + trc_source_index(y, size[1]),
                       origin[2] + trc_source_index(z, size[2])};
    bool fits = encode_span(voxels, fill->volume, at, last - first + 1, row + (first + 1) * voxel);
    if (first == 0)
        memcpy(row, row + voxel, voxel);
    for (int x = size[0] + 1; x < fill->grid.high[0]; x++)
        memcpy(row + x * voxel, row + size[0] * voxel, voxel);
    return fits;
}

void TRC_KERNEL(trc_copy_slice)(const void *job, int slice)
{
    enum { BAND = 128 }; /* rows, so few that a band stays in the cache */
    const trc_voxel_fill *fill = job;
    trc_box band = fill->grid;
    band.low[2] += slice;
    band.high[2] = band.low[2] + 1;
    bool fits = true;
    for (; band.low[1] < fill->grid.high[1]; band.low[1] = band.high[1]) {
        band.high[1] = band.low[1] + 3 * BAND / 2 < fill->grid.high[1] ? band.low[1] + BAND
                                                                       : fill->grid.high[1];
        for (int y = band.low[1]; y < band.high[1]; y++)
            fits &= copy_row(fill, y, band.low[2]);
        if (fill->voxels->floats)
            transpose_band(fill->voxels, band, sizeof(float));
        else
            transpose_band(fill->voxels, band, sizeof(int16_t));
    }
    fill->fits[slice] = fits;
}
