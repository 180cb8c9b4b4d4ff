/* Single. */
#ifndef TRC_RAYTRACE_TRAVERSAL_SINGLE_RAY_H
#define TRC_RAYTRACE_TRAVERSAL_SINGLE_RAY_H

#include "raytrace/traversal/intersect.h"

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

#endif
