/* A ChainMail model with its outputs, kept from call to call as the adapter keeps them. */
#ifndef TRC_TESTS_RIG_H
#define TRC_TESTS_RIG_H

#include "chainmail/chainmail.h"

enum { RIG_ROWS = 12, RIG_CHANNELS = 2 };

/* `setup` points into the struct, so it must not be copied. */
typedef struct rig {
    trc_chainmail *model;
    trc_chainmail_setup setup;
    trc_tissue tissues[RIG_ROWS];
    trc_incision incisions[RIG_ROWS];
    trc_ball releases[RIG_ROWS], pins[RIG_ROWS];
    trc_pull pulls[RIG_ROWS];

    trc_chainmail_solution solution;
    trc_chainmail_nodes nodes;
    trc_channel channels[RIG_CHANNELS]; /* the scan first */
    int channel_count;
    trc_box changed_voxels, changed_nodes;
    trc_chainmail_solution allocated_for;
    trc_error error;
} rig;

void rig_open(rig *rig, const trc_volume *scan);
void rig_close(rig *rig);

/* Takes the setup and the channels of `from`, with a model that has seen nothing. */
void rig_open_like(rig *rig, const struct rig *from);

trc_status rig_solve(rig *rig);
/* Solves, and writes the nodes and the channels. */
trc_status rig_update(rig *rig);

/* The voxels of the deformed scan, in the indices of the undeformed one. */
trc_box rig_voxels(const rig *rig);
double rig_value(const rig *rig, int channel, const int at[3]);

/* Whether the solutions, the nodes and the first channels are the same to the bit. */
bool rigs_agree(const rig *a, const rig *b);

#endif
