/* Renders scalar volumes by shear-warp factorisation (Lacroute and Levoy, 1994), with
 * pre-integrated classification (Engel, Kraus and Ertl, 2001). */
#ifndef TRC_SHEARWARP_SHEARWARP_H
#define TRC_SHEARWARP_SHEARWARP_H

#include "base/box.h"
#include "base/image.h"
#include "base/parallel.h"
#include "base/shares.h"
#include "lighting/lighting.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One thread at a time may use a renderer. */
typedef struct trc_shearwarp trc_shearwarp;

/* The last three reduce each ray to one value, and give that its colour and opacity, unshaded. */
typedef enum trc_blend {
    TRC_BLEND_COMPOSITE,
    TRC_BLEND_MAXIMUM,
    TRC_BLEND_MINIMUM,
    TRC_BLEND_AVERAGE
} trc_blend;

typedef enum trc_quality {
    TRC_QUALITY_STILL,      /* a ray for each pixel, and samples between the slices */
    TRC_QUALITY_INTERACTIVE /* about a ray for each voxel, and samples on the slices */
} trc_quality;

enum { TRC_MAX_MAP_POINTS = 65536 };

/* A map from values to amounts between 0 and 1: straight between its points, and level beyond the
 * outer ones. Rows may come in any order; two at one value make a step. */
typedef struct trc_map {
    const double *rows; /* each a value, then its amounts */
    int count;
} trc_map;

/* Something that composites in the CPU's place; see cuda/gpu_volume.h. */
struct trc_frame;
typedef struct trc_compositor {
    trc_status (*composite)(void *context, const struct trc_frame *frame, trc_error *error);
    void *context;
    bool optional; /* the CPU steps in if it fails */
} trc_compositor;

typedef struct trc_shearwarp_view {
    trc_matrix world_to_clip; /* as OpenGL's, near and far planes included */
    trc_matrix placement;     /* affine; moves the volume in the world without changing its look */

    trc_map opacity; /* rows of value, opacity */
    trc_map color;   /* rows of value, red, green, blue */
    /* Rows of gradient magnitude (in values per unit of length) and a factor for how dense the
     * volume is there. May be empty. */
    trc_map gradient_opacity;
    double opacity_unit_distance; /* the thickness that has the map's opacity */

    trc_blend blend;
    trc_quality quality;
    /* Merges no steps for what a ray has passed. That is slower, and makes the picture the same
     * within 3 in 255 for any number of ranks. */
    bool divisible;
    bool nearest; /* never mixes the values of neighbouring voxels, for label maps */

    bool shade;
    /* Its ambient and diffuse amounts take the map's colour, under a global ambient of 1. Volumes
     * have no emission, and are lit from both sides with Phong's highlights. */
    trc_material material;
    const trc_light *lights;
    int light_count;

    bool cropping;
    double crop[6]; /* low and high x, then y, then z, before `placement` */

    /* NULL, or a depth from 0 to 1 for each pixel, as in OpenGL, past which nothing shows. */
    const float *depth;
    double background[4];      /* RGBA, not premultiplied */
    bool compress;             /* between ranks, if the build has LZO */
    trc_compositor compositor; /* all zeros for the CPU */
    trc_progress progress;
    /* NULL, or with `depth` room for two more for each pixel: those at which its opacity starts and
     * ends. They are undefined where it is clear. */
    float *spans;
} trc_shearwarp_view;

/* The caller still has to set `world_to_clip`, `opacity` and `color`. */
trc_shearwarp_view trc_shearwarp_view_default(void);

/* Copies what it needs of `volume`: 4 bytes a voxel for whole numbers that span at most 65,536
 * values, otherwise 8. NaN is transparent, and infinity counts as the greatest or least value. */
trc_status trc_shearwarp_create(const trc_volume *volume, trc_shearwarp **renderer,
                                trc_error *error);

/* If ranks hold the volume, creating is collective, and each rank fetches a share and a few voxels
 * around it. The ranks must outlive the renderer. This form says how to share. */
trc_status trc_shearwarp_create_shared(const trc_volume *volume, const trc_sharing *sharing,
                                       trc_shearwarp **renderer, trc_error *error);

/* Takes the voxels in `changed` from `volume`, which must equal the last one elsewhere. False if
 * they leave the range of the first one, or anything else differs; then destroy the renderer. */
bool trc_shearwarp_refresh(trc_shearwarp *renderer, const trc_volume *volume, trc_box changed);

/* Fills `image`, which is undefined after a failure. Reuses the classification of the last call if
 * `view` has the same maps. The result does not depend on the number of threads.
 *
 * Among ranks it is collective, takes no depths, and fills the image of rank 0 alone. */
trc_status trc_shearwarp_render(trc_shearwarp *renderer, const trc_shearwarp_view *view,
                                trc_image *image, trc_error *error);

/* Of the last picture, in bytes, on all ranks together. */
typedef struct trc_shearwarp_traffic {
    double sent;
    double raw; /* had each rank but one sent its whole intermediate image as it is */
} trc_shearwarp_traffic;

trc_shearwarp_traffic trc_shearwarp_last_traffic(const trc_shearwarp *renderer);

/* For a caller that blends the ranks' pictures itself, in `order`, from front to back. The first is
 * collective, and takes the maps from `view`. The second draws this rank's share with those, and
 * sends nothing. Projections cannot be blended so, and need the whole volume to be one share. */
trc_status trc_shearwarp_classify(trc_shearwarp *renderer, const trc_shearwarp_view *view,
                                  trc_error *error);
trc_status trc_shearwarp_render_share(trc_shearwarp *renderer, const trc_shearwarp_view *view,
                                      const int *order, trc_image *image, trc_error *error);

/* Accepts NULL. */
void trc_shearwarp_destroy(trc_shearwarp *renderer);

#ifdef __cplusplus
}
#endif
#endif
