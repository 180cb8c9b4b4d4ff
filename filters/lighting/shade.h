/* The lighting equation for kernels, one point to a lane. Colours are vectors of red, green and
 * blue. */
#ifndef TRC_LIGHTING_SHADE_H
#define TRC_LIGHTING_SHADE_H

#include "base/simd_math.h"
#include "lighting/prepared.h"

typedef struct trc_surface {
    trc_vectors position;       /* unused unless the lighting `needs_positions` */
    trc_vectors normal, to_eye; /* of unit length */
} trc_surface;

/* A surface of colour c shows c * `tinted` + `highlight`. */
typedef struct trc_reflection {
    trc_vectors tinted, highlight;
} trc_reflection;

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

/* Each light falls on whichever side of the surface faces it. */
TRC_INLINE trc_reflection trc_shade(const trc_lighting *lighting, const trc_surface *surface)
{
    trc_floats ambient = trc_splat(lighting->ambient);
    trc_reflection sum = {.tinted = {ambient, ambient, ambient}};
    trc_floats twice_facing = 2 * trc_vectors_dot(surface->normal, surface->to_eye);
    const trc_prepared_light *light = lighting->lights.data;
    for (int left = lighting->count; left > 0; left--, light++) {
        trc_vectors to_light = trc_vectors_splat(light->backward);
        trc_vectors color = trc_vectors_splat(light->color);
        if (light->positional)
            color =
                trc_vectors_scale(color, trc_light_arriving(light, surface->position, &to_light));
        trc_floats incidence = trc_vectors_dot(surface->normal, to_light);
        sum.tinted =
            trc_vectors_add_scaled(sum.tinted, color, lighting->diffuse * trc_abs(incidence));
        if (lighting->specular == 0)
            continue;
        trc_floats mirrored = incidence * twice_facing - trc_vectors_dot(to_light, surface->to_eye);
        trc_floats highlight = trc_power(trc_min(mirrored, trc_splat(1)), &lighting->shininess);
        sum.highlight =
            trc_vectors_add_scaled(sum.highlight, color, lighting->specular * highlight);
    }
    return sum;
}

#endif
