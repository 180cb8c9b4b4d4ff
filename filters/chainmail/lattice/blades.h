/* The triangles that cut, and the links that they cross. */
#ifndef TRC_CHAINMAIL_LATTICE_BLADES_H
#define TRC_CHAINMAIL_LATTICE_BLADES_H

#include "base/box.h"

/* In voxel indices. */
typedef struct trc_blade {
    double corners[3][3], normal[3];
    /* How far it reaches past the edge from each corner to the next, where that is through air. */
    double overhangs[3];
} trc_blade;

/* False if the triangle has no area. A blade through a node passes just above it. */
bool trc_blade_make(const double corners[3][3], trc_blade *blade);

/* Nodes stand proud of the skin, and their links would close a cut that starts on it. So each edge
 * that no other blade shares gets `overhang`. False if memory runs out. */
bool trc_blades_overhang(trc_blade *blades, size_t count, double overhang);

/* Above its plane. */
double trc_blade_height(const trc_blade *blade, const double voxel[3]);

/* The places of a grid with `stride` that surround `blade`, within `bounds`. */
trc_box trc_blade_indices(const trc_blade *blade, const int stride[3], trc_box bounds);

typedef struct trc_link_crossing {
    int axis, index[3]; /* of the link's lower end */
    int voxel[3];       /* the nearest to the crossing */
    bool overhanging;
} trc_link_crossing;

/* Calls `sever` for each link that `blade` crosses, among `places` of a grid with `stride`. */
void trc_blade_cross(const trc_blade *blade, const int stride[3], trc_box indices,
                     void (*sever)(void *context, const trc_link_crossing *crossing),
                     void *context);

#endif
