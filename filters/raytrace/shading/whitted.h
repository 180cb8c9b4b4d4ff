/* The steps of Whitted's shading, one ray to a lane. The CPU runs each over a batch of rays, and a
 * GPU's thread runs them in turn for one. */
#ifndef TRC_RAYTRACE_SHADING_WHITTED_H
#define TRC_RAYTRACE_SHADING_WHITTED_H

#include "lighting/shade.h"
#include "raytrace/job.h"
#include "raytrace/shading/surface.h"

typedef struct trc_paths {
    trc_rays rays;
    /* The share of the pixel's colour; its sign bit is set once the path has been reflected. */
    trc_floats weight;
} trc_paths;

typedef struct trc_surface_hits {
    trc_point point;              /* its normal is the smooth one, on the side of the ray */
    trc_vectors geometric_normal; /* the true normal, on that side */
    trc_floats error_bound;
    trc_ints start;    /* for a ray that goes back to that side */
    trc_vectors color; /* times the opacity */
    trc_floats ambient, diffuse, specular, shininess;
    trc_floats reflection, transmission;
    trc_floats eta; /* of the refractive index on the ray's side to the other */
    trc_mask hit, keeps_total_reflection;
    trc_mask unseen; /* only bends the path; set only if the job has a choice of surfaces */
} trc_surface_hits;

TRC_INLINE trc_vectors trc_reversed_where(trc_mask mask, trc_vectors a)
{
    return trc_vectors_select(mask, (trc_vectors){-a.x, -a.y, -a.z}, a);
}

/* Sets the normals, and gives the lanes in which the ray comes from the inside. */
TRC_INLINE trc_mask trc_orient_hit_normals(const trc_rays *rays, const trc_hit_geometry *geometry,
                                           trc_vectors smooth, trc_surface_hits *hits)
{
    trc_floats zero = trc_splat(0);
    trc_mask behind = trc_less(zero, trc_vectors_dot(geometry->normal, rays->direction));
    trc_floats agreement = trc_vectors_dot(smooth, geometry->normal);
    trc_mask inside = behind ^ trc_less(agreement, zero);
    hits->geometric_normal = trc_reversed_where(behind, geometry->normal);
    hits->start += trc_select_ints(behind, trc_splat_int(1), trc_splat_int(0));
    hits->error_bound = geometry->error_bound;
    hits->point.position = geometry->position;
    hits->point.to_eye = (trc_vectors){-rays->direction.x, -rays->direction.y, -rays->direction.z};
    hits->point.normal = hits->geometric_normal;
    trc_mask has_smooth_normal = trc_less(trc_splat(1e-6F), trc_abs(agreement));
    if (trc_any(has_smooth_normal))
        hits->point.normal = trc_vectors_select(
            has_smooth_normal, trc_reversed_where(inside, trc_vectors_unit(smooth)),
            hits->geometric_normal);
    hits->point.facing = trc_vectors_dot(hits->point.normal, hits->point.to_eye);
    return inside;
}

/* `hits->hit` is set already. At the `last` depth the opacity is full, rather than black. */
TRC_INLINE void trc_evaluate_hits(const trc_world_tables *tables, const trc_rays *rays,
                                  trc_floats distance, trc_ints primitive, bool last,
                                  trc_surface_hits *hits)
{
    trc_floats zero = trc_splat(0), one = trc_splat(1);
    trc_mask hit = hits->hit;
    trc_ints number = trc_select_ints(hit, primitive, trc_splat_int(0));
    trc_primitives primitives = trc_read_primitives(tables, number);
    trc_mask on_triangle = hit & trc_below(number, trc_splat_int(tables->first_sphere));
    trc_hit_geometry geometry =
        trc_find_hit_geometry(tables, &primitives, trc_ray_point(rays, trc_keep(hit, distance)),
                              on_triangle, hit & ~on_triangle);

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
    inside = inside ^ (trc_less(primitives.a.w, zero) & ~on_triangle);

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
    hits->transmission =
        optics.xyz.y * opacity + trc_keep(trc_less(opacity, trc_splat(0.9999F)), 1 - opacity);
    hits->eta = trc_select(inside, optics.xyz.z, 1 / optics.xyz.z);
}

/* `side` is 1 for the side that the last ray came from, and -1 for the other. A smooth normal can
 * send a ray back into its own triangle, which it must then be able to hit. */
TRC_INLINE trc_rays trc_spawn_rays(const trc_surface_hits *hits, float side, trc_vectors direction)
{
    trc_mask leaves_surface =
        trc_less(trc_splat(0), side * trc_vectors_dot(direction, hits->geometric_normal));
    return (trc_rays){trc_vectors_add_scaled(hits->point.position, hits->geometric_normal,
                                             side * hits->error_bound),
                      direction,
                      trc_select_ints(leaves_surface, hits->start ^ (side < 0), trc_splat_int(-1))};
}

TRC_INLINE trc_shading trc_shading_of(const trc_prepared_light *light)
{
    return (trc_shading){light->positional, true, TRC_PHONG, false};
}

/* The rays towards a light, and how far they go. */
TRC_INLINE trc_floats trc_aim_shadow_rays(const trc_prepared_light *light, trc_rays *rays)
{
    trc_vectors to_light = trc_vectors_subtract(trc_vectors_splat(light->position), rays->origin);
    if (!light->positional) {
        rays->direction = trc_vectors_splat(light->backward);
        return light->bounded ? trc_vectors_dot(to_light, rays->direction) : trc_splat(TRC_MISS);
    }
    trc_floats squared = trc_vectors_dot(to_light, to_light),
               inverse_distance = trc_fine_inverse_length(squared);
    rays->direction = trc_vectors_scale(to_light, inverse_distance);
    return squared * inverse_distance * 0.99999F; /* a lamp may sit on a surface */
}

/* Adds the light's ambient term, and gives the lanes that it may reach otherwise. For those it sets
 * `rays` and their `reach`. */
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
    return hits->hit & trc_less(trc_splat(0), trc_min(sample->falloff, sample->n_dot_l));
}

/* `clarity` is the share of the light that gets there. */
TRC_INLINE void trc_finish_light(const trc_prepared_light *light, const trc_surface_hits *hits,
                                 trc_light_sample sample, trc_floats transmittance, trc_lit *lit)
{
    trc_shading how = trc_shading_of(light);
    sample.falloff *= transmittance;
    trc_add_diffuse(light, how, &sample, lit);
    trc_find_specular_cosine(light, how, &hits->point, &sample);
    trc_mask shines = trc_less(trc_splat(0), trc_min(sample.cosine, hits->specular));
    if (trc_any(shines))
        trc_add_specular(light, &sample,
                         trc_keep(shines, trc_powers(sample.cosine, hits->shininess)), lit);
}

/* What a path that ends on nothing adds to its sample: a premultiplied colour, and how much of the
 * picture's background shows. */
TRC_INLINE trc_record trc_miss_radiance(const trc_job *job, trc_floats weight)
{
    trc_floats direct = trc_max(weight, trc_splat(0));
    trc_floats transparency = direct * (1 - job->background[3]);
    return (trc_record){
        trc_vectors_scale(trc_vectors_splat(job->background), trc_abs(weight) - transparency),
        transparency};
}

/* The same for any path. */
TRC_INLINE trc_record trc_path_radiance(const trc_job *job, trc_floats weight,
                                        const trc_surface_hits *hits, const trc_lit *lit)
{
    trc_vectors light = trc_vectors_add_scaled(
        trc_vectors_scale(trc_vectors_add(lit->ambient, trc_vectors_splat(job->ambient)),
                          hits->ambient),
        lit->diffuse, hits->diffuse);
    trc_vectors color = trc_vectors_add_scaled(trc_vectors_multiply(light, hits->color),
                                               lit->specular, hits->specular);
    trc_record missed = trc_miss_radiance(job, weight);
    return (trc_record){
        trc_vectors_select(hits->hit, trc_vectors_scale(color, trc_abs(weight)), missed.xyz),
        trc_select(hits->hit, trc_splat(0), missed.w)};
}

/* The share of unpolarised light that is reflected. */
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

/* As in Haines's benchmark, whatever refracts also has a reflected ray, even one with no weight;
 * and his materials lose what is totally reflected, unless Fresnel's weights are asked for. */
TRC_INLINE trc_secondary_paths trc_spawn_secondary(const trc_job *job, trc_floats weight,
                                                   const trc_surface_hits *hits)
{
    trc_floats zero = trc_splat(0), min_weight = trc_splat(job->min_weight);
    trc_vectors normal = hits->point.normal, to_eye = hits->point.to_eye;
    trc_floats cos_incident = hits->point.facing, eta = hits->eta;
    trc_floats cos_refracted_squared = 1 - eta * eta * (1 - cos_incident * cos_incident),
               cos_refracted = trc_root(trc_abs(cos_refracted_squared));
    trc_mask passes = trc_less(zero, cos_refracted_squared),
             transmits = trc_less(zero, hits->transmission);
    trc_floats reflectance =
        job->fresnel ? trc_select(passes, trc_fresnel(eta, trc_abs(cos_incident), cos_refracted),
                                  trc_splat(1))
                     : trc_keep(hits->keeps_total_reflection & ~passes, trc_splat(1));
    if (job->surfaces)
        reflectance = trc_select(hits->unseen, zero, reflectance);
    trc_floats reflected = trc_abs(weight) * (hits->reflection + reflectance * hits->transmission);
    trc_floats refracted = weight * (1 - reflectance) * hits->transmission;
    trc_secondary_paths secondary;
    secondary.reflects = hits->hit & (transmits | trc_less(zero, hits->reflection)) &
                         trc_less(min_weight, reflected);
    secondary.refracts = hits->hit & transmits & passes & trc_less(min_weight, trc_abs(refracted));
    secondary.reflected =
        (trc_paths){trc_spawn_rays(hits, 1,
                                   trc_vectors_unit(trc_vectors_subtract(
                                       trc_vectors_scale(normal, 2 * cos_incident), to_eye))),
                    -reflected};
    trc_vectors refracted_direction = trc_vectors_add_scaled(
        trc_vectors_scale(to_eye, -eta), normal, eta * cos_incident - cos_refracted);
    trc_mask straight = trc_equal(eta, trc_splat(1));
    secondary.refracted = (trc_paths){
        trc_spawn_rays(hits, -1,
                       trc_vectors_select(straight, trc_reversed_where(straight, to_eye),
                                          trc_vectors_unit(refracted_direction))),
        refracted};
    return secondary;
}

#endif
