/* The surface where a ray has hit, one to a lane. */
#ifndef TRC_RAYTRACE_SHADING_SURFACE_H
#define TRC_RAYTRACE_SHADING_SURFACE_H

#include "raytrace/traversal/intersect.h"

/* Times the size of the numbers in it, this bounds the error of a point on a surface. */
#define TRC_ROUNDING 0x1p-20F

typedef struct trc_contact {
    trc_vectors position, normal; /* the normal is of unit length, and points outwards */
    trc_floats margin;            /* a point this far off the surface is surely on that side */
    trc_floats second, third;     /* the weights of a triangle's corners */
} trc_contact;

TRC_INLINE trc_vectors trc_along(const trc_rays *rays, trc_floats distance)
{
    return trc_vectors_add_scaled(rays->origin, rays->direction, distance);
}

/* Moves the contact onto the plane through `anchor`, whose numbers are within `size`. */
TRC_INLINE void trc_settle(trc_contact *contact, trc_vectors anchor, trc_vectors size)
{
    trc_floats height =
        trc_vectors_dot(contact->normal, trc_vectors_subtract(contact->position, anchor));
    contact->position = trc_vectors_add_scaled(contact->position, contact->normal, -height);
    contact->margin =
        TRC_ROUNDING * trc_vectors_dot(trc_vectors_abs(contact->normal), size) + 1e-9F;
}

/* Kept a little way in from the edges, so that it is never beyond a wall that stands on one. */
TRC_INLINE trc_contact trc_touch_triangles(const trc_primitives *triangles, trc_vectors position)
{
    trc_vectors a = triangles->a.xyz;
    trc_vectors ab = trc_vectors_subtract(triangles->b.xyz, a);
    trc_vectors ac = trc_vectors_subtract(triangles->c.xyz, a), across = trc_vectors_cross(ab, ac);
    trc_vectors size =
        trc_vectors_max(trc_vectors_abs(a), trc_vectors_max(trc_vectors_abs(triangles->b.xyz),
                                                            trc_vectors_abs(triangles->c.xyz)));
    trc_floats thinness = trc_fine_inverse_length(trc_vectors_dot(across, across));
    trc_contact contact;
    contact.position = position;
    contact.normal = trc_vectors_scale(across, thinness);
    trc_settle(&contact, a, size);
    trc_vectors turned =
        trc_vectors_cross(contact.normal, trc_vectors_subtract(contact.position, a));
    trc_floats second = trc_vectors_dot(turned, ac) * thinness;
    trc_floats third = -trc_vectors_dot(turned, ab) * thinness, first = 1 - second - third;
    trc_floats inset =
        2 * contact.margin + TRC_ROUNDING / 2 * trc_max(size.x, trc_max(size.y, size.z));
    trc_floats least =
        trc_min(inset * thinness * trc_root(trc_vectors_dot(ab, ab) + trc_vectors_dot(ac, ac)),
                trc_splat(1));
    trc_mask within = trc_less(least, trc_min(first, trc_min(second, third)));
    second = trc_max(second, least);
    third = trc_max(third, least);
    trc_floats share = 1 / (trc_max(first, least) + second + third);
    contact.second = second * share;
    contact.third = third * share;
    trc_vectors inside =
        trc_vectors_add_scaled(trc_vectors_add_scaled(a, ab, contact.second), ac, contact.third);
    contact.position = trc_vectors_select(within, contact.position, inside);
    return contact;
}

TRC_INLINE trc_floats trc_sum_of_sizes(trc_vectors a)
{
    return trc_abs(a.x) + trc_abs(a.y) + trc_abs(a.z);
}

TRC_INLINE void trc_touch_spheres(const trc_primitives *spheres, trc_contact *contact)
{
    trc_vectors unit = trc_vectors_unit(trc_vectors_multiply(
        trc_vectors_subtract(contact->position, spheres->a.xyz), spheres->b.xyz));
    contact->position = trc_vectors_add(spheres->a.xyz, trc_vectors_multiply(unit, spheres->c.xyz));
    contact->normal = trc_vectors_unit(trc_vectors_multiply(unit, spheres->b.xyz));
    contact->margin =
        TRC_ROUNDING / 2 * (trc_sum_of_sizes(spheres->a.xyz) + trc_sum_of_sizes(spheres->c.xyz));
}

TRC_INLINE void trc_touch_cones(const trc_primitives *cones, trc_contact *contact)
{
    trc_vectors axis = cones->b.xyz, offset = trc_vectors_subtract(contact->position, cones->a.xyz);
    trc_floats height = trc_vectors_dot(offset, axis), slope = cones->c.xyz.y;
    trc_vectors outward = trc_vectors_unit(trc_vectors_add_scaled(offset, axis, -height));
    trc_vectors anchor = trc_vectors_add_scaled(trc_vectors_add_scaled(cones->a.xyz, axis, height),
                                                outward, cones->c.xyz.x + slope * height);
    trc_floats size = trc_sum_of_sizes(cones->a.xyz) + cones->c.xyz.z;
    contact->normal = trc_vectors_unit(trc_vectors_add_scaled(outward, axis, -slope));
    trc_settle(contact, anchor, (trc_vectors){size, size, size});
}

TRC_INLINE void trc_touch_planes(const trc_primitives *planes, trc_contact *contact)
{
    contact->normal = planes->b.xyz;
    trc_settle(contact, planes->a.xyz,
               trc_vectors_max(trc_vectors_abs(planes->a.xyz), trc_vectors_abs(contact->position)));
}

TRC_INLINE void trc_take_contact(trc_mask mask, const trc_contact *chosen, trc_contact *contact)
{
    contact->position = trc_vectors_select(mask, chosen->position, contact->position);
    contact->normal = trc_vectors_select(mask, chosen->normal, contact->normal);
    contact->margin = trc_select(mask, chosen->margin, contact->margin);
}

/* `flat` has the lanes that hit a triangle, and `rest` those that hit anything else. */
TRC_INLINE trc_contact trc_touch(const trc_tables *tables, const trc_primitives *primitives,
                                 trc_vectors position, trc_mask flat, trc_mask rest)
{
    trc_floats zero = trc_splat(0);
    trc_contact start = {position, {zero, zero, zero}, zero, zero, zero}, contact = start;
    if (trc_any(flat))
        contact = trc_touch_triangles(primitives, position);
    const int32_t ends[] = {0, tables->first_cone, tables->first_plane, tables->count};
    for (int kind = TRC_SPHERE; kind < TRC_KINDS; kind++) {
        trc_mask these = rest & trc_below(primitives->number, trc_splat_int(ends[kind]));
        rest = rest & ~these;
        if (!trc_any(these))
            continue;
        trc_contact other = start;
        if (kind == TRC_SPHERE)
            trc_touch_spheres(primitives, &other);
        else if (kind == TRC_CONE)
            trc_touch_cones(primitives, &other);
        else
            trc_touch_planes(primitives, &other);
        trc_take_contact(these, &other, &contact);
    }
    return contact;
}

TRC_INLINE trc_record trc_unpack_color(trc_floats word)
{
    trc_ints rgba = trc_to_bits(word);
    const float step = 1.0F / 255;
    return (trc_record){{trc_to_floats(rgba & 255) * step, trc_to_floats(rgba >> 8 & 255) * step,
                         trc_to_floats(rgba >> 16 & 255) * step},
                        trc_to_floats(rgba >> 24 & 255) * step};
}

TRC_INLINE trc_floats trc_blend(const trc_contact *at, trc_floats a, trc_floats b, trc_floats c)
{
    return a + (b - a) * at->second + (c - a) * at->third;
}

TRC_INLINE trc_record trc_blend_records(const trc_contact *at, trc_record a, trc_record b,
                                        trc_record c)
{
    return (trc_record){{trc_blend(at, a.xyz.x, b.xyz.x, c.xyz.x),
                         trc_blend(at, a.xyz.y, b.xyz.y, c.xyz.y),
                         trc_blend(at, a.xyz.z, b.xyz.z, c.xyz.z)},
                        trc_blend(at, a.w, b.w, c.w)};
}

TRC_INLINE void trc_tint(trc_mask mask, trc_record by, trc_record *color)
{
    color->xyz = trc_vectors_select(mask, trc_vectors_multiply(color->xyz, by.xyz), color->xyz);
    color->w = trc_select(mask, color->w * by.w, color->w);
}

TRC_INLINE trc_record trc_fetch_point(const trc_tables *tables, trc_mask flat, trc_record corner)
{
    return trc_fetch(tables->points, sizeof(trc_point_coat), trc_to_bits(trc_keep(flat, corner.w)),
                     0);
}

/* Tints `color` with what the triangles' points have, and gives their normal, which may be zero. */
TRC_INLINE trc_vectors trc_apply_points(const trc_tables *tables, const trc_primitives *triangles,
                                        trc_mask flat, const trc_contact *at, trc_ints finish,
                                        trc_record *color)
{
    trc_record a = trc_fetch_point(tables, flat, triangles->a);
    trc_record b = trc_fetch_point(tables, flat, triangles->b);
    trc_record c = trc_fetch_point(tables, flat, triangles->c);
    trc_mask plain = flat;
    if (tables->has_ramps) {
        trc_vectors ramp = trc_fetch(tables->finishes, sizeof(trc_packed_finish), finish, 3).xyz;
        trc_mask mapped = flat & trc_less(trc_splat(0), ramp.y);
        trc_floats place = trc_blend(at, a.w, b.w, c.w) * ramp.y;
        trc_floats entry = trc_select(trc_equal(place, place),
                                      trc_min(trc_max(place, trc_splat(0)), ramp.y - 1), ramp.y);
        trc_ints row = trc_to_ints(trc_keep(mapped, entry)) + trc_to_ints(trc_keep(mapped, ramp.x));
        trc_tint(mapped, trc_fetch(tables->ramps, sizeof *tables->ramps, row, 0), color);
        plain = flat & ~mapped;
    }
    if (tables->has_colors)
        trc_tint(plain,
                 trc_blend_records(at, trc_unpack_color(a.w), trc_unpack_color(b.w),
                                   trc_unpack_color(c.w)),
                 color);
    return (trc_vectors){trc_keep(flat, trc_blend(at, a.xyz.x, b.xyz.x, c.xyz.x)),
                         trc_keep(flat, trc_blend(at, a.xyz.y, b.xyz.y, c.xyz.y)),
                         trc_keep(flat, trc_blend(at, a.xyz.z, b.xyz.z, c.xyz.z))};
}

#endif
