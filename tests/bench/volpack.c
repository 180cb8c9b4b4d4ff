#include "bench/peers.h"

#include <math.h>
#include <stdlib.h>
#include <volpack.h>

typedef struct voxel {
    short normal;
    unsigned char density, gradient;
} voxel;

struct volpack {
    const scan *scan;
    vpContext *context;
    voxel *voxels;
    unsigned char *image;
    float shades[(VP_NORM_MAX + 1) * 3], opacity[256];
};

static void check(vpResult result)
{
    if (result != VP_OK)
        abort();
}

static void load_voxels(volpack *peer)
{
    const scan *scan = peer->scan;
    const int *size = scan->volume.size;
    int count = size[0] * size[1] * size[2], bytes = sizeof(voxel);
    unsigned char *densities = malloc(count);
    for (int i = 0; i < count; i++)
        densities[i] = (unsigned char)((((const int16_t *)scan->volume.voxels)[i] - scan->lowest) *
                                       256 / (scan->highest - scan->lowest + 1));
    peer->voxels = calloc(count, bytes);
    vpContext *c = peer->context;
    vpSetVolumeSize(c, size[0], size[1], size[2]);
    vpSetVoxelSize(c, bytes, 3, 1, 1);
    vpSetVoxelField(c, 0, 2, offsetof(voxel, normal), VP_NORM_MAX);
    vpSetVoxelField(c, 1, 1, offsetof(voxel, density), 255);
    vpSetVoxelField(c, 2, 1, offsetof(voxel, gradient), VP_GRAD_MAX);
    vpSetRawVoxels(c, peer->voxels, count * bytes, bytes, bytes * size[0],
                   bytes * size[0] * size[1]);
    check(vpVolumeNormals(c, densities, count, 1, 2, 0));
    free(densities);
}

volpack *volpack_open(const scan *scan, int side)
{
    volpack *peer = calloc(1, sizeof *peer);
    peer->scan = scan;
    vpContext *c = peer->context = vpCreateContext();
    load_voxels(peer);
    vpSetd(c, VP_MIN_VOXEL_OPACITY, 0.002);
    vpSetd(c, VP_MAX_RAY_OPACITY, 0.98);
    vpSetLookupShader(c, 3, 1, 0, peer->shades, sizeof peer->shades, 0, NULL, 0);
    vpSetMaterial(c, VP_MATERIAL0, VP_DIFFUSE, VP_BOTH_SIDES, 0.8, 0.8, 0.7);
    vpEnable(c, VP_LIGHT0, 1);
    peer->image = calloc((size_t)side * side, 3);
    vpSetImage(c, peer->image, side, side, side * 3, VP_RGB);

    /* VolPack's volume is a unit cube, and so is its window. */
    const trc_volume *volume = &scan->volume;
    double window = 2 * camera_towards(volume, (double[]){1, 0, 0}, true).parallel_scale, scales[3];
    for (int axis = 0; axis < 3; axis++)
        scales[axis] = volume->size[axis] * volume->index_to_world.m[axis][axis] / window;
    vpCurrentMatrix(c, VP_MODEL);
    vpScale(c, scales[0], scales[1], scales[2]);
    vpCurrentMatrix(c, VP_VIEW);
    return peer;
}

void volpack_classify(volpack *peer, const workload *work)
{
    tabulate_opacity(peer->scan, work, peer->opacity);
    vpSetClassifierTable(peer->context, 0, 1, peer->opacity, sizeof peer->opacity);
    check(vpClassifyVolume(peer->context));
}

void volpack_render(volpack *peer, double azimuth_degrees)
{
    vpIdentityMatrix(peer->context);
    vpRotate(peer->context, VP_X_AXIS, -79);
    vpRotate(peer->context, VP_Z_AXIS, azimuth_degrees);
    check(vpShadeTable(peer->context));
    check(vpRenderClassifiedVolume(peer->context));
}

void volpack_close(volpack *peer)
{
    vpDestroyContext(peer->context);
    free(peer->voxels);
    free(peer->image);
    free(peer);
}
