/* A Whitted ray tracer on Embree 4, which follows the procedure of Haines's Standard Procedural
 * Databases (SPD). Embree finds the hits, and this harness shades them one ray at a time. */
#ifndef TRC_BENCH_PEERS_EMBREE_H
#define TRC_BENCH_PEERS_EMBREE_H

#include "fixtures/raytrace.h"

typedef struct embree embree;

/* The quality of the BVH. A higher one takes longer to build, and is usually faster to trace. */
typedef enum embree_quality { EMBREE_LOW, EMBREE_MEDIUM, EMBREE_HIGH } embree_quality;

/* Says which packets Embree is told are coherent. Each choice includes those before it. */
typedef enum embree_coherence {
    EMBREE_COHERENT_NONE,
    EMBREE_COHERENT_EYE,    /* eye rays */
    EMBREE_COHERENT_SHADOW, /* shadow rays from the hits of eye rays */
    EMBREE_COHERENT_ALL
} embree_coherence;

typedef struct embree_settings {
    embree_quality quality;
    int packet_size; /* 1, 8 or 16 rays */
    embree_coherence coherence;
} embree_settings;

/* Embree's fastest settings for a scene. They differ in their quality alone. */
typedef struct embree_tuning {
    embree_settings tracing;    /* for a picture from a BVH that is built already */
    embree_settings with_build; /* for building the BVH and tracing one picture */
} embree_tuning;

/* Borrows `fixture`, which must have no ellipsoids or planes. With `smooth`, triangles interpolate
 * the normals of their vertices. */
embree *embree_open(const raytrace_fixture *fixture, bool smooth);

/* Finds the fastest settings by timing them, which takes as long as about 50 pictures. */
embree_tuning embree_tune(embree *peer);

/* Builds the BVH anew, at the quality in `settings`. */
void embree_build(embree *peer, embree_settings settings);

/* Traces a ray through each corner of each pixel. */
void embree_trace(embree *peer, embree_settings settings);

/* Averages the corners of the last trace into the colours of `rgba`, and leaves its alpha alone. */
void embree_read_picture(const embree *peer, uint8_t *rgba);

void embree_close(embree *peer);

#endif
