/* BVH traversal for one ray at a time, as a GPU thread does it. It needs TRC_ONE_LANE. */
#ifndef TRC_RAYTRACE_TRAVERSAL_SINGLE_RAY_H
#define TRC_RAYTRACE_TRAVERSAL_SINGLE_RAY_H

#include "raytrace/traversal/intersect.h"

typedef struct trc_traversal_result {
    float t_max;         /* the distance to the closest hit */
    float transmittance; /* for a shadow ray */
    int32_t primitive;   /* the closest hit, or -1 */
} trc_traversal_result;

/* One compare-and-swap of a sorting network, by the distances at which the ray enters. */
TRC_INLINE void trc_order_children(float entries[4], int32_t children[4], int a, int b)
{
    bool swap = entries[b] < entries[a];
    float nearer = swap ? entries[b] : entries[a], farther = swap ? entries[a] : entries[b];
    int32_t first = swap ? children[b] : children[a], second = swap ? children[a] : children[b];
    entries[a] = nearer, entries[b] = farther;
    children[a] = first, children[b] = second;
}

/* Pushes the children of `node` that the ray hits, the nearest last. Returns the stack's new
 * height. */
TRC_INLINE int trc_visit_bvh_node(const float *node, const float inverse_directions[3],
                                  const float offsets[3], float t_max, int32_t *stack, int height)
{
    float entries[4] = {0, 0, 0, 0}, exits[4] = {t_max, t_max, t_max, t_max};
    for (int axis = 0; axis < 3; axis++) {
        int flip = inverse_directions[axis] < 0 ? 3 : 0;
        int32_t near[4], far[4];
        trc_gather_records(node, sizeof near, axis + flip, near);
        trc_gather_records(node, sizeof far, axis + 3 - flip, far);
        for (int i = 0; i < 4; i++) {
            entries[i] = trc_max(entries[i],
                                 trc_from_bits(near[i]) * inverse_directions[axis] - offsets[axis]);
            exits[i] =
                trc_min(exits[i], trc_from_bits(far[i]) * inverse_directions[axis] - offsets[axis]);
        }
    }
    int32_t children[4];
    trc_gather_records(node, sizeof children, TRC_BVH_CHILDREN_ROW, children);
    for (int i = 0; i < 4; i++)
        children[i] = entries[i] < exits[i] * TRC_BOX_SLACK ? children[i] : 0;
    trc_order_children(entries, children, 0, 1);
    trc_order_children(entries, children, 2, 3);
    trc_order_children(entries, children, 0, 2);
    trc_order_children(entries, children, 1, 3);
    trc_order_children(entries, children, 1, 2);
    for (int i = 3; i >= 0; i--)
        if (children[i])
            stack[height++] = children[i];
    return height;
}

TRC_INLINE void trc_test_primitive(const trc_world_tables *tables, const trc_rays *ray,
                                   const trc_ray_frame *frame, int32_t number, bool shadow,
                                   trc_traversal_result *found)
{
    trc_primitives primitive = trc_read_primitives(tables, number);
    float distance =
        trc_intersect_primitives(trc_primitive_type_of(tables, number), ray, frame, &primitive);
    if (!shadow)
        trc_keep_closest_hit(distance, number, &found->t_max, &found->primitive);
    else if (distance < found->t_max)
        found->transmittance *= trc_transmittance_of(tables, number);
}

/* Finds a ray's closest hit or, with `shadow`, its transmittance. Nodes and primitives have
 * separate loops, which keeps a warp's threads in step (the "while-while" traversal of Aila and
 * Laine, 2009). */
TRC_INLINE trc_traversal_result trc_traverse_single_ray(const trc_world_tables *tables,
                                                        const trc_rays *ray, float t_max,
                                                        bool shadow)
{
    const float inverse_directions[3] = {trc_inverse_direction(ray->direction.x),
                                         trc_inverse_direction(ray->direction.y),
                                         trc_inverse_direction(ray->direction.z)};
    const float offsets[3] = {ray->origin.x * inverse_directions[0],
                              ray->origin.y * inverse_directions[1],
                              ray->origin.z * inverse_directions[2]};
    trc_ray_frame frame = trc_ray_frame_of(ray);
    trc_traversal_result found = {t_max, 1, -1};
    int32_t stack[TRC_GPU_STACK_SIZE], next = 0;
    stack[0] = 0; /* a sentinel: no child is 0, so popping this ends the traversal */
    int height = 1;
    do {
        do {
            height = trc_visit_bvh_node(tables->nodes +
                                            (size_t)next * TRC_BVH_NODE_ROWS * TRC_GPU_BVH_WIDTH,
                                        inverse_directions, offsets, found.t_max, stack, height);
            next = stack[--height];
        } while (next > 0);
        for (; next < 0 && found.transmittance > 0; next = stack[--height])
            trc_test_primitive(tables, ray, &frame, ~next, shadow, &found);
    } while (next && found.transmittance > 0);
    for (int32_t plane = tables->first_plane; plane < tables->count; plane++)
        trc_test_primitive(tables, ray, &frame, plane, shadow, &found);
    return found;
}

#endif
