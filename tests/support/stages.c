#include "support/stages.h"

#include "support/random.h"

#include <math.h>

static void random_triple(uint64_t *seed, double low, double high, double triple[3])
{
    for (int i = 0; i < 3; i++)
        triple[i] = uniform(seed, low, high);
}

/* Zero, whole or not, as each takes another path. */
static double random_exponent(uint64_t *seed)
{
    int kind = random_below(seed, 5);
    double value = pow(128, uniform(seed, 0, 1));
    return kind == 0 ? 0 : kind < 3 ? floor(value) : value;
}

static trc_light random_light(uint64_t *seed, double brightness)
{
    trc_light light = {.positional = random_below(seed, 4), .exponent = random_exponent(seed)};
    random_triple(seed, -3, 3, light.position);
    random_triple(seed, -1, 1, light.focal_point);
    random_triple(seed, 0, 1, light.color);
    random_triple(seed, 0, random_below(seed, 2) * brightness / 4, light.ambient);
    random_triple(seed, 0, random_below(seed, 2) * 0.3, light.attenuation);
    light.attenuation[0] += 0.5;
    light.intensity = uniform(seed, 0, brightness);
    light.cone_angle = random_below(seed, 3) ? pow(89, uniform(seed, 0.2, 1)) : 180;
    return light;
}

static void random_vertices(stage *stage, uint64_t *seed, int count)
{
    double middle[3], spread = 0;
    for (int i = 0; i < count; i++) {
        if (i % 700 == 0) {
            random_direction(seed, middle);
            spread = pow(uniform(seed, 0, 1.2), 3);
        }
        double offset[3], length = uniform(seed, 0.1, 10);
        random_triple(seed, -spread, spread, offset);
        for (int axis = 0; axis < 3; axis++) {
            stage->positions[i][axis] = (float)(middle[axis] + offset[axis]);
            stage->normals[i][axis] = (float)(length * (middle[axis] + offset[2 - axis]));
        }
    }
    stage->vertices = (trc_vertices){.count = count,
                                     .positions = {stage->positions, TRC_FLOAT32, 3},
                                     .normals = {stage->normals, TRC_FLOAT32, 3}};
}

stage *random_stage(uint64_t *seed, int vertices, int lights)
{
    static stage only;
    trc_illumination *all = &only.illumination;
    *all = (trc_illumination){.lights = only.lights, .light_count = lights};
    for (int i = 0; i < lights; i++)
        only.lights[i] = random_light(seed, 5.0 / (lights + 2));
    random_triple(seed, 0, 0.3, all->global_ambient);
    random_triple(seed, -5, 5, all->eye);
    random_triple(seed, 0, 0.1, all->material.emission);
    random_triple(seed, 0, 1, all->material.ambient);
    random_triple(seed, 0, 1, all->material.diffuse);
    random_triple(seed, 0, random_below(seed, 5) > 0, all->material.specular);
    all->material.shininess = random_exponent(seed);
    random_vertices(&only, seed, vertices);
    return &only;
}

trc_status stage_light(stage *stage)
{
    return trc_light_vertices(&stage->illumination, &stage->vertices, stage->colors[0],
                              stage->irradiance, &stage->error);
}
