/* The lighting equation for kernels, with one surface point to a lane. Colours are trc_vectors of
 * red, green and blue. N is the normal, L the direction to the light, and V the direction to the
 * eye. */
#ifndef TRC_LIGHTING_SHADE_H
#define TRC_LIGHTING_SHADE_H

#include "base/simd/functions.h"
#include "lighting/prepared.h"

typedef struct trc_point {
    trc_vectors position;       /* needed only for positional lights */
    trc_vectors normal, to_eye; /* of unit length, or zero */
    trc_floats n_dot_v;         /* N.V */
} trc_point;

/* Selects the terms of the equation. An option that is a compile-time constant costs nothing. */
typedef struct trc_shading {
    bool positional, specular;
    trc_highlight model;
    /* Lights both sides alike, and with lower precision, as suits a sample of a volume. */
    bool in_volume;
} trc_shading;

/* The terms summed over lights, before they are multiplied by the point's own colour. */
typedef struct trc_lit {
    trc_vectors ambient, diffuse, specular;
    trc_floats irradiance;
} trc_lit;

/* Returns empty sums. They are -0 because the compiler may drop an addition of -0, but not of
 * +0. */
TRC_INLINE trc_lit trc_unlit(void)
{
    trc_floats none = trc_broadcast(-0.0F);
    return (trc_lit){{none, none, none}, {none, none, none}, {none, none, none}, none};
}

TRC_INLINE trc_floats trc_inverse_length_for(trc_shading how, trc_floats squared)
{
    return how.in_volume ? trc_inverse_length(squared) : trc_fine_inverse_length(squared);
}

/* One light as seen from the points. The steps below fill it in and use it, in the order of
 * trc_add_light(). They are separate so that a kernel can run each as a short loop, whose
 * iterations the CPU overlaps far better than those of one long chain. */
typedef struct trc_light_sample {
    trc_floats inverse_distance;
    trc_floats n_dot_l;
    trc_floats falloff; /* the distance attenuation times the spot factor; 0 outside the cone */
    /* The cosine of the angle from the spot's axis, until trc_find_specular_cosine() replaces
     * it. */
    trc_floats cosine;
} trc_light_sample;

/* Returns the vector from the points to the light. It has unit length only for a directional
 * light. */
TRC_INLINE trc_vectors trc_vector_to_light(const trc_prepared_light *light, trc_shading how,
                                           const trc_point *point)
{
    return how.positional
               ? trc_vectors_subtract(trc_vectors_broadcast(light->position), point->position)
               : trc_vectors_broadcast(light->backward);
}

/* Fills in `sample`. Its falloff has the edge of a spot's cone, but not yet the spot's exponent. */
TRC_INLINE void trc_sample_light(const trc_prepared_light *light, trc_shading how,
                                 const trc_point *point, trc_light_sample *sample)
{
    trc_vectors to_light = trc_vector_to_light(light, how, point);
    trc_floats cosine = trc_broadcast(1), inverse_distance = trc_broadcast(1),
               falloff = trc_broadcast(1);
    if (how.positional) {
        const float *terms = light->attenuation;
        trc_floats squared = trc_vectors_dot(to_light, to_light);
        inverse_distance = trc_inverse_length_for(how, squared);
        falloff /= terms[0] + squared * (terms[1] * inverse_distance + terms[2]);
        if (light->spot) {
            cosine = trc_vectors_dot(to_light, trc_vectors_broadcast(light->backward)) *
                     inverse_distance;
            falloff =
                trc_select_or_zero(trc_less(trc_broadcast(light->cone_cosine), cosine), falloff);
        }
    }
    sample->n_dot_l = trc_vectors_dot(point->normal, to_light) * inverse_distance;
    sample->inverse_distance = inverse_distance;
    sample->falloff = falloff;
    sample->cosine = cosine;
}

/* Multiplies the falloff by cosine^exponent. Call it only for spot lights. */
TRC_INLINE void trc_apply_spot_exponent(const trc_prepared_light *light, trc_shading how,
                                        trc_light_sample *sample)
{
    if (!light->spot_is_polynomial) {
        sample->falloff *= trc_power(sample->cosine, &light->exponent, !how.in_volume);
        return;
    }
    trc_floats spot = trc_broadcast(light->spot_terms[TRC_SPOT_TERMS - 1]);
    for (int term = TRC_SPOT_TERMS - 2; term >= 0; term--)
        spot = spot * (sample->cosine - 1) + light->spot_terms[term];
    sample->falloff *= spot;
}

/* Adds the light's ambient term. Call it only for positional lights: the ambient terms of
 * directional lights are already in trc_lighting. */
TRC_INLINE void trc_add_ambient(const trc_prepared_light *light, const trc_light_sample *sample,
                                trc_lit *lit)
{
    lit->ambient = trc_vectors_add_scaled(lit->ambient, trc_vectors_broadcast(light->ambient),
                                          sample->falloff);
}

/* Adds the diffuse term and the irradiance. Where a surface faces away from the light it also
 * zeroes the falloff, so that no highlight follows. */
TRC_INLINE void trc_add_diffuse(const trc_prepared_light *light, trc_shading how,
                                trc_light_sample *sample, trc_lit *lit)
{
    if (!how.in_volume)
        sample->falloff =
            trc_select_or_zero(trc_less(trc_broadcast(0), sample->n_dot_l), sample->falloff);
    trc_floats received = sample->falloff * trc_abs(sample->n_dot_l);
    lit->irradiance += light->intensity * received;
    lit->diffuse =
        trc_vectors_add_scaled(lit->diffuse, trc_vectors_broadcast(light->diffuse), received);
}

/* Sets the sample's cosine to N.H for Blinn's model, or to R.V for Phong's. */
TRC_INLINE void trc_find_specular_cosine(const trc_prepared_light *light, trc_shading how,
                                         const trc_point *point, trc_light_sample *sample)
{
    trc_vectors to_light = trc_vector_to_light(light, how, point);
    trc_vectors halfway = trc_vectors_add_scaled(point->to_eye, to_light, sample->inverse_distance);
    trc_floats n_dot_l = sample->n_dot_l;
    sample->cosine = how.model == TRC_BLINN
                         ? (n_dot_l + point->n_dot_v) *
                               trc_inverse_length_for(how, trc_vectors_dot(halfway, halfway))
                         : (n_dot_l + n_dot_l) * point->n_dot_v -
                               trc_vectors_dot(to_light, point->to_eye) * sample->inverse_distance;
}

/* Adds the specular term. `specular_factor` is the specular cosine to the power of the
 * shininess. */
TRC_INLINE void trc_add_specular(const trc_prepared_light *light, const trc_light_sample *sample,
                                 trc_floats specular_factor, trc_lit *lit)
{
    lit->specular = trc_vectors_add_scaled(lit->specular, trc_vectors_broadcast(light->specular),
                                           sample->falloff * specular_factor);
}

/* Adds the specular term with the prepared material's shininess. */
TRC_INLINE void trc_add_highlight(const trc_prepared_light *light, const trc_light_sample *sample,
                                  trc_lit *lit)
{
    trc_add_specular(light, sample, trc_power(sample->cosine, &light->shininess, false), lit);
}

/* Adds all the terms of one light, with no shadows. */
TRC_INLINE void trc_add_light(const trc_prepared_light *light, trc_shading how,
                              const trc_point *point, trc_lit *lit)
{
    trc_light_sample sample;
    trc_sample_light(light, how, point, &sample);
    if (how.positional && light->spot)
        trc_apply_spot_exponent(light, how, &sample);
    if (how.positional)
        trc_add_ambient(light, &sample, lit);
    trc_add_diffuse(light, how, &sample, lit);
    if (!how.specular)
        return;
    trc_find_specular_cosine(light, how, point, &sample);
    trc_add_highlight(light, &sample, lit);
}

#endif
