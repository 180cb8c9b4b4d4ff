/* Renders scalar volumes by shear-warp factorisation (Lacroute and Levoy, 1994), with
 * pre-integrated classification (Engel, Kraus and Ertl, 2001).
 *
 * Create a renderer for a volume, start a view from trc_shearwarp_view_default(), and call
 * trc_shearwarp_render() for each picture. presets.h has ready-made transfer functions. */
#ifndef TRC_SHEARWARP_SHEARWARP_H
#define TRC_SHEARWARP_SHEARWARP_H

#include "base/box.h"
#include "base/image.h"
#include "base/parallel.h"
#include "base/shares.h"
#include "lighting/lighting.h"
#include "overlay/overlay.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A renderer holds a copy of one volume and its classification. Only one thread at a time may use
 * it. */
typedef struct trc_shearwarp trc_shearwarp;

/* How the samples along a ray are combined. The last three modes are intensity projections: they
 * reduce each ray to one value, and give the pixel that value's colour and opacity, unshaded. */
typedef enum trc_blend {
    TRC_BLEND_COMPOSITE,
    TRC_BLEND_MAXIMUM,
    TRC_BLEND_MINIMUM,
    TRC_BLEND_AVERAGE
} trc_blend;

typedef enum trc_quality {
    TRC_QUALITY_STILL,      /* about a ray for each pixel, and samples between the slices */
    TRC_QUALITY_INTERACTIVE /* about a ray for each voxel, and samples on the slices */
} trc_quality;

enum { TRC_MAX_MAP_POINTS = 65536 };

/* A transfer function, which maps a value to one or more amounts from 0 to 1. It is linear between
 * its points and constant beyond the outer ones. The rows may come in any order, and two rows with
 * the same value make a step. There may be at most TRC_MAX_MAP_POINTS. */
typedef struct trc_map {
    const double *rows; /* each row is a value followed by its amounts */
    int count;
} trc_map;

/* A backend that composites the slices in place of the CPU, such as cuda/gpu_volume.h. */
struct trc_frame;
typedef struct trc_compositor {
    trc_status (*composite)(void *context, const struct trc_frame *frame, trc_error *error);
    void *context;
    bool optional; /* if set, the CPU takes over when the backend fails */
} trc_compositor;

/* Everything that describes one picture. The renderer keeps none of its pointers. */
typedef struct trc_shearwarp_view {
    trc_matrix world_to_clip; /* as in OpenGL; the near and far planes clip the volume */
    /* An affine transform that moves the volume in the world. Opacities and cropping apply before
     * it, so scaling the volume does not change how dense it looks. */
    trc_matrix placement;

    trc_map opacity; /* rows of value, opacity */
    trc_map color;   /* rows of value, red, green, blue */
    /* An optional transfer function that scales the volume's density. Its rows are a gradient
     * magnitude, in values per unit of length, and a factor. */
    trc_map gradient_opacity;
    /* The thickness of material, in world units, that has the opacity given in `opacity`. */
    double opacity_unit_distance;

    trc_blend blend;
    trc_quality quality;
    /* Keeps the step size independent of a ray's opacity so far, so that any number of ranks gives
     * the same picture to within 3 in 255. It is slower. */
    bool divisible;
    bool nearest; /* takes the nearest voxel without interpolating, for label maps */

    bool shade;
    /* The material's ambient and diffuse amounts multiply the transfer function's colour, and the
     * global ambient light is 1. A volume emits no light, and is lit from both sides with Phong
     * highlights. */
    trc_material material;
    const trc_light *lights;
    int light_count;

    bool cropping;
    double crop[6]; /* low and high x, then y, then z, before `placement` */

    /* An optional depth buffer of opaque surfaces, with one depth from 0 to 1 for each pixel, as in
     * OpenGL. The volume is hidden behind those depths. */
    const float *depth;
    double background[4];      /* RGBA, not premultiplied */
    bool compress;             /* compresses images between ranks, if the build has LZO */
    trc_compositor compositor; /* all zeros for the CPU */
    trc_progress progress;
    /* An optional output, which needs `depth`. It receives two floats for each pixel: the depths at
     * which the pixel's opacity starts and ends. They are undefined where the pixel is clear. */
    float *spans;

    /* These need `shade`. With `shadows`, the volume dims each light by what lies in its way. */
    bool shadows;
    /* How much of its light a sample loses if it is wholly enclosed, from 0 to 1. */
    double ambient_occlusion;
    /* How far away tissue still encloses a sample, before `placement`. 0 means about 16 voxels. */
    double occlusion_distance;

    /* Optional rows of label, red, green and blue. If the renderer has labels, those with a row
     * take its colour in place of `color`. It applies to TRC_BLEND_COMPOSITE alone. */
    trc_map label_colors;
    /* Optional rows of a label and a factor from 0 to 1 for its density. 0 hides the label. */
    trc_map label_opacity;
} trc_shearwarp_view;

/* Returns an unshaded, composited view at Still quality. The caller still has to set
 * `world_to_clip`, `opacity` and `color`. */
trc_shearwarp_view trc_shearwarp_view_default(void);

/* Creates a renderer with its own copy of `volume`. The copy takes 4 bytes a voxel for whole
 * numbers that span at most 65,536 values, and otherwise 8. NaN is transparent, and infinity counts
 * as the greatest or least finite value.
 *
 * If the volume is distributed over ranks, the call is collective, and each rank fetches its part
 * of a k-d partition with a halo of a few voxels. The ranks must outlive the renderer. */
trc_status trc_shearwarp_create(const trc_volume *volume, trc_shearwarp **renderer,
                                trc_error *error);

/* Does the same as trc_shearwarp_create(), with a k-d partition that the caller has chosen. */
trc_status trc_shearwarp_create_shared(const trc_volume *volume, const trc_sharing *sharing,
                                       trc_shearwarp **renderer, trc_error *error);

/* Gives the renderer a copy of `labels`, which has one unsigned byte for each of its voxels. If it
 * has labels already, only the box `changed` is copied. NULL takes the labels away. It is
 * collective. */
trc_status trc_shearwarp_set_labels(trc_shearwarp *renderer, const trc_volume *labels,
                                    trc_box changed, trc_error *error);

/* A second volume on the renderer's grid, which TRC_BLEND_COMPOSITE draws in the same pass. */
typedef struct trc_shearwarp_overlay {
    trc_volume volume;
    /* Labels are drawn as smooth, shaded surfaces, each with the colour and opacity of its row. One
     * with no row is hidden. Other values glow: the rows are then a scale, by rising value, and its
     * opacities are for a thickness of 1. Nothing shows below its first value. */
    bool is_labels;
    const trc_overlay_color *colors;
    int color_count;
} trc_shearwarp_overlay;

/* Sets the overlay, or takes it away if that is NULL. The renderer keeps none of its pointers. It
 * reads the voxels in the box `changed`, which must cover all that differ from the last call's, and
 * those that new colours affect. Its copy takes 3 bytes a voxel for labels, and otherwise 1. It is
 * collective. */
trc_status trc_shearwarp_set_overlay(trc_shearwarp *renderer, const trc_shearwarp_overlay *overlay,
                                     trc_box changed, trc_error *error);

/* Updates the renderer after an edit to the voxels in the box `changed`. Outside that box, `volume`
 * must equal the previous volume. Returns false if a new value needs a wider type than the first
 * volume did, or if anything but the voxels differs; the renderer must then be destroyed. */
bool trc_shearwarp_refresh(trc_shearwarp *renderer, const trc_volume *volume, trc_box changed);

/* Draws the volume into `image`, which is undefined after a failure. The last call's classification
 * is reused if `view` has the same transfer functions. The result does not depend on the number of
 * threads.
 *
 * With several ranks the call is collective, `view->depth` must be NULL, and only the image of rank
 * 0 is filled. */
trc_status trc_shearwarp_render(trc_shearwarp *renderer, const trc_shearwarp_view *view,
                                trc_image *image, trc_error *error);

/* The bytes that all ranks together sent each other for the last picture. */
typedef struct trc_shearwarp_traffic {
    double sent;
    double raw; /* what they would have sent with no cropping, packing or compression */
} trc_shearwarp_traffic;

trc_shearwarp_traffic trc_shearwarp_last_traffic(const trc_shearwarp *renderer);

/* These two functions replace trc_shearwarp_render() for a caller that blends the ranks' pictures
 * itself, as IceT does. The first is collective, and classifies the volume with the transfer
 * functions of `view`. Its cropping, shadows and occlusion must be those of the pictures too. */
trc_status trc_shearwarp_classify(trc_shearwarp *renderer, const trc_shearwarp_view *view,
                                  trc_error *error);

/* Draws this rank's part of the classified volume, and sends nothing. `order` lists the ranks from
 * front to back, as the caller will blend them. Intensity projections cannot be blended that way,
 * so for them the partition must have a single part. */
trc_status trc_shearwarp_render_share(trc_shearwarp *renderer, const trc_shearwarp_view *view,
                                      const int *order, trc_image *image, trc_error *error);

/* Frees a renderer. Accepts NULL. */
void trc_shearwarp_destroy(trc_shearwarp *renderer);

#ifdef __cplusplus
}
#endif
#endif
