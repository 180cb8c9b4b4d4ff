/* Everything that the compositing and warp kernels need to draw one cube-map face of one
 * picture. */
#ifndef TRC_SHEARWARP_FRAME_H
#define TRC_SHEARWARP_FRAME_H

#include "base/simd/dispatch.h"
#include "shearwarp/classify/labels.h"
#include "shearwarp/factorize/cubemap_face.h"
#include "shearwarp/shadows/light_volume.h"

/* The dirty extent: `grid` holds every voxel that has changed since the version `since`. */
typedef struct trc_voxel_changes {
    uint64_t since;
    trc_box grid;
} trc_voxel_changes;

/* How one face's samples find their place in another grid. */
typedef struct trc_grid_mapping {
    int32_t steps[2];      /* between the grid's rows, and between its slices */
    float low[3], high[3]; /* the range of points that may be looked up */
    float origin[3], from_face[3][3];
    float normal_from_world[3][3];
} trc_grid_mapping;

/* The labels as one face reads them. */
typedef struct trc_label_lookup {
    const uint8_t *bytes; /* NULL unless the view styles any label */
    size_t size;
    uint64_t version;
    const trc_label_style *styles;
    trc_grid_mapping grid;
} trc_label_lookup;

/* The overlay as one face reads it. */
typedef struct trc_overlay_lookup {
    const uint8_t *levels;  /* NULL with no overlay */
    const uint16_t *labels; /* NULL for a glow */
    const trc_overlay_style *styles;
    size_t count; /* of the levels, and of the labels */
    int style_count;
    uint64_t version;
    trc_grid_mapping grid;
    float gradient_to_world[3][3];
    float face_to_volume[3][3]; /* from a step in face coordinates to one before the placement */
} trc_overlay_lookup;

/* The light volume as one face reads it. */
typedef struct trc_light_lookup {
    const trc_light_cell *cells; /* NULL with neither shadows nor occlusion */
    size_t count;
    uint64_t version;
    trc_grid_mapping grid;
    float occlusion;
    int group_count;    /* 0 with no shadows */
    float key_light[4]; /* the first group's place, in homogeneous coordinates */
} trc_light_lookup;

typedef struct trc_frame {
    trc_simd simd;
    bool clamps;        /* whether the lights can make a sample brighter than white */
    float opaque_limit; /* a ray ends once its transmittance is below this */
    /* The first changes with `voxels`, and the second with `bricks` or `preintegration`. */
    uint64_t voxel_version, classification_version;
    trc_voxel_changes changes;
    trc_progress progress; /* of this face */
    const trc_shearwarp_view *view;
    const trc_voxels *voxels;
    const trc_bricks *bricks;
    const trc_preintegration *preintegration;
    const trc_lighting *lighting;
    trc_light_lookup light;
    trc_label_lookup labels;
    trc_overlay_lookup overlay;
    const trc_cubemap_face *face;
    const trc_image *image;
    /* The intermediate image: premultiplied RGBA in 16 bits each. */
    void *colors;
    /* Set while an intensity projection waits to be merged with other ranks'. `colors` then holds
     * two floats for each ray: its value, and the length that it covered. */
    bool unclassified;
    /* NULL, or an image like `colors` whose alpha is the opacity of the ghost layer in front of
     * this rank; see distribute/partition_planes.h. */
    const void *ghost_opacity;
    /* Two more images, used only if the view has a depth buffer. Each has two floats for each ray,
     * in reversed Z, which is 1 - depth. `depth_ranges` says where the ray's opacity starts and
     * ends. `surface_hits` says where a surface ended the ray (or zero), and by how much reversed Z
     * changes across one slab. */
    void *depth_ranges, *surface_hits;
} trc_frame;

#endif
