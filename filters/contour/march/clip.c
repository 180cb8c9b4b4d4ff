/* Clips an irregular cell into convex polygons, one for each connected part of a band or label. A
 * cell is irregular if it has several levels or labels, has a sample that equals a level, or lies
 * on the boundary of the data.
 *
 * Corners are numbered anticlockwise from the lower left, and side i runs from corner i to the
 * next. */
#include "base/statistics.h"
#include "contour/march/march.h"
#include "contour/march/strip.h"

enum { CENTRE = 4, CORNER = -1 };

/* A point of a cell: where level number `level` crosses `side`. If `level` is CORNER, it is the
 * corner at which `side` starts. If `side` is CENTRE, it is the cell's centre. */
typedef struct point {
    int side, level;
} point;

typedef struct polygon {
    point points[8];
    int count;
    double value;
} polygon;

typedef struct cell {
    const trc_strip *strip;
    int x;
    bool full;
    double samples[4];
    int classes[4]; /* unused for labels */
} cell;

/* The offset of each corner from the cell's lower left sample. */
static const int CORNER_X[4] = {0, 1, 1, 0}, CORNER_Y[4] = {0, 0, 1, 1};

double trc_region_value_of(const trc_contourer *job, const double *levels, int count, double sample)
{
    if (job->request.mode == TRC_CONTOUR_LABELS)
        return sample;
    int class_index = (int)trc_count_up_to(levels, count, sample);
    return class_index ? levels[class_index - 1] : NAN;
}

static bool has_labels(const cell *c)
{
    return c->strip->job->request.mode == TRC_CONTOUR_LABELS;
}

static int32_t add_vertex(const trc_strip *strip, int x, int above, uint32_t along, float t)
{
    trc_iso_vertex *vertices = trc_strip_items(strip->mesh, TRC_STRIP_VERTICES);
    vertices[strip->mesh->counts[TRC_STRIP_VERTICES]] = (trc_iso_vertex){
        (uint32_t)x << TRC_ISO_COLUMN_SHIFT | (strip->row + above) << TRC_ISO_ROW_SHIFT | along, t};
    return strip->mesh->counts[TRC_STRIP_VERTICES]++;
}

/* Returns the index of the vertex for a crossing. The first use of an edge creates all of its
 * crossings together, from the lowest level up. */
static int32_t crossing_vertex(const cell *c, point p)
{
    const trc_strip *strip = c->strip;
    /* The side's two corners, in the direction of rising x or y. */
    int from = (int[]){0, 1, 3, 0}[p.side], to = (int[]){1, 2, 2, 3}[p.side];
    int x = c->x + CORNER_X[from], above = CORNER_Y[from];
    uint32_t along = p.side % 2 ? TRC_ISO_ALONG_Y : TRC_ISO_ALONG_X;
    int32_t *first = p.side % 2 ? &strip->y_edge_ids[x] : &strip->ids[above][x].x_edge;
    bool stale = *first < strip->first_fresh_id[p.side % 2 ? 2 : above];
    if (has_labels(c))
        return stale ? *first = add_vertex(strip, x, above, along, 0.5F) : *first;
    bool rises = c->classes[from] < c->classes[to];
    int lowest = c->classes[rises ? from : to], end = c->classes[rises ? to : from];
    /* A level that equals the higher sample crosses at that corner, not on the edge. */
    end -= strip->levels[end - 1] == c->samples[rises ? to : from];
    if (stale)
        *first = strip->mesh->counts[TRC_STRIP_VERTICES];
    float last = rises ? 0 : 1;
    for (int level = lowest; stale && level < end; level++) {
        /* Keeps the crossings distinct, even where rounding or an infinite sample would put them at
         * one point. */
        float t = trc_iso_crossing(c->samples[from], c->samples[to], strip->levels[level]);
        float room = (float)(end - level) * TRC_ISO_MIN_GAP;
        last = rises ? fminf(fmaxf(t, last + TRC_ISO_MIN_GAP), 1 - room)
                     : fmaxf(fminf(t, last - TRC_ISO_MIN_GAP), room);
        add_vertex(strip, x, above, along, last);
    }
    return *first + p.level - lowest;
}

/* Returns the index of the vertex at `p`, and creates it if need be. `centre` remembers the index
 * of the cell's centre, and starts negative. */
static int32_t vertex_of(const cell *c, point p, bool hidden, int32_t *centre)
{
    if (p.side == CENTRE)
        return *centre < 0 ? *centre = add_vertex(c->strip, c->x, 0,
                                                  TRC_ISO_ALONG_X | TRC_ISO_ALONG_Y, 0.5F)
                           : *centre;
    return p.level == CORNER
               ? trc_iso_corner_vertex(c->strip, c->x + CORNER_X[p.side], CORNER_Y[p.side], hidden)
               : crossing_vertex(c, p);
}

/* Returns a bit for each side that `p` lies on: two for a corner, and none for the centre. */
static int sides_of(point p)
{
    if (p.side == CENTRE)
        return 0;
    int previous_side = (p.side + 3) % 4;
    return 1 << p.side | (p.level == CORNER) << previous_side;
}

typedef enum edge_kind { INNER, OUTLINE, BOUNDARY } edge_kind;

/* Classifies a polygon's edge that runs along a side of the cell. Usually the region goes on in the
 * next cell, so the edge is INNER. It is BOUNDARY where the data end. It is OUTLINE where both of
 * the side's samples equal a level, and only one of the two cells lies below that level. */
static edge_kind kind_of_side(const cell *c, int side, double value)
{
    const trc_strip *strip = c->strip;
    ptrdiff_t outward = (ptrdiff_t[]){-strip->stride, 1, strip->stride, -1}[side];
    double beyond[2], level = c->samples[side];
    for (int i = 0; i < 2; i++) {
        int corner = (side + i) % 4;
        beyond[i] = trc_strip_samples(
            strip, strip->row + CORNER_Y[corner])[c->x + CORNER_X[corner] + outward];
    }
    if (isnan(beyond[0]) || isnan(beyond[1]))
        return BOUNDARY;
    int class_index = c->classes[side];
    if (has_labels(c) || level != c->samples[(side + 1) % 4] || !class_index ||
        strip->levels[class_index - 1] != level)
        return INNER;
    bool neighbour_is_above = beyond[0] >= level || beyond[1] >= level;
    bool own_is_above = value == level;
    return neighbour_is_above == own_is_above ? INNER : OUTLINE;
}

static void append_value(trc_strip_mesh *mesh, int list, double value)
{
    ((double *)trc_strip_items(mesh, list))[mesh->counts[list]++] = value;
}

/* Adds a segment for each edge of the polygon that bounds its region. */
static void add_segments(const cell *c, const polygon *polygon, int32_t *centre)
{
    const trc_contourer *job = c->strip->job;
    trc_strip_mesh *mesh = c->strip->mesh;
    uint32_t parity = job->multi_valued & (c->x + c->strip->row);
    for (int i = 0; i < polygon->count; i++) {
        point from = polygon->points[i], to = polygon->points[(i + 1) % polygon->count];
        int shared = sides_of(from) & sides_of(to);
        edge_kind kind = shared ? kind_of_side(c, __builtin_ctz(shared), polygon->value) : OUTLINE;
        if (kind == INNER || (kind == BOUNDARY && !job->needs_loops))
            continue;
        bool on_boundary = kind == BOUNDARY,
             at_junction = on_boundary || from.level == CORNER || from.side == CENTRE;
        bool hidden = on_boundary || job->request.mode != TRC_CONTOUR_LINES;
        mesh->has_hidden |= hidden;
        /* The outline goes on in a neighbouring cell, which has the other parity. */
        uint32_t from_slot =
            (uint32_t)vertex_of(c, from, hidden, centre) << job->multi_valued | parity;
        uint32_t to_slot = (uint32_t)vertex_of(c, to, hidden, centre) << job->multi_valued |
                           (job->multi_valued ^ parity);
        trc_iso_segment segment = {from_slot | (at_junction ? TRC_ISO_JUNCTION : 0),
                                   to_slot | (on_boundary ? TRC_ISO_BOUNDARY : 0)};
        trc_iso_segment *segments = trc_strip_items(mesh, TRC_STRIP_SEGMENTS);
        segments[mesh->counts[TRC_STRIP_SEGMENTS]++] = segment;
        mesh->boundary_count += on_boundary;
        if (job->multi_valued)
            append_value(mesh, TRC_STRIP_SEGMENT_VALUES, polygon->value);
    }
}

/* Adds a polygon to the mesh as a fan of triangles and as segments, as far as the job wants each.
 * Returns false if memory runs out. */
static bool add_polygon(const cell *c, polygon *polygon, int32_t *centre)
{
    const trc_contourer *job = c->strip->job;
    trc_strip_mesh *mesh = c->strip->mesh;
    const point *last = &polygon->points[polygon->count - 1];
    polygon->count -=
        last->side == polygon->points[0].side && last->level == polygon->points[0].level;
    if (polygon->count < 3)
        return true;
    for (int list = TRC_STRIP_SEGMENTS; list <= TRC_STRIP_TRIANGLE_VALUES; list++)
        if (!trc_strip_reserve(mesh, list, 8))
            return false;
    int32_t ids[8];
    bool filled = job->request.mode != TRC_CONTOUR_LINES && !c->full;
    for (int i = 0; filled && i < polygon->count; i++) {
        ids[i] = vertex_of(c, polygon->points[i], false, centre);
        if (i < 2)
            continue;
        int32_t(*triangles)[3] = trc_strip_items(mesh, TRC_STRIP_TRIANGLES);
        int32_t *triangle = triangles[mesh->counts[TRC_STRIP_TRIANGLES]++];
        triangle[0] = ids[0], triangle[1] = ids[i - 1], triangle[2] = ids[i];
        if (job->multi_valued)
            append_value(mesh, TRC_STRIP_TRIANGLE_VALUES, polygon->value);
    }
    if (job->needs_segments)
        add_segments(c, polygon, centre);
    return true;
}

/* Appends `p` to the polygon, unless it repeats the last point. */
static void append_point(polygon *polygon, point p)
{
    const point *last = &polygon->points[polygon->count ? polygon->count - 1 : 0];
    if (!polygon->count || last->side != p.side || last->level != p.level)
        polygon->points[polygon->count++] = p;
}

static bool crosses(const cell *c, int side, int level)
{
    return (c->classes[side] > level) != (c->classes[(side + 1) % 4] > level);
}

/* Returns the end, towards `corner`, of the part of `side` that is in class `class_index`. Sets
 * `level` to the level that is crossed there, or to CORNER if the part reaches the corner. A
 * crossing that falls exactly on a sample is returned as that corner. */
static point end_of_part(const cell *c, int side, int corner, int class_index, int *level)
{
    int own = c->classes[corner];
    *level = own == class_index ? CORNER : own < class_index ? class_index - 1 : class_index;
    for (int i = 0; *level != CORNER && i < 2; i++)
        if (c->samples[(side + i) % 4] == c->strip->levels[*level])
            return (point){(side + i) % 4, CORNER};
    return (point){*level == CORNER ? corner : side, *level};
}

/* Returns the side at which the outline of class `class_index` meets the cell's border again, after
 * it leaves `side` along `level`. The asymptotic decider settles a saddle. */
static int follow_level(const cell *c, int side, int level, int class_index)
{
    int next = (side + 1) % 4;
    if (level == CORNER)
        return next;
    if (crosses(c, 0, level) && crosses(c, 1, level) && crosses(c, 2, level)) {
        const double *s = c->samples;
        bool high_joined = trc_saddle_value(s[0], s[1], s[2], s[3]) >= c->strip->levels[level];
        return high_joined == (level < class_index) ? next : (side + 3) % 4;
    }
    while (!crosses(c, next, level))
        next = (next + 1) % 4;
    return next;
}

/* Adds the polygons of one class, by walking anticlockwise round each. */
static bool add_class(const cell *c, int class_index)
{
    for (int first = 0, seen = 0; first < 4; first++) {
        int a = c->classes[first], b = c->classes[(first + 1) % 4];
        if (seen >> first & 1 || (a < class_index && b < class_index) ||
            (a > class_index && b > class_index))
            continue;
        polygon polygon = {.value = c->strip->levels[class_index - 1]};
        for (int side = first, level = 0; !(seen >> side & 1);
             side = follow_level(c, side, level, class_index)) {
            seen |= 1 << side;
            append_point(&polygon, end_of_part(c, side, side, class_index, &level));
            point end = end_of_part(c, side, (side + 1) % 4, class_index, &level);
            if (polygon.count < 8)
                append_point(&polygon, end);
        }
        if (!add_polygon(c, &polygon, NULL))
            return false;
    }
    return true;
}

/* Returns the corner, 0 or 1, from which a label connects diagonally across the cell, or -1 if none
 * does. Such a bridge keeps thin structures in one piece. If both diagonals could connect, the
 * greater label does, unless it is the background. */
static int find_bridge(const cell *c)
{
    const double *s = c->samples, background = c->strip->job->request.background;
    bool first = s[0] == s[2] && s[0] != s[1] && s[0] != s[3];
    bool second = s[1] == s[3] && s[1] != s[0] && s[1] != s[2];
    if (first && second)
        return s[0] == background || (s[1] != background && s[1] > s[0]);
    return first ? 0 : second ? 1 : -1;
}

/* Adds a polygon for each label in the cell. Three or four labels meet at the centre, which is then
 * each polygon's first point, so that the triangles fan out from it. */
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
        polygon polygon = {.value = s[first]};
        if (changes > 2 && bridge < 0)
            append_point(&polygon, (point){CENTRE, 0});
        for (int start = first; start < 4; start += first == bridge ? 2 : 4) {
            if (changes)
                append_point(&polygon, (point){(start + 3) % 4, 0});
            int corner = start;
            for (; corner < start + 4 && s[corner % 4] == s[first]; corner++)
                append_point(&polygon, (point){corner % 4, CORNER});
            if (changes)
                append_point(&polygon, (point){(corner + 3) % 4, 0});
        }
        if (!add_polygon(c, &polygon, &centre))
            return false;
    }
    return true;
}

bool trc_clip_irregular_cell(const trc_strip *strip, int x, bool full)
{
    cell c = {.strip = strip, .x = x, .full = full};
    int lowest = INT32_MAX, highest = 0;
    for (int i = 0; i < 4; i++) {
        c.samples[i] = trc_strip_samples(strip, strip->row + CORNER_Y[i])[x + CORNER_X[i]];
        if (!has_labels(&c))
            c.classes[i] = (int)trc_count_up_to(strip->levels, strip->level_count, c.samples[i]);
        lowest = c.classes[i] < lowest ? c.classes[i] : lowest;
        highest = c.classes[i] > highest ? c.classes[i] : highest;
    }
    if (!trc_strip_reserve(strip->mesh, TRC_STRIP_VERTICES, 4 * (size_t)(highest - lowest) + 9))
        return false;
    if (has_labels(&c))
        return add_labels(&c);
    /* Class 0 is never filled, and the class above the last level only if the top is open. */
    highest -= highest == strip->level_count && !strip->job->open_top;
    for (int class_index = lowest + !lowest; class_index <= highest; class_index++)
        if (!add_class(&c, class_index))
            return false;
    return true;
}
