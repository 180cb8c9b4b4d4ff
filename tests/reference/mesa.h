/* Lights vertices with Mesa's fixed-function OpenGL, off screen, as an independent reference. */
#ifndef TRC_TESTS_REFERENCE_MESA_H
#define TRC_TESTS_REFERENCE_MESA_H

#include "lighting/vertices.h"

/* Creates a context, and uploads the lights and vertices. OpenGL allows at most eight lights and
 * only Blinn's highlights. Lighting is one-sided, and each tuple must be three floats. */
void mesa_open(const trc_illumination *illumination, const trc_vertices *vertices);

/* Lights the vertices for a benchmark. They are all clipped, so no time goes to drawing. */
void mesa_light(size_t count);

/* mesa_feed_back() lights the vertices and writes a record of floats for each: a tag, x, y, z, red,
 * green, blue and alpha. */
enum { MESA_RECORD = 8, MESA_RED = 4 };
void mesa_feed_back(size_t count, float *records);

const char *mesa_name(void);
void mesa_close(void);

#endif
