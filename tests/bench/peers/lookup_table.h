/* Turns Trocar's transfer functions into the lookup tables that VolPack and OSPRay take. */
#ifndef TRC_BENCH_PEERS_LOOKUP_TABLE_H
#define TRC_BENCH_PEERS_LOOKUP_TABLE_H

#include "fixtures/scans.h"

enum { LOOKUP_TABLE_SIZE = 256 };

/* Samples `function` evenly from the scan's lowest value to its highest. Each of its rows is a
 * value and `channels` amounts, and the rows rise in value and span that range. */
static inline void fill_lookup_table(const scan *scan, trc_map function, int channels, float *table)
{
    const int stride = 1 + channels;
    const double *below = function.rows, *last = below + (function.count - 1) * stride;
    for (int i = 0; i < LOOKUP_TABLE_SIZE; i++) {
        double value = scan->lowest + (scan->highest - scan->lowest) * i / (LOOKUP_TABLE_SIZE - 1);
        while (below + stride < last && below[stride] < value)
            below += stride;
        const double *above = below + stride;
        double weight = (value - below[0]) / (above[0] - below[0]);
        for (int column = 1; column <= channels; column++)
            *table++ = (float)(below[column] + weight * (above[column] - below[column]));
    }
}

#endif
