/* For ranks whose pictures are blended by the regions of space that they stand for. */
#ifndef TRC_RAYTRACE_REGION_H
#define TRC_RAYTRACE_REGION_H

#include "raytrace/raytrace.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Clears each pixel whose depth in `view` puts it outside `region`. Its low sides are inside, and
 * any side may be infinite. A picture that was traced for a region keeps all its pixels. Raises
 * alpha where a colour is brighter, as IceT's sums would wrap round. */
void trc_keep_region(const trc_raytrace_view *view, const trc_image *image,
                     const trc_cuboid *region);

#ifdef __cplusplus
}
#endif
#endif
