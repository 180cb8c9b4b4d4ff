#ifndef TRC_TESTS_CHECK_VOLUMES_H
#define TRC_TESTS_CHECK_VOLUMES_H

#include <stdbool.h>

/* Returns whether shear-warp draws the same on the GPU as on the CPU. If `timed`, it also prints
 * the time that each takes on a large phantom. */
bool check_volumes(bool timed);

#endif
