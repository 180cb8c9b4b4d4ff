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
typedef struct trc_light_sample {
    trc_floats inverse_distance; /* one over the distance */
    trc_floats n_dot_l;          /* N.L */
    trc_floats falloff;          /* of the light that is left; zero outside its cone */
    trc_floats cosine;           /* from its axis; later that of the highlight */
} trc_light_sample;

TRC_INLINE trc_vectors trc_vector_to_light(const trc_prepared_light *light, trc_shading how,
                                           const trc_point *point)
{
    return how.positional
               ? trc_vectors_subtract(trc_vectors_splat(light->position), point->position)
               : trc_vectors_splat(light->backward);
}

TRC_INLINE void trc_sample_light(const trc_prepared_light *light, trc_shading how,
                                 const trc_point *point, trc_light_sample *sample)
{
    trc_vectors to_light = trc_vector_to_light(light, how, point);
    trc_floats cosine = trc_splat(1), inverse_distance = trc_splat(1), falloff = trc_splat(1);
    if (how.positional) {
        const float *terms = light->attenuation;
        trc_floats squared = trc_vectors_dot(to_light, to_light);
        inverse_distance = trc_inverse_length_for(how, squared);
        falloff /= terms[0] + squared * (terms[1] * inverse_distance + terms[2]);
        if (light->spot) {
            cosine =
                trc_vectors_dot(to_light, trc_vectors_splat(light->backward)) * inverse_distance;
            falloff = trc_keep(trc_less(trc_splat(light->cone_cosine), cosine), falloff);
        }
    }
    sample->n_dot_l = trc_vectors_dot(point->normal, to_light) * inverse_distance;
    sample->inverse_distance = inverse_distance;
    sample->falloff = falloff;
    sample->cosine = cosine;
}

/* For spot lights only. */
TRC_INLINE void trc_apply_spot_exponent(const trc_prepared_light *light, trc_shading how,
                                        trc_light_sample *sample)
{
    if (!light->spot_is_polynomial) {
        sample->falloff *= trc_power(sample->cosine, &light->exponent, !how.in_volume);
        return;
    }
    trc_floats spot = trc_splat(light->spot_terms[TRC_SPOT_TERMS - 1]);
    for (int term = TRC_SPOT_TERMS - 2; term >= 0; term--)
        spot = spot * (sample->cosine - 1) + light->spot_terms[term];
    sample->falloff *= spot;
}

/* For positional lights only. */
TRC_INLINE void trc_add_ambient(const trc_prepared_light *light, const trc_light_sample *sample,
                                trc_lit *lit)
{
    lit->ambient =
        trc_vectors_add_scaled(lit->ambient, trc_vectors_splat(light->ambient), sample->falloff);
}

TRC_INLINE void trc_add_diffuse(const trc_prepared_light *light, trc_shading how,
                                trc_light_sample *sample, trc_lit *lit)
{
    if (!how.in_volume)
        sample->falloff = trc_keep(trc_less(trc_splat(0), sample->n_dot_l), sample->falloff);
    trc_floats received = sample->falloff * trc_abs(sample->n_dot_l);
    lit->irradiance += light->intensity * received;
    lit->diffuse =
        trc_vectors_add_scaled(lit->diffuse, trc_vectors_splat(light->diffuse), received);
}

TRC_INLINE void trc_find_specular_cosine(const trc_prepared_light *light, trc_shading how,
                                         const trc_point *point, trc_light_sample *sample)
{
    trc_vectors to_light = trc_vector_to_light(light, how, point);
    trc_vectors halfway = trc_vectors_add_scaled(point->to_eye, to_light, sample->inverse_distance);
    trc_floats n_dot_l = sample->n_dot_l;
    sample->cosine = how.model == TRC_BLINN
                         ? (n_dot_l + point->facing) *
                               trc_inverse_length_for(how, trc_vectors_dot(halfway, halfway))
                         : (n_dot_l + n_dot_l) * point->facing -
                               trc_vectors_dot(to_light, point->to_eye) * sample->inverse_distance;
}

/* `gloss` is the highlight's cosine to the power of the shininess. */
TRC_INLINE void trc_add_specular(const trc_prepared_light *light, const trc_light_sample *sample,
                                 trc_floats specular_factor, trc_lit *lit)
{
    lit->specular = trc_vectors_add_scaled(lit->specular, trc_vectors_splat(light->specular),
                                           sample->falloff * specular_factor);
}

TRC_INLINE void trc_add_highlight(const trc_prepared_light *light, const trc_light_sample *sample,
                                  trc_lit *lit)
{
    trc_add_specular(light, sample, trc_power(sample->cosine, &light->shininess, false), lit);
}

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
