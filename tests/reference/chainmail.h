/* A slow and obvious ChainMail in double precision, written from docs/chainmail.md. */
#ifndef TRC_TESTS_REFERENCE_CHAINMAIL_H
#define TRC_TESTS_REFERENCE_CHAINMAIL_H

#include "fixtures/chainmail.h"

typedef struct reference_node {
    double position[3];
    double displacement[3]; /* along each axis of the grid */
    int tissue;             /* the number of its tissue, or -1 for air */
    bool linked[3];         /* whether it is linked to the next node up each axis */
    bool pinned;
    int pull; /* the pull that holds it, or -1 */
} reference_node;

typedef struct reference_lattice {
    const chainmail_fixture *fixture;
    trc_box box;
    int count, steps[3];
    double lengths[3];                 /* of the links along each axis */
    reference_node *nodes;             /* the caller must free() this */
    int grabs[CHAINMAIL_FIXTURE_ROWS]; /* the node that is nearest to each pull's grab */
    /* Whether a blade grazes a link or may overhang one in the air, which the reference does not
     * model. */
    bool is_ambiguous;
} reference_lattice;

/* Solves the tissues, incisions, releases, pins and pulls of `fixture`, without relaxation. The
 * fixture must have been solved, because that gives its layout. */
reference_lattice reference_solve(const chainmail_fixture *fixture);

/* Returns the slack of the link from `node` up `axis`: how far its upper end may move relative to
 * its lower end, up or down the axis `component`. */
double reference_slack(const reference_lattice *lattice, int node, int axis, int component,
                       bool upwards);

#endif
