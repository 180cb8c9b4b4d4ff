/* Cuts and pulls the tissue in a scan with a heterogeneous ChainMail (Gibson, 1997; Lee and Kye,
 * 2019). Tissue is a lattice of nodes, whose links give way up to a limit and then drag their
 * neighbours. That model is geometric: it has no rotation, forces or collisions. The elastic model
 * has all three. It finds the static equilibrium of neo-Hookean tissue on the same lattice.
 *
 * A node's *timestamp* is a distance, not a time: how far a pull goes before it drags that node.
 * Each pull has a set of timestamps for each grid direction in which it moves.
 *
 * Create a model for a scan. For each change, call trc_chainmail_solve() to move the nodes, and
 * then trc_chainmail_deform() to write the deformed scan.
 *
 * Positions and lengths are in the world coordinates of the undeformed scan. Every result depends
 * on the arguments alone, and neither on earlier calls nor on the number of threads. The one
 * exception is the elastic model while `dragging` is set. */
#ifndef TRC_CHAINMAIL_CHAINMAIL_H
#define TRC_CHAINMAIL_CHAINMAIL_H

#include "anatomy/profile.h"
#include "base/box.h"
#include "base/parallel.h"
#include "base/volume.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A model of one scan, with the results that it keeps between calls. Only one thread at a time may
 * use it. */
typedef struct trc_chainmail trc_chainmail;

enum {
    TRC_MAX_TISSUES = 254,
    TRC_MAX_LIMIT = 1000, /* the most stretch, compression or shear */
    TRC_MAX_PULLS = 64,   /* the most handles, which are the pulls and the placements together */
    TRC_MAX_ROWS = 4096,  /* the most rows in each table of cuts, releases, pins or waypoints */
    TRC_MAX_NODE_STRIDE = 32,
    TRC_MAX_NODES = 1 << 28,
    TRC_MAX_RELAXATION = 1000,
    /* The deformed volume is padded by a multiple of this many voxels. */
    TRC_PADDING_STEP = 16
};

/* A tissue has the scan's values from `lowest` up to the next tissue's `lowest`. Its three limits
 * say how far the ends of a link may part, close and slide sideways, as fractions of the link's
 * length. About 0.4 is usual for soft tissue, and all three are zero for rigid tissue. A link has
 * the mean of its two nodes' limits. */
typedef struct trc_tissue {
    double lowest, stretch, compression, shear;
} trc_tissue;

/* A straight cut: the parallelogram that the line from `start` to `end` sweeps along the vector
 * `depth`. */
typedef struct trc_incision {
    double start[3], end[3], depth[3];
} trc_incision;

/* Returns an incision along the line from `start` to `end`, whose blade points at the middle of
 * `scan`. It reaches `depth` both inwards and outwards, because a straight line between two points
 * on the skin runs under the skin. */
trc_incision trc_incision_inwards(const trc_volume *scan, const double start[3],
                                  const double end[3], double depth);

typedef struct trc_ball {
    double centre[3], radius;
} trc_ball;

/* A pull grabs the nodes within `radius` of the point `grab`, moves them by the vector `move`, and
 * holds them there. It always grabs the nearest node, so `radius` may be 0. */
typedef struct trc_pull {
    double grab[3], move[3], radius;
} trc_pull;

/* A material of the elastic model has the scan's values from `lowest` up to the next material's.
 * Young's modulus is in kPa, and is 0 for bone, which is rigid. Poisson's ratio is from 0 to 0.5.
 */
typedef struct trc_elastic_material {
    double lowest, young, poisson;
} trc_elastic_material;

/* A placement is a pull that also sets its grip's orientation. `turn` is a unit axis times an angle
 * in degrees, and turns the grip about `grab`. */
typedef struct trc_placement {
    double grab[3], move[3], turn[3], radius;
} trc_placement;

/* A move that a handle passes through on its way. Handles count from 0, pulls before placements. */
typedef struct trc_waypoint {
    double handle, move[3];
} trc_waypoint;

typedef enum trc_tissue_model { TRC_MODEL_CHAINMAIL, TRC_MODEL_ELASTIC } trc_tissue_model;

/* A triangle mesh that cuts as an incision does. */
typedef struct trc_surface {
    const double *points;     /* x, y and z of each point */
    const int64_t *triangles; /* the indices of three points for each triangle */
    size_t point_count, triangle_count;
} trc_surface;

/* A preset is a built-in table of tissues. CT has fat, muscle, bone and lung, and MR has one soft
 * tissue. Auto is CT for a CT scan, and MR for any other. Presets also use the scan's anatomy, so
 * that contrast agent is soft and the scanner's table is air. */
typedef enum trc_tissue_preset {
    TRC_TISSUES_AUTO,
    TRC_TISSUES_CT,
    TRC_TISSUES_MR
} trc_tissue_preset;
/* The anchor is the tissue that stays still, so that a pull does not drag the whole body. It is the
 * largest connected piece of rigid tissue, or, if a preset finds nothing rigid, the tissue that is
 * furthest from any surface, cut or grab. */
typedef enum trc_anchor { TRC_ANCHOR_LARGEST_RIGID_PIECE, TRC_ANCHOR_NONE } trc_anchor;
/* How a pull spreads through the lattice. Both methods give the same displacements. The sweep is
 * the published one, and the wavefront is faster. */
typedef enum trc_solver { TRC_SOLVER_WAVEFRONT, TRC_SOLVER_SWEEP } trc_solver;

/* A whole operation. Cuts and releases apply before any pull. Start from
 * trc_chainmail_setup_default(). */
typedef struct trc_chainmail_setup {
    /* The tissues are sorted by rising `lowest`. Values below the first are air. */
    const trc_tissue *tissues;
    int tissue_count; /* 0 uses `preset` instead */
    trc_tissue_preset preset;
    int node_stride[3]; /* the voxels between nodes along each axis; 0 aims at 128 nodes a side */

    const trc_incision *incisions;
    int incision_count;
    trc_surface cut_surface;
    const trc_ball *releases; /* soft tissue comes free of rigid tissue in these balls */
    int release_count;

    /* The tissue in each pin's ball stays still, and so does the node nearest to its centre. */
    const trc_ball *pins;
    int pin_count;
    trc_anchor anchor;
    const trc_pull *pulls; /* of two pulls that conflict, the earlier one wins */
    int pull_count;
    double fraction; /* from 0 to 1; scales every move */

    int relaxation; /* the number of steps of elastic smoothing; 0 is pure ChainMail */
    trc_solver solver;
    trc_progress progress;
    trc_modality modality; /* as the scan's file states it, or Auto */

    /* The elastic model takes `materials` in place of `tissues`, and ignores `relaxation` and
     * `solver`. All its handles act together, and `fraction` is how far along its path each goes.
     */
    trc_tissue_model model;

    /* A soft incision leaves bone whole, and stops at the first bone that it meets. An osteotomy
     * cuts bone alone, and removes a kerf of about one voxel. */
    const trc_incision *soft_incisions, *osteotomies;
    int soft_incision_count, osteotomy_count;

    /* ChainMail ignores the fields below. */
    const trc_elastic_material
        *materials; /* sorted by rising `lowest`; with none, `preset` applies */
    const trc_placement *placements;
    const trc_waypoint *waypoints;
    /* Optional labels on the scan's grid, which must not change while the model lives. A release
     * then also parts soft tissue with different labels. */
    const trc_volume *labels;
    int material_count, placement_count, waypoint_count;
    /* Asks for a quick preview, which goes on from the last solve and does not wait for the tissue
     * to settle. */
    bool dragging;

    /* Soft tissue with one of these `labels` takes that row in place of its material. `lowest` is
     * then the label, and the modulus must be above 0. */
    const trc_elastic_material *label_materials;
    int label_material_count;
} trc_chainmail_setup;

/* Returns a setup with no cuts or pulls, the automatic preset, and 4 steps of relaxation. */
trc_chainmail_setup trc_chainmail_setup_default(void);

/* The sizes of the outputs, along each axis. */
typedef struct trc_chainmail_layout {
    /* Node n lies at voxel n * node_stride. The last one may lie past the end of the scan. */
    int node_stride[3], nodes[3];
    /* The voxels of air that pad the scan on either side, to make room for the pulls. */
    int before[3], after[3];
} trc_chainmail_layout;

/* Checks `setup` and says how large the outputs will be. It reads only the geometry of `scan`, and
 * none of its voxels. The elastic model gets generous padding. If tissue still swings out further,
 * the layout of the solution has more. */
trc_status trc_chainmail_lay_out(const trc_volume *scan, const trc_chainmail_setup *setup,
                                 trc_chainmail_layout *layout, trc_error *error);

/* Returns the voxels of the scan that are needed to write the box `piece` of the deformed volume.
 * Both boxes are in the scan's voxel indices, and the result may reach past the scan's edges. This
 * holds for ChainMail. The elastic model can bring tissue from anywhere, and needs the whole scan.
 */
trc_box trc_chainmail_sources(const trc_chainmail_layout *layout, trc_box piece);

/* Creates a model of `scan`. It borrows the voxels, which must outlive the model and must not
 * change. NaN counts as air.
 *
 * If the scan is distributed over ranks, all of them must solve and deform together. Each rank
 * solves the whole lattice, and writes its own piece of the output. It has to hold the voxels that
 * trc_chainmail_sources() names for that piece, and the pieces must cover the scan. */
trc_status trc_chainmail_create(const trc_volume *scan, trc_chainmail **model, trc_error *error);

/* Frees `model`, which may be NULL. */
void trc_chainmail_destroy(trc_chainmail *model);

typedef struct trc_chainmail_solution {
    trc_chainmail_layout layout;
    /* How far each pull moved its nearest node. That is less than was asked if the tissue is
     * taut. */
    double achieved_moves[TRC_MAX_PULLS][3];
    /* The most passes over the lattice that any set of timestamps took. A wavefront takes one. */
    int passes;
    /* The lattice's version. It changes with the tissues or the stride, and earlier outputs must
     * then be rewritten whole. */
    int lattice;

    /* The elastic model sets the rest. It lists placements after pulls, in `achieved_moves` too. */
    double forces[TRC_MAX_PULLS][3]; /* of each handle on the tissue, in N if lengths are in mm */
    double achieved_turns[TRC_MAX_PULLS][3]; /* as in trc_placement */
    bool unsettled; /* whether the solver gave up while the tissue still moved */
} trc_chainmail_solution;

/* Moves the nodes as `setup` asks. It redoes only what has changed since the last call, so dragging
 * a pull is fast: it finds new timestamps only if it goes further than before. The functions below
 * need the last solve to have succeeded. */
trc_status trc_chainmail_solve(trc_chainmail *model, const trc_chainmail_setup *setup,
                               trc_chainmail_solution *solution, trc_error *error);

/* The caller's arrays for trc_chainmail_report(). Each has an item for every node of the layout, in
 * which x varies fastest. */
typedef struct trc_chainmail_nodes {
    float *displacement; /* three floats for each node, in world coordinates */
    /* How far the ends of the node's most strained link have shifted, over the link's length. */
    float *strain;
    /* How far a pull goes before it drags the node, or infinity if none drags it. */
    float *timestamp;
    int16_t *tissue; /* the number of the node's tissue, from 0, or -1 for air */
} trc_chainmail_nodes;

/* Writes the state of each node. On return, `changed` is the box of nodes in which the arrays
 * differ from those of a lattice at rest. For new arrays, pass in the box of all nodes. To reuse
 * arrays, pass in the box that the last call on them returned, and only what is needed is
 * rewritten. */
void trc_chainmail_report(const trc_chainmail *model, const trc_chainmail_nodes *nodes,
                          trc_box *changed);

/* An array to deform along with the scan. It lies on the scan's grid, but may be one voxel larger
 * or smaller along each axis, as point data is beside cell data. */
typedef struct trc_channel {
    trc_volume source; /* all of its components are deformed */
    bool labels;       /* if true, its values are never blended */
    void *target;      /* the caller's output, with the source's type and components */
    int target_size[3];
} trc_channel;

/* Writes the deformed volume into the targets of `count` channels. The first channel must be the
 * scan itself. Voxel 0 of each source lies at index `before` in its target. That is the layout's
 * `before` if the target is the whole padded volume, and may be negative if it is a piece.
 * `changed` is the box of target voxels that differ from the padded sources; pass it in and keep it
 * as for trc_chainmail_report(). */
trc_status trc_chainmail_deform(trc_chainmail *model, const trc_channel *channels, int count,
                                const int before[3], trc_box *changed, trc_progress progress,
                                trc_error *error);

typedef struct trc_origin {
    /* The point in the undeformed scan. */
    double rest[3];
    bool pinned; /* whether the anchor or a pin holds the tissue there */
} trc_origin;

/* Returns where the tissue at or nearest to the point `moved` came from. Use it to turn a click on
 * the deformed volume into a position for a setup. */
trc_origin trc_chainmail_trace_back(const trc_chainmail *model, const double moved[3]);

/* A coloured surface that shows an operation. Zero it before its first use. */
typedef struct trc_marks {
    trc_list points, normals; /* three floats for each point */
    trc_list colors;          /* red, green and blue bytes for each point */
    trc_list quads;           /* four int32_t indices of points for each quad */
} trc_marks;

/* Replaces `marks` by lines and balls for the incisions, releases, pulls and pins, on the deformed
 * tissue. `setup` must be that of the last solve. */
trc_status trc_chainmail_mark(const trc_chainmail *model, const trc_chainmail_setup *setup,
                              trc_marks *marks, trc_error *error);

void trc_marks_free(trc_marks *marks);

#ifdef __cplusplus
}
#endif
#endif
