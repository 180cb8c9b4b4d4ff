#include "base/geometry.h"
#include "lighting/prepared.h"

#include <math.h>

trc_light trc_light_default(void)
{
    return (trc_light){.position = {0, 0, 1},
                       .color = {1, 1, 1},
                       .intensity = 1,
                       .cone_angle = 30,
                       .exponent = 1,
                       .attenuation = {1, 0, 0}};
}

trc_material trc_material_default(void)
{
    return (trc_material){.ambient = 0.1, .diffuse = 0.7, .specular = 0.2, .shininess = 10};
}

static bool all_amounts(const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!(values[i] >= 0 && values[i] <= 1e10))
            return false;
    return true;
}

/* What is wrong with `light`, or NULL. */
static const char *find_fault(const trc_light *light)
{
    if (!trc_all_finite(light->position, 3) || !trc_all_finite(light->focal_point, 3))
        return "its position and focal point must be finite";
    if (!all_amounts(light->color, 3) || !all_amounts(&light->intensity, 1))
        return "its colour and intensity must be finite and not negative";
    if (!light->positional)
        return NULL;
    if (!all_amounts(&light->cone_angle, 1) || !all_amounts(&light->exponent, 1))
        return "its cone angle and exponent must be finite and not negative";
    const double *attenuation = light->attenuation;
    if (!all_amounts(attenuation, 3) || attenuation[0] + attenuation[1] + attenuation[2] == 0)
        return "its attenuation must be finite, not negative and not all zero";
    return NULL;
}

static trc_prepared_light prepare_light(const trc_light *light, const trc_material *material,
                                        const double origin[3])
{
    trc_prepared_light prepared = {.shininess = trc_exponent_prepare(material->shininess),
                                   .positional = light->positional,
                                   .spot = light->positional && light->cone_angle < 90};
    if (prepared.spot) {
        prepared.cone_cosine = (float)cos(light->cone_angle * TRC_RADIANS_PER_DEGREE);
        prepared.exponent = trc_exponent_prepare(light->exponent);
    }
    double backward[3];
    for (int axis = 0; axis < 3; axis++)
        backward[axis] = light->position[axis] - light->focal_point[axis];
    trc_normalize(backward);
    for (int i = 0; i < 3; i++) {
        prepared.position[i] = (float)(light->position[i] - origin[i]);
        prepared.backward[i] = (float)backward[i];
        prepared.diffuse[i] = (float)(light->color[i] * light->intensity * material->diffuse);
        prepared.specular[i] = (float)(light->color[i] * light->intensity * material->specular);
        prepared.attenuation[i] = (float)light->attenuation[i];
    }
    return prepared;
}

trc_status trc_lighting_prepare(trc_lighting *lighting, const trc_light *lights, int count,
                                const trc_material *material, const double origin[3],
                                trc_error *error)
{
    double amounts[] = {material->ambient, material->diffuse, material->specular,
                        material->shininess};
    if (!all_amounts(amounts, 4))
        return trc_fail(
            error, TRC_INVALID,
            "Ambient, diffuse, specular and shininess must be finite and not negative.");
    if (count < 0 || (count > 0 && !lights))
        return trc_fail(error, TRC_INVALID, "The list of %d lights is missing.", count);
    TRC_TRY(trc_buffer_reserve(&lighting->lights, count, sizeof(trc_prepared_light), "the lights",
                               error));
    lighting->count = count;
    lighting->ambient = (float)material->ambient;
    lighting->specular = material->specular > 0;
    lighting->positional = false;
    trc_prepared_light *prepared = lighting->lights.data;
    for (int i = 0; i < count; i++) {
        const char *fault = find_fault(&lights[i]);
        if (fault)
            return trc_fail(error, TRC_INVALID, "Light %d cannot be used: %s.", i + 1, fault);
        prepared[i] = prepare_light(&lights[i], material, origin);
        lighting->positional |= lights[i].positional;
    }
    return TRC_OK;
}

void trc_lighting_free(trc_lighting *lighting)
{
    trc_buffer_free(&lighting->lights);
}
