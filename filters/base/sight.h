/* Volume picking: finds the point of a volume rendering that lies under the pointer. */
#ifndef TRC_BASE_SIGHT_H
#define TRC_BASE_SIGHT_H

#include "base/volume.h"

#ifdef __cplusplus
extern "C" {
#endif

/* How the volume is rendered, as far as picking needs to know. */
typedef struct trc_look {
    double (*opacity)(void *context, double value); /* the transfer function; from 0 to 1 */
    void *context;
    double unit_distance; /* the thickness, in world units, that has that opacity */
    trc_cuboid crop;      /* in world coordinates; nothing outside it is seen */
} trc_look;

/* Casts a ray from `near` to `far`, and sets `seen` to the point where it has accumulated half of
 * its final opacity. All three are in world coordinates. Returns false if that opacity is below
 * 0.1. The volume must pass trc_volume_check(). The call is collective if the volume is
 * distributed. */
bool trc_volume_sight(const trc_volume *volume, const trc_look *look, const double near[3],
                      const double far[3], double seen[3]);

#ifdef __cplusplus
}
#endif
#endif
