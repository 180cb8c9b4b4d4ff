/* How voxels follow the nodes.
 *
 * In a plain cell they are interpolated between its corners, where a corner of air (a *ghost*)
 * follows the tissue beside it. In a seam each voxel is a *patch* of its own, which follows only
 * the corners on its side. The patches that share those corners make a *piece*. */
#ifndef TRC_CHAINMAIL_RESAMPLE_EMBEDDING_H
#define TRC_CHAINMAIL_RESAMPLE_EMBEDDING_H

#include "chainmail/lattice/cuts.h"
#include "chainmail/propagate/propagate.h"

/* A *cluster* is a set among 3 x 3 x 3 nodes or voxels, with a bit for each, x first. */
enum { TRC_CLUSTER = 27, TRC_CLUSTER_MIDDLE = 13, TRC_WHOLE_CLUSTER = (1 << TRC_CLUSTER) - 1 };

static inline void trc_cluster_offset(int bit, int offset[3])
{
    offset[0] = bit % 3 - 1;
    offset[1] = bit / 3 % 3 - 1;
    offset[2] = bit / 9 - 1;
}

/* All that is connected to `start`, where `linked[a]` are those with a link up axis a. */
uint32_t trc_cluster_connect(uint32_t start, const uint32_t linked[3]);

typedef struct trc_ghost {
    int32_t node;
    uint32_t donors; /* a cluster; none if the tissue around it is not one body */
} trc_ghost;

/* A plane at which a patch ends, in 127ths of a voxel. */
typedef struct trc_cut_face {
    int8_t inwards[3];
    uint8_t depth; /* of the patch's centre */
} trc_cut_face;

enum { TRC_MOST_FACES = 3, TRC_FACE_UNIT = 127 };

typedef struct trc_patch {
    int16_t voxel[3];
    uint8_t face_count;
    bool vacates;    /* false on the upper faces of the cell, which the next cell vacates */
    uint32_t sheet;  /* the cluster that it may blend with; none for air, which is not drawn */
    uint32_t parted; /* the cluster on the other side of a release */
    trc_cut_face faces[TRC_MOST_FACES];
} trc_patch;

typedef struct trc_piece {
    int place[3];
    int32_t owner;   /* the node that it follows if it has no members */
    uint8_t members; /* a bit for each corner */
    uint32_t first_patch, patch_count;

    /* Set by the survey, in voxels. */
    float corners[8][3]; /* displacements */
    trc_box reach;
    bool moves;
} trc_piece;

typedef struct trc_mesh_brick {
    trc_list ghosts, pieces, patches;
    trc_list blades; /* the numbers of those near its seams, as int32_t */
    trc_box seams;   /* the places around them */

    /* Set by the survey. `moving[row][corners]` has a bit for each plain cell whose voxels move, of
     * those that are off its lower faces along the axes in `corners`. */
    uint16_t moving[TRC_BRICK_ROWS][8];
    uint16_t on_bone[TRC_BRICK_ROWS]; /* the moving cells with a rigid corner that is at rest */
    trc_box vacated, reach;           /* of the plain cells */
    trc_box seam_reach, changed;
} trc_mesh_brick;

/* Starts zeroed. */
typedef struct trc_mesh {
    const trc_lattice *lattice;
    const trc_cuts *cuts;
    trc_mesh_brick *bricks;
    int brick_count;
} trc_mesh;

/* Marks more seams in `lattice`, where air lies between two bodies. */
trc_status trc_mesh_build(trc_mesh *mesh, const trc_lattice *lattice, const trc_cuts *cuts,
                          trc_progress progress, trc_error *error);

/* The part of that for one brick's seams. False if memory runs out. */
bool trc_mesh_patch(const trc_mesh *mesh, trc_mesh_brick *brick);

void trc_mesh_free(trc_mesh *mesh);

typedef struct trc_survey {
    const trc_mesh *mesh;
    const trc_motion *motion;
} trc_survey;

/* Each takes a survey and a layer of bricks, and all ghosts have to be moved before any survey. */
void trc_move_ghosts(const void *job, int layer);
TRC_DECLARE_KERNEL(trc_survey_layer);

/* Sets what the survey sets in a piece. */
void trc_piece_place(trc_piece *piece, const trc_motion *motion);

#endif
