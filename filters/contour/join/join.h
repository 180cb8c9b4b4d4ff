/* The joining stage, and the loops that it gives to the later stages.
 *
 * A *loop* is a closed outline that touches itself nowhere, and may run along the boundary of the
 * data. A *line* is a polyline of the output: a whole loop, or a part between two such boundary
 * sections. */
#ifndef TRC_CONTOUR_JOIN_JOIN_H
#define TRC_CONTOUR_JOIN_JOIN_H

#include "contour/march/mesh.h"

/* Numbers the output points of one strip mesh. The items are the meshes. */
TRC_DECLARE_KERNEL(trc_weld_strip);

/* Joins the chains of layer `number` into loops and lines. */
void trc_join_chains(const void *contourer, int number);

/* A layer's ranges in the job's arrays of chains and regions, and in the output. */
typedef struct trc_contour_layer {
    int32_t first_chain, chain_count, start_count;
    int32_t first_line, line_count, first_corner, corner_count;
    int32_t first_region, region_count;
} trc_contour_layer;

/* A chain's place in its loop, region and line. Each chain has one node, and all the indices here
 * count from the start of the layer. */
typedef struct trc_loop_node {
    int32_t strip;
    int32_t next;   /* the next chain in the loop */
    int32_t loop;   /* the loop's first chain, or -1 until that is known */
    int32_t parent; /* in the union-find forest of regions */
    int32_t line;   /* the line that starts with this chain, or -1 */
    int32_t corner; /* where the chain's first point goes among the output's corners */
    bool ends_line;
} trc_loop_node;

/* The first point of a chain that is not closed. */
typedef struct trc_chain_start {
    trc_slice_point position;
    double value;
    int32_t chain;
    double sample; /* the sample at that point if it counts for the region's mean, or else NaN */
} trc_chain_start;

typedef struct trc_sample_sum {
    double total, count;
} trc_sample_sum;

/* What measuring adds up for each chain. A loop's sums are kept at its first chain, and later a
 * region's at its root. Lengths are the world's. */
typedef struct trc_region_sums {
    double area, moments[2], perimeter, diameter;
    trc_sample_sum samples;
    int32_t holes;
    /* A linked list of the region's outer loops. There are several if they touch at points. */
    int32_t first_outer, next_outer;
} trc_region_sums;

/* A view of one layer's part of each of the job's arrays. */
typedef struct trc_layer_loops {
    const trc_contourer *job;
    trc_contour_layer *layer;
    const trc_strip_mesh *meshes;
    trc_loop_node *nodes;
    trc_chain_start *starts; /* sorted by y, then x, then value */
    trc_region_sums *sums;   /* only if regions are measured */
} trc_layer_loops;

static inline trc_layer_loops trc_loops_of_layer(const trc_contourer *job, int number)
{
    trc_contour_layer *layer = (trc_contour_layer *)job->layers.data + number;
    return (trc_layer_loops){job,
                             layer,
                             trc_layer_meshes(job, number),
                             (trc_loop_node *)job->nodes.data + layer->first_chain,
                             (trc_chain_start *)job->starts.data + layer->first_chain,
                             (trc_region_sums *)job->sums.data +
                                 (job->request.measure ? layer->first_chain : 0)};
}

/* Returns the node of a strip's first chain. */
static inline int32_t trc_first_loop_node(const trc_layer_loops *loops, int strip)
{
    return loops->meshes[strip].first_chain - loops->layer->first_chain;
}

/* A chain, with what is needed to read its points. */
typedef struct trc_chain_path {
    const trc_iso_chain *chain;
    const int32_t *ids;
    const trc_iso_vertex *vertices;
    int first_row;
} trc_chain_path;

static inline trc_chain_path trc_chain_path_of(const trc_layer_loops *loops, int32_t node)
{
    int strip = loops->nodes[node].strip;
    const trc_strip_mesh *mesh = &loops->meshes[strip];
    const trc_iso_chain *chains = trc_strip_items(mesh, TRC_STRIP_CHAINS);
    const trc_iso_chain *chain = chains + (node - trc_first_loop_node(loops, strip));
    const int32_t *paths = trc_strip_items(mesh, TRC_STRIP_PATHS);
    return (trc_chain_path){chain, paths + chain->first, trc_strip_items(mesh, TRC_STRIP_VERTICES),
                            trc_strip_first_row(loops->job, strip)};
}

/* Returns the position of the chain's point `i` in the slice. */
static inline trc_slice_point trc_chain_point(const trc_chain_path *path, int32_t i)
{
    return trc_iso_position(path->vertices[path->ids[i]], path->first_row);
}

/* Returns the index of the first of the layer's starts that does not sort before `start`. */
int32_t trc_find_chain_start(const trc_layer_loops *loops, trc_chain_start start);

/* Returns the root of a chain's region in the union-find forest, which is its first chain. */
static inline int32_t trc_region_root(trc_loop_node *nodes, int32_t node)
{
    while (nodes[node].parent != node)
        node = nodes[node].parent = nodes[nodes[node].parent].parent;
    return node;
}

/* Puts chains `a` and `b` into one region. */
static inline void trc_unite_regions(trc_loop_node *nodes, int32_t a, int32_t b)
{
    a = trc_region_root(nodes, a), b = trc_region_root(nodes, b);
    nodes[a > b ? a : b].parent = a > b ? b : a;
}

#endif
