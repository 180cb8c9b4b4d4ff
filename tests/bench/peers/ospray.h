/* OSPRay's scivis renderer is a ray caster that runs on all cores. It does not shade volumes. */
#ifndef TRC_BENCH_PEERS_OSPRAY_H
#define TRC_BENCH_PEERS_OSPRAY_H

#include "fixtures/scans.h"

typedef struct ospray ospray;

/* Starts the library; call it once, before the rest. Returns false if the build has no OSPRay. */
bool ospray_load(void);

/* Borrows `scan`, and takes the transfer functions of `work`. Pictures are `side` pixels square. */
ospray *ospray_open(const scan *scan, const workload *work, int side);

/* Switches to the path tracer: one sample a pixel, with single scattering under a sky and a sun. */
void ospray_use_path_tracer(ospray *peer);

/* Returns premultiplied RGBA, bottom row first, which lasts until the next call. */
const uint8_t *ospray_render(ospray *peer, const trc_camera *camera);

void ospray_close(ospray *peer);

#endif
