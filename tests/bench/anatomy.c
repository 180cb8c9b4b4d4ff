/* Times the study of a CT of int16 voxels: bench_anatomy FILE SIZE_X Y Z SPACING_X Y Z
 * Prints the median, in milliseconds. */
#include "anatomy/anatomy.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 9 };

static double time_study(const trc_volume *scan)
{
    double start = omp_get_wtime();
    trc_scan_profile profile = trc_profile_scan(scan, TRC_MODALITY_AUTO);
    trc_anatomy *anatomy = NULL;
    if (trc_anatomy_create(scan, &profile, (trc_progress){0}, &anatomy, NULL) != TRC_OK)
        abort();
    trc_anatomy_destroy(anatomy);
    return 1000 * (omp_get_wtime() - start);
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
        times[round] = time_study(&scan);
    trc_sort_values(times, ROUNDS);
    printf("%.1f\n", times[ROUNDS / 2]);
    free(voxels);
    return 0;
}
