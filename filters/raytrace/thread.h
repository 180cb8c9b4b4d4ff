/* What one thread of a GPU does. It needs TRC_ONE_LANE, and runs on a CPU just as well. */
#ifndef TRC_RAYTRACE_THREAD_H
#define TRC_RAYTRACE_THREAD_H

#include "raytrace/film.h"

typedef struct trc_tally {
    uint32_t eye_hits, reflections, refractions, shadows;
} trc_tally;

typedef struct trc_finding {
    float reach, clarity;
    int32_t primitive;
} trc_finding;

TRC_INLINE void trc_order_pair(float entries[4], int32_t children[4], int a, int b)
{
    bool swap = entries[b] < entries[a];
    float nearer = swap ? entries[b] : entries[a], farther = swap ? entries[a] : entries[b];
    int32_t first = swap ? children[b] : children[a], second = swap ? children[a] : children[b];
    entries[a] = nearer, entries[b] = farther;
    children[a] = first, children[b] = second;
}

/* Pushes the children that the ray meets, the nearest last, and gives the stack's new height. */
TRC_INLINE int trc_visit(const float *node, const float paces[3], const float delays[3],
                         float reach, int32_t *stack, int height)
{
    float entries[4] = {0, 0, 0, 0}, exits[4] = {reach, reach, reach, reach};
    for (int axis = 0; axis < 3; axis++) {
        int flip = paces[axis] < 0 ? 3 : 0;
        int32_t near[4], far[4];
        trc_gather_records(node, sizeof near, axis + flip, near);
        trc_gather_records(node, sizeof far, axis + 3 - flip, far);
        for (int i = 0; i < 4; i++) {
            entries[i] = trc_max(entries[i], trc_from_bits(near[i]) * paces[axis] - delays[axis]);
            exits[i] = trc_min(exits[i], trc_from_bits(far[i]) * paces[axis] - delays[axis]);
        }
    }
    int32_t children[4];
    trc_gather_records(node, sizeof children, TRC_CHILDREN_ROW, children);
    for (int i = 0; i < 4; i++)
        children[i] = entries[i] < exits[i] * TRC_BOX_SLACK ? children[i] : 0;
    trc_order_pair(entries, children, 0, 1);
    trc_order_pair(entries, children, 2, 3);
    trc_order_pair(entries, children, 0, 2);
    trc_order_pair(entries, children, 1, 3);
    trc_order_pair(entries, children, 1, 2);
    for (int i = 3; i >= 0; i--)
        if (children[i])
            stack[height++] = children[i];
    return height;
}

TRC_INLINE void trc_try(const trc_tables *tables, const trc_rays *ray, const trc_ray_frame *frame,
                        int32_t number, bool shadow, trc_finding *found)
{
    trc_primitives primitive = trc_fetch_primitives(tables, number);
    float distance = trc_meet(trc_kind_of(tables, number), ray, frame, &primitive);
    if (!shadow)
        trc_keep_nearer(distance, number, &found->reach, &found->primitive);
    else if (distance < found->reach)
        found->clarity *= trc_clarity_of(tables, number);
}

/* Nodes and primitives have a loop each, which keeps a warp's threads in step (Aila and Laine,
 * 2009). */
TRC_INLINE trc_finding trc_walk_alone(const trc_tables *tables, const trc_rays *ray, float reach,
                                      bool shadow)
{
    const float paces[3] = {trc_pace(ray->direction.x), trc_pace(ray->direction.y),
                            trc_pace(ray->direction.z)};
    const float delays[3] = {ray->origin.x * paces[0], ray->origin.y * paces[1],
                             ray->origin.z * paces[2]};
    trc_ray_frame frame = trc_frame_of(ray);
    trc_finding found = {reach, 1, -1};
    int32_t stack[TRC_THREAD_STACK], next = 0;
    stack[0] = 0; /* the root is nobody's child, so this ends the walk */
    int height = 1;
    do {
        do {
            height = trc_visit(tables->nodes + (size_t)next * TRC_NODE_ROWS * TRC_THREAD_WIDTH,
                               paces, delays, found.reach, stack, height);
            next = stack[--height];
        } while (next > 0);
        for (; next < 0 && found.clarity > 0; next = stack[--height])
            trc_try(tables, ray, &frame, ~next, shadow, &found);
    } while (next && found.clarity > 0);
    for (int32_t plane = tables->first_plane; plane < tables->count; plane++)
        trc_try(tables, ray, &frame, plane, shadow, &found);
    return found;
}

TRC_INLINE trc_lit trc_light_alone(const trc_job *job, const trc_hits *hit, trc_tally *tally)
{
    trc_lit lit = trc_unlit();
    for (int i = 0; i < job->light_count; i++) {
        trc_arrival arrival;
        trc_rays ray;
        float reach = 0;
        if (!trc_face_light(&job->lights[i], hit, &arrival, &lit, &ray, &reach))
            continue;
        float clarity = job->shadows ? trc_walk_alone(&job->tables, &ray, reach, true).clarity : 1;
        tally->shadows += job->shadows;
        trc_take_light(&job->lights[i], hit, arrival, clarity, &lit);
    }
    return lit;
}

/* Gives the sample's packed colour. */
TRC_INLINE int32_t trc_trace_alone(const trc_job *job, float x, float y, float *window_depth,
                                   trc_tally *tally)
{
    trc_paths waiting[TRC_MAX_DEPTH], path = trc_eye_paths(job, x, y);
    const trc_rays eye = path.rays;
    float length = 0;            /* of the direct path */
    uint32_t depths_waiting = 0; /* there is at most one of each depth */
    trc_record sum = {{0, 0, 0}, 0};
    for (int depth = 0;;) {
        trc_finding found = trc_walk_alone(&job->tables, &path.rays, TRC_MISS, false);
        trc_hits hit = {.hit = found.primitive >= 0};
        if (depth == 0) {
            *window_depth = job->surfaces ? 1 : trc_depth_of(job, &path.rays, hit.hit, found.reach);
            tally->eye_hits += hit.hit;
        }
        trc_record gain = trc_escape(job, path.weight);
        bool last = ++depth == job->max_depth;
        if (hit.hit)
            trc_examine(&job->tables, &path.rays, found.reach, found.primitive, last, &hit);
        if (hit.hit && job->surfaces) {
            length += trc_is_direct(&hit, path.weight) ? found.reach : 0;
            float own = trc_choose_surfaces(job, &eye, length, path.weight,
                                            trc_depth_limit_at(job, x, y), last, &hit);
            *window_depth = trc_min(*window_depth, own);
        }
        if (hit.hit) {
            trc_lit lit = trc_light_alone(job, &hit, tally);
            gain = trc_gain(job, path.weight, &hit, &lit);
        }
        sum = (trc_record){trc_vectors_add(sum.xyz, gain.xyz), sum.w + gain.w};
        if (hit.hit && !last) {
            trc_offspring young = trc_spawn(job, path.weight, &hit);
            tally->reflections += young.reflects;
            tally->refractions += young.refracts;
            if (young.reflects && young.refracts) {
                waiting[depth] = young.reflected;
                depths_waiting |= 1U << depth;
            }
            path = young.refracts ? young.refracted : young.reflected;
            if (young.reflects || young.refracts)
                continue;
        }
        if (!depths_waiting)
            return trc_pack_sample(sum);
        while (!(depths_waiting >> depth & 1))
            depth--;
        depths_waiting ^= 1U << depth;
        path = waiting[depth];
    }
}

TRC_INLINE void trc_grid_thread(const trc_job *job, int x, int y, trc_tally *tally)
{
    float depth = 1;
    int32_t color =
        trc_trace_alone(job, trc_grid_place(job, x), trc_grid_place(job, y), &depth, tally);
    size_t place = (size_t)y * job->columns + x;
    job->grid[place] = job->sampling == TRC_SAMPLE_CENTER ? trc_to_pixel(job, color) : color;
    if (job->depths)
        job->grid_depths[place] = depth;
}

TRC_INLINE void trc_pixel_thread(const trc_job *job, int x, int y, trc_tally *tally)
{
    int32_t corners[4];
    trc_color_sum sum = {0, 0}, extra = {0, 0};
    float depth = 1, unused = 1;
    for (int i = 0; i < 4; i++) {
        size_t corner = (size_t)(y + i / 2) * job->columns + x + i % 2;
        corners[i] = (int32_t)job->grid[corner];
        trc_add_color(corners[i], &sum);
        depth = job->depths ? trc_min(depth, job->grid_depths[corner]) : depth;
    }
    bool rough = job->sampling == TRC_SAMPLE_ADAPTIVE && trc_corners_differ(corners);
    for (int ray = 0; rough && ray < TRC_EXTRA_RAYS; ray++)
        trc_add_color(trc_trace_alone(job, (float)x + trc_extra_place(ray, 0),
                                      (float)y + trc_extra_place(ray, 1), &unused, tally),
                      &extra);
    size_t pixel = (size_t)y * job->width + x;
    job->pixels[pixel] =
        trc_to_pixel(job, rough ? trc_mean_color(extra, 3) : trc_mean_color(sum, 2));
    if (job->depths)
        job->depths[pixel] = depth;
}

/* The whole of a kernel, for the thread at (x, y) of its launch. */
TRC_INLINE trc_tally trc_run_thread(const trc_job *job, trc_band band, int x, int y)
{
    trc_tally tally = {0, 0, 0, 0};
    if (x < band.width && y < band.rows && band.of_pixels)
        trc_pixel_thread(job, x, band.first_row + y, &tally);
    else if (x < band.width && y < band.rows)
        trc_grid_thread(job, x, band.first_row + y, &tally);
    return tally;
}

#endif
