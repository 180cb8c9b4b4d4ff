/* Small synthetic volumes, and a studio to draw them in. */
#ifndef TRC_TESTS_PHANTOMS_H
#define TRC_TESTS_PHANTOMS_H

#include "support/ray_caster.h"
#include "support/scans.h"

enum {
    STUDIO_SIDE = 96,
    STUDIO_BYTES = 4 * STUDIO_SIDE * STUDIO_SIDE,
    PHANTOM_VOXELS = 48 * 48 * 48
};

/* Too large for the stack, and it points into itself. */
typedef struct studio {
    float voxels[PHANTOM_VOXELS];
    trc_volume volume;
    workload work;
    uint8_t pixels[STUDIO_BYTES];
    trc_image image;
    trc_error error;
} studio;

/* An empty volume of floats on the unit grid around the origin, with the tissue maps, seen from
 * an oblique direction. Each call starts the one studio afresh. */
studio *studio_open(int width, int height, int depth);

/* Soft lumps from air to bone, with no symmetry. */
void studio_fill_with_lumps(studio *studio, uint64_t seed, bool whole_numbers);

void studio_look_from(studio *studio, double x, double y, double z, bool parallel);
trc_status studio_render(studio *studio);
agreement studio_compare(const studio *studio);

const uint8_t *studio_middle_pixel(const studio *studio);
int largest_difference(const uint8_t *a, const uint8_t *b);

/* Caps the instruction set at the first argument, if any. False if the CPU lacks it. */
bool use_simd_level(int argc, char **argv);

enum { EXIT_SKIPPED = 77 };

#endif
