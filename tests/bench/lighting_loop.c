/* The textbook loop that the lighting is timed against: a vertex and a light at a time, in floats,
 * on one thread. Its lights are spots that aim at the origin. */
#include "bench/lighting_loop.h"

#include <math.h>

typedef struct vector {
    float x, y, z;
} vector;

static inline float dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector plus(vector a, float sign, vector b)
{
    return (vector){a.x + sign * b.x, a.y + sign * b.y, a.z + sign * b.z};
}

static inline vector divided(vector a, float length)
{
    return (vector){a.x / length, a.y / length, a.z / length};
}

static inline vector unit(vector a)
{
    return divided(a, sqrtf(dot(a, a)));
}

static inline vector as_vector(const double a[3])
{
    return (vector){(float)a[0], (float)a[1], (float)a[2]};
}

void light_in_a_loop(const trc_illumination *all, const trc_vertices *vertices, float (*colors)[3])
{
    const vector *positions = vertices->positions.values, *normals = vertices->normals.values;
    const trc_light *first = all->lights;
    const trc_material *material = &all->material;
    const vector eye = as_vector(all->eye), fall = as_vector(first->attenuation);
    const vector diffuse = as_vector(material->diffuse), grey = {1, 1, 1};
    const float edge = (float)cos(first->cone_angle * M_PI / 180),
                exponent = (float)first->exponent;
    const float ambient = (float)first->ambient[0], specular = (float)material->specular[0];
    vector lamps[LOOP_LIGHTS], axes[LOOP_LIGHTS];
    for (int light = 0; light < LOOP_LIGHTS; light++)
        axes[light] = unit(lamps[light] = as_vector(all->lights[light].position));
    for (size_t i = 0; i < vertices->count; i++) {
        vector to_eye = unit(plus(eye, -1, positions[i])), sum = as_vector(all->global_ambient);
        for (int light = 0; light < LOOP_LIGHTS; light++) {
            vector offset = plus(lamps[light], -1, positions[i]);
            float distance = sqrtf(dot(offset, offset));
            vector to_light = divided(offset, distance);
            float cone = dot(to_light, axes[light]), facing = fmaxf(dot(to_light, normals[i]), 0);
            float share = cone < edge ? 0
                                      : powf(cone, exponent) /
                                            (fall.x + distance * (fall.y + distance * fall.z));
            float halfway = dot(unit(plus(to_light, 1, to_eye)), normals[i]);
            float gloss = facing > 0 ? powf(fmaxf(halfway, 0), (float)material->shininess) : 0;
            sum = plus(plus(sum, share * facing, diffuse), share * (ambient + gloss * specular),
                       grey);
        }
        colors[i][0] = sum.x < 1 ? sum.x : 1;
        colors[i][1] = sum.y < 1 ? sum.y : 1;
        colors[i][2] = sum.z < 1 ? sum.z : 1;
    }
}
