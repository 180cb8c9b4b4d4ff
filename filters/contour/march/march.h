/* The marching stage, which turns samples into strip meshes. */
#ifndef TRC_CONTOUR_MARCH_MARCH_H
#define TRC_CONTOUR_MARCH_MARCH_H

#include "contour/march/mesh.h"

/* Builds the meshes of one strip of one slice, for all of the slice's layers. The items are the
 * strips of all slices. */
TRC_DECLARE_KERNEL(trc_march_strip);

/* Returns the value of the region that `sample` lies in. That is its label, or else the highest of
 * the `count` levels that it reaches, or NaN if it reaches none. */
double trc_region_value_of(const trc_contourer *job, const double *levels, int count,
                           double sample);

#endif
