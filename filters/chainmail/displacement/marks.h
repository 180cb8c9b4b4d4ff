/* Draws the cuts, releases, pulls and pins as small solids on the deformed tissue. */
#ifndef TRC_CHAINMAIL_DISPLACEMENT_MARKS_H
#define TRC_CHAINMAIL_DISPLACEMENT_MARKS_H

#include "chainmail/displacement/field.h"

/* Replaces the contents of `marks`. */
trc_status trc_draw_marks(const trc_displacement_field *field, const trc_chainmail_setup *setup,
                          trc_marks *marks, trc_error *error);

#endif
