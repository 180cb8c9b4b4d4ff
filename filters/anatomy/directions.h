/* The letters by which clinicians name a direction in a patient. */
#ifndef TRC_ANATOMY_DIRECTIONS_H
#define TRC_ANATOMY_DIRECTIONS_H

#include <math.h>

/* `way` is a unit vector in LPS. The nearest direction comes first, then any other that it leans
 * towards by over 15 degrees. */
static inline void trc_name_direction(const double way[3], char letters[4])
{
    double leans[3] = {fabs(way[0]), fabs(way[1]), fabs(way[2])};
    int count = 0;
    for (; count < 3; count++) {
        int axis = leans[1] > leans[0];
        axis = leans[2] > leans[axis] ? 2 : axis;
        if (!(leans[axis] > 0.26))
            break;
        letters[count] = (way[axis] > 0 ? "LPS" : "RAI")[axis];
        leans[axis] = 0;
    }
    letters[count] = 0;
}

#endif
