#include "bench/cores/pictures.h"

#include "fixtures/raytrace.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Right pictures reach an overlap of 0.8 on thin vessels and 0.95 on other scans, and 43 dB. */
static const double LEAST_OVERLAP = 0.7, LEAST_PSNR_DB = 35;

static double require_at_least(const char *peer, const char *measure, double value, double least)
{
    if (value >= least)
        return value;
    (void)fprintf(stderr, "%s's picture differs from Trocar's: the %s is %.2f, below %g.\n", peer,
                  measure, value, least);
    exit(1);
}

static int visible_opacity(const uint8_t rgba[4])
{
    return rgba[0] || rgba[1] || rgba[2] ? rgba[3] : 0;
}

double require_overlap(const char *peer, const uint8_t *ours, const uint8_t *theirs, size_t pixels)
{
    double lesser = 0, greater = 0;
    for (size_t i = 0; i < pixels; i++) {
        int our_opacity = visible_opacity(ours + 4 * i);
        int their_opacity = visible_opacity(theirs + 4 * i);
        lesser += fmin(our_opacity, their_opacity);
        greater += fmax(our_opacity, their_opacity);
    }
    return require_at_least(peer, "overlap", lesser / fmax(greater, 1), LEAST_OVERLAP);
}

double require_psnr(const char *peer, const uint8_t *ours, const uint8_t *theirs, size_t pixels)
{
    return require_at_least(peer, "PSNR", picture_psnr(ours, theirs, pixels), LEAST_PSNR_DB);
}
