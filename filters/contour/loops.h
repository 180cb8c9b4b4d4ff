/* Reads a layer's fragments and loops, once they are numbered. */
#ifndef TRC_CONTOUR_LOOPS_H
#define TRC_CONTOUR_LOOPS_H

#include "contour/work.h"

/* A layer's own part of each array. */
typedef struct trc_loops {
    const trc_contourer *job;
    trc_layer *layer;
    const trc_patch *patches;
    trc_link *links;
    trc_start *starts;  /* by row, then x, then owner */
    trc_tally *tallies; /* only if measuring */
} trc_loops;

static inline trc_loops trc_loops_of(const trc_contourer *job, int number)
{
    trc_layer *layer = (trc_layer *)job->layers.data + number;
    return (trc_loops){job,
                       layer,
                       trc_patches_of(job, number),
                       (trc_link *)job->links.data + layer->first_fragment,
                       (trc_start *)job->starts.data + layer->first_fragment,
                       (trc_tally *)job->tallies.data +
                           (job->request.measure ? layer->first_fragment : 0)};
}

/* The layer's number for a patch's first fragment. */
static inline int32_t trc_first_link(const trc_loops *loops, int strip)
{
    return loops->patches[strip].first_fragment - loops->layer->first_fragment;
}

typedef struct trc_path {
    const trc_fragment *fragment;
    const int32_t *numbers;
    const trc_vertex *vertices;
    int first_row;
} trc_path;

static inline trc_path trc_path_of(const trc_loops *loops, int32_t link)
{
    int strip = loops->links[link].strip;
    const trc_patch *patch = &loops->patches[strip];
    const trc_fragment *fragment =
        (const trc_fragment *)trc_items(patch, TRC_FRAGMENTS) + link - trc_first_link(loops, strip);
    return (trc_path){fragment, (const int32_t *)trc_items(patch, TRC_PATHS) + fragment->first,
                      trc_items(patch, TRC_VERTICES), trc_first_row(loops->job, strip)};
}

static inline trc_spot trc_path_spot(const trc_path *path, int32_t i)
{
    return trc_spot_of(path->vertices[path->numbers[i]], path->first_row);
}

/* The first of the starts that is not before this one. */
int32_t trc_find_start(const trc_loops *loops, trc_start start);

/* The fragment that stands for a region is its first. */
static inline int32_t trc_root_of(trc_link *links, int32_t link)
{
    while (links[link].parent != link)
        link = links[link].parent = links[links[link].parent].parent;
    return link;
}

static inline void trc_unite(trc_link *links, int32_t a, int32_t b)
{
    a = trc_root_of(links, a), b = trc_root_of(links, b);
    links[a > b ? a : b].parent = a > b ? b : a;
}

/* Points with the world's lengths, from `origin`. Before the first is a copy of the last. */
typedef struct trc_ring {
    double *x, *y; /* NULL if memory ran out */
    ptrdiff_t count;
    trc_spot origin;
} trc_ring;

#ifdef TRC_KERNEL_SUFFIX
/* The loop that starts at `link`, in the thread's spare memory; with `outers`, the region's later
 * outer loops too. */
trc_ring TRC_KERNEL(trc_gather_loop)(const trc_loops *loops, int32_t link, bool outers);

/* Spoils the ring. */
double TRC_KERNEL(trc_diameter_of)(trc_ring ring);
#endif

#endif
