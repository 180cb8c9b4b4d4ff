/* Frees the ribs from the spine and the sternum. Their joints are too narrow to show in the
 * lattice. */
#ifndef TRC_CHAINMAIL_ELASTIC_MESH_JOINTS_H
#define TRC_CHAINMAIL_ELASTIC_MESH_JOINTS_H

#include "chainmail/elastic/mesh/mesh.h"

/* The role of bone that is not yet part of any body. */
enum { TRC_ROLE_LOOSE_BONE = UINT8_MAX };

/* If the lattice shows a chest, makes the nodes at the ribs' joints soft, and all anchored bone but
 * the spine loose. Loose bone that is linked to the spine is anchored again later. */
void trc_open_joints(const trc_mesh *mesh, const trc_chainmail_setup *setup);

#endif
