/* Writes random NFF scenes. */
#ifndef TRC_TESTS_SCENERY_H
#define TRC_TESTS_SCENERY_H

#include <stdint.h>

enum {
    WITH_POLYGONS = 1,
    WITH_PATCHES = 2,
    WITH_SPHERES = 4,
    WITH_CONES = 8,
    WITH_PLANE = 16,
    WITH_EVERYTHING = 31
};

typedef struct scenery {
    uint64_t seed;
    int kinds, count, side; /* the side is the picture's */
    double scale, offset;   /* every coordinate is times the one, plus the other */
} scenery;

/* The caller frees the text. */
char *scenery_write(scenery scenery);

#endif
