/* Links a strip mesh's segments into chains while they are still in the cache. If regions are
 * measured, it also finds the scanline spans between the chains. */
#include "contour/march/strip.h"
#include "contour/march/workers.h"

#include <string.h>

/* An entry of `slots` is the slot that the outline goes to next, or DEAD_END if there is none. Once
 * a chain has passed through, the entry is the complement (~) of that chain's index. */
enum { DEAD_END = INT32_MAX };

typedef struct chain_builder {
    trc_strip_mesh *mesh;
    int32_t *slots, *paths;
    trc_iso_chain *chains;
    int shift; /* takes a slot to its vertex's index */
    int32_t path_count, chain_count;
} chain_builder;

/* Builds one chain, from segment `first` until it closes or can go no further. A segment on the
 * boundary of the data is a chain by itself. */
static inline void follow_chain(chain_builder *c, trc_iso_segment first, double value)
{
    int32_t *path = c->paths + c->path_count, count = 2, mark = ~c->chain_count;
    int32_t start = (int32_t)(first.from & TRC_ISO_SLOT_MASK),
            slot = (int32_t)(first.to & TRC_ISO_SLOT_MASK);
    bool on_boundary = first.to & TRC_ISO_BOUNDARY, at_junction = first.from & TRC_ISO_JUNCTION;
    path[0] = start >> c->shift;
    path[1] = slot >> c->shift;
    if (!at_junction)
        c->slots[start] = mark;
    for (int32_t next; !on_boundary && (uint32_t)(next = c->slots[slot]) < DEAD_END; slot = next) {
        c->slots[slot] = mark;
        path[count++] = next >> c->shift;
    }
    c->chains[c->chain_count++] =
        (trc_iso_chain){value, c->path_count, count, !at_junction && slot == start, on_boundary};
    c->path_count += count;
}

/* A place where an outline crosses a scanline, which runs just above a row of samples. */
typedef struct scanline_crossing {
    uint64_t key; /* sorts by row, then by x; see crossing_key() */
    int32_t chain, segment;
} scanline_crossing;

enum { KEY_COLUMN_SHIFT = 32, KEY_ROW_SHIFT = 52, KEY_COLUMN_MASK = 0xfffff };

/* Packs a vertex's row, its column and the bits of its `t`. Those bits sort as the float does,
 * because it is never negative. */
static inline uint64_t crossing_key(trc_iso_vertex vertex)
{
    uint32_t fraction = 0;
    memcpy(&fraction, &vertex.t, sizeof fraction);
    uint32_t sample = (uint32_t)trc_iso_row(vertex) << (KEY_ROW_SHIFT - KEY_COLUMN_SHIFT) |
                      trc_iso_column(vertex);
    return (uint64_t)sample << KEY_COLUMN_SHIFT | fraction;
}

static inline int32_t column_of_key(uint64_t key)
{
    return (int32_t)(key >> KEY_COLUMN_SHIFT & KEY_COLUMN_MASK);
}

/* Returns a segment's dx/dy. Sets `opens` if it runs downwards, so that a span starts at it. */
static double slope_of(const chain_builder *c, int32_t number, bool *opens)
{
    trc_iso_segment segment =
        ((const trc_iso_segment *)trc_strip_items(c->mesh, TRC_STRIP_SEGMENTS))[number];
    const trc_iso_vertex *vertices = trc_strip_items(c->mesh, TRC_STRIP_VERTICES);
    trc_slice_point from =
        trc_iso_position(vertices[(segment.from & TRC_ISO_SLOT_MASK) >> c->shift], 0);
    trc_slice_point to =
        trc_iso_position(vertices[(segment.to & TRC_ISO_SLOT_MASK) >> c->shift], 0);
    *opens = to.y < from.y;
    return (to.x - from.x) / (to.y - from.y);
}

/* Orders crossings along the scanlines. Two that start at one point are ordered by their slopes. */
static inline bool precedes(const chain_builder *c, const scanline_crossing *a,
                            const scanline_crossing *b)
{
    if (a->key != b->key)
        return a->key < b->key;
    bool opens[2];
    double first = slope_of(c, a->segment, &opens[0]), second = slope_of(c, b->segment, &opens[1]);
    return first < second || (first == second && opens[1] && !opens[0]);
}

/* Lists the segments that cross a scanline, and returns their number. A segment that starts at a
 * junction is not in `slots`. But such segments start the first chains, in their own order, so
 * counting them gives the chain. */
static int32_t list_crossings(const chain_builder *c, scanline_crossing *crossings)
{
    const trc_iso_segment *segments = trc_strip_items(c->mesh, TRC_STRIP_SEGMENTS);
    const trc_iso_vertex *vertices = trc_strip_items(c->mesh, TRC_STRIP_VERTICES);
    /* These bits of a vertex's code order vertices by y. */
    const uint32_t height = TRC_ISO_ROW_MASK << TRC_ISO_ROW_SHIFT | TRC_ISO_ALONG_Y;
    int32_t count = 0, junctions = 0;
    for (int32_t i = 0, end = c->mesh->counts[TRC_STRIP_SEGMENTS]; i < end; i++) {
        uint32_t from = segments[i].from & TRC_ISO_SLOT_MASK;
        const trc_iso_vertex *a = &vertices[from >> c->shift];
        const trc_iso_vertex *b = &vertices[(segments[i].to & TRC_ISO_SLOT_MASK) >> c->shift];
        trc_iso_vertex low = *((a->code & height) < (b->code & height) ? a : b);
        int32_t chain = segments[i].from & TRC_ISO_JUNCTION ? junctions++ : ~c->slots[from];
        crossings[count] = (scanline_crossing){crossing_key(low), chain, i};
        bool starts_on_row = !(low.code & TRC_ISO_ALONG_Y);
        bool changes_y = (a->code & height) != (b->code & height);
        count += starts_on_row & changes_y;
    }
    return count;
}

/* Pairs the scanline crossings into spans: in sorted order, they open and close a span by turns.
 * Segments come in the order of their cells, so an insertion sort has little to do. */
static bool find_spans(const chain_builder *c, scanline_crossing *crossings)
{
    int32_t count = list_crossings(c, crossings);
    for (int32_t i = 1; i < count; i++)
        for (scanline_crossing *p = crossings + i; p > crossings && precedes(c, p, p - 1); p--) {
            scanline_crossing moved = *p;
            *p = p[-1];
            p[-1] = moved;
        }
    if (!trc_strip_reserve(c->mesh, TRC_STRIP_SPANS, count / 2))
        return false;
    trc_scanline_span *spans = trc_strip_items(c->mesh, TRC_STRIP_SPANS);
    for (const scanline_crossing *p = crossings; p + 1 < crossings + count; p += 2) {
        bool ends_on_sample = (uint32_t)p[1].key == 0;
        *spans++ = (trc_scanline_span){(int32_t)(p->key >> KEY_ROW_SHIFT),
                                       column_of_key(p->key) + 1,
                                       column_of_key(p[1].key) - ends_on_sample,
                                       {p->chain, p[1].chain}};
    }
    c->mesh->counts[TRC_STRIP_SPANS] = count / 2;
    return true;
}

bool trc_chain_segments(const trc_contourer *job, trc_strip_mesh *mesh, double level)
{
    size_t count = mesh->counts[TRC_STRIP_SEGMENTS],
           slots = (size_t)mesh->counts[TRC_STRIP_VERTICES] << job->multi_valued;
    if (count == 0)
        return true;
    size_t crossing_bytes = job->request.measure ? count * sizeof(scanline_crossing) : 0;
    char *scratch = trc_contour_scratch(job, 1, crossing_bytes + slots * (sizeof(int32_t) + 1));
    if (!scratch || !trc_strip_reserve(mesh, TRC_STRIP_PATHS, 2 * count) ||
        !trc_strip_reserve(mesh, TRC_STRIP_CHAINS, count))
        return false;
    chain_builder c = {.mesh = mesh,
                       .slots = (int32_t *)(scratch + crossing_bytes),
                       .paths = trc_strip_items(mesh, TRC_STRIP_PATHS),
                       .chains = trc_strip_items(mesh, TRC_STRIP_CHAINS),
                       .shift = job->multi_valued};
    bool *entered = memset(c.slots + slots, 0, slots);
    const trc_iso_segment *segments = trc_strip_items(mesh, TRC_STRIP_SEGMENTS);
    const double *values =
        job->multi_valued ? trc_strip_items(mesh, TRC_STRIP_SEGMENT_VALUES) : NULL;
    for (size_t slot = 0; slot < slots; slot++)
        c.slots[slot] = DEAD_END;
    for (size_t i = 0; i < count; i++) {
        if (!(segments[i].from & TRC_ISO_JUNCTION))
            c.slots[segments[i].from] = (int32_t)segments[i].to;
        if (!(segments[i].to & TRC_ISO_BOUNDARY))
            entered[segments[i].to] = true;
    }
    /* Chains start first at junctions, then where an outline enters the strip. The segments that
     * are left form closed loops. */
    for (size_t i = 0; i < count; i++)
        if (segments[i].from & TRC_ISO_JUNCTION)
            follow_chain(&c, segments[i], values ? values[i] : level);
    for (size_t i = 0; i < count; i++)
        if (!(segments[i].from & TRC_ISO_JUNCTION) && !entered[segments[i].from])
            follow_chain(&c, segments[i], values ? values[i] : level);
    for (size_t i = 0; i < count; i++)
        if (!(segments[i].from & TRC_ISO_JUNCTION) && c.slots[segments[i].from] >= 0)
            follow_chain(&c, segments[i], values ? values[i] : level);
    mesh->counts[TRC_STRIP_PATHS] = c.path_count;
    mesh->counts[TRC_STRIP_CHAINS] = c.chain_count;
    return !job->request.measure || find_spans(&c, (scanline_crossing *)scratch);
}
