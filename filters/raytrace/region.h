/* Prepares a traced picture for sort-last compositing, in which each MPI rank contributes only what
 * lies in its own region of space. */
#ifndef TRC_RAYTRACE_REGION_H
#define TRC_RAYTRACE_REGION_H

#include "raytrace/raytrace.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Clears each pixel whose depth, in `view->depths`, puts it outside `region`. The region includes
 * its low sides but not its high ones, and any side may be infinite. A picture that was traced with
 * `view->region` keeps all its pixels. This also raises each alpha to the pixel's brightest
 * channel, because IceT's blending would otherwise overflow. */
void trc_keep_region(const trc_raytrace_view *view, const trc_image *image,
                     const trc_cuboid *region);

#ifdef __cplusplus
}
#endif
#endif
