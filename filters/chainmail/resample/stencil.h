/* A *stencil* is a set among the 3 x 3 x 3 nodes or voxels around a centre. It is a mask with a bit
 * for each of them, in which x varies fastest. */
#ifndef TRC_CHAINMAIL_RESAMPLE_STENCIL_H
#define TRC_CHAINMAIL_RESAMPLE_STENCIL_H

#include <stdint.h>

enum {
    TRC_STENCIL_SIZE = 27,
    TRC_STENCIL_CENTRE = 13, /* the number of its bit */
    TRC_WHOLE_STENCIL = (1 << TRC_STENCIL_SIZE) - 1,
    TRC_STENCIL_FACE_NEIGHBOURS = 020252020, /* the 6 that share a face with the centre */
    TRC_STENCIL_EDGE_NEIGHBOURS = 0252505252 /* the 12 that share only an edge */
};

/* Sets `offset` to the position of `bit` from the centre, from -1 to 1 along each axis. */
static inline void trc_stencil_offset(int bit, int offset[3])
{
    offset[0] = bit % 3 - 1;
    offset[1] = bit / 3 % 3 - 1;
    offset[2] = bit / 9 - 1;
}

/* Returns the members that are connected to any in `start`. `linked[a]` has those that are linked
 * to the next one up axis a. */
uint32_t trc_stencil_flood_fill(uint32_t start, const uint32_t linked[3]);

#endif
