/* The real scans and the maps that the tests and the benchmarks share. */
#ifndef TRC_TESTS_SCANS_H
#define TRC_TESTS_SCANS_H

#include "base/camera.h"
#include "shearwarp/shearwarp.h"

typedef struct scan {
    const char *name;
    trc_volume volume;      /* of int16_t, centred on the origin */
    double unit;            /* what a stored 1 is worth in the scan's own units */
    double lowest, highest; /* that can be stored */
} scan;

enum { SCAN_COUNT = 5 };

/* Scan 0 is the head CT. The others come from the folder in TROCAR_DATA. False if it is absent. */
bool scan_open(int number, scan *scan);
void scan_close(scan *scan);

void volume_centre(trc_volume *volume, double spacing_x, double spacing_y, double spacing_z);

typedef enum map_kind { MAP_BONE, MAP_TISSUE, MAP_KINDS } map_kind;
extern const char *const map_names[MAP_KINDS];

/* The benchmark's settings: shaded by a headlight, with VTK's default material. `view` points into
 * the struct, so it must not be copied. */
typedef struct workload {
    double opacity[6][2], color[5][4];
    trc_light headlight;
    trc_camera camera;
    trc_shearwarp_view view;
} workload;

/* Scans other than the head CT take the maps at their face value, or `stretched` over their own
 * range, which shows their structure better and makes the maps steeper. */
void workload_init(workload *work, const scan *scan, map_kind kind, bool stretched,
                   trc_quality quality);

/* Looks at the middle of `volume` from `direction`, framed as the peers frame the head CT. */
trc_camera camera_towards(const trc_volume *volume, const double direction[3], bool parallel);

void workload_aim(workload *work, const trc_volume *volume, const trc_camera *camera,
                  double aspect);

#endif
