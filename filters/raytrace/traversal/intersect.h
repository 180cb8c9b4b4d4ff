/* Ray-primitive intersection, with one ray and one primitive to a lane. Each test returns the
 * distance to the first hit ahead of the ray, or TRC_MISS. */
#ifndef TRC_RAYTRACE_TRAVERSAL_INTERSECT_H
#define TRC_RAYTRACE_TRAVERSAL_INTERSECT_H

#include "base/simd/functions.h"
#include "raytrace/world/tables.h"

/* A distance beyond everything in a world. */
#define TRC_MISS 1e30F

/* The factor on the distance at which a ray leaves a box, so that rounding cannot make it miss. */
#define TRC_BOX_SLACK 1.000001F

typedef struct trc_rays {
    trc_vectors origin, direction; /* the direction is of unit length */
    /* The surface that the ray leaves, to avoid self-intersection: twice the primitive's index,
     * plus 1 if the ray heads into the primitive. It is negative if there is none. */
    trc_ints start;
} trc_rays;

/* Four floats in each lane: one 16-byte record of a table, or an RGBA colour. */
typedef struct trc_record {
    trc_vectors xyz;
    trc_floats w;
} trc_record;

/* Gathers record number `part` of each lane's `row` of a table. */
TRC_INLINE trc_record trc_read_record(const void *table, size_t row_size, trc_ints row, size_t part)
{
    trc_ints words[4];
    trc_gather_records((const char *)table + 16 * part, row_size, row, words);
    return (trc_record){{trc_from_bits(words[0]), trc_from_bits(words[1]), trc_from_bits(words[2])},
                        trc_from_bits(words[3])};
}

/* The three records of a trc_primitive, and its index. A triangle has a corner in each record;
 * world/tables.h gives the fields of the other types. */
typedef struct trc_primitives {
    trc_record a, b, c;
    trc_ints number;
} trc_primitives;

TRC_INLINE trc_primitives trc_read_primitives(const trc_world_tables *tables, trc_ints number)
{
    return (trc_primitives){trc_read_record(tables->primitives, sizeof(trc_primitive), number, 0),
                            trc_read_record(tables->primitives, sizeof(trc_primitive), number, 1),
                            trc_read_record(tables->primitives, sizeof(trc_primitive), number, 2),
                            number};
}

/* Returns 1 / direction, clamped so that the slab test never multiplies zero by infinity. */
TRC_INLINE trc_floats trc_inverse_direction(trc_floats direction)
{
    return trc_clamp(1 / direction, -1e20F, 1e20F);
}

TRC_INLINE trc_floats trc_if_ahead(trc_mask intersects, trc_floats distance)
{
    return trc_select(intersects & trc_less(trc_broadcast(0), distance), distance,
                      trc_broadcast(TRC_MISS));
}

TRC_INLINE trc_mask trc_starts_on(const trc_rays *rays, trc_ints number)
{
    return trc_equal_ints(rays->start >> 1, number);
}

/* The transform, a swap of axes and a shear, that turns a ray into the z axis. */
typedef struct trc_ray_frame {
    trc_mask along_x, along_y; /* the direction's largest component; z if neither is set */
    trc_floats shear_x, shear_y, inverse_z;
} trc_ray_frame;

TRC_INLINE trc_vectors trc_swap_axes(const trc_ray_frame *frame, trc_vectors v)
{
    return (trc_vectors){trc_select(frame->along_x, v.z, v.x), trc_select(frame->along_y, v.z, v.y),
                         trc_select(frame->along_x, v.x, trc_select(frame->along_y, v.y, v.z))};
}

TRC_INLINE trc_ray_frame trc_ray_frame_of(const trc_rays *rays)
{
    trc_vectors size = trc_vectors_abs(rays->direction);
    trc_ray_frame frame;
    frame.along_x = trc_less(trc_max(size.y, size.z), size.x);
    frame.along_y = trc_less(size.z, size.y) & ~frame.along_x;
    trc_vectors direction = trc_swap_axes(&frame, rays->direction);
    frame.inverse_z = 1 / direction.z;
    frame.shear_x = direction.x * frame.inverse_z;
    frame.shear_y = direction.y * frame.inverse_z;
    return frame;
}

TRC_INLINE trc_vectors trc_into_ray_frame(const trc_ray_frame *frame, trc_vectors offset)
{
    trc_vectors v = trc_swap_axes(frame, offset);
    return (trc_vectors){v.x - frame->shear_x * v.z, v.y - frame->shear_y * v.z,
                         v.z * frame->inverse_z};
}

/* The watertight test of Woop, Benthin and Wald (2013). It compares an edge function's two products
 * instead of subtracting them, so that both triangles on an edge get the same answer even if the
 * compiler fuses multiplies and adds. */
TRC_INLINE trc_floats trc_intersect_triangles(const trc_rays *rays, const trc_ray_frame *frame,
                                              const trc_primitives *triangles)
{
    trc_vectors to_first = trc_vectors_subtract(triangles->a.xyz, rays->origin);
    trc_vectors a = trc_into_ray_frame(frame, to_first);
    trc_vectors b = trc_into_ray_frame(frame, trc_vectors_subtract(triangles->b.xyz, rays->origin));
    trc_vectors c = trc_into_ray_frame(frame, trc_vectors_subtract(triangles->c.xyz, rays->origin));
    trc_floats ab = a.x * b.y, ba = b.x * a.y, bc = b.x * c.y, cb = c.x * b.y, ca = c.x * a.y,
               ac = a.x * c.y;
    trc_mask left = trc_less(ab, ba) | trc_less(bc, cb) | trc_less(ca, ac);
    trc_mask right = trc_less(ba, ab) | trc_less(cb, bc) | trc_less(ac, ca);
    /* The distance to the triangle's plane is accurate even on a huge floor. A sliver's plane is
     * not, so the distance is clamped to the range of the corners. */
    trc_vectors normal =
        trc_vectors_cross(trc_vectors_subtract(triangles->b.xyz, triangles->a.xyz),
                          trc_vectors_subtract(triangles->c.xyz, triangles->a.xyz));
    trc_floats distance =
        trc_vectors_dot(normal, to_first) / trc_vectors_dot(normal, rays->direction);
    distance = trc_min(trc_max(distance, trc_min(a.z, trc_min(b.z, c.z))),
                       trc_max(a.z, trc_max(b.z, c.z)));
    return trc_if_ahead((left ^ right) & ~trc_starts_on(rays, triangles->number), distance);
}

/* Chooses between a ray's entry into a sphere or cone and its exit. A ray cannot enter the shape
 * that it starts on, and can leave that shape only if it is heading inside. A shape whose inside
 * alone is visible has no entries. */
TRC_INLINE trc_floats trc_first_quadric_hit(const trc_rays *rays, const trc_primitives *shapes,
                                            trc_mask enters, trc_floats entry, trc_mask leaves,
                                            trc_floats exit)
{
    trc_mask outside_visible = trc_less(trc_broadcast(0), shapes->a.w);
    enters = enters & outside_visible & ~trc_starts_on(rays, shapes->number);
    trc_mask starts_outwards = trc_equal_ints(rays->start, shapes->number + shapes->number);
    leaves = leaves & ~starts_outwards;
    return trc_min(trc_if_ahead(enters, entry), trc_if_ahead(leaves, exit));
}

/* Intersects ellipsoids, scaled to unit spheres. It solves from the ray's closest point to the
 * centre, which keeps a small, distant sphere round (Haines, Guenther and Akenine-Moeller,
 * 2019). */
TRC_INLINE trc_floats trc_intersect_spheres(const trc_rays *rays, const trc_primitives *spheres)
{
    trc_vectors origin =
        trc_vectors_multiply(trc_vectors_subtract(rays->origin, spheres->a.xyz), spheres->b.xyz);
    trc_vectors direction = trc_vectors_multiply(rays->direction, spheres->b.xyz);
    trc_floats inverse_length_squared = 1 / trc_vectors_dot(direction, direction);
    trc_floats t_closest = -trc_vectors_dot(origin, direction) * inverse_length_squared;
    trc_vectors closest = trc_vectors_add_scaled(origin, direction, t_closest);
    trc_floats discriminant = 1 - trc_vectors_dot(closest, closest);
    trc_floats half_chord = trc_sqrt(trc_abs(discriminant) * inverse_length_squared);
    trc_mask intersects = trc_less(trc_broadcast(0), discriminant);
    return trc_first_quadric_hit(rays, spheres, intersects, t_closest - half_chord, intersects,
                                 t_closest + half_chord);
}

/* Intersects open cones. For precision it solves from the ray's closest point to the axis, clamped
 * to the cone's bounding sphere. */
TRC_INLINE trc_floats trc_intersect_cones(const trc_rays *rays, const trc_primitives *cones)
{
    trc_vectors axis = cones->b.xyz, origin = trc_vectors_subtract(rays->origin, cones->a.xyz);
    trc_floats slope = cones->c.xyz.y, bounding_radius = cones->c.xyz.z;
    trc_floats height = trc_vectors_dot(origin, axis),
               axial_speed = trc_vectors_dot(rays->direction, axis);
    trc_vectors radial_origin = trc_vectors_add_scaled(origin, axis, -height);
    trc_vectors radial_direction = trc_vectors_add_scaled(rays->direction, axis, -axial_speed);
    trc_floats radial_speed_squared = trc_vectors_dot(radial_direction, radial_direction);
    trc_floats t_abreast = -trc_vectors_dot(origin, rays->direction);
    trc_floats t_start =
        trc_min(trc_max(-trc_vectors_dot(radial_origin, radial_direction) / radial_speed_squared,
                        t_abreast - bounding_radius),
                t_abreast + bounding_radius);
    radial_origin = trc_vectors_add_scaled(radial_origin, radial_direction, t_start);
    height += t_start * axial_speed;
    trc_floats radius = cones->c.xyz.x + slope * height, growth = slope * axial_speed;
    /* The hits solve a t^2 + 2 b t + c = 0, here in the form that avoids cancellation. */
    trc_floats a = radial_speed_squared - growth * growth,
               b = trc_vectors_dot(radial_origin, radial_direction) - radius * growth;
    trc_floats c = trc_vectors_dot(radial_origin, radial_origin) - radius * radius,
               discriminant = b * b - a * c;
    trc_mask intersects = trc_less(trc_broadcast(0), discriminant),
             approaching = trc_less(b, trc_broadcast(0));
    trc_floats root = trc_sqrt(trc_abs(discriminant)), q = trc_select(approaching, root, -root) - b;
    trc_floats larger = q / a, smaller = c / q;
    trc_floats entry = trc_select(approaching, smaller, larger);
    trc_floats exit = trc_select(approaching, larger, smaller);
    return trc_first_quadric_hit(
        rays, cones, intersects & trc_less(trc_abs(height + entry * axial_speed), cones->b.w),
        t_start + entry, intersects & trc_less(trc_abs(height + exit * axial_speed), cones->b.w),
        t_start + exit);
}

TRC_INLINE trc_floats trc_intersect_planes(const trc_rays *rays, const trc_primitives *planes)
{
    trc_floats distance =
        trc_vectors_dot(planes->b.xyz, trc_vectors_subtract(planes->a.xyz, rays->origin)) /
        trc_vectors_dot(planes->b.xyz, rays->direction);
    return trc_if_ahead(
        trc_less(distance, trc_broadcast(1e16F)) & ~trc_starts_on(rays, planes->number), distance);
}

TRC_INLINE trc_primitive_type trc_primitive_type_of(const trc_world_tables *tables, int32_t number)
{
    return number < tables->first_sphere  ? TRC_TRIANGLE
           : number < tables->first_cone  ? TRC_SPHERE
           : number < tables->first_plane ? TRC_CONE
                                          : TRC_PLANE;
}

TRC_INLINE trc_floats trc_intersect_primitives(trc_primitive_type type, const trc_rays *rays,
                                               const trc_ray_frame *frame,
                                               const trc_primitives *primitives)
{
    if (type == TRC_TRIANGLE)
        return trc_intersect_triangles(rays, frame, primitives);
    if (type == TRC_SPHERE)
        return trc_intersect_spheres(rays, primitives);
    return type == TRC_CONE ? trc_intersect_cones(rays, primitives)
                            : trc_intersect_planes(rays, primitives);
}

TRC_INLINE float trc_transmittance_of(const trc_world_tables *tables, int32_t number)
{
    return tables->has_transmittance ? tables->primitive_attributes[number].transmittance : 0;
}

/* Keeps the closer of a new hit and the closest so far. A tie goes to the lower primitive, so that
 * the order of traversal has no effect. */
TRC_INLINE void trc_keep_closest_hit(trc_floats distance, trc_ints number, trc_floats *nearest,
                                     trc_ints *primitive)
{
    trc_mask nearer = trc_less(distance, *nearest) |
                      (trc_equal(distance, *nearest) & trc_less_ints(number, *primitive));
    *nearest = trc_select(nearer, distance, *nearest);
    *primitive = trc_select_ints(nearer, number, *primitive);
}

#endif
