/* Real fixed-function OpenGL, from Mesa, with no window. */
#ifndef TRC_TESTS_REFERENCE_MESA_H
#define TRC_TESTS_REFERENCE_MESA_H

#include "lighting/vertices.h"

/* Takes up to eight lights, Blinn's highlights and one side, and three floats to a tuple. The
 * vertices go into buffers of OpenGL's own. */
void mesa_open(const trc_illumination *illumination, const trc_vertices *vertices);

/* Lights the vertices, and clips them all so that nothing is drawn. */
void mesa_light(size_t count);

/* Gives x, y, z, red, green, blue and alpha after a tag, for each vertex. */
enum { MESA_RECORD = 8, MESA_RED = 4 };
void mesa_feed_back(size_t count, float *records);

const char *mesa_name(void);
void mesa_close(void);

#endif
