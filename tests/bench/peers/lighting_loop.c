#include "bench/peers/lighting_loop.h"

#include <math.h>

typedef struct vector {
    float x, y, z;
} vector;

static inline float dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector add_scaled(vector a, float scale, vector b)
{
    return (vector){a.x + scale * b.x, a.y + scale * b.y, a.z + scale * b.z};
}

static inline vector divided(vector a, float length)
{
    return (vector){a.x / length, a.y / length, a.z / length};
}

static inline vector normalize(vector a)
{
    return divided(a, sqrtf(dot(a, a)));
}

static inline vector as_vector(const double a[3])
{
    return (vector){(float)a[0], (float)a[1], (float)a[2]};
}

void light_in_a_loop(const trc_illumination *illumination, const trc_vertices *vertices,
                     float (*colors)[3])
{
    const vector *positions = vertices->positions.values, *normals = vertices->normals.values;
    const trc_light *first = illumination->lights;
    const trc_material *material = &illumination->material;
    const vector eye = as_vector(illumination->eye), attenuation = as_vector(first->attenuation);
    const vector diffuse = as_vector(material->diffuse), grey = {1, 1, 1};
    const float cone_cosine = (float)cos(first->cone_angle * M_PI / 180),
                exponent = (float)first->exponent;
    const float ambient = (float)first->ambient[0], specular = (float)material->specular[0];
    vector light_positions[LOOP_LIGHTS], spot_axes[LOOP_LIGHTS];
    for (int light = 0; light < LOOP_LIGHTS; light++)
        spot_axes[light] =
            normalize(light_positions[light] = as_vector(illumination->lights[light].position));
    for (size_t i = 0; i < vertices->count; i++) {
        vector to_eye = normalize(add_scaled(eye, -1, positions[i])),
               sum = as_vector(illumination->global_ambient);
        for (int light = 0; light < LOOP_LIGHTS; light++) {
            vector offset = add_scaled(light_positions[light], -1, positions[i]);
            float distance = sqrtf(dot(offset, offset));
            vector to_light = divided(offset, distance);
            float spot_cosine = dot(to_light, spot_axes[light]),
                  facing = fmaxf(dot(to_light, normals[i]), 0);
            float strength =
                spot_cosine < cone_cosine
                    ? 0
                    : powf(spot_cosine, exponent) /
                          (attenuation.x + distance * (attenuation.y + distance * attenuation.z));
            float halfway = dot(normalize(add_scaled(to_light, 1, to_eye)), normals[i]);
            float highlight = facing > 0 ? powf(fmaxf(halfway, 0), (float)material->shininess) : 0;
            sum = add_scaled(add_scaled(sum, strength * facing, diffuse),
                             strength * (ambient + highlight * specular), grey);
        }
        colors[i][0] = sum.x < 1 ? sum.x : 1;
        colors[i][1] = sum.y < 1 ? sum.y : 1;
        colors[i][2] = sum.z < 1 ? sum.z : 1;
    }
}
