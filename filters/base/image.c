#include "base/image.h"

#include "base/os/threads.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

trc_status trc_image_check_size(int width, int height, trc_error *error)
{
    bool empty = width < 1 || height < 1;
    if (empty || width > TRC_MAX_IMAGE_SIDE || height > TRC_MAX_IMAGE_SIDE)
        return trc_fail(error, empty ? TRC_INVALID : TRC_TOO_LARGE,
                        "The image size is %d x %d. Give 1 to %d pixels a side.", width, height,
                        TRC_MAX_IMAGE_SIDE);
    return TRC_OK;
}

void trc_image_fill(const trc_image *image, const double rgba[4])
{
    double scale = image->straight_alpha && rgba[3] > 0 ? 1 : rgba[3];
    uint8_t pixel[4];
    for (int channel = 0; channel < 4; channel++)
        pixel[channel] = (uint8_t)lround(255 * rgba[channel] * (channel < 3 ? scale : 1));
    uint8_t *bytes = image->rgba;
    size_t count = (size_t)image->width * image->height;
#pragma omp parallel for num_threads(trc_thread_count()) if (count > 1 << 16)
    for (size_t i = 0; i < count; i++)
        memcpy(bytes + sizeof pixel * i, pixel, sizeof pixel);
}

/* Returns the source pixel under the centre of a target pixel, along one axis. */
static ptrdiff_t nearest_pixel(ptrdiff_t pixel, ptrdiff_t target_size, ptrdiff_t source_size)
{
    return (2 * pixel + 1) * source_size / (2 * target_size);
}

void trc_image_stretch(const trc_image *source, const trc_image *target)
{
    for (ptrdiff_t y = 0; y < target->height; y++) {
        ptrdiff_t source_y = nearest_pixel(y, target->height, source->height);
        const uint8_t *row = source->rgba + 4 * source_y * source->width;
        for (ptrdiff_t x = 0; x < target->width; x++)
            memcpy(target->rgba + 4 * (y * target->width + x),
                   row + 4 * nearest_pixel(x, target->width, source->width), 4);
    }
}
