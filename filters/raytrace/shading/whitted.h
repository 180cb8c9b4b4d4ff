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

typedef struct trc_hits {
    trc_point point;   /* its normal is the smooth one, on the side of the ray */
    trc_vectors front; /* the true normal, on that side */
    trc_floats margin;
    trc_ints start;    /* for a ray that goes back to that side */
    trc_vectors color; /* times the opacity */
    trc_floats ambient, diffuse, specular, shininess;
    trc_floats reflection, transmission;
    trc_floats ratio; /* of the refractive index on the ray's side to the other */
    trc_mask hit, sheer;
    trc_mask unseen; /* only bends the path; set only if the job has a choice of surfaces */
} trc_hits;

TRC_INLINE trc_vectors trc_reversed_where(trc_mask mask, trc_vectors a)
{
    return trc_vectors_select(mask, (trc_vectors){-a.x, -a.y, -a.z}, a);
}

/* Sets the normals, and gives the lanes in which the ray comes from the inside. */
TRC_INLINE trc_mask trc_orient(const trc_rays *rays, const trc_contact *contact, trc_vectors smooth,
                               trc_hits *hits)
{
    trc_floats zero = trc_splat(0);
    trc_mask behind = trc_less(zero, trc_vectors_dot(contact->normal, rays->direction));
    trc_floats agreement = trc_vectors_dot(smooth, contact->normal);
    trc_mask inside = behind ^ trc_less(agreement, zero);
    hits->front = trc_reversed_where(behind, contact->normal);
    hits->start += trc_select_ints(behind, trc_splat_int(1), trc_splat_int(0));
    hits->margin = contact->margin;
    hits->point.position = contact->position;
    hits->point.to_eye = (trc_vectors){-rays->direction.x, -rays->direction.y, -rays->direction.z};
    hits->point.normal = hits->front;
    trc_mask rounded = trc_less(trc_splat(1e-6F), trc_abs(agreement));
    if (trc_any(rounded))
        hits->point.normal = trc_vectors_select(
            rounded, trc_reversed_where(inside, trc_vectors_unit(smooth)), hits->front);
    hits->point.facing = trc_vectors_dot(hits->point.normal, hits->point.to_eye);
    return inside;
}

/* `hits->hit` is set already. At the `last` depth the opacity is full, rather than black. */
TRC_INLINE void trc_examine(const trc_tables *tables, const trc_rays *rays, trc_floats distance,
                            trc_ints primitive, bool last, trc_hits *hits)
{
    trc_floats zero = trc_splat(0), one = trc_splat(1);
    trc_mask hit = hits->hit;
    trc_ints number = trc_select_ints(hit, primitive, trc_splat_int(0));
    trc_primitives primitives = trc_fetch_primitives(tables, number);
    trc_mask flat = hit & trc_below(number, trc_splat_int(tables->first_sphere));
    trc_contact contact =
        trc_touch(tables, &primitives, trc_along(rays, trc_keep(hit, distance)), flat, hit & ~flat);

    trc_vectors coat = trc_fetch(tables->coats, sizeof(trc_primitive_coat), number, 0).xyz;
    trc_ints finish = trc_to_bits(coat.x);
    trc_record color = trc_fetch(tables->finishes, sizeof(trc_packed_finish), finish, 0);
    trc_tint(hit, trc_unpack_color(coat.y), &color);
    trc_vectors smooth = {zero, zero, zero};
    if ((tables->has_normals || tables->has_colors || tables->has_ramps) && trc_any(flat))
        smooth = trc_apply_points(tables, &primitives, flat, &contact, finish, &color);
    hits->start = number + number;
    trc_mask inside = trc_orient(rays, &contact, smooth, hits);
    inside = inside ^ (trc_less(primitives.a.w, zero) & ~flat);

    trc_record amounts = trc_fetch(tables->finishes, sizeof(trc_packed_finish), finish, 1);
    trc_record optics = trc_fetch(tables->finishes, sizeof(trc_packed_finish), finish, 2);
    hits->sheer = trc_less(zero, optics.w);
    trc_floats opacity = last ? one : color.w;
    hits->color = trc_vectors_scale(color.xyz, opacity);
    hits->ambient = amounts.xyz.x;
    hits->diffuse = amounts.xyz.y;
    hits->specular = amounts.xyz.z;
    hits->shininess = amounts.w;
    hits->reflection = optics.xyz.x;
    hits->transmission =
        optics.xyz.y * opacity + trc_keep(trc_less(opacity, trc_splat(0.9999F)), 1 - opacity);
    hits->ratio = trc_select(inside, optics.xyz.z, 1 / optics.xyz.z);
}

/* `side` is 1 for the side that the last ray came from, and -1 for the other. A smooth normal can
 * send a ray back into its own triangle, which it must then be able to hit. */
TRC_INLINE trc_rays trc_leave(const trc_hits *hits, float side, trc_vectors direction)
{
    trc_mask clear = trc_less(trc_splat(0), side * trc_vectors_dot(direction, hits->front));
    return (trc_rays){
        trc_vectors_add_scaled(hits->point.position, hits->front, side * hits->margin), direction,
        trc_select_ints(clear, hits->start ^ (side < 0), trc_splat_int(-1))};
}

TRC_INLINE trc_shading trc_shading_of(const trc_prepared_light *light)
{
    return (trc_shading){light->positional, true, TRC_PHONG, false};
}

/* The rays towards a light, and how far they go. */
TRC_INLINE trc_floats trc_aim_at(const trc_prepared_light *light, trc_rays *rays)
{
    trc_vectors way = trc_vectors_subtract(trc_vectors_splat(light->position), rays->origin);
    if (!light->positional) {
        rays->direction = trc_vectors_splat(light->backward);
        return light->bounded ? trc_vectors_dot(way, rays->direction) : trc_splat(TRC_MISS);
    }
    trc_floats squared = trc_vectors_dot(way, way), nearness = trc_fine_inverse_length(squared);
    rays->direction = trc_vectors_scale(way, nearness);
    return squared * nearness * 0.99999F; /* a lamp may sit on a surface */
}

/* Adds the light's ambient term, and gives the lanes that it may reach otherwise. For those it sets
 * `rays` and their `reach`. */
TRC_INLINE trc_mask trc_face_light(const trc_prepared_light *light, const trc_hits *hits,
                                   trc_arrival *arrival, trc_lit *lit, trc_rays *rays,
                                   trc_floats *reach)
{
    trc_shading how = trc_shading_of(light);
    trc_arrive(light, how, &hits->point, arrival);
    if (light->spot)
        trc_narrow(light, how, arrival);
    if (light->glows)
        trc_add_ambient(light, arrival, lit);
    rays->origin = trc_vectors_add_scaled(hits->point.position, hits->front, hits->margin);
    *reach = trc_aim_at(light, rays);
    *rays = trc_leave(hits, 1, rays->direction);
    return hits->hit & trc_less(trc_splat(0), trc_min(arrival->share, arrival->incidence));
}

/* `clarity` is the share of the light that gets there. */
TRC_INLINE void trc_take_light(const trc_prepared_light *light, const trc_hits *hits,
                               trc_arrival arrival, trc_floats clarity, trc_lit *lit)
{
    trc_shading how = trc_shading_of(light);
    arrival.share *= clarity;
    trc_add_diffuse(light, how, &arrival, lit);
    trc_aim_highlight(light, how, &hits->point, &arrival);
    trc_mask shines = trc_less(trc_splat(0), trc_min(arrival.cosine, hits->specular));
    if (trc_any(shines))
        trc_add_gloss(light, &arrival,
                      trc_keep(shines, trc_powers(arrival.cosine, hits->shininess)), lit);
}

/* What a path that ends on nothing adds to its sample: a premultiplied colour, and how much of the
 * picture's background shows. */
TRC_INLINE trc_record trc_escape(const trc_job *job, trc_floats weight)
{
    trc_floats direct = trc_max(weight, trc_splat(0));
    trc_floats gap = direct * (1 - job->background[3]);
    return (trc_record){
        trc_vectors_scale(trc_vectors_splat(job->background), trc_abs(weight) - gap), gap};
}

/* The same for any path. */
TRC_INLINE trc_record trc_gain(const trc_job *job, trc_floats weight, const trc_hits *hits,
                               const trc_lit *lit)
{
    trc_vectors light = trc_vectors_add_scaled(
        trc_vectors_scale(trc_vectors_add(lit->ambient, trc_vectors_splat(job->ambient)),
                          hits->ambient),
        lit->diffuse, hits->diffuse);
    trc_vectors color = trc_vectors_add_scaled(trc_vectors_multiply(light, hits->color),
                                               lit->specular, hits->specular);
    trc_record missed = trc_escape(job, weight);
    return (trc_record){
        trc_vectors_select(hits->hit, trc_vectors_scale(color, trc_abs(weight)), missed.xyz),
        trc_select(hits->hit, trc_splat(0), missed.w)};
}

/* The share of unpolarised light that is reflected. */
TRC_INLINE trc_floats trc_fresnel(trc_floats ratio, trc_floats before, trc_floats after)
{
    trc_floats across = (ratio * before - after) / (ratio * before + after);
    trc_floats along = (before - ratio * after) / (before + ratio * after);
    return trc_clamp((across * across + along * along) / 2, 0, 1);
}

typedef struct trc_offspring {
    trc_paths reflected, refracted;
    trc_mask reflects, refracts;
} trc_offspring;

/* As in Haines's benchmark, whatever refracts also has a reflected ray, even one with no weight;
 * and his materials lose what is totally reflected, unless Fresnel's weights are asked for. */
TRC_INLINE trc_offspring trc_spawn(const trc_job *job, trc_floats weight, const trc_hits *hits)
{
    trc_floats zero = trc_splat(0), least = trc_splat(job->least_weight);
    trc_vectors normal = hits->point.normal, back = hits->point.to_eye;
    trc_floats before = hits->point.facing, ratio = hits->ratio;
    trc_floats room = 1 - ratio * ratio * (1 - before * before), after = trc_root(trc_abs(room));
    trc_mask passes = trc_less(zero, room), clear = trc_less(zero, hits->transmission);
    trc_floats returned =
        job->fresnel ? trc_select(passes, trc_fresnel(ratio, trc_abs(before), after), trc_splat(1))
                     : trc_keep(hits->sheer & ~passes, trc_splat(1));
    if (job->surfaces)
        returned = trc_select(hits->unseen, zero, returned);
    trc_floats reflected = trc_abs(weight) * (hits->reflection + returned * hits->transmission);
    trc_floats refracted = weight * (1 - returned) * hits->transmission;
    trc_offspring young;
    young.reflects =
        hits->hit & (clear | trc_less(zero, hits->reflection)) & trc_less(least, reflected);
    young.refracts = hits->hit & clear & passes & trc_less(least, trc_abs(refracted));
    young.reflected = (trc_paths){trc_leave(hits, 1,
                                            trc_vectors_unit(trc_vectors_subtract(
                                                trc_vectors_scale(normal, 2 * before), back))),
                                  -reflected};
    trc_vectors bent =
        trc_vectors_add_scaled(trc_vectors_scale(back, -ratio), normal, ratio * before - after);
    trc_mask straight = trc_equal(ratio, trc_splat(1));
    young.refracted =
        (trc_paths){trc_leave(hits, -1,
                              trc_vectors_select(straight, trc_reversed_where(straight, back),
                                                 trc_vectors_unit(bent))),
                    refracted};
    return young;
}

#endif
