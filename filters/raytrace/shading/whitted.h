/* The steps of Whitted's shading, one ray to a lane: evaluate the hit, light it, add its radiance
 * to the sample, and spawn secondary rays. The CPU runs each step over a batch of rays; a GPU
 * thread runs them in turn for one ray. */
#ifndef TRC_RAYTRACE_SHADING_WHITTED_H
#define TRC_RAYTRACE_SHADING_WHITTED_H

#include "lighting/shade.h"
#include "raytrace/job.h"
#include "raytrace/shading/surface.h"

typedef struct trc_paths {
    trc_rays rays;
    /* The path's throughput: the fraction of its radiance that reaches the sample. The sign bit is
     * set once the path has been reflected; until then the path is called direct. */
    trc_floats weight;
} trc_paths;

/* The geometry and material at each ray's hit. */
typedef struct trc_surface_hits {
    trc_point point; /* with the shading normal, flipped to the side that the ray came from */
    trc_vectors geometric_normal; /* flipped to the same side */
    trc_floats error_bound;
    trc_ints start;    /* the trc_rays.start of a ray that leaves on that side */
    trc_vectors color; /* premultiplied by the opacity */
    trc_floats ambient, diffuse, specular, shininess;
    trc_floats reflection, transmission;
    trc_floats eta; /* the refractive index on the ray's side, divided by that on the other */
    trc_mask hit, keeps_total_reflection;
    /* Hits that refract the path but are not drawn. It is set only if the job draws just the opaque
     * or just the translucent surfaces. */
    trc_mask unseen;
} trc_surface_hits;

TRC_INLINE trc_vectors trc_reversed_where(trc_mask mask, trc_vectors a)
{
    return trc_vectors_select(mask, (trc_vectors){-a.x, -a.y, -a.z}, a);
}

/* Sets the hits' position, and their normals on the side of the ray. `smooth` is the interpolated
 * normal, or zero. Returns the lanes whose ray comes from inside the surface. */
TRC_INLINE trc_mask trc_orient_hit_normals(const trc_rays *rays, const trc_hit_geometry *geometry,
                                           trc_vectors smooth, trc_surface_hits *hits)
{
    trc_floats zero = trc_broadcast(0);
    trc_mask behind = trc_less(zero, trc_vectors_dot(geometry->normal, rays->direction));
    trc_floats agreement = trc_vectors_dot(smooth, geometry->normal);
    trc_mask inside = behind ^ trc_less(agreement, zero);
    hits->geometric_normal = trc_reversed_where(behind, geometry->normal);
    hits->start += trc_select_ints(behind, trc_broadcast_int(1), trc_broadcast_int(0));
    hits->error_bound = geometry->error_bound;
    hits->point.position = geometry->position;
    hits->point.to_eye = (trc_vectors){-rays->direction.x, -rays->direction.y, -rays->direction.z};
    hits->point.normal = hits->geometric_normal;
    trc_mask has_smooth_normal = trc_less(trc_broadcast(1e-6F), trc_abs(agreement));
    if (trc_any(has_smooth_normal))
        hits->point.normal = trc_vectors_select(
            has_smooth_normal, trc_reversed_where(inside, trc_vectors_normalize(smooth)),
            hits->geometric_normal);
    hits->point.n_dot_v = trc_vectors_dot(hits->point.normal, hits->point.to_eye);
    return inside;
}

/* Fills in `hits` for the lanes in `hits->hit`, which the caller sets. At the `last` depth a
 * translucent surface is made opaque, because no ray goes on and it would look black. */
TRC_INLINE void trc_evaluate_hits(const trc_world_tables *tables, const trc_rays *rays,
                                  trc_floats distance, trc_ints primitive, bool last,
                                  trc_surface_hits *hits)
{
    trc_floats zero = trc_broadcast(0), one = trc_broadcast(1);
    trc_mask hit = hits->hit;
    trc_ints number = trc_select_ints(hit, primitive, trc_broadcast_int(0));
    trc_primitives primitives = trc_read_primitives(tables, number);
    trc_mask on_triangle = hit & trc_less_ints(number, trc_broadcast_int(tables->first_sphere));
    trc_hit_geometry geometry = trc_find_hit_geometry(
        tables, &primitives, trc_ray_point(rays, trc_select_or_zero(hit, distance)), on_triangle,
        hit & ~on_triangle);

    trc_vectors attributes =
        trc_read_record(tables->primitive_attributes, sizeof(trc_primitive_attributes), number, 0)
            .xyz;
    trc_ints material = trc_to_bits(attributes.x);
    trc_record color = trc_read_record(tables->materials, sizeof(trc_packed_material), material, 0);
    trc_tint(hit, trc_unpack_color(attributes.y), &color);
    trc_vectors smooth = {zero, zero, zero};
    if ((tables->has_normals || tables->has_colors || tables->has_ramps) && trc_any(on_triangle))
        smooth = trc_apply_vertex_attributes(tables, &primitives, on_triangle, &geometry, material,
                                             &color);
    hits->start = number + number;
    trc_mask inside = trc_orient_hit_normals(rays, &geometry, smooth, hits);
    /* A shape with negative radii is inside out. */
    inside = inside ^ (trc_less(primitives.a.w, zero) & ~on_triangle);

    /* These are the second and third rows of four floats in trc_packed_material. */
    trc_record amounts =
        trc_read_record(tables->materials, sizeof(trc_packed_material), material, 1);
    trc_record optics =
        trc_read_record(tables->materials, sizeof(trc_packed_material), material, 2);
    hits->keeps_total_reflection = trc_less(zero, optics.w);
    trc_floats opacity = last ? one : color.w;
    hits->color = trc_vectors_scale(color.xyz, opacity);
    hits->ambient = amounts.xyz.x;
    hits->diffuse = amounts.xyz.y;
    hits->specular = amounts.xyz.z;
    hits->shininess = amounts.w;
    hits->reflection = optics.xyz.x;
    hits->transmission = optics.xyz.y * opacity +
                         trc_select_or_zero(trc_less(opacity, trc_broadcast(0.9999F)), 1 - opacity);
    hits->eta = trc_select(inside, optics.xyz.z, 1 / optics.xyz.z);
}

/* Returns rays that leave the hits, offset from the surface by its error bound. `side` is 1 for the
 * side that the incoming ray was on, and -1 for the other. A shading normal can aim a ray back into
 * its own triangle; that ray gets no `start`, so that it can hit the triangle. */
TRC_INLINE trc_rays trc_spawn_rays(const trc_surface_hits *hits, float side, trc_vectors direction)
{
    trc_mask leaves_surface =
        trc_less(trc_broadcast(0), side * trc_vectors_dot(direction, hits->geometric_normal));
    return (trc_rays){
        trc_vectors_add_scaled(hits->point.position, hits->geometric_normal,
                               side * hits->error_bound),
        direction,
        trc_select_ints(leaves_surface, hits->start ^ (side < 0), trc_broadcast_int(-1))};
}

TRC_INLINE trc_shading trc_shading_of(const trc_prepared_light *light)
{
    return (trc_shading){light->positional, true, TRC_PHONG, false};
}

/* Points `rays` from their origins at the light. Returns their t_max. */
TRC_INLINE trc_floats trc_aim_shadow_rays(const trc_prepared_light *light, trc_rays *rays)
{
    trc_vectors to_light =
        trc_vectors_subtract(trc_vectors_broadcast(light->position), rays->origin);
    if (!light->positional) {
        rays->direction = trc_vectors_broadcast(light->backward);
        return light->bounded ? trc_vectors_dot(to_light, rays->direction)
                              : trc_broadcast(TRC_MISS);
    }
    trc_floats squared = trc_vectors_dot(to_light, to_light),
               inverse_distance = trc_fine_inverse_length(squared);
    rays->direction = trc_vectors_scale(to_light, inverse_distance);
    return squared * inverse_distance * 0.99999F; /* stops short, as a lamp may sit on a surface */
}

/* Does the part of a light's work that comes before the shadow test. It adds the light's ambient
 * term, and sets the shadow `rays` and their `t_max`. Returns the lanes that need a shadow ray. */
TRC_INLINE trc_mask trc_begin_light(const trc_prepared_light *light, const trc_surface_hits *hits,
                                    trc_light_sample *sample, trc_lit *lit, trc_rays *rays,
                                    trc_floats *t_max)
{
    trc_shading how = trc_shading_of(light);
    trc_sample_light(light, how, &hits->point, sample);
    if (light->spot)
        trc_apply_spot_exponent(light, how, sample);
    if (light->has_ambient)
        trc_add_ambient(light, sample, lit);
    rays->origin =
        trc_vectors_add_scaled(hits->point.position, hits->geometric_normal, hits->error_bound);
    *t_max = trc_aim_shadow_rays(light, rays);
    *rays = trc_spawn_rays(hits, 1, rays->direction);
    return hits->hit & trc_less(trc_broadcast(0), trc_min(sample->falloff, sample->n_dot_l));
}

/* Adds a light's diffuse and specular terms, dimmed by the shadow rays' `transmittance`. */
TRC_INLINE void trc_finish_light(const trc_prepared_light *light, const trc_surface_hits *hits,
                                 trc_light_sample sample, trc_floats transmittance, trc_lit *lit)
{
    trc_shading how = trc_shading_of(light);
    sample.falloff *= transmittance;
    trc_add_diffuse(light, how, &sample, lit);
    trc_find_specular_cosine(light, how, &hits->point, &sample);
    trc_mask shines = trc_less(trc_broadcast(0), trc_min(sample.cosine, hits->specular));
    if (trc_any(shines))
        trc_add_specular(light, &sample,
                         trc_select_or_zero(shines, trc_powers(sample.cosine, hits->shininess)),
                         lit);
}

/* Returns what a path that hits nothing adds to its sample: a premultiplied colour in xyz, and
 * transparency in w. Only direct paths add transparency, so mirrors stay opaque. */
TRC_INLINE trc_record trc_miss_radiance(const trc_job *job, trc_floats weight)
{
    trc_floats direct = trc_max(weight, trc_broadcast(0));
    trc_floats transparency = direct * (1 - job->background[3]);
    return (trc_record){
        trc_vectors_scale(trc_vectors_broadcast(job->background), trc_abs(weight) - transparency),
        transparency};
}

/* Returns what a path adds to its sample, in the same form, whether it hits or misses. */
TRC_INLINE trc_record trc_path_radiance(const trc_job *job, trc_floats weight,
                                        const trc_surface_hits *hits, const trc_lit *lit)
{
    trc_vectors light = trc_vectors_add_scaled(
        trc_vectors_scale(trc_vectors_add(lit->ambient, trc_vectors_broadcast(job->ambient)),
                          hits->ambient),
        lit->diffuse, hits->diffuse);
    trc_vectors color = trc_vectors_add_scaled(trc_vectors_multiply(light, hits->color),
                                               lit->specular, hits->specular);
    trc_record missed = trc_miss_radiance(job, weight);
    return (trc_record){
        trc_vectors_select(hits->hit, trc_vectors_scale(color, trc_abs(weight)), missed.xyz),
        trc_select(hits->hit, trc_broadcast(0), missed.w)};
}

/* Returns the Fresnel reflectance for unpolarised light. */
TRC_INLINE trc_floats trc_fresnel(trc_floats eta, trc_floats cos_incident, trc_floats cos_refracted)
{
    trc_floats s_polarised =
        (eta * cos_incident - cos_refracted) / (eta * cos_incident + cos_refracted);
    trc_floats p_polarised =
        (cos_incident - eta * cos_refracted) / (cos_incident + eta * cos_refracted);
    return trc_clamp((s_polarised * s_polarised + p_polarised * p_polarised) / 2, 0, 1);
}

typedef struct trc_secondary_paths {
    trc_paths reflected, refracted;
    trc_mask reflects, refracts;
} trc_secondary_paths;

/* Spawns the reflection and refraction rays of each hit. Two rules follow Haines's benchmark. A
 * surface that refracts also has a reflection ray, even one of zero weight. NFF materials lose
 * total internal reflection, unless the job asks for Fresnel weights. */
TRC_INLINE trc_secondary_paths trc_spawn_secondary(const trc_job *job, trc_floats weight,
                                                   const trc_surface_hits *hits)
{
    trc_floats zero = trc_broadcast(0), min_weight = trc_broadcast(job->min_weight);
    trc_vectors normal = hits->point.normal, to_eye = hits->point.to_eye;
    trc_floats cos_incident = hits->point.n_dot_v, eta = hits->eta;
    trc_floats cos_refracted_squared = 1 - eta * eta * (1 - cos_incident * cos_incident),
               cos_refracted = trc_sqrt(trc_abs(cos_refracted_squared));
    trc_mask passes = trc_less(zero, cos_refracted_squared),
             transmits = trc_less(zero, hits->transmission);
    trc_floats reflectance =
        job->fresnel ? trc_select(passes, trc_fresnel(eta, trc_abs(cos_incident), cos_refracted),
                                  trc_broadcast(1))
                     : trc_select_or_zero(hits->keeps_total_reflection & ~passes, trc_broadcast(1));
    if (job->surfaces)
        reflectance = trc_select(hits->unseen, zero, reflectance);
    trc_floats reflected = trc_abs(weight) * (hits->reflection + reflectance * hits->transmission);
    trc_floats refracted = weight * (1 - reflectance) * hits->transmission;
    trc_secondary_paths secondary;
    secondary.reflects = hits->hit & (transmits | trc_less(zero, hits->reflection)) &
                         trc_less(min_weight, reflected);
    secondary.refracts = hits->hit & transmits & passes & trc_less(min_weight, trc_abs(refracted));
    trc_vectors mirror_direction = trc_vectors_normalize(
        trc_vectors_subtract(trc_vectors_scale(normal, 2 * cos_incident), to_eye));
    secondary.reflected = (trc_paths){trc_spawn_rays(hits, 1, mirror_direction), -reflected};
    trc_vectors refracted_direction = trc_vectors_add_scaled(
        trc_vectors_scale(to_eye, -eta), normal, eta * cos_incident - cos_refracted);
    trc_mask straight = trc_equal(eta, trc_broadcast(1));
    secondary.refracted = (trc_paths){
        trc_spawn_rays(hits, -1,
                       trc_vectors_select(straight, trc_reversed_where(straight, to_eye),
                                          trc_vectors_normalize(refracted_direction))),
        refracted};
    return secondary;
}

#endif
