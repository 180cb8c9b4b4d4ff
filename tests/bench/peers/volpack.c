#include "bench/peers/volpack.h"

#include "bench/peers/lookup_table.h"

#include <math.h>
#include <stdlib.h>
#include <volpack.h>

typedef struct voxel {
    short normal;
    unsigned char density, gradient;
} voxel;

/* The numbers of the fields of a voxel, and of the one parameter of the transfer function. */
enum { NORMAL_FIELD, DENSITY_FIELD, GRADIENT_FIELD, FIELD_COUNT, DENSITY_PARAMETER = 0 };

/* An octree node is divided if its densities differ by more than this, as in VolPack's example. */
enum { OCTREE_DENSITY_RANGE = 4 };

struct volpack {
    const scan *scan;
    vpContext *context;
    voxel *voxels;
    uint8_t *rgba;
    float shades[(VP_NORM_MAX + 1) * 3], opacity[LOOKUP_TABLE_SIZE];
    bool preclassified;
};

static void check(vpResult result)
{
    if (result != VP_OK)
        abort();
}

/* Reduces the scan to 8 bits, and has VolPack compute a normal for each voxel. */
static void load_voxels(volpack *peer)
{
    const scan *scan = peer->scan;
    const int *size = scan->volume.size;
    const int16_t *values = scan->volume.voxels;
    const int count = size[0] * size[1] * size[2], bytes = sizeof(voxel);
    const float lowest = (float)scan->lowest;
    const float scale = (float)((LOOKUP_TABLE_SIZE - 1) / (scan->highest - scan->lowest));
    unsigned char *densities = malloc(count);
    for (int i = 0; i < count; i++)
        densities[i] = (unsigned char)((values[i] - lowest) * scale + 0.5F);
    peer->voxels = calloc(count, bytes);
    vpContext *context = peer->context;
    vpSetVolumeSize(context, size[0], size[1], size[2]);
    vpSetVoxelSize(context, bytes, FIELD_COUNT, 1, 1);
    vpSetVoxelField(context, NORMAL_FIELD, 2, offsetof(voxel, normal), VP_NORM_MAX);
    vpSetVoxelField(context, DENSITY_FIELD, 1, offsetof(voxel, density), LOOKUP_TABLE_SIZE - 1);
    vpSetVoxelField(context, GRADIENT_FIELD, 1, offsetof(voxel, gradient), VP_GRAD_MAX);
    vpSetRawVoxels(context, peer->voxels, count * bytes, bytes, bytes * size[0],
                   bytes * size[0] * size[1]);
    check(vpVolumeNormals(context, densities, count, DENSITY_FIELD, GRADIENT_FIELD, NORMAL_FIELD));
    free(densities);
}

volpack *volpack_open(const scan *scan, int side)
{
    volpack *peer = calloc(1, sizeof *peer);
    peer->scan = scan;
    vpContext *context = peer->context = vpCreateContext();
    load_voxels(peer);
    vpSetClassifierTable(context, DENSITY_PARAMETER, DENSITY_FIELD, peer->opacity,
                         sizeof peer->opacity);
    vpSetd(context, VP_MIN_VOXEL_OPACITY, 0.002);
    vpSetd(context, VP_MAX_RAY_OPACITY, 0.98);
    vpSetLookupShader(context, 3, 1, NORMAL_FIELD, peer->shades, sizeof peer->shades, 0, NULL, 0);
    vpSetMaterial(context, VP_MATERIAL0, VP_DIFFUSE, VP_BOTH_SIDES, 0.8, 0.8, 0.7);
    vpEnable(context, VP_LIGHT0, 1);
    vpEnable(context, VP_LIGHT_BOTH_SIDES, 1); /* as in Trocar */
    peer->rgba = calloc((size_t)side * side, 4);
    check(vpSetImage(context, peer->rgba, side, side, 4 * side, VP_RGBA));
    return peer;
}

void volpack_set_octree(volpack *peer, int leaf_side)
{
    check(vpDestroyMinMaxOctree(peer->context));
    if (leaf_side == 0)
        return;
    check(vpMinMaxOctreeThreshold(peer->context, DENSITY_PARAMETER, OCTREE_DENSITY_RANGE));
    check(vpCreateMinMaxOctree(peer->context, 0, leaf_side));
}

void volpack_set_opacity(volpack *peer, const workload *work, bool preclassify)
{
    fill_lookup_table(peer->scan, work->view.opacity, 1, peer->opacity);
    /* VolPack's opacities are for the thickness of one voxel, which the orbit crosses along x or y.
     */
    double thickness =
        trc_volume_spacing(&peer->scan->volume, 0) / work->view.opacity_unit_distance;
    for (int i = 0; i < LOOKUP_TABLE_SIZE; i++)
        peer->opacity[i] = (float)(1 - pow(1 - peer->opacity[i], thickness));
    peer->preclassified = preclassify;
    if (preclassify)
        check(vpClassifyVolume(peer->context));
}

/* VolPack centres the volume on the origin, with cubic voxels and a longest side of one unit. Its
 * window is one unit high, and it looks along +z. So the model matrix gives the voxels their size
 * in window heights, and the rows of the view matrix are the camera's axes. */
static void set_camera(volpack *peer, const trc_camera *camera)
{
    const trc_volume *volume = &peer->scan->volume;
    double longest_side = fmax(fmax(volume->size[0], volume->size[1]), volume->size[2]);
    double window_height = 2 * camera->parallel_scale;
    vpMatrix4 model = {[3][3] = 1}, view = {[3][3] = 1};
    double *right = view[0], *up = view[1], *forward = view[2];
    for (int axis = 0; axis < 3; axis++) {
        model[axis][axis] = longest_side * trc_volume_spacing(volume, axis) / window_height;
        forward[axis] = camera->focal_point[axis] - camera->position[axis];
    }
    trc_normalize(forward);
    trc_cross(forward, camera->view_up, right);
    trc_normalize(right);
    trc_cross(right, forward, up);
    vpCurrentMatrix(peer->context, VP_MODEL);
    /* The light is a headlight. VolPack would pass its direction through the model matrix. */
    vpIdentityMatrix(peer->context);
    vpSetLight(peer->context, VP_LIGHT0, VP_DIRECTION, forward[0], forward[1], forward[2]);
    vpSetMatrix(peer->context, model);
    vpCurrentMatrix(peer->context, VP_VIEW);
    vpSetMatrix(peer->context, view);
}

const uint8_t *volpack_render(volpack *peer, const trc_camera *camera)
{
    set_camera(peer, camera);
    check(vpShadeTable(peer->context));
    check(peer->preclassified ? vpRenderClassifiedVolume(peer->context)
                              : vpRenderRawVolume(peer->context));
    return peer->rgba;
}

void volpack_close(volpack *peer)
{
    vpDestroyContext(peer->context);
    free(peer->voxels);
    free(peer->rgba);
    free(peer);
}
