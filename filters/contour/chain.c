/* Chains a patch's segments into fragments while they are still in the cache, and notes which
 * fragments have a stretch of region between them. */
#include "contour/strip.h"

#include <string.h>

/* A slot holds the next one, or this, or the complement of the fragment that has passed it. */
enum { DEAD_END = INT32_MAX };

typedef struct chainer {
    trc_patch *patch;
    int32_t *slots, *paths;
    trc_fragment *fragments;
    int shift;
    int32_t path_count, fragment_count;
} chainer;

static inline void follow(chainer *c, trc_segment first, double owner)
{
    int32_t *path = c->paths + c->path_count, count = 2, mark = ~c->fragment_count;
    int32_t start = (int32_t)(first.from & TRC_SLOT), slot = (int32_t)(first.to & TRC_SLOT);
    bool rim = first.to & TRC_RIM, breaks = first.from & TRC_BREAK;
    path[0] = start >> c->shift;
    path[1] = slot >> c->shift;
    if (!breaks)
        c->slots[start] = mark;
    for (int32_t next; !rim && (uint32_t)(next = c->slots[slot]) < DEAD_END; slot = next) {
        c->slots[slot] = mark;
        path[count++] = next >> c->shift;
    }
    c->fragments[c->fragment_count++] =
        (trc_fragment){owner, c->path_count, count, !breaks && slot == start, rim};
    c->path_count += count;
}

/* Where an outline passes just above a row of samples. */
typedef struct passage {
    uint64_t place; /* the row, x, and the bits of how far past x */
    int32_t fragment, segment;
} passage;

static double slope_of(const chainer *c, int32_t number, bool *opens)
{
    trc_segment segment = ((const trc_segment *)trc_items(c->patch, TRC_SEGMENTS))[number];
    const trc_vertex *vertices = trc_items(c->patch, TRC_VERTICES);
    trc_spot from = trc_spot_of(vertices[(segment.from & TRC_SLOT) >> c->shift], 0);
    trc_spot to = trc_spot_of(vertices[(segment.to & TRC_SLOT) >> c->shift], 0);
    *opens = to.y < from.y;
    return (to.x - from.x) / (to.y - from.y);
}

static inline bool precedes(const chainer *c, const passage *a, const passage *b)
{
    if (a->place != b->place)
        return a->place < b->place;
    bool opens[2];
    double first = slope_of(c, a->segment, &opens[0]), second = slope_of(c, b->segment, &opens[1]);
    return first < second || (first == second && opens[1] && !opens[0]);
}

/* The first fragments are those that start at breaks, in the order of their segments. */
static int32_t list_passages(const chainer *c, passage *passages)
{
    const trc_segment *segments = trc_items(c->patch, TRC_SEGMENTS);
    const trc_vertex *vertices = trc_items(c->patch, TRC_VERTICES);
    const uint32_t height = 511 << TRC_ROW_SHIFT | TRC_ALONG_Y;
    int32_t count = 0, breaks = 0;
    for (int32_t i = 0, end = c->patch->counts[TRC_SEGMENTS]; i < end; i++) {
        uint32_t from = segments[i].from & TRC_SLOT;
        const trc_vertex *a = &vertices[from >> c->shift];
        const trc_vertex *b = &vertices[(segments[i].to & TRC_SLOT) >> c->shift];
        trc_vertex low = *((a->place & height) < (b->place & height) ? a : b);
        uint32_t past = 0;
        memcpy(&past, &low.t, sizeof past);
        passages[count] =
            (passage){(uint64_t)(trc_row_of(low) << 20 | trc_column_of(low)) << 32 | past,
                      segments[i].from & TRC_BREAK ? breaks++ : ~c->slots[from], i};
        count += !(low.place & TRC_ALONG_Y) & ((a->place & height) != (b->place & height));
    }
    return count;
}

/* Segments are in the order of their cells, so passages are nearly sorted. Sorted, they open and
 * close by turns. */
static bool find_spans(const chainer *c, passage *passages)
{
    int32_t count = list_passages(c, passages);
    for (int32_t i = 1; i < count; i++)
        for (passage *p = passages + i; p > passages && precedes(c, p, p - 1); p--) {
            passage moved = *p;
            *p = p[-1];
            p[-1] = moved;
        }
    if (!trc_make_room(c->patch, TRC_SPANS, count / 2))
        return false;
    trc_span *spans = trc_items(c->patch, TRC_SPANS);
    for (const passage *p = passages; p + 1 < passages + count; p += 2)
        *spans++ = (trc_span){(int32_t)(p->place >> 52),
                              (int32_t)(p->place >> 32 & 0xfffff) + 1,
                              (int32_t)(p[1].place >> 32 & 0xfffff) - !(uint32_t)p[1].place,
                              {p->fragment, p[1].fragment}};
    c->patch->counts[TRC_SPANS] = count / 2;
    return true;
}

bool trc_chain_patch(const trc_contourer *job, trc_patch *patch, double level)
{
    size_t count = patch->counts[TRC_SEGMENTS],
           slots = (size_t)patch->counts[TRC_VERTICES] << job->tiles;
    if (count == 0)
        return true;
    size_t passages = job->request.measure ? count * sizeof(passage) : 0;
    char *spare = trc_spare(job, 1, passages + slots * (sizeof(int32_t) + 1));
    if (!spare || !trc_make_room(patch, TRC_PATHS, 2 * count) ||
        !trc_make_room(patch, TRC_FRAGMENTS, count))
        return false;
    chainer c = {patch,
                 (int32_t *)(spare + passages),
                 trc_items(patch, TRC_PATHS),
                 trc_items(patch, TRC_FRAGMENTS),
                 job->tiles,
                 0,
                 0};
    bool *entered = memset(c.slots + slots, 0, slots);
    const trc_segment *segments = trc_items(patch, TRC_SEGMENTS);
    const double *owners = job->tiles ? trc_items(patch, TRC_SEGMENT_OWNERS) : NULL;
    for (size_t slot = 0; slot < slots; slot++)
        c.slots[slot] = DEAD_END;
    for (size_t i = 0; i < count; i++) {
        if (!(segments[i].from & TRC_BREAK))
            c.slots[segments[i].from] = (int32_t)segments[i].to;
        if (!(segments[i].to & TRC_RIM))
            entered[segments[i].to] = true;
    }
    for (size_t i = 0; i < count; i++)
        if (segments[i].from & TRC_BREAK)
            follow(&c, segments[i], owners ? owners[i] : level);
    for (size_t i = 0; i < count; i++)
        if (!(segments[i].from & TRC_BREAK) && !entered[segments[i].from])
            follow(&c, segments[i], owners ? owners[i] : level);
    for (size_t i = 0; i < count; i++)
        if (!(segments[i].from & TRC_BREAK) && c.slots[segments[i].from] >= 0)
            follow(&c, segments[i], owners ? owners[i] : level);
    patch->counts[TRC_PATHS] = c.path_count;
    patch->counts[TRC_FRAGMENTS] = c.fragment_count;
    return !job->request.measure || find_spans(&c, (passage *)spare);
}
