#ifndef TRC_SHEARWARP_SHADOWS_TRANSMITTANCE_H
#define TRC_SHEARWARP_SHADOWS_TRANSMITTANCE_H

/* Approximates exp(-depth) to within 0.01, for a float or a vector of them that is not negative. */
#define TRC_TRANSMITTANCE(depth) (1 / (1 + (depth) * (1 + (depth) * (0.39F + (depth)*0.33F))))

#endif
