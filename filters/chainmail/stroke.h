/* Turns a stroke that the user draws on the deformed scan into incisions in the undeformed scan.
 *
 * 1. The caller casts a view ray through each point of the stroke, and records what it hits.
 * 2. trc_stroke_probes() gives short rays that look for tissue just above those hits. The caller
 *    casts them through the undeformed scan, and records the answers in `covered`.
 * 3. trc_stroke_place_blades() splits the stroke into runs over unbroken tissue, simplifies each
 *    run to a polyline, and gives an incision for each segment.
 *
 * Positions and lengths are in world coordinates, usually millimetres. */
#ifndef TRC_CHAINMAIL_STROKE_H
#define TRC_CHAINMAIL_STROKE_H

#include "chainmail/chainmail.h"

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A ray of finite length. Its two ends must differ. */
typedef struct trc_stroke_ray {
    double from[3], to[3];
} trc_stroke_ray;

typedef struct trc_stroke_sample {
    trc_stroke_ray ray; /* from the viewer into the scene */
    bool hit;           /* whether the ray hits tissue; if not, the fields below are ignored */
    double seen[3];     /* where it hits the deformed scan */
    double rest[3];     /* where that tissue lies in the undeformed scan */
    bool covered;       /* whether this sample's probe hits tissue */
} trc_stroke_sample;

typedef struct trc_stroke {
    const trc_stroke_sample *samples; /* in the order drawn, a few pixels apart */
    size_t count;
    double depth;         /* how far the blades reach below the surface */
    double scan_diagonal; /* the length that all tolerances are fractions of */
} trc_stroke;

/* Writes `probes[i]` for each sample i that hits tissue, and leaves the others as they are. */
void trc_stroke_probes(const trc_stroke *stroke, trc_stroke_ray *probes);

/* Writes the incisions and returns their number. `incisions` needs room for one per sample.
 *
 * Every blade points along the mean of the view rays, and its top edge follows the stroke to within
 * a thousandth of the scan's diagonal. Within a run, each incision starts exactly where the one
 * before it ends. A run of fewer than three samples is taken for a click, and gives none. */
size_t trc_stroke_place_blades(const trc_stroke *stroke, trc_incision *incisions);

#ifdef __cplusplus
}
#endif
#endif
