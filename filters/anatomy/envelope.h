/* Sorts cells by how much of each survives the removal of the table. */
#ifndef TRC_ANATOMY_ENVELOPE_H
#define TRC_ANATOMY_ENVELOPE_H

#include "anatomy/cells.h"

typedef enum trc_zone {
    TRC_ZONE_OUTSIDE, /* holds nothing of the patient */
    TRC_ZONE_BLUR,    /* may hold the blurred edge of the skin */
    TRC_ZONE_SKIN,    /* may hold flesh too */
    TRC_ZONE_INSIDE   /* is kept whole */
} trc_zone;

/* How far the skin's blurred edge may reach from the skin, in millimetres. */
#define TRC_BLUR_REACH 4.0

/* Puts a trc_zone for each cell, as a byte, at the start of `zones`. */
trc_status trc_find_envelope(const trc_anatomy *anatomy, trc_buffer *zones, trc_error *error);

#endif
