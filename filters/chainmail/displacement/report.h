/* Writes the arrays that users see for each node: displacement, strain, timestamp and tissue. */
#ifndef TRC_CHAINMAIL_DISPLACEMENT_REPORT_H
#define TRC_CHAINMAIL_DISPLACEMENT_REPORT_H

#include "chainmail/displacement/field.h"

typedef struct trc_node_report {
    const trc_displacement_field *field;
    const uint8_t *constraint_ids;
    const trc_chainmail_nodes *nodes;
    trc_box indices; /* the nodes to write */
    /* Whether the arrays are new. Only then are the tissues and the nodes of air written, since
     * they never change. */
    bool first_time;
} trc_node_report;

/* Writes one z slice of `indices`. The job is a trc_node_report. */
TRC_DECLARE_KERNEL(trc_report_node_slice);

#endif
