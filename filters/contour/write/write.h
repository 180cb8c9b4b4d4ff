/* The writing stage, which fills the caller's arrays. */
#ifndef TRC_CONTOUR_WRITE_WRITE_H
#define TRC_CONTOUR_WRITE_WRITE_H

#include "base/simd/dispatch.h"

/* Writes one strip mesh's points and cells into the job's `output`. The items are the meshes. */
TRC_DECLARE_KERNEL(trc_write_strip);

#endif
