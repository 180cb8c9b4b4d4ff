/* ChainMail as its manual states it, slowly and in doubles. */
#ifndef TRC_TESTS_REFERENCE_CHAINMAIL_H
#define TRC_TESTS_REFERENCE_CHAINMAIL_H

#include "fixtures/chainmail.h"

typedef struct chain_node {
    double position[3];
    double along[3]; /* its displacement along each axis of the grid */
    int tissue;      /* the row, or -1 */
    bool linked[3];  /* to the next node up each axis */
    bool pinned;
    int pull; /* that holds it, or -1 */
} chain_node;

typedef struct chain {
    const chainmail_fixture *fixture;
    trc_box box;
    int count, steps[3];
    double lengths[3];   /* of links */
    chain_node *nodes;   /* free() it */
    int grabs[RIG_ROWS]; /* the nearest node to each */
    bool unsure;         /* a blade may graze a link, or overhang one in the air */
} chain;

/* For the tissues, incisions, releases, pins and pulls of a solved `rig`, with no relaxation. */
chain reference_solve(const chainmail_fixture *fixture);

/* How far the end up `axis` from `node` may move past the other, along `component`, either way. */
double reference_slack(const chain *chain, int node, int axis, int component, bool upwards);

#endif
