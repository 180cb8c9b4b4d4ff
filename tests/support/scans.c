#include "support/scans.h"

#include "support/set.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

const char *const map_names[MAP_KINDS] = {"bone", "tissue"};

void volume_centre(trc_volume *volume, double spacing_x, double spacing_y, double spacing_z)
{
    double spacing[3] = {spacing_x, spacing_y, spacing_z};
    for (int axis = 0; axis < 3; axis++) {
        volume->index_to_world.m[axis][axis] = spacing[axis];
        volume->index_to_world.m[axis][3] = -spacing[axis] * (volume->size[axis] - 1) / 2;
    }
}

static bool read_head_ct(gzFile file, scan *scan)
{
    const int size[3] = {256, 256, 108};
    size_t count = (size_t)size[0] * size[1] * size[2];
    int16_t *voxels = calloc(count, sizeof *voxels);
    *scan = (struct scan){"head CT", trc_volume_default(voxels, TRC_INT16, size), 1, -1024, 3071};
    volume_centre(&scan->volume, 0.9570312, 0.9570312, 1.5);
    return gzfread(voxels, sizeof *voxels, count, file) == count;
}

/* Only for the public test scans, which are all 8-bit. */
static bool read_nifti(gzFile file, const char *name, scan *scan)
{
    struct {
        char before_size[42];
        int16_t size[3];
        char before_spacing[32];
        float spacing[3];
        char before_unit[20];
        float unit;
        char rest[236];
    } header = {0};
    gzfread(&header, sizeof header, 1, file);
    const int size[3] = {header.size[0], header.size[1], header.size[2]};
    size_t count = (size_t)size[0] * size[1] * size[2];
    int16_t *voxels = calloc(count + 1, sizeof *voxels);
    for (size_t i = 0; i < count; i++)
        voxels[i] = (int16_t)gzgetc(file);
    *scan = (struct scan){name, trc_volume_default(NULL, TRC_INT16, size), header.unit, 0, 255};
    scan->volume.voxels = voxels;
    volume_centre(&scan->volume, header.spacing[0], header.spacing[1], header.spacing[2]);
    return count > 0 && voxels[count - 1] >= 0;
}

bool scan_open(int number, scan *scan)
{
    static const char *const names[SCAN_COUNT] = {"", "MR_head", "CT_AVM", "CT_pitch", "engine"};
    const char *path = public_file("volumes", names[number], ".nii.gz");
    gzFile file = gzopen(number ? path : TRC_HEAD_CT, "rb");
    if (!file)
        return false;
    bool complete = number ? read_nifti(file, names[number], scan) : read_head_ct(file, scan);
    gzclose(file);
    if (!complete)
        abort();
    return true;
}

void scan_close(scan *scan)
{
    free((void *)scan->volume.voxels);
}

void workload_init(workload *work, const scan *scan, map_kind kind, bool stretched,
                   trc_quality quality)
{
    static const double opacities[MAP_KINDS][6][2] = {
        {{-1024, 0}, {150, 0}, {500, 0.8}, {3071, 0.9}},
        {{-1024, 0}, {-500, 0}, {-100, 0.01}, {150, 0.02}, {500, 0.5}, {3071, 0.9}}};
    *work = (workload){.color = {{-1024, 0, 0, 0},
                                 {-500, 0.8, 0.5, 0.35},
                                 {150, 0.8, 0.3, 0.25},
                                 {500, 1, 0.95, 0.85},
                                 {3071, 1, 1, 1}},
                       .headlight = trc_light_default(),
                       .view = trc_shearwarp_view_default()};
    memcpy(work->opacity, opacities[kind], sizeof work->opacity);
    double scale = stretched ? (scan->highest - scan->lowest) / 4095 : 1 / scan->unit;
    double lowest = stretched ? scan->lowest : -1024 * scale;
    for (int row = 0; row < 6; row++)
        work->opacity[row][0] = lowest + (work->opacity[row][0] + 1024) * scale;
    for (int row = 0; row < 5; row++)
        work->color[row][0] = lowest + (work->color[row][0] + 1024) * scale;
    work->view.opacity = (trc_map){work->opacity[0], kind == MAP_BONE ? 4 : 6};
    work->view.color = (trc_map){work->color[0], 5};
    work->view.quality = quality;
    work->view.shade = true;
    work->view.lights = &work->headlight;
    work->view.light_count = 1;
}

trc_camera camera_towards(const trc_volume *volume, const double direction[3], bool parallel)
{
    double bounds[6], longest = 0, length = sqrt(trc_dot(direction, direction));
    trc_volume_bounds(volume, bounds);
    for (size_t axis = 0; axis < 3; axis++)
        longest = fmax(longest, bounds[2 * axis + 1] - bounds[2 * axis]);
    trc_camera camera = {
        .view_angle = 30 / 1.4, .parallel = parallel, .parallel_scale = longest / 2 / 0.877};
    camera.view_up[fabs(direction[2]) < 0.99 * length ? 2 : 1] = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        camera.focal_point[axis] = (bounds[2 * axis] + bounds[2 * axis + 1]) / 2;
        camera.position[axis] =
            camera.focal_point[axis] + direction[axis] / length * longest * 3.008;
    }
    return camera;
}

void workload_aim(workload *work, const trc_volume *volume, const trc_camera *camera, double aspect)
{
    double bounds[6];
    trc_volume placed = *volume;
    placed.index_to_world = trc_matrix_multiply(&work->view.placement, &volume->index_to_world);
    trc_volume_bounds(&placed, bounds);
    work->camera = *camera;
    if (trc_camera_projection(camera, bounds, aspect, &work->view.world_to_clip, NULL) != TRC_OK)
        abort();
    memcpy(work->headlight.position, camera->position, sizeof camera->position);
    memcpy(work->headlight.focal_point, camera->focal_point, sizeof camera->focal_point);
}
