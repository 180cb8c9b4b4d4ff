/* Chooses tissues for a scan whose user has given none. */
#ifndef TRC_CHAINMAIL_LATTICE_PRESETS_H
#define TRC_CHAINMAIL_LATTICE_PRESETS_H

#include "chainmail/lattice/nodes.h"

/* Starts zeroed. */
typedef struct trc_preset_tissues {
    bool made;
    trc_tissue_preset preset;
    trc_modality stated;
    trc_anatomy *anatomy;
    trc_tissue tissues[4];
    trc_tissue_table table; /* points into this */
} trc_preset_tissues;

static inline bool trc_preset_tissues_match(const trc_preset_tissues *preset,
                                            const trc_chainmail_setup *setup)
{
    return preset->made && preset->preset == setup->preset && preset->stated == setup->modality;
}

/* Collective. Studies `scan`, and replaces what `preset` held. */
trc_status trc_preset_tissues_make(trc_preset_tissues *preset, const trc_volume *scan,
                                   const trc_chainmail_setup *setup, trc_error *error);

void trc_preset_tissues_free(trc_preset_tissues *preset);

#endif
