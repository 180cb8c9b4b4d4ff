#include "support/phantoms.h"

#include "base/cpu.h"
#include "support/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

studio *studio_open(int width, int height, int depth)
{
    static studio only;
    memset(&only, 0, sizeof only);
    only.volume = trc_volume_default(only.voxels, TRC_FLOAT32, (int[]){width, height, depth});
    volume_centre(&only.volume, 1, 1, 1);
    workload_init(&only.work, &(scan){.unit = 1}, MAP_TISSUE, false, TRC_QUALITY_STILL);
    only.image = (trc_image){only.pixels, STUDIO_SIDE, STUDIO_SIDE, false};
    studio_look_from(&only, 0.5, -0.8, 0.3, false);
    return &only;
}

void studio_fill_with_lumps(studio *studio, uint64_t seed, bool whole_numbers)
{
    enum { LUMPS = 6 };
    const int *size = studio->volume.size;
    double centres[LUMPS][3];
    for (int i = 0; i < 3 * LUMPS; i++)
        centres[i / 3][i % 3] = uniform(&seed, 0.1, 0.9) * size[i % 3];
    for (int i = 0; i < size[0] * size[1] * size[2]; i++) {
        int place[3] = {i % size[0], i / size[0] % size[1], i / size[0] / size[1]};
        double value = -1000;
        for (int lump = 0; lump < LUMPS; lump++) {
            double squared = 0;
            for (int axis = 0; axis < 3; axis++)
                squared += pow(place[axis] - centres[lump][axis], 2);
            value += 1700 * exp(-squared / (30 + 8 * lump));
        }
        studio->voxels[i] = (float)(whole_numbers ? round(value) : value);
    }
}

void studio_look_from(studio *studio, double x, double y, double z, bool parallel)
{
    trc_camera camera = camera_towards(&studio->volume, (double[]){x, y, z}, parallel);
    workload_aim(&studio->work, &studio->volume, &camera,
                 (double)studio->image.width / studio->image.height);
}

trc_status studio_render(studio *studio)
{
    trc_shearwarp *renderer = NULL;
    TRC_TRY(trc_shearwarp_create(&studio->volume, &renderer, &studio->error));
    trc_status status =
        trc_shearwarp_render(renderer, &studio->work.view, &studio->image, &studio->error);
    trc_shearwarp_destroy(renderer);
    return status;
}

agreement studio_compare(const studio *studio)
{
    return compare_with_ray_caster(&studio->volume, &studio->work.view, &studio->image, 2);
}

const uint8_t *studio_middle_pixel(const studio *studio)
{
    size_t width = studio->image.width, height = studio->image.height;
    return studio->pixels + 4 * (height / 2 * width + width / 2);
}

int largest_difference(const uint8_t *a, const uint8_t *b)
{
    int largest = 0;
    for (int i = 0; i < STUDIO_BYTES; i++)
        largest = abs(a[i] - b[i]) > largest ? abs(a[i] - b[i]) : largest;
    return largest;
}

bool use_simd_level(int argc, char **argv)
{
    if (argc < 2)
        return true;
    setenv("TROCAR_SIMD", argv[1], 1);
    trc_simd wanted = strcmp(argv[1], "sse2") == 0   ? TRC_SIMD_BASELINE
                      : strcmp(argv[1], "avx2") == 0 ? TRC_SIMD_AVX2
                                                     : TRC_SIMD_AVX512;
    trc_simd chosen = TRC_SIMD_BASELINE;
    return trc_simd_choose(&chosen, NULL) == TRC_OK && chosen == wanted;
}
