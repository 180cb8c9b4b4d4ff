/* Joins a layer's fragments into loops, across strips and where outlines touch, and those into
 * lines. */
#include "contour/loops.h"

#include <math.h>
#include <stdlib.h>

static int compare_starts(const void *first, const void *second)
{
    const trc_start *a = first, *b = second;
    if (a->spot.y != b->spot.y)
        return a->spot.y < b->spot.y ? -1 : 1;
    if (a->spot.x != b->spot.x)
        return a->spot.x < b->spot.x ? -1 : 1;
    return (a->owner > b->owner) - (a->owner < b->owner);
}

static int order_starts(const void *first, const void *second)
{
    int order = compare_starts(first, second);
    return order ? order
                 : ((const trc_start *)first)->fragment - ((const trc_start *)second)->fragment;
}

int32_t trc_find_start(const trc_loops *loops, trc_start start)
{
    int32_t low = 0, high = loops->layer->start_count;
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        if (compare_starts(&loops->starts[middle], &start) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A closed fragment is a loop and a line already. */
static void list_starts(const trc_loops *loops)
{
    trc_layer *layer = loops->layer;
    for (int32_t strip = 0, link = 0; strip < loops->job->strip_count; strip++) {
        const trc_fragment *fragments = trc_items(&loops->patches[strip], TRC_FRAGMENTS);
        for (int32_t i = 0; i < loops->patches[strip].counts[TRC_FRAGMENTS]; i++, link++) {
            if (fragments[i].closed) {
                loops->links[link] = (trc_link){
                    strip, link, link, link, layer->line_count++, layer->corner_count, true};
                layer->corner_count += fragments[i].count;
                continue;
            }
            loops->links[link] = (trc_link){strip, -1, -1, link, -1, 0, false};
            trc_path path = trc_path_of(loops, link);
            loops->starts[layer->start_count++] =
                (trc_start){trc_path_spot(&path, 0), fragments[i].owner, link, NAN};
        }
    }
    qsort(loops->starts, layer->start_count, sizeof(trc_start), order_starts);
}

/* Rises with the anticlockwise angle from `back` to `on`, from 0 to 4. */
static double turn_between(trc_spot back, trc_spot on)
{
    double across = back.x * on.y - back.y * on.x, along = back.x * on.x + back.y * on.y;
    double share = along / (fabs(across) + fabs(along));
    return across >= 0 ? 1 - share : 3 + share;
}

/* Where several outlines leave one point, the one furthest to the right goes round what is outside,
 * so regions that touch are one. Gives an index of the starts, and sets `point` to the first of
 * those that are there. */
static int32_t choose_next(const trc_loops *loops, int32_t link, int32_t *point)
{
    trc_path path = trc_path_of(loops, link);
    trc_start end = {trc_path_spot(&path, path.fragment->count - 1), path.fragment->owner, 0, 0};
    trc_spot before = trc_path_spot(&path, path.fragment->count - 2);
    trc_spot back = {before.x - end.spot.x, before.y - end.spot.y};
    int32_t best = -1;
    double least = 5;
    *point = trc_find_start(loops, end);
    for (int32_t i = *point;
         i < loops->layer->start_count && compare_starts(&loops->starts[i], &end) == 0; i++) {
        trc_unite(loops->links, link, loops->starts[i].fragment);
        if (loops->links[loops->starts[i].fragment].loop != -1)
            continue;
        trc_path next = trc_path_of(loops, loops->starts[i].fragment);
        trc_spot after = trc_path_spot(&next, 1);
        double turn = turn_between(back, (trc_spot){after.x - end.spot.x, after.y - end.spot.y});
        if (turn < least)
            least = turn, best = i;
    }
    return best;
}

/* The rim parts the loop into lines; with none, it is one closed line. */
static void close_loop(const trc_loops *loops, const int32_t *members, int32_t count)
{
    trc_layer *layer = loops->layer;
    int32_t start = 0;
    for (int32_t i = 0; i < count; i++) {
        loops->links[members[i]].next = members[(i + 1) % count];
        loops->links[members[i]].loop = members[0];
        start = trc_path_of(loops, members[i]).fragment->rim ? i + 1 : start;
    }
    bool begun = false;
    for (int32_t i = 0; i < count; i++) {
        trc_link *link = &loops->links[members[(start + i) % count]];
        const trc_fragment *fragment = trc_path_of(loops, (int32_t)(link - loops->links)).fragment;
        if (fragment->rim)
            continue;
        link->line = begun ? -1 : layer->line_count++;
        link->corner = layer->corner_count;
        link->ends_line = i + 1 == count || trc_path_of(loops, link->next).fragment->rim;
        layer->corner_count += fragment->count - !link->ends_line;
        begun = !link->ends_line;
    }
}

/* A trail that comes back to one of its own points has closed a loop there. */
void trc_join_layer(const void *contourer, int number)
{
    enum { ON_TRAIL = -2 };
    trc_loops loops = trc_loops_of(contourer, number);
    list_starts(&loops);
    int32_t count = loops.layer->start_count;
    int32_t *trail = trc_spare(contourer, count, sizeof(int32_t[3]));
    if (!trail)
        return;
    int32_t *points = trail + count, *depths = points + count; /* at which each point is on it */
    for (int32_t i = 0; i < count; i++)
        depths[i] = -1;
    for (int32_t first = 0; first < count; first++) {
        if (loops.links[loops.starts[first].fragment].loop != -1)
            continue;
        int32_t depth = 0, point = trc_find_start(&loops, loops.starts[first]);
        for (int32_t next = first; next >= 0;) {
            int32_t link = trail[depth] = loops.starts[next].fragment;
            loops.links[link].loop = ON_TRAIL;
            points[depth] = point;
            depths[point] = depth++;
            next = choose_next(&loops, link, &point);
            int32_t earlier = depths[point];
            if (earlier < 0)
                continue;
            close_loop(&loops, trail + earlier, depth - earlier);
            while (depth > earlier)
                depths[points[--depth]] = -1;
            next = depth ? next : -1;
        }
    }
}
