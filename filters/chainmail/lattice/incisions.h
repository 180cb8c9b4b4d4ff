/* Turns the rows of incisions, soft incisions and osteotomies into blades. */
#ifndef TRC_CHAINMAIL_LATTICE_INCISIONS_H
#define TRC_CHAINMAIL_LATTICE_INCISIONS_H

#include "base/list.h"
#include "chainmail/lattice/blades.h"
#include "chainmail/lattice/nodes.h"

/* Appends a triangle in world coordinates to the list of trc_blade, unless it has no area. Returns
 * false if memory runs out. */
bool trc_add_blade(trc_list *blades, const trc_lattice *lattice, trc_blade_kind kind,
                   const double *const corners[3]);

/* Appends the blades for all three tables of `setup`. The lattice must have its links. Returns
 * false if memory runs out. */
bool trc_add_incision_blades(trc_list *blades, const trc_lattice *lattice,
                             const trc_chainmail_setup *setup);

#endif
