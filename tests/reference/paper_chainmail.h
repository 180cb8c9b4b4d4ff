/* The two solvers that Lee and Kye (2019) compare, as they describe them: one timestamp and one
 * slack to a node, and a move whenever the timestamp improves. */
#ifndef TRC_TESTS_REFERENCE_PAPER_CHAINMAIL_H
#define TRC_TESTS_REFERENCE_PAPER_CHAINMAIL_H

#include "base/volume.h"

typedef struct paper_node {
    float displacement[3], timestamp;
    float slack; /* negative for air */
} paper_node;

typedef struct paper_case {
    const trc_volume *scan; /* of int16_t */
    int stride[3];
    double soft_from, bone_from;
    int grab[3]; /* a node */
    float move[3];
} paper_case;

static const float PAPER_SOFT_SLACK = 0.5F, PAPER_BONE_SLACK = 0.02F;

/* The benchmark's pull: 10 units outwards on the side of the scan. */
paper_case paper_case_for(const trc_volume *scan, const int stride[3], double soft_from,
                          double bone_from);

typedef struct paper_result {
    paper_node *nodes; /* free() it */
    int size[3], passes;
    double seconds;
} paper_result;

/* With `ordered`, the eight-way sweep; otherwise HP-ChainMail, whose passes see only the last. */
paper_result paper_solve(const paper_case *pull, bool ordered);

#endif
