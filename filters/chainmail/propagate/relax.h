/* Elastic relaxation. Each free node moves towards the mean of its neighbours, weighted by the
 * stiffness of the links, as far as those links allow. Linked nodes never move at once (red-black
 * Gauss-Seidel), so no link ever passes its limits. */
#ifndef TRC_CHAINMAIL_PROPAGATE_RELAX_H
#define TRC_CHAINMAIL_PROPAGATE_RELAX_H

#include "chainmail/displacement/field.h"

/* One step of relaxation. The lattice is divided along z into slabs, which run in parallel. Run all
 * slabs with `ends` false, and then all with `ends` true to finish their outermost slices. */
typedef struct trc_relax_job {
    const trc_displacement_field *field;
    const uint8_t *constraint_ids;
    int slabs;
    bool ends;
    float over_relaxation; /* 1 for plain Gauss-Seidel */
    const uint8_t *active; /* for each brick, a bit for each axis to relax */
    uint8_t *next_active;  /* gains a bit for each axis along which the brick changes */
} trc_relax_job;

TRC_DECLARE_KERNEL(trc_relax_slab);

#endif
