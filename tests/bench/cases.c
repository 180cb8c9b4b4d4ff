#include "bench/cases.h"

#include <stdlib.h>
#include <string.h>

void must(trc_status status)
{
    if (status != TRC_OK)
        abort();
}

void *read_rows(FILE *file, size_t count, size_t size)
{
    void *rows = malloc(count * size);
    if (!rows || (file && fread(rows, size, count, file) != count))
        abort();
    return rows;
}

paper_case set_up_pull(const scan *scan, chainmail_fixture *fixture)
{
    chainmail_fixture_open(fixture, &scan->volume);
    trc_chainmail_layout layout;
    trc_chainmail_lay_out(&scan->volume, &fixture->setup, &layout, NULL);
    bool hounsfield = scan->lowest < 0;
    paper_case pull = paper_case_for(&scan->volume, layout.node_stride, hounsfield ? -500 : 25,
                                     hounsfield ? 250 : 130);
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

void set_up_surface(raytrace_fixture *fixture, const char *path, double specular)
{
    char text[300];
    int size = snprintf(text, sizeof text,
                        "v from 290 -230 140 at 122 122 80 up 0 0 1 angle 36 l 0 -400 500 "
                        "l 600 -200 100 f 1 0.95 0.85 0.9 %g 30 p 3 0 0 0 1 0 0 0 1 0",
                        specular);
    uint64_t counts[2];
    FILE *file = fopen(path, "rb");
    if (!file || fread(counts, sizeof counts, 1, file) != 1)
        abort();
    must(raytrace_fixture_parse(fixture, text, size));
    trc_nff_mesh mesh = {.point_count = counts[0], .face_count = counts[1]};
    mesh.positions = read_rows(file, counts[0], sizeof *mesh.positions);
    mesh.normals = read_rows(file, counts[0], sizeof *mesh.normals);
    mesh.offsets = read_rows(file, counts[1] + 1, sizeof *mesh.offsets);
    mesh.corners = read_rows(file, counts[1], sizeof *mesh.corners);
    mesh.colors = read_rows(NULL, counts[1], sizeof *mesh.colors);
    mesh.materials = read_rows(NULL, counts[1], sizeof *mesh.materials);
    for (size_t i = 0; i < mesh.face_count; i++) {
        memcpy(mesh.colors[i], fixture->mesh.colors, sizeof *mesh.colors);
        mesh.materials[i] = fixture->mesh.materials[0];
    }
    (void)fclose(file);
    raytrace_fixture_replace_mesh(fixture, mesh);
}
