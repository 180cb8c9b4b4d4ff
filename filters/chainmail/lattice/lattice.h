/* The first stage turns a scan and a setup into a lattice of linked nodes, of which some are
 * constrained. Later stages include this header alone. Its steps are:
 *
 *   presets.h      chooses the tissues, if the user has given none
 *   materials.h    gives each voxel a material
 *   nodes.h        downsamples those materials to nodes, and links neighbours
 *   incisions.h    turns the rows of incisions and osteotomies into blades
 *   cuts.h         severs the links that blades cross and that releases free
 *   constraints.h  fixes the nodes of the anchor, the pins and the pulls */
#ifndef TRC_CHAINMAIL_LATTICE_LATTICE_H
#define TRC_CHAINMAIL_LATTICE_LATTICE_H

#include "chainmail/lattice/constraints.h"
#include "chainmail/lattice/cuts.h"
#include "chainmail/lattice/materials.h"
#include "chainmail/lattice/nodes.h"
#include "chainmail/lattice/presets.h"

#endif
