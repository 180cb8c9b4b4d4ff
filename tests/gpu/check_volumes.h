#ifndef TRC_TESTS_CHECK_VOLUMES_H
#define TRC_TESTS_CHECK_VOLUMES_H

#include <stdbool.h>

/* Whether shear-warp draws the same on the GPU as on the CPU. */
bool check_volumes(bool timed);

#endif
