#include "bench/cores/inputs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void require_ok(trc_status status)
{
    if (status != TRC_OK)
        abort();
}

void *allocate_array(size_t count, size_t size)
{
    void *items = malloc(count * size);
    if (!items)
        abort();
    return items;
}

void *read_array(FILE *file, size_t count, size_t size)
{
    void *items = allocate_array(count, size);
    if (fread(items, size, count, file) != count)
        abort();
    return items;
}

trc_camera camera_at_azimuth(const scan *scan, double degrees, bool parallel)
{
    double angle = degrees * TRC_RADIANS_PER_DEGREE;
    return camera_towards(&scan->volume, (double[]){sin(angle), -cos(angle), 0.2}, parallel);
}

trc_camera orbit_camera(const scan *scan, int frame, bool parallel)
{
    return camera_at_azimuth(scan, 80 + 40 * frame, parallel);
}

paper_case set_up_pull(const scan *scan, chainmail_fixture *fixture)
{
    chainmail_fixture_open(fixture, &scan->volume);
    trc_chainmail_layout layout;
    trc_chainmail_lay_out(&scan->volume, &fixture->setup, &layout, NULL);
    bool hounsfield = scan->lowest < 0;
    paper_case pull = paper_case_for(&scan->volume, layout.node_stride, hounsfield ? -500 : 25,
                                     hounsfield ? 250 : 130);
    /* The paper's slack is in mm a link, and Trocar's limits are fractions of a link's length. */
    double link = layout.node_stride[0] * trc_volume_spacing(&scan->volume, 0), voxel[3];
    double soft = PAPER_SOFT_SLACK / link, bone = PAPER_BONE_SLACK / link;
    fixture->tissues[0] = (trc_tissue){pull.soft_from, soft, soft, soft};
    fixture->tissues[1] = (trc_tissue){pull.bone_from, bone, bone, bone};
    for (int axis = 0; axis < 3; axis++) {
        voxel[axis] = pull.grab[axis] * pull.stride[axis];
        fixture->pulls[0].move[axis] = pull.move[axis];
    }
    trc_matrix_apply(&scan->volume.index_to_world, voxel, fixture->pulls[0].grab);
    fixture->setup.tissue_count = 2;
    fixture->setup.pull_count = 1;
    return pull;
}

void grab_again(chainmail_fixture *fixture)
{
    fixture->pulls[0].grab[1] += 1e-6;
}

void set_up_surface(raytrace_fixture *fixture, const char *path, double specular)
{
    /* This NFF scene gives the camera, the lights and the material. The mesh replaces its triangle.
     */
    char text[300];
    int size = snprintf(text, sizeof text,
                        "v from 290 -230 140 at 122 122 80 up 0 0 1 angle 36 l 0 -400 500 "
                        "l 600 -200 100 f 1 0.95 0.85 0.9 %g 30 p 3 0 0 0 1 0 0 0 1 0",
                        specular);
    uint64_t counts[2];
    FILE *file = fopen(path, "rb");
    if (!file || fread(counts, sizeof counts, 1, file) != 1)
        abort();
    require_ok(raytrace_fixture_parse(fixture, text, size));
    trc_nff_mesh mesh = {.point_count = counts[0], .face_count = counts[1]};
    mesh.positions = read_array(file, mesh.point_count, sizeof *mesh.positions);
    mesh.normals = read_array(file, mesh.point_count, sizeof *mesh.normals);
    mesh.offsets = read_array(file, mesh.face_count + 1, sizeof *mesh.offsets);
    mesh.corners = read_array(file, mesh.face_count, sizeof *mesh.corners);
    mesh.colors = allocate_array(mesh.face_count, sizeof *mesh.colors);
    mesh.materials = allocate_array(mesh.face_count, sizeof *mesh.materials);
    for (size_t i = 0; i < mesh.face_count; i++) {
        memcpy(mesh.colors[i], fixture->mesh.colors, sizeof *mesh.colors);
        mesh.materials[i] = fixture->mesh.materials[0];
    }
    (void)fclose(file);
    raytrace_fixture_replace_mesh(fixture, mesh);
}
