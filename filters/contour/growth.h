/* The state that the stages of a search for an organ share. */
#ifndef TRC_CONTOUR_GROWTH_H
#define TRC_CONTOUR_GROWTH_H

#include "contour/organ.h"

#include <math.h>

typedef struct trc_growth {
    trc_organ_search *search;
    const trc_plane_grid *grid;
    double *smooth, *row;
    float *distances[2];
    uint8_t *similar, *spare;
    double level, noise;  /* of the region's values */
    double band[2];       /* the values that count as similar to those */
    size_t centre, found; /* the region's thickest place near the seed, and its number of samples */
    double thickness;     /* the distance from the centre to the border */
} trc_growth;

/* Sums over the places where the border passes between two samples. */
typedef struct trc_border {
    double length;     /* the number of such places */
    double contrast;   /* the heights of the steps there */
    double edges[2];   /* the number where the values step down, and up */
    double halfway[2]; /* the values halfway up those steps */
} trc_border;

/* Outside a CT, values differ only as far as the window shows it. */
static inline double trc_as_seen(const trc_organ_search *search, double value)
{
    return search->hounsfield ? value : fmin(fmax(value, search->window[0]), search->window[1]);
}

static inline double trc_sample_length(const trc_plane_grid *grid)
{
    return fmax(grid->spacing[0], grid->spacing[1]);
}

/* Needs the region's samples in the grid's queue. */
trc_border trc_follow_border(const trc_growth *growth);

/* Moves the border halfway up its edges, where a blurred border really lies. */
void trc_centre_on_edges(trc_growth *growth, trc_border border);

/* Takes in the clefts that are narrow and the holes that are small, for the region's size. */
void trc_close_region(const trc_growth *growth);

#endif
