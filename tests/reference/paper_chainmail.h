/* The two solvers that Lee and Kye (2019) compare, written from their description. A node has one
 * timestamp and one slack, and moves whenever its timestamp improves. */
#ifndef TRC_TESTS_REFERENCE_PAPER_CHAINMAIL_H
#define TRC_TESTS_REFERENCE_PAPER_CHAINMAIL_H

#include "base/volume.h"

typedef struct paper_node {
    float displacement[3], timestamp;
    float slack; /* negative for air */
} paper_node;

typedef struct paper_case {
    const trc_volume *scan; /* its voxels may have any scalar type */
    int stride[3];
    /* The lowest values of soft tissue and of bone. */
    double soft_from, bone_from;
    int grab[3]; /* the index of the grabbed node */
    float move[3];
} paper_case;

static const float PAPER_SOFT_SLACK = 0.5F, PAPER_BONE_SLACK = 0.02F;

/* Returns the benchmark's pull, which moves a node on the side of the scan 10 units outwards. */
paper_case paper_case_for(const trc_volume *scan, const int stride[3], double soft_from,
                          double bone_from);

typedef struct paper_result {
    paper_node *nodes; /* the caller must free() this */
    int size[3], passes;
    double seconds;
} paper_result;

/* Runs the paper's eight-way sweep if `ordered`. Otherwise it runs HP-ChainMail, in which each pass
 * reads only the results of the pass before. */
paper_result paper_solve(const paper_case *pull, bool ordered);

#endif
