#include "bench/peers.h"

#ifdef TRC_HAVE_OSPRAY
#include <math.h>
#include <ospray/ospray.h>
#include <ospray/ospray_util.h>
#include <stdlib.h>

struct ospray {
    OSPWorld world;
    OSPRenderer renderer;
    OSPFrameBuffer frame;
    OSPCamera camera;
    float extinction[256];
};

/* Gives `child` away to `parent`, and commits that. */
static OSPObject adopt(OSPObject parent, const char *name, OSPObject child)
{
    ospSetObject(parent, name, child);
    ospRelease(child);
    ospCommit(parent);
    return parent;
}

static OSPObject adopt_as_list(OSPObject parent, const char *name, OSPDataType type,
                               OSPObject child)
{
    ospSetObjectAsData(parent, name, type, child);
    ospRelease(child);
    ospCommit(parent);
    return parent;
}

static OSPVolume make_volume(const trc_volume *source)
{
    const double(*m)[4] = source->index_to_world.m;
    OSPVolume volume = ospNewVolume("structuredRegular");
    ospSetVec3f(volume, "gridSpacing", (float)m[0][0], (float)m[1][1], (float)m[2][2]);
    ospSetVec3f(volume, "gridOrigin", (float)m[0][3], (float)m[1][3], (float)m[2][3]);
    return adopt(volume, "data",
                 ospNewSharedData3D(source->voxels, OSP_SHORT, source->size[0], source->size[1],
                                    source->size[2]));
}

ospray *ospray_open(const scan *scan, const workload *work, int side)
{
    static const float colors[6] = {0.8F, 0.5F, 0.35F, 1, 1, 1};
    if (ospInit(NULL, NULL) != OSP_NO_ERROR)
        abort();
    ospray *peer = calloc(1, sizeof *peer);
    tabulate_opacity(scan, work, peer->extinction);
    for (int i = 0; i < 256; i++)
        peer->extinction[i] = -logf(1 - peer->extinction[i]);
    OSPTransferFunction map = ospNewTransferFunction("piecewiseLinear");
    ospSetParam(map, "value", OSP_BOX1F, (float[]){(float)scan->lowest, (float)scan->highest});
    OSPData color = ospNewSharedData1D(colors, OSP_VEC3F, 2);
    ospSetObject(map, "color", color);
    ospRelease(color);
    adopt(map, "opacity", ospNewSharedData1D(peer->extinction, OSP_FLOAT, 256));
    OSPVolume volume = make_volume(&scan->volume);
    OSPObject model = adopt(ospNewVolumetricModel(volume), "transferFunction", map);
    ospRelease(volume);
    OSPObject group = adopt_as_list(ospNewGroup(), "volume", OSP_VOLUMETRIC_MODEL, model);
    OSPObject instance = adopt(ospNewInstance(NULL), "group", group);
    peer->world = adopt_as_list(ospNewWorld(), "instance", OSP_INSTANCE, instance);
    peer->renderer = ospNewRenderer("scivis");
    ospCommit(peer->renderer);
    peer->frame = ospNewFrameBuffer(side, side, OSP_FB_RGBA8, OSP_FB_COLOR);
    peer->camera = ospNewCamera("perspective");
    return peer;
}

void ospray_render(ospray *peer, const trc_camera *camera)
{
    float position[3], direction[3];
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = (float)camera->position[axis];
        direction[axis] = (float)camera->focal_point[axis] - position[axis];
    }
    ospSetParam(peer->camera, "position", OSP_VEC3F, position);
    ospSetParam(peer->camera, "direction", OSP_VEC3F, direction);
    ospSetVec3f(peer->camera, "up", 0, 0, 1);
    ospSetFloat(peer->camera, "fovy", (float)camera->view_angle);
    ospCommit(peer->camera);
    ospRenderFrameBlocking(peer->frame, peer->renderer, peer->camera, peer->world);
}

void ospray_close(ospray *peer)
{
    ospRelease(peer->world);
    ospRelease(peer->renderer);
    ospRelease(peer->frame);
    ospRelease(peer->camera);
    ospShutdown();
    free(peer);
}
#else
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)
ospray *ospray_open(const scan *scan, const workload *work, int side)
{
    return NULL;
}

void ospray_render(ospray *peer, const trc_camera *camera) {}

void ospray_close(ospray *peer) {}
// NOLINTEND(misc-unused-parameters)
#endif
