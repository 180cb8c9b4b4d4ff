/* Measures the volume of a ball with the contour core, without ParaView. */
#include <contour/contour.h>

#include <stdio.h>

enum { SIDE = 64, RADIUS = 25 };

int main(void)
{
    /* The values are positive inside the ball, so its surface is the contour at 0. */
    static float voxels[SIDE][SIDE][SIDE];
    const int size[3] = {SIDE, SIDE, SIDE};
    TRC_FOR_BOX (at, trc_box_of_size(size)) {
        const double offset[3] = {at[0] - 31.5, at[1] - 31.5, at[2] - 31.5};
        voxels[at[2]][at[1]][at[0]] = (float)(RADIUS * RADIUS - trc_dot(offset, offset));
    }
    trc_volume volume = trc_volume_default(voxels, TRC_FLOAT32, size);
    trc_contour_request request = trc_contour_request_default(&volume);
    request.values = (const double[]){0};
    request.value_count = 1;

    trc_contourer *contourer = NULL;
    trc_contour_summary summary;
    trc_error error;
    trc_status status = trc_contourer_create(&contourer, &error);
    if (status == TRC_OK)
        status = trc_contourer_run(contourer, &request, &summary, &error);
    if (status == TRC_OK)
        printf("%.0f voxels in %zu slices\n", summary.volumes[0], summary.region_count);
    else
        (void)fprintf(stderr, "%s\n", error.message);
    trc_contourer_destroy(contourer);
    return status != TRC_OK;
}
