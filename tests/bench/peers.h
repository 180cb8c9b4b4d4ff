/* The renderers that shear-warp is timed against. Each draws the same scan with the same maps. */
#ifndef TRC_BENCH_PEERS_H
#define TRC_BENCH_PEERS_H

#include "fixtures/scans.h"

/* Lacroute's own shear-warp: one thread, parallel projection, 8 bits, classified beforehand. */
typedef struct volpack volpack;
volpack *volpack_open(const scan *scan, int side);
void volpack_classify(volpack *peer, const workload *work);
void volpack_render(volpack *peer, double azimuth_degrees);
void volpack_close(volpack *peer);

/* OSPRay's scivis renderer, which does not shade volumes. Opens as NULL if it was not built in. */
typedef struct ospray ospray;
ospray *ospray_open(const scan *scan, const workload *work, int side);
void ospray_render(ospray *peer, const trc_camera *camera);
void ospray_close(ospray *peer);

/* The opacity that `work` gives to 256 values across the range of the scan. */
static inline void tabulate_opacity(const scan *scan, const workload *work, float table[256])
{
    const double(*row)[2] = work->opacity;
    for (int i = 0; i < 256; i++) {
        double value = scan->lowest + (scan->highest - scan->lowest) * i / 255;
        while (row + 2 < work->opacity + work->view.opacity.count && row[1][0] < value)
            row++;
        table[i] = (float)(row[0][1] +
                           (row[1][1] - row[0][1]) * (value - row[0][0]) / (row[1][0] - row[0][0]));
    }
}

#endif
