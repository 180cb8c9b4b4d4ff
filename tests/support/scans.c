#include "support/scans.h"

#include "support/set.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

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
