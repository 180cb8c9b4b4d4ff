/* Cuts any cell into convex pieces: one with several levels or labels, with a sample that equals a
 * level, or on the edge of the data. Side i runs anticlockwise from corner i to the next. */
#include "base/statistics.h"
#include "contour/strip.h"

enum { CENTRE = 4, CORNER = -1 };

/* A corner, crossing `level` on a side, or the centre. */
typedef struct point {
    int side, level;
} point;

typedef struct piece {
    point points[8];
    int count;
    double owner;
} piece;

typedef struct cell {
    const trc_strip *strip;
    int x;
    bool whole;
    double samples[4];
    int classes[4]; /* not for labels */
} cell;

static const int RIGHTWARD[4] = {0, 1, 1, 0}, UPWARD[4] = {0, 0, 1, 1};

double trc_owner_of(const trc_contourer *job, const double *levels, int count, double sample)
{
    if (job->request.mode == TRC_CONTOUR_LABELS)
        return sample;
    int grade = (int)trc_count_up_to(levels, count, sample);
    return grade ? levels[grade - 1] : NAN;
}

static bool has_labels(const cell *c)
{
    return c->strip->job->request.mode == TRC_CONTOUR_LABELS;
}

static int32_t add_vertex(const trc_strip *strip, int x, int above, uint32_t along, float t)
{
    trc_vertex *vertices = trc_items(strip->patch, TRC_VERTICES);
    vertices[strip->patch->counts[TRC_VERTICES]] =
        (trc_vertex){(uint32_t)x << TRC_X_SHIFT | (strip->row + above) << TRC_ROW_SHIFT | along, t};
    return strip->patch->counts[TRC_VERTICES]++;
}

/* All the crossings on an edge are numbered together, from the lowest level up. */
static int32_t crossing_vertex(const cell *c, point p)
{
    const trc_strip *strip = c->strip;
    int from = (int[]){0, 1, 3, 0}[p.side], to = (int[]){1, 2, 2, 3}[p.side];
    int x = c->x + RIGHTWARD[from], above = UPWARD[from];
    uint32_t along = p.side % 2 ? TRC_ALONG_Y : TRC_ALONG_X;
    int32_t *first = p.side % 2 ? &strip->uprights[x] : &strip->numbers[above][x].across;
    bool stale = *first < strip->fresh[p.side % 2 ? 2 : above];
    if (has_labels(c))
        return stale ? *first = add_vertex(strip, x, above, along, 0.5F) : *first;
    bool rises = c->classes[from] < c->classes[to];
    int lowest = c->classes[rises ? from : to], end = c->classes[rises ? to : from];
    end -= strip->levels[end - 1] == c->samples[rises ? to : from];
    if (stale)
        *first = strip->patch->counts[TRC_VERTICES];
    float last = rises ? 0 : 1;
    for (int level = lowest; stale && level < end; level++) {
        /* Apart, even where rounding or an infinite sample would put them together. */
        float t = trc_crossing(c->samples[from], c->samples[to], strip->levels[level]);
        float room = (float)(end - level) * TRC_LEAST_STEP;
        last = rises ? fminf(fmaxf(t, last + TRC_LEAST_STEP), 1 - room)
                     : fmaxf(fminf(t, last - TRC_LEAST_STEP), room);
        add_vertex(strip, x, above, along, last);
    }
    return *first + p.level - lowest;
}

static int32_t vertex_of(const cell *c, point p, bool hidden, int32_t *centre)
{
    if (p.side == CENTRE)
        return *centre < 0
                   ? *centre = add_vertex(c->strip, c->x, 0, TRC_ALONG_X | TRC_ALONG_Y, 0.5F)
                   : *centre;
    return p.level == CORNER
               ? trc_corner_vertex(c->strip, c->x + RIGHTWARD[p.side], UPWARD[p.side], hidden)
               : crossing_vertex(c, p);
}

/* Bits of the sides that it lies on. */
static int sides_of(point p)
{
    return p.side == CENTRE ? 0 : 1 << p.side | (p.level == CORNER) << (p.side + 3) % 4;
}

typedef enum edge_kind { INNER, OUTLINE, RIM } edge_kind;

/* Along a side, a piece ends only if the data do, or if both samples equal a level and the next
 * cell falls away from that where this one does not, or the other way round. */
static edge_kind kind_of_side(const cell *c, int side, double owner)
{
    const trc_strip *strip = c->strip;
    ptrdiff_t outward = (ptrdiff_t[]){-strip->stride, 1, strip->stride, -1}[side];
    double beyond[2], level = c->samples[side];
    for (int i = 0; i < 2; i++) {
        int corner = (side + i) % 4;
        beyond[i] =
            trc_samples_at(strip, strip->row + UPWARD[corner])[c->x + RIGHTWARD[corner] + outward];
    }
    if (isnan(beyond[0]) || isnan(beyond[1]))
        return RIM;
    int grade = c->classes[side];
    if (has_labels(c) || level != c->samples[(side + 1) % 4] || !grade ||
        strip->levels[grade - 1] != level)
        return INNER;
    return (beyond[0] >= level || beyond[1] >= level) == (owner == level) ? INNER : OUTLINE;
}

static void add_owner(trc_patch *patch, int list, double owner)
{
    ((double *)trc_items(patch, list))[patch->counts[list]++] = owner;
}

static void add_segments(const cell *c, const piece *piece, int32_t *centre)
{
    const trc_contourer *job = c->strip->job;
    trc_patch *patch = c->strip->patch;
    uint32_t parity = job->tiles & (c->x + c->strip->row);
    for (int i = 0; i < piece->count; i++) {
        point from = piece->points[i], to = piece->points[(i + 1) % piece->count];
        int shared = sides_of(from) & sides_of(to);
        edge_kind kind = shared ? kind_of_side(c, __builtin_ctz(shared), piece->owner) : OUTLINE;
        if (kind == INNER || (kind == RIM && !job->rings))
            continue;
        bool rim = kind == RIM, breaks = rim || from.level == CORNER || from.side == CENTRE;
        bool hidden = rim || job->request.mode != TRC_CONTOUR_LINES;
        patch->hides |= hidden;
        trc_segment segment = {(uint32_t)vertex_of(c, from, hidden, centre) << job->tiles | parity,
                               0};
        segment.to =
            (uint32_t)vertex_of(c, to, hidden, centre) << job->tiles | (job->tiles ^ parity);
        segment.from |= breaks ? TRC_BREAK : 0;
        segment.to |= rim ? TRC_RIM : 0;
        ((trc_segment *)trc_items(patch, TRC_SEGMENTS))[patch->counts[TRC_SEGMENTS]++] = segment;
        patch->rims += rim;
        if (job->tiles)
            add_owner(patch, TRC_SEGMENT_OWNERS, piece->owner);
    }
}

static bool add_piece(const cell *c, piece *piece, int32_t *centre)
{
    const trc_contourer *job = c->strip->job;
    trc_patch *patch = c->strip->patch;
    const point *last = &piece->points[piece->count - 1];
    piece->count -= last->side == piece->points[0].side && last->level == piece->points[0].level;
    if (piece->count < 3)
        return true;
    for (int list = TRC_SEGMENTS; list <= TRC_TRIANGLE_OWNERS; list++)
        if (!trc_make_room(patch, list, 8))
            return false;
    int32_t numbers[8];
    bool filled = job->request.mode != TRC_CONTOUR_LINES && !c->whole;
    for (int i = 0; filled && i < piece->count; i++) {
        numbers[i] = vertex_of(c, piece->points[i], false, centre);
        if (i < 2)
            continue;
        int32_t *triangle =
            ((int32_t(*)[3])trc_items(patch, TRC_TRIANGLES))[patch->counts[TRC_TRIANGLES]++];
        triangle[0] = numbers[0], triangle[1] = numbers[i - 1], triangle[2] = numbers[i];
        if (job->tiles)
            add_owner(patch, TRC_TRIANGLE_OWNERS, piece->owner);
    }
    if (job->outlines)
        add_segments(c, piece, centre);
    return true;
}

static void extend(piece *piece, point p)
{
    const point *last = &piece->points[piece->count ? piece->count - 1 : 0];
    if (!piece->count || last->side != p.side || last->level != p.level)
        piece->points[piece->count++] = p;
}

static bool crosses(const cell *c, int side, int level)
{
    return (c->classes[side] > level) != (c->classes[(side + 1) % 4] > level);
}

/* Where the part of `side` that is in class `grade` ends towards `corner`. A crossing at a sample
 * is that corner. Sets `level` to the one crossed there, or to CORNER. */
static point end_of_part(const cell *c, int side, int corner, int grade, int *level)
{
    int own = c->classes[corner];
    *level = own == grade ? CORNER : own < grade ? grade - 1 : grade;
    for (int i = 0; *level != CORNER && i < 2; i++)
        if (c->samples[(side + i) % 4] == c->strip->levels[*level])
            return (point){(side + i) % 4, CORNER};
    return (point){*level == CORNER ? corner : side, *level};
}

/* The side at which the outline of class `grade` comes back, after it leaves `side` along `level`.
 */
static int follow_level(const cell *c, int side, int level, int grade)
{
    int next = (side + 1) % 4;
    if (level == CORNER)
        return next;
    if (crosses(c, 0, level) && crosses(c, 1, level) && crosses(c, 2, level)) {
        const double *s = c->samples;
        bool high_joined = trc_saddle(s[0], s[1], s[2], s[3]) >= c->strip->levels[level];
        return high_joined == (level < grade) ? next : (side + 3) % 4;
    }
    while (!crosses(c, next, level))
        next = (next + 1) % 4;
    return next;
}

static bool add_class(const cell *c, int grade)
{
    for (int first = 0, seen = 0; first < 4; first++) {
        int a = c->classes[first], b = c->classes[(first + 1) % 4];
        if (seen >> first & 1 || (a < grade && b < grade) || (a > grade && b > grade))
            continue;
        piece piece = {.owner = c->strip->levels[grade - 1]};
        for (int side = first, level = 0; !(seen >> side & 1);
             side = follow_level(c, side, level, grade)) {
            seen |= 1 << side;
            extend(&piece, end_of_part(c, side, side, grade, &level));
            point end = end_of_part(c, side, (side + 1) % 4, grade, &level);
            if (piece.count < 8)
                extend(&piece, end);
        }
        if (!add_piece(c, &piece, NULL))
            return false;
    }
    return true;
}

/* The corner from which a label runs across the cell to the opposite one, or -1. That keeps thin
 * things whole; on a chequerboard it is the greater label, but never the background. */
static int find_bridge(const cell *c)
{
    const double *s = c->samples, background = c->strip->job->request.background;
    bool first = s[0] == s[2] && s[0] != s[1] && s[0] != s[3];
    bool second = s[1] == s[3] && s[1] != s[0] && s[1] != s[2];
    if (first && second)
        return s[0] == background || (s[1] != background && s[1] > s[0]);
    return first ? 0 : second ? 1 : -1;
}

/* Where three labels meet they do so in the centre, which comes first to be the hub of a fan. */
static bool add_labels(const cell *c)
{
    const double *s = c->samples;
    int changes = 0, bridge = find_bridge(c);
    int32_t centre = -1;
    for (int i = 0; i < 4; i++)
        changes += s[i] != s[(i + 1) % 4];
    for (int first = 0; first < 4; first++) {
        bool starts = changes ? s[first] != s[(first + 3) % 4] : first == 0;
        if (!starts || s[first] == c->strip->job->request.background ||
            (bridge >= 0 && first == bridge + 2))
            continue;
        piece piece = {.owner = s[first]};
        if (changes > 2 && bridge < 0)
            extend(&piece, (point){CENTRE, 0});
        for (int start = first; start < 4; start += first == bridge ? 2 : 4) {
            if (changes)
                extend(&piece, (point){(start + 3) % 4, 0});
            int corner = start;
            for (; corner < start + 4 && s[corner % 4] == s[first]; corner++)
                extend(&piece, (point){corner % 4, CORNER});
            if (changes)
                extend(&piece, (point){(corner + 3) % 4, 0});
        }
        if (!add_piece(c, &piece, &centre))
            return false;
    }
    return true;
}

bool trc_add_pieces(const trc_strip *strip, int x, bool whole)
{
    cell c = {.strip = strip, .x = x, .whole = whole};
    int lowest = INT32_MAX, highest = 0;
    for (int i = 0; i < 4; i++) {
        c.samples[i] = trc_samples_at(strip, strip->row + UPWARD[i])[x + RIGHTWARD[i]];
        if (!has_labels(&c))
            c.classes[i] = (int)trc_count_up_to(strip->levels, strip->level_count, c.samples[i]);
        lowest = c.classes[i] < lowest ? c.classes[i] : lowest;
        highest = c.classes[i] > highest ? c.classes[i] : highest;
    }
    if (!trc_make_room(strip->patch, TRC_VERTICES, 4 * (size_t)(highest - lowest) + 9))
        return false;
    if (has_labels(&c))
        return add_labels(&c);
    highest -= highest == strip->level_count && !strip->job->open_top;
    for (int grade = lowest + !lowest; grade <= highest; grade++)
        if (!add_class(&c, grade))
            return false;
    return true;
}
