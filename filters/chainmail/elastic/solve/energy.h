/* Evaluates the tissue's energy, and its gradient, for a state.
 *
 * Soft tissue is neo-Hookean, with its energy split into shear and volume. Each element has one
 * dilatation, so that it does not lock. Attachments and contacts are penalties. */
#ifndef TRC_CHAINMAIL_ELASTIC_SOLVE_ENERGY_H
#define TRC_CHAINMAIL_ELASTIC_SOLVE_ENERGY_H

#include "chainmail/elastic/solve/contact.h"

/* The work is split into this many parts whatever the number of threads, so that sums are always
 * rounded alike. */
enum { TRC_ENERGY_PARTS = 4, TRC_ELEMENT_GROUP = 16 };

/* Elements, laid out for SIMD. Spare ones have no stiffness. */
typedef struct trc_element_group {
    int32_t vertices[8][TRC_ELEMENT_GROUP];
    float mean[3][TRC_ELEMENT_GROUP], variance[3][TRC_ELEMENT_GROUP];
    float per_length[3][TRC_ELEMENT_GROUP]; /* one over the block's sides */
    float to_corners[3][TRC_ELEMENT_GROUP]; /* from the tissue's mean to the corners that must not
                                               invert */
    float mu[TRC_ELEMENT_GROUP], bulk[TRC_ELEMENT_GROUP];
} trc_element_group;

typedef struct trc_energy {
    double total;
    /* An element's *distortion* is the sum of its squared principal stretches, less 3. These are
     * the greatest distortion, and the sum of each element's distortion times its energy. */
    float peak_distortion, distortion_moment;
    float squash; /* the least ratio of volumes at any element's corner */
} trc_energy;

typedef struct trc_energy_job {
    const trc_mesh *mesh;
    const trc_element_group *groups;
    int group_count;
    const trc_list *contacts;
    const trc_float4 *state;
    trc_float4 *gradients; /* a state's worth for each part */
    trc_energy *parts;
} trc_energy_job;

/* Overwrites one part's energy and gradient. The job is a trc_energy_job. */
TRC_DECLARE_KERNEL(trc_evaluate_energy);

#endif
