/* Ready-made sets of lights, called rigs, which are placed around an object. */
#ifndef TRC_LIGHTING_RIGS_H
#define TRC_LIGHTING_RIGS_H

#include "base/status.h"
#include "lighting/lighting.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The rigs are: directional key, fill and back lights; one point light at the eye; and an operating
 * lamp of 19 spot lights. */
typedef enum trc_rig { TRC_RIG_THREE_POINT, TRC_RIG_HEADLIGHT, TRC_RIG_SURGICAL_LAMP } trc_rig;

enum { TRC_MOST_RIG_LIGHTS = 19 };

/* Writes a rig's lights and their `count`. They light the box `bounds` (low and high x, then y,
 * then z) from the side of `eye`, both in world coordinates. */
trc_status trc_rig_make(trc_rig rig, const double bounds[6], const double eye[3],
                        trc_light lights[TRC_MOST_RIG_LIGHTS], int *count, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
