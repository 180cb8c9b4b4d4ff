/* Cuts and pulls the tissue in a scan with a heterogeneous ChainMail (Gibson, 1997; Lee and Kye,
 * 2019). The model is geometric: it has no rotation, forces or collisions.
 *
 * Positions and lengths are in the world coordinates of the undeformed scan. Every result depends
 * on the arguments alone, and neither on earlier calls nor on the number of threads. */
#ifndef TRC_CHAINMAIL_CHAINMAIL_H
#define TRC_CHAINMAIL_CHAINMAIL_H

#include "anatomy/profile.h"
#include "base/box.h"
#include "base/parallel.h"
#include "base/volume.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One thread at a time may use a model. */
typedef struct trc_chainmail trc_chainmail;

enum {
    TRC_MAX_TISSUES = 254,
    TRC_MAX_LIMIT = 1000, /* of stretch, compression and shear */
    TRC_MAX_PULLS = 64,
    TRC_MAX_ROWS = 4096, /* of incisions, of releases and of pins */
    TRC_MAX_NODE_STRIDE = 32,
    TRC_MAX_NODES = 1 << 28,
    TRC_MAX_RELAXATION = 1000,
    TRC_PADDING_STEP = 16
};

/* Values from `lowest` up to the next tissue's. The limits are fractions of a link's length, and
 * are all zero for rigid tissue. A link has the mean of its nodes' limits. */
typedef struct trc_tissue {
    double lowest, stretch, compression, shear;
} trc_tissue;

/* The parallelogram that the line from `start` to `end` sweeps along `depth`. */
typedef struct trc_incision {
    double start[3], end[3], depth[3];
} trc_incision;

/* A blade along the line from `start` to `end`, which points at the middle of `scan`. It reaches
 * `depth` to either side of the line, as a line between two points on a body runs under its skin.
 */
trc_incision trc_incision_inwards(const trc_volume *scan, const double start[3],
                                  const double end[3], double depth);

typedef struct trc_ball {
    double centre[3], radius;
} trc_ball;

/* Moves and holds the nodes within `radius` of `grab`, and always the nearest one. */
typedef struct trc_pull {
    double grab[3], move[3], radius;
} trc_pull;

typedef struct trc_surface {
    const double *points;     /* x, y and z of each */
    const int64_t *triangles; /* three points each */
    size_t point_count, triangle_count;
} trc_surface;

/* CT has fat, muscle, bone and lung, and MR one soft tissue. Auto is CT for a CT, and otherwise MR.
 * Presets go by the scan's anatomy: contrast is soft, and the table is air. */
typedef enum trc_tissue_preset {
    TRC_TISSUES_AUTO,
    TRC_TISSUES_CT,
    TRC_TISSUES_MR
} trc_tissue_preset;
/* If a preset finds no rigid tissue, the first anchors the deepest tissue instead. */
typedef enum trc_anchor { TRC_ANCHOR_LARGEST_RIGID_PIECE, TRC_ANCHOR_NONE } trc_anchor;
/* Both give the same displacements. */
typedef enum trc_solver { TRC_SOLVER_WAVEFRONT, TRC_SOLVER_SWEEP } trc_solver;

typedef struct trc_chainmail_setup {
    const trc_tissue *tissues; /* by rising `lowest`; values below the first are air */
    int tissue_count;          /* 0 takes the preset's */
    trc_tissue_preset preset;
    int node_stride[3]; /* in voxels; 0 chooses about 128 nodes a side */

    const trc_incision *incisions;
    int incision_count;
    trc_surface cut_surface;
    const trc_ball *releases; /* in which soft tissue comes free of rigid tissue */
    int release_count;

    const trc_ball *pins;
    int pin_count;
    trc_anchor anchor;
    const trc_pull *pulls; /* earlier ones win a conflict */
    int pull_count;
    double fraction; /* from 0 to 1; scales every move */

    int relaxation; /* steps of elastic smoothing */
    trc_solver solver;
    trc_progress progress;
    trc_modality modality; /* as the scan's file states it, or Auto */
} trc_chainmail_setup;

trc_chainmail_setup trc_chainmail_setup_default(void);

typedef struct trc_chainmail_layout {
    int node_stride[3], nodes[3]; /* node n is at voxel n * stride; the last may be past the end */
    int before[3], after[3];      /* voxels of air that make room for the pulls */
} trc_chainmail_layout;

/* Checks `setup` and says how large the outputs will be. Reads only the geometry of `scan`. */
trc_status trc_chainmail_lay_out(const trc_volume *scan, const trc_chainmail_setup *setup,
                                 trc_chainmail_layout *layout, trc_error *error);

/* The voxels of the scan that can bear on `piece` of the deformed volume. Both are in the indices
 * of the scan, whose edges the result may pass. */
trc_box trc_chainmail_sources(const trc_chainmail_layout *layout, trc_box piece);

/* Borrows the voxels of `scan`, which must outlive the model and stay as they are. NaN is air.
 *
 * If ranks hold the scan, solving and deforming are collective. Each rank solves the whole lattice,
 * and writes its own piece, for which it has to hold the sources. The pieces must cover the scan.
 */
trc_status trc_chainmail_create(const trc_volume *scan, trc_chainmail **model, trc_error *error);

/* Accepts NULL. */
void trc_chainmail_destroy(trc_chainmail *model);

typedef struct trc_chainmail_solution {
    trc_chainmail_layout layout;
    double achieved_moves[TRC_MAX_PULLS][3];
    int passes;  /* over the lattice, for the slowest set of timestamps; a wavefront takes one */
    int lattice; /* changes with the tissues or the stride; earlier outputs are then no use */
} trc_chainmail_solution;

/* Places the nodes. Redoes only what `setup` changes, so a drag spreads no new timestamps unless
 * it goes further than before. The functions below need the last call to have succeeded. */
trc_status trc_chainmail_solve(trc_chainmail *model, const trc_chainmail_setup *setup,
                               trc_chainmail_solution *solution, trc_error *error);

/* An array for each node of the layout. */
typedef struct trc_chainmail_nodes {
    float *displacement; /* x, y and z */
    float *strain;       /* how far the ends of its most strained link shifted, over its length */
    float *timestamp;    /* how far a pull goes before it drags the node; infinite if none does */
    int16_t *tissue;     /* the row, or -1 for air */
} trc_chainmail_nodes;

/* `changed` is where the arrays differ from those of a lattice at rest. Pass the whole for new
 * arrays; otherwise pass back what the last call on them gave, and only that much is rewritten. */
void trc_chainmail_report(const trc_chainmail *model, const trc_chainmail_nodes *nodes,
                          trc_box *changed);

/* An array on the scan's grid, which may be a voxel larger or smaller than the scan's own. */
typedef struct trc_channel {
    trc_volume source; /* every component is carried */
    bool labels;       /* values are never blended */
    void *target;      /* of the same type */
    int target_size[3];
} trc_channel;

/* Writes the deformed volume. The first channel is the scan itself. Voxel 0 of the sources lies at
 * `before` in the targets. `changed` is where the targets differ from their padded sources, and is
 * used as in trc_chainmail_report(). */
trc_status trc_chainmail_deform(trc_chainmail *model, const trc_channel *channels, int count,
                                const int before[3], trc_box *changed, trc_progress progress,
                                trc_error *error);

typedef struct trc_origin {
    double rest[3];
    bool pinned; /* by the anchor or a pin */
} trc_origin;

/* Where the tissue at or nearest to `moved` lies in the undeformed scan. */
trc_origin trc_chainmail_trace_back(const trc_chainmail *model, const double moved[3]);

/* Starts zeroed. */
typedef struct trc_marks {
    trc_list points, normals; /* of three floats */
    trc_list colors;          /* of three bytes, for each point */
    trc_list quads;           /* of four int32_t */
} trc_marks;

/* Draws the incisions, releases, pulls and pins of `setup`, which is that of the last solve. */
trc_status trc_chainmail_mark(const trc_chainmail *model, const trc_chainmail_setup *setup,
                              trc_marks *marks, trc_error *error);

void trc_marks_free(trc_marks *marks);

#ifdef __cplusplus
}
#endif
#endif
