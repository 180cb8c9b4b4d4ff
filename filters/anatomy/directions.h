/* The letters by which clinicians name a direction in a patient. */
#ifndef TRC_ANATOMY_DIRECTIONS_H
#define TRC_ANATOMY_DIRECTIONS_H

#include <math.h>

/* Names a direction, such as "L" or "AS". `direction` is a unit vector in the patient's
 * coordinates, whose axes run to the left, back and head (LPS). The letter of the nearest axis
 * comes first. It is followed by that of any other axis towards which the vector leans by over 15
 * degrees. */
static inline void trc_name_direction(const double direction[3], char letters[4])
{
    double leans[3] = {fabs(direction[0]), fabs(direction[1]), fabs(direction[2])};
    int count = 0;
    for (; count < 3; count++) {
        int axis = leans[1] > leans[0];
        axis = leans[2] > leans[axis] ? 2 : axis;
        if (!(leans[axis] > 0.26))
            break;
        letters[count] = (direction[axis] > 0 ? "LPS" : "RAI")[axis];
        leans[axis] = 0;
    }
    letters[count] = 0;
}

#endif
