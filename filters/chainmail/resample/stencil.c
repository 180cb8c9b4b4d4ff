#include "chainmail/resample/stencil.h"

uint32_t trc_stencil_flood_fill(uint32_t start, const uint32_t linked[3])
{
    /* The members that have a next one up each axis. An octal digit is a row along x. */
    const uint32_t has_next_x = 0333333333, has_next_y = 0077077077, has_next_z = 0000777777;
    uint32_t x = linked[0] & has_next_x, y = linked[1] & has_next_y, z = linked[2] & has_next_z;
    for (uint32_t before = 0; before != start;) {
        before = start;
        start |= (start & x) << 1 | (start >> 1 & x);
        start |= (start & y) << 3 | (start >> 3 & y);
        start |= (start & z) << 9 | (start >> 9 & z);
    }
    return start;
}
