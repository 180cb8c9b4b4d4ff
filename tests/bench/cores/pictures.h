/* Checks that a peer has drawn what Trocar has, so that an empty or wrong picture is never timed
 * against a right one. Pictures are RGBA. Each check ends the program if it fails. */
#ifndef TRC_BENCH_CORES_PICTURES_H
#define TRC_BENCH_CORES_PICTURES_H

#include <stddef.h>
#include <stdint.h>

/* Compares volume renderings by their opacity, since the peers shade in other ways. Returns the
 * overlap: the sum over pixels of the lesser opacity, over that of the greater. It is 1 for equal
 * pictures, and 0 if either is empty or black. */
double require_overlap(const char *peer, const uint8_t *ours, const uint8_t *theirs, size_t pixels);

/* Compares ray-traced pictures by their colours, and returns the PSNR in dB. */
double require_psnr(const char *peer, const uint8_t *ours, const uint8_t *theirs, size_t pixels);

#endif
