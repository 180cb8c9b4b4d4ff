/* The lighting equation for kernels, one point to a lane. Colours are vectors of red, green and
 * blue. */
#ifndef TRC_LIGHTING_SHADE_H
#define TRC_LIGHTING_SHADE_H

#include "base/simd_math.h"
#include "lighting/prepared.h"

typedef struct trc_surface {
    trc_vectors position;       /* for positional lights only */
    trc_vectors normal, to_eye; /* of unit length */
    trc_vectors color;
    trc_floats gloss; /* scales the highlights */
} trc_surface;

/* The share of a positional light that arrives at `position`, and from where. */
TRC_INLINE trc_floats trc_light_arriving(const trc_prepared_light *light, trc_vectors position,
                                         trc_vectors *to_light)
{
    trc_vectors offset =
        trc_vectors_add_scaled(trc_vectors_splat(light->position), position, trc_splat(-1));
    trc_floats squared = trc_vectors_dot(offset, offset), inverse = trc_inverse_length(squared);
    *to_light = trc_vectors_scale(offset, inverse);
    const float *terms = light->attenuation;
    trc_floats divisor = terms[0] + squared * (terms[1] * inverse + terms[2]);
    trc_floats share = 1 / trc_max(divisor, trc_splat(1e-20F));
    if (!light->spot)
        return share;
    trc_floats cosine = trc_vectors_dot(*to_light, trc_vectors_splat(light->backward));
    return trc_keep(trc_less(trc_splat(light->cone_cosine), cosine),
                    share * trc_power(cosine, &light->exponent));
}

/* Adds to `sum` what the surface reflects of one light, which falls on whichever side faces it.
 * Callers make `positional` and `specular` constant over their inner loop. */
TRC_INLINE trc_vectors trc_add_light(const trc_prepared_light *light, bool positional,
                                     bool specular, const trc_surface *surface, trc_vectors sum)
{
    trc_vectors to_light = trc_vectors_splat(light->backward);
    trc_floats share =
        positional ? trc_light_arriving(light, surface->position, &to_light) : trc_splat(1);
    trc_floats incidence = trc_vectors_dot(surface->normal, to_light);
    trc_vectors diffuse = trc_vectors_multiply(surface->color, trc_vectors_splat(light->diffuse));
    sum = trc_vectors_add_scaled(sum, diffuse, share * trc_abs(incidence));
    if (!specular)
        return sum;
    trc_floats mirrored =
        (incidence + incidence) * trc_vectors_dot(surface->normal, surface->to_eye) -
        trc_vectors_dot(to_light, surface->to_eye);
    trc_floats highlight = trc_power(trc_min(mirrored, trc_splat(1)), &light->shininess);
    return trc_vectors_add_scaled(sum, trc_vectors_splat(light->specular),
                                  share * surface->gloss * highlight);
}

#endif
