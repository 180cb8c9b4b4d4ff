/* Times the analysis of a CT's anatomy, and prints the median in ms. FILE holds raw int16 voxels.
 *   bench_anatomy FILE SIZE_X SIZE_Y SIZE_Z SPACING_X SPACING_Y SPACING_Z */
#include "anatomy/anatomy.h"
#include "bench/timing.h"

#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 9 };

static double time_analysis(const trc_volume *scan)
{
    double start = omp_get_wtime();
    trc_scan_profile profile = trc_profile_scan(scan, TRC_MODALITY_AUTO);
    trc_anatomy *anatomy = NULL;
    if (trc_anatomy_create(scan, &profile, (trc_progress){0}, &anatomy, NULL) != TRC_OK)
        abort();
    trc_anatomy_destroy(anatomy);
    return ms_since(start);
}

int main(int argc, char **argv)
{
    FILE *file = argc == 8 ? fopen(argv[1], "rb") : NULL;
    if (!file)
        return 1;
    trc_volume scan = trc_volume_default(NULL, TRC_INT16, (int[]){1, 1, 1});
    for (int axis = 0; axis < 3; axis++) {
        scan.size[axis] = (int)strtol(argv[2 + axis], NULL, 10);
        scan.index_to_world.m[axis][axis] = strtod(argv[5 + axis], NULL);
    }
    size_t count = trc_box_count(trc_box_of_size(scan.size));
    int16_t *voxels = count ? malloc(count * sizeof *voxels) : NULL;
    if (!voxels || fread(voxels, sizeof *voxels, count, file) != count)
        abort();
    (void)fclose(file);
    scan.voxels = voxels;
    double times[ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        times[round] = time_analysis(&scan);
    printf("%.1f\n", median_of(times, ROUNDS));
    free(voxels);
    return 0;
}
