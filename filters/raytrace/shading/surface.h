/* The surface at a hit, one hit to a lane: its position, normal and interpolated vertex
 * attributes. */
#ifndef TRC_RAYTRACE_SHADING_SURFACE_H
#define TRC_RAYTRACE_SHADING_SURFACE_H

#include "raytrace/traversal/intersect.h"

/* The relative error of a hit's position. Multiplied by the size of the coordinates involved, it
 * bounds how far the position can be from the true surface. */
#define TRC_ROUNDING 0x1p-20F

typedef struct trc_hit_geometry {
    trc_vectors position, normal; /* the normal is the geometric one: outward, unit length */
    trc_floats error_bound;       /* a point this far along the normal is surely off the surface */
    trc_floats second, third; /* the barycentric weights of a triangle's second and third corners */
} trc_hit_geometry;

TRC_INLINE trc_vectors trc_ray_point(const trc_rays *rays, trc_floats distance)
{
    return trc_vectors_add_scaled(rays->origin, rays->direction, distance);
}

/* Projects the hit along its normal onto the plane through `plane_point`, and sets its error bound.
 * `size` bounds the coordinates involved. */
TRC_INLINE void trc_project_hit(trc_hit_geometry *geometry, trc_vectors plane_point,
                                trc_vectors size)
{
    trc_floats height =
        trc_vectors_dot(geometry->normal, trc_vectors_subtract(geometry->position, plane_point));
    geometry->position = trc_vectors_add_scaled(geometry->position, geometry->normal, -height);
    geometry->error_bound =
        TRC_ROUNDING * trc_vectors_dot(trc_vectors_abs(geometry->normal), size) + 1e-9F;
}

/* Finds the geometry of hits on triangles. A hit very near an edge is moved inwards a little, so
 * that it never lies behind a wall that stands on that edge. */
TRC_INLINE trc_hit_geometry trc_triangle_geometry(const trc_primitives *triangles,
                                                  trc_vectors position)
{
    trc_vectors a = triangles->a.xyz;
    trc_vectors ab = trc_vectors_subtract(triangles->b.xyz, a);
    trc_vectors ac = trc_vectors_subtract(triangles->c.xyz, a),
                area_normal = trc_vectors_cross(ab, ac);
    trc_vectors size =
        trc_vectors_max(trc_vectors_abs(a), trc_vectors_max(trc_vectors_abs(triangles->b.xyz),
                                                            trc_vectors_abs(triangles->c.xyz)));
    trc_floats inverse_double_area =
        trc_fine_inverse_length(trc_vectors_dot(area_normal, area_normal));
    trc_hit_geometry geometry;
    geometry.position = position;
    geometry.normal = trc_vectors_scale(area_normal, inverse_double_area);
    trc_project_hit(&geometry, a, size);
    trc_vectors turned =
        trc_vectors_cross(geometry.normal, trc_vectors_subtract(geometry.position, a));
    trc_floats second = trc_vectors_dot(turned, ac) * inverse_double_area;
    trc_floats third = -trc_vectors_dot(turned, ab) * inverse_double_area,
               first = 1 - second - third;
    trc_floats inset =
        2 * geometry.error_bound + TRC_ROUNDING / 2 * trc_max(size.x, trc_max(size.y, size.z));
    trc_floats min_weight = trc_min(inset * inverse_double_area *
                                        trc_sqrt(trc_vectors_dot(ab, ab) + trc_vectors_dot(ac, ac)),
                                    trc_broadcast(1));
    trc_mask within = trc_less(min_weight, trc_min(first, trc_min(second, third)));
    second = trc_max(second, min_weight);
    third = trc_max(third, min_weight);
    trc_floats normalizer = 1 / (trc_max(first, min_weight) + second + third);
    geometry.second = second * normalizer;
    geometry.third = third * normalizer;
    trc_vectors inside =
        trc_vectors_add_scaled(trc_vectors_add_scaled(a, ab, geometry.second), ac, geometry.third);
    geometry.position = trc_vectors_select(within, geometry.position, inside);
    return geometry;
}

TRC_INLINE trc_floats trc_l1_norm(trc_vectors a)
{
    return trc_abs(a.x) + trc_abs(a.y) + trc_abs(a.z);
}

/* Moves a hit onto its sphere, and sets its normal and error bound. The next two do the same for
 * cones and planes. */
TRC_INLINE void trc_sphere_geometry(const trc_primitives *spheres, trc_hit_geometry *geometry)
{
    trc_vectors unit = trc_vectors_normalize(trc_vectors_multiply(
        trc_vectors_subtract(geometry->position, spheres->a.xyz), spheres->b.xyz));
    geometry->position =
        trc_vectors_add(spheres->a.xyz, trc_vectors_multiply(unit, spheres->c.xyz));
    geometry->normal = trc_vectors_normalize(trc_vectors_multiply(unit, spheres->b.xyz));
    geometry->error_bound =
        TRC_ROUNDING / 2 * (trc_l1_norm(spheres->a.xyz) + trc_l1_norm(spheres->c.xyz));
}

TRC_INLINE void trc_cone_geometry(const trc_primitives *cones, trc_hit_geometry *geometry)
{
    trc_vectors axis = cones->b.xyz,
                offset = trc_vectors_subtract(geometry->position, cones->a.xyz);
    trc_floats height = trc_vectors_dot(offset, axis), slope = cones->c.xyz.y;
    trc_vectors outward = trc_vectors_normalize(trc_vectors_add_scaled(offset, axis, -height));
    trc_vectors plane_point =
        trc_vectors_add_scaled(trc_vectors_add_scaled(cones->a.xyz, axis, height), outward,
                               cones->c.xyz.x + slope * height);
    trc_floats size = trc_l1_norm(cones->a.xyz) + cones->c.xyz.z;
    geometry->normal = trc_vectors_normalize(trc_vectors_add_scaled(outward, axis, -slope));
    trc_project_hit(geometry, plane_point, (trc_vectors){size, size, size});
}

TRC_INLINE void trc_plane_geometry(const trc_primitives *planes, trc_hit_geometry *geometry)
{
    geometry->normal = planes->b.xyz;
    trc_project_hit(
        geometry, planes->a.xyz,
        trc_vectors_max(trc_vectors_abs(planes->a.xyz), trc_vectors_abs(geometry->position)));
}

TRC_INLINE void trc_select_geometry(trc_mask mask, const trc_hit_geometry *chosen,
                                    trc_hit_geometry *geometry)
{
    geometry->position = trc_vectors_select(mask, chosen->position, geometry->position);
    geometry->normal = trc_vectors_select(mask, chosen->normal, geometry->normal);
    geometry->error_bound = trc_select(mask, chosen->error_bound, geometry->error_bound);
}

/* Finds the geometry of hits on any primitives. `on_triangle` has the lanes that hit a triangle,
 * and `on_shape` those that hit a sphere, cone or plane. */
TRC_INLINE trc_hit_geometry trc_find_hit_geometry(const trc_world_tables *tables,
                                                  const trc_primitives *primitives,
                                                  trc_vectors position, trc_mask on_triangle,
                                                  trc_mask on_shape)
{
    trc_floats zero = trc_broadcast(0);
    trc_hit_geometry start = {position, {zero, zero, zero}, zero, zero, zero}, geometry = start;
    if (trc_any(on_triangle))
        geometry = trc_triangle_geometry(primitives, position);
    const int32_t ends[] = {0, tables->first_cone, tables->first_plane, tables->count};
    for (int type = TRC_SPHERE; type < TRC_PRIMITIVE_TYPES; type++) {
        trc_mask these =
            on_shape & trc_less_ints(primitives->number, trc_broadcast_int(ends[type]));
        on_shape = on_shape & ~these;
        if (!trc_any(these))
            continue;
        trc_hit_geometry other = start;
        if (type == TRC_SPHERE)
            trc_sphere_geometry(primitives, &other);
        else if (type == TRC_CONE)
            trc_cone_geometry(primitives, &other);
        else
            trc_plane_geometry(primitives, &other);
        trc_select_geometry(these, &other, &geometry);
    }
    return geometry;
}

/* Converts the four RGBA bytes in the bits of `word` to floats from 0 to 1. */
TRC_INLINE trc_record trc_unpack_color(trc_floats word)
{
    trc_ints rgba = trc_to_bits(word);
    const float step = 1.0F / 255;
    return (trc_record){{trc_to_floats(rgba & 255) * step, trc_to_floats(rgba >> 8 & 255) * step,
                         trc_to_floats(rgba >> 16 & 255) * step},
                        trc_to_floats(rgba >> 24 & 255) * step};
}

TRC_INLINE trc_floats trc_barycentric_mix(const trc_hit_geometry *geometry, trc_floats a,
                                          trc_floats b, trc_floats c)
{
    return a + (b - a) * geometry->second + (c - a) * geometry->third;
}

TRC_INLINE trc_record trc_barycentric_mix_records(const trc_hit_geometry *geometry, trc_record a,
                                                  trc_record b, trc_record c)
{
    return (trc_record){{trc_barycentric_mix(geometry, a.xyz.x, b.xyz.x, c.xyz.x),
                         trc_barycentric_mix(geometry, a.xyz.y, b.xyz.y, c.xyz.y),
                         trc_barycentric_mix(geometry, a.xyz.z, b.xyz.z, c.xyz.z)},
                        trc_barycentric_mix(geometry, a.w, b.w, c.w)};
}

TRC_INLINE void trc_tint(trc_mask mask, trc_record by, trc_record *color)
{
    color->xyz = trc_vectors_select(mask, trc_vectors_multiply(color->xyz, by.xyz), color->xyz);
    color->w = trc_select(mask, color->w * by.w, color->w);
}

TRC_INLINE trc_record trc_read_vertex_attributes(const trc_world_tables *tables,
                                                 trc_mask on_triangle, trc_record corner)
{
    return trc_read_record(tables->vertex_attributes, sizeof(trc_vertex_attributes),
                           trc_to_bits(trc_select_or_zero(on_triangle, corner.w)), 0);
}

/* Multiplies `color` by the triangles' interpolated vertex colour or ramp colour. Returns the
 * interpolated normal, which is not normalised and may be zero. */
TRC_INLINE trc_vectors trc_apply_vertex_attributes(const trc_world_tables *tables,
                                                   const trc_primitives *triangles,
                                                   trc_mask on_triangle,
                                                   const trc_hit_geometry *geometry,
                                                   trc_ints material, trc_record *color)
{
    trc_record a = trc_read_vertex_attributes(tables, on_triangle, triangles->a);
    trc_record b = trc_read_vertex_attributes(tables, on_triangle, triangles->b);
    trc_record c = trc_read_vertex_attributes(tables, on_triangle, triangles->c);
    trc_mask plain = on_triangle;
    if (tables->has_ramps) {
        trc_vectors ramp =
            trc_read_record(tables->materials, sizeof(trc_packed_material), material, 3).xyz;
        trc_floats ramp_start = ramp.x, ramp_size = ramp.y;
        trc_mask mapped = on_triangle & trc_less(trc_broadcast(0), ramp_size);
        trc_floats coordinate = trc_barycentric_mix(geometry, a.w, b.w, c.w) * ramp_size;
        /* NaN, for a point with no value, takes the entry after the ramp's last. */
        trc_floats entry =
            trc_select(trc_equal(coordinate, coordinate),
                       trc_min(trc_max(coordinate, trc_broadcast(0)), ramp_size - 1), ramp_size);
        trc_ints row = trc_to_ints(trc_select_or_zero(mapped, entry)) +
                       trc_to_ints(trc_select_or_zero(mapped, ramp_start));
        trc_tint(mapped, trc_read_record(tables->ramps, sizeof *tables->ramps, row, 0), color);
        plain = on_triangle & ~mapped;
    }
    if (tables->has_colors)
        trc_tint(plain,
                 trc_barycentric_mix_records(geometry, trc_unpack_color(a.w), trc_unpack_color(b.w),
                                             trc_unpack_color(c.w)),
                 color);
    return (trc_vectors){
        trc_select_or_zero(on_triangle, trc_barycentric_mix(geometry, a.xyz.x, b.xyz.x, c.xyz.x)),
        trc_select_or_zero(on_triangle, trc_barycentric_mix(geometry, a.xyz.y, b.xyz.y, c.xyz.y)),
        trc_select_or_zero(on_triangle, trc_barycentric_mix(geometry, a.xyz.z, b.xyz.z, c.xyz.z))};
}

#endif
