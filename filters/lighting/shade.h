/* The lighting equation for kernels, one point to a lane. Colours are vectors of red, green and
 * blue. */
#ifndef TRC_LIGHTING_SHADE_H
#define TRC_LIGHTING_SHADE_H

#include "base/simd/functions.h"
#include "lighting/prepared.h"

typedef struct trc_point {
    trc_vectors position;       /* for positional lights only */
    trc_vectors normal, to_eye; /* of unit length, or zero */
    trc_floats facing;          /* N.V */
} trc_point;

/* What a kernel asks of the equation. Those that are constant over its inner loop cost nothing. */
typedef struct trc_shading {
    bool positional, specular;
    trc_highlight model;
    /* A sample of a volume has no front or back, and needs less precision. */
    bool in_volume;
} trc_shading;

/* Sums over lights, before any colour of the point's own. */
typedef struct trc_lit {
    trc_vectors ambient, diffuse, specular;
    trc_floats irradiance;
} trc_lit;

/* Minus zero, which is the only number that the compiler may leave out of a sum. */
TRC_INLINE trc_lit trc_unlit(void)
{
    trc_floats none = trc_splat(-0.0F);
    return (trc_lit){{none, none, none}, {none, none, none}, {none, none, none}, none};
}

TRC_INLINE trc_floats trc_inverse_length_for(trc_shading how, trc_floats squared)
{
    return how.in_volume ? trc_inverse_length(squared) : trc_fine_inverse_length(squared);
}

/* One light at the points. The steps below are apart so that a kernel can run each as a short loop,
 * which the CPU overlaps far better than their whole chain; trc_add_light() has them in order. */
typedef struct trc_arrival {
    trc_floats nearness;  /* one over the distance */
    trc_floats incidence; /* N.L */
    trc_floats share;     /* of the light that is left; zero outside its cone */
    trc_floats cosine;    /* from its axis; later that of the highlight */
} trc_arrival;

TRC_INLINE trc_vectors trc_way_to(const trc_prepared_light *light, trc_shading how,
                                  const trc_point *point)
{
    return how.positional
               ? trc_vectors_subtract(trc_vectors_splat(light->position), point->position)
               : trc_vectors_splat(light->backward);
}

TRC_INLINE void trc_arrive(const trc_prepared_light *light, trc_shading how, const trc_point *point,
                           trc_arrival *arrival)
{
    trc_vectors way = trc_way_to(light, how, point);
    trc_floats cosine = trc_splat(1), nearness = trc_splat(1), share = trc_splat(1);
    if (how.positional) {
        const float *terms = light->attenuation;
        trc_floats squared = trc_vectors_dot(way, way);
        nearness = trc_inverse_length_for(how, squared);
        share /= terms[0] + squared * (terms[1] * nearness + terms[2]);
        if (light->spot) {
            cosine = trc_vectors_dot(way, trc_vectors_splat(light->backward)) * nearness;
            share = trc_keep(trc_less(trc_splat(light->cone_cosine), cosine), share);
        }
    }
    arrival->incidence = trc_vectors_dot(point->normal, way) * nearness;
    arrival->nearness = nearness;
    arrival->share = share;
    arrival->cosine = cosine;
}

/* For spot lights only. */
TRC_INLINE void trc_narrow(const trc_prepared_light *light, trc_shading how, trc_arrival *arrival)
{
    if (!light->gentle) {
        arrival->share *= trc_power(arrival->cosine, &light->exponent, !how.in_volume);
        return;
    }
    trc_floats spot = trc_splat(light->spot_terms[TRC_SPOT_TERMS - 1]);
    for (int term = TRC_SPOT_TERMS - 2; term >= 0; term--)
        spot = spot * (arrival->cosine - 1) + light->spot_terms[term];
    arrival->share *= spot;
}

/* For positional lights only. */
TRC_INLINE void trc_add_ambient(const trc_prepared_light *light, const trc_arrival *arrival,
                                trc_lit *lit)
{
    lit->ambient =
        trc_vectors_add_scaled(lit->ambient, trc_vectors_splat(light->ambient), arrival->share);
}

TRC_INLINE void trc_add_diffuse(const trc_prepared_light *light, trc_shading how,
                                trc_arrival *arrival, trc_lit *lit)
{
    if (!how.in_volume)
        arrival->share = trc_keep(trc_less(trc_splat(0), arrival->incidence), arrival->share);
    trc_floats falling = arrival->share * trc_abs(arrival->incidence);
    lit->irradiance += light->intensity * falling;
    lit->diffuse = trc_vectors_add_scaled(lit->diffuse, trc_vectors_splat(light->diffuse), falling);
}

TRC_INLINE void trc_aim_highlight(const trc_prepared_light *light, trc_shading how,
                                  const trc_point *point, trc_arrival *arrival)
{
    trc_vectors way = trc_way_to(light, how, point);
    trc_vectors halfway = trc_vectors_add_scaled(point->to_eye, way, arrival->nearness);
    trc_floats incidence = arrival->incidence;
    arrival->cosine = how.model == TRC_BLINN
                          ? (incidence + point->facing) *
                                trc_inverse_length_for(how, trc_vectors_dot(halfway, halfway))
                          : (incidence + incidence) * point->facing -
                                trc_vectors_dot(way, point->to_eye) * arrival->nearness;
}

/* `gloss` is the highlight's cosine to the power of the shininess. */
TRC_INLINE void trc_add_gloss(const trc_prepared_light *light, const trc_arrival *arrival,
                              trc_floats gloss, trc_lit *lit)
{
    lit->specular = trc_vectors_add_scaled(lit->specular, trc_vectors_splat(light->specular),
                                           arrival->share * gloss);
}

TRC_INLINE void trc_add_highlight(const trc_prepared_light *light, const trc_arrival *arrival,
                                  trc_lit *lit)
{
    trc_add_gloss(light, arrival, trc_power(arrival->cosine, &light->shininess, false), lit);
}

TRC_INLINE void trc_add_light(const trc_prepared_light *light, trc_shading how,
                              const trc_point *point, trc_lit *lit)
{
    trc_arrival arrival;
    trc_arrive(light, how, point, &arrival);
    if (how.positional && light->spot)
        trc_narrow(light, how, &arrival);
    if (how.positional)
        trc_add_ambient(light, &arrival, lit);
    trc_add_diffuse(light, how, &arrival, lit);
    if (!how.specular)
        return;
    trc_aim_highlight(light, how, point, &arrival);
    trc_add_highlight(light, &arrival, lit);
}

#endif
