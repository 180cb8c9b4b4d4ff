#include "bench/peers/ospray.h"

#ifdef TRC_HAVE_OSPRAY
#include "bench/peers/lookup_table.h"

#include <math.h>
#include <ospray/ospray.h>
#include <ospray/ospray_util.h>
#include <stdlib.h>

struct ospray {
    OSPWorld world;
    OSPRenderer renderer;
    OSPFrameBuffer frame;
    OSPCamera camera;
    const uint8_t *rgba; /* the mapped frame buffer, or NULL */
    float extinction[LOOKUP_TABLE_SIZE], colors[3 * LOOKUP_TABLE_SIZE];
};

/* Makes `child` a parameter of `parent`, which becomes its owner. Commits and returns `parent`. */
static OSPObject adopt(OSPObject parent, const char *name, OSPObject child)
{
    ospSetObject(parent, name, child);
    ospRelease(child);
    ospCommit(parent);
    return parent;
}

/* Does the same for a parameter that is a list, with `child` as its only member. */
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

static OSPTransferFunction make_transfer_function(ospray *peer, const scan *scan,
                                                  const workload *work)
{
    /* What OSPRay calls opacity is an extinction coefficient, per unit of length. */
    fill_lookup_table(scan, work->view.opacity, 1, peer->extinction);
    for (int i = 0; i < LOOKUP_TABLE_SIZE; i++)
        peer->extinction[i] =
            -logf(1 - peer->extinction[i]) / (float)work->view.opacity_unit_distance;
    fill_lookup_table(scan, work->view.color, 3, peer->colors);
    OSPTransferFunction function = ospNewTransferFunction("piecewiseLinear");
    ospSetParam(function, "value", OSP_BOX1F, (float[]){(float)scan->lowest, (float)scan->highest});
    OSPData colors = ospNewSharedData1D(peer->colors, OSP_VEC3F, LOOKUP_TABLE_SIZE);
    ospSetObject(function, "color", colors);
    ospRelease(colors);
    return adopt(function, "opacity",
                 ospNewSharedData1D(peer->extinction, OSP_FLOAT, LOOKUP_TABLE_SIZE));
}

bool ospray_load(void)
{
    if (ospInit(NULL, NULL) != OSP_NO_ERROR || atexit(ospShutdown) != 0)
        abort();
    return true;
}

ospray *ospray_open(const scan *scan, const workload *work, int side)
{
    ospray *peer = calloc(1, sizeof *peer);
    OSPVolume volume = make_volume(&scan->volume);
    OSPObject model = adopt(ospNewVolumetricModel(volume), "transferFunction",
                            make_transfer_function(peer, scan, work));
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

void ospray_use_path_tracer(ospray *peer)
{
    static OSPLight lights[2];
    lights[0] = ospNewLight("ambient"), lights[1] = ospNewLight("distant");
    ospSetBool(lights[0], "visible", false);
    ospSetVec3f(lights[1], "direction", -0.3F, 0.6F, -0.7F);
    ospCommit(lights[0]), ospCommit(lights[1]);
    adopt(peer->world, "light", ospNewSharedData1D(lights, OSP_LIGHT, 2));
    ospRelease(peer->renderer);
    peer->renderer = ospNewRenderer("pathtracer");
    ospSetInt(peer->renderer, "maxScatteringEvents", 1);
    ospCommit(peer->renderer);
}

static void unmap_frame(ospray *peer)
{
    if (peer->rgba)
        ospUnmapFrameBuffer(peer->rgba, peer->frame);
}

const uint8_t *ospray_render(ospray *peer, const trc_camera *camera)
{
    unmap_frame(peer);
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
    return peer->rgba = ospMapFrameBuffer(peer->frame, OSP_FB_COLOR);
}

void ospray_close(ospray *peer)
{
    unmap_frame(peer);
    ospRelease(peer->world);
    ospRelease(peer->renderer);
    ospRelease(peer->frame);
    ospRelease(peer->camera);
    free(peer);
}
#else
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)
bool ospray_load(void)
{
    return false;
}

ospray *ospray_open(const scan *scan, const workload *work, int side)
{
    return NULL;
}

const uint8_t *ospray_render(ospray *peer, const trc_camera *camera)
{
    return NULL;
}

void ospray_use_path_tracer(ospray *peer) {}

void ospray_close(ospray *peer) {}
// NOLINTEND(misc-unused-parameters)
#endif
