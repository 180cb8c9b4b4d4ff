/* Makes and checks lights and materials, and prepares them for the kernels. */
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

trc_light trc_point_light(const double position[3], const double color[3])
{
    return (trc_light){.position = {position[0], position[1], position[2]},
                       .color = {color[0], color[1], color[2]},
                       .intensity = 1,
                       .positional = true,
                       .cone_angle = 180,
                       .attenuation = {1, 0, 0}};
}

trc_material trc_grey_material(double ambient, double diffuse, double specular, double shininess)
{
    return (trc_material){.ambient = {ambient, ambient, ambient},
                          .diffuse = {diffuse, diffuse, diffuse},
                          .specular = {specular, specular, specular},
                          .shininess = shininess,
                          .model = TRC_PHONG};
}

static bool all_within(const double *values, size_t count, double low, double high)
{
    for (size_t i = 0; i < count; i++)
        if (!(values[i] >= low && values[i] <= high))
            return false;
    return true;
}

static bool all_amounts(const double *values, size_t count)
{
    return all_within(values, count, 0, 1e10);
}

/* Sets `backward` to the unit vector from the focal point to the light, and returns their
 * distance. */
static double find_axis(const trc_light *light, double backward[3])
{
    for (int axis = 0; axis < 3; axis++)
        backward[axis] = light->position[axis] - light->focal_point[axis];
    return trc_normalize(backward);
}

const char *trc_light_fault(const trc_light *light)
{
    /* Squared distances have to fit in single precision. */
    if (!all_within(light->position, 3, -1e18, 1e18) ||
        !all_within(light->focal_point, 3, -1e18, 1e18))
        return "position and focal point must be numbers within 1e18";
    if (!all_amounts(light->color, 3) || !all_amounts(&light->intensity, 1) ||
        !all_amounts(light->ambient, 3))
        return "colours and intensity must be from 0 to 1e10";
    if ((!light->positional || light->cone_angle < 90) && find_axis(light, (double[3]){0}) == 0)
        return "focal point must differ from its position, to give it a direction";
    if (!all_amounts(&light->radius, 1))
        return "radius must be from 0 to 1e10";
    if (!light->positional)
        return NULL;
    if (!all_amounts(&light->cone_angle, 1) || !all_amounts(&light->exponent, 1))
        return "cone angle and exponent must be finite and not negative";
    const double *attenuation = light->attenuation;
    if (!all_amounts(attenuation, 3) || attenuation[0] + attenuation[1] + attenuation[2] == 0)
        return "attenuation must be from 0 to 1e10, and not all zero";
    return NULL;
}

/* Fits a polynomial in (cosine - 1) to cosine^exponent over a spot light's cone, by interpolation
 * at Chebyshev nodes. For most spots it is as accurate as a logarithm and an exponential, at a
 * quarter of the cost. Returns false if the fit is not accurate enough. */
static bool fit_spot(double exponent, double least_cosine, float terms[TRC_SPOT_TERMS])
{
    enum { LAST = TRC_SPOT_TERMS - 1 };
    if (exponent * (1 - least_cosine) > 2)
        return false;
    double at[TRC_SPOT_TERMS], differences[TRC_SPOT_TERMS], sum[TRC_SPOT_TERMS] = {0};
    for (int i = 0; i <= LAST; i++) {
        at[i] = (least_cosine - 1) * (1 - cos(M_PI * (i + 0.5) / TRC_SPOT_TERMS)) / 2;
        differences[i] = pow(1 + at[i], exponent);
    }
    /* Take Newton's divided differences, and expand them into coefficients. */
    for (int order = 1; order <= LAST; order++)
        for (int i = LAST; i >= order; i--)
            differences[i] = (differences[i] - differences[i - 1]) / (at[i] - at[i - order]);
    for (int i = LAST; i >= 0; i--)
        for (int term = LAST; term >= 0; term--)
            sum[term] = (term ? sum[term - 1] : differences[i]) - at[i] * sum[term];
    /* The error is greatest on the cone's axis and at its edge, so only those are checked. */
    double at_edge = 0, expected = pow(least_cosine, exponent);
    for (int term = LAST; term >= 0; term--) {
        terms[term] = (float)fmin(fmax(sum[term], -1e30), 1e30);
        at_edge = at_edge * (least_cosine - 1) + terms[term];
    }
    return fabsf(terms[0] - 1) < 2e-5F && fabs(at_edge - expected) < fmin(2e-5, 1e-4 * expected);
}

static trc_prepared_light prepare_light(const trc_light *light, const trc_material *material,
                                        const double origin[3])
{
    trc_prepared_light prepared = {.intensity = (float)light->intensity,
                                   .positional = light->positional,
                                   .bounded = light->bounded,
                                   .spot = light->positional && light->cone_angle < 90};
    if (prepared.spot) {
        /* In single precision a narrower cone would miss its own axis. */
        double angle = fmax(light->cone_angle, 0.05) * TRC_RADIANS_PER_DEGREE;
        prepared.cone_cosine = (float)cos(angle);
        prepared.cone_sine = (float)sin(angle);
        prepared.exponent = trc_exponent_prepare(light->exponent);
        prepared.spot_is_polynomial =
            fit_spot(light->exponent, prepared.cone_cosine, prepared.spot_terms);
    }
    double backward[3];
    find_axis(light, backward);
    for (int i = 0; i < 3; i++) {
        prepared.position[i] = (float)(light->position[i] - origin[i]);
        prepared.backward[i] = (float)backward[i];
        prepared.ambient[i] =
            light->positional ? (float)(light->ambient[i] * material->ambient[i]) : 0;
        prepared.diffuse[i] = (float)(light->color[i] * light->intensity * material->diffuse[i]);
        prepared.specular[i] = (float)(light->color[i] * light->intensity * material->specular[i]);
        prepared.attenuation[i] = (float)light->attenuation[i];
        prepared.has_ambient |= prepared.ambient[i] > 0;
    }
    /* A tiny constant term keeps a light that sits exactly on a vertex finite. */
    prepared.attenuation[0] = fmaxf(prepared.attenuation[0], 1e-18F);
    return prepared;
}

/* Returns the cosine below which a light's highlight may be skipped. The skipped highlights of all
 * `count` lights sum to less than a twentieth of an 8-bit step. */
static float min_specular_cosine(const trc_prepared_light *light, int count)
{
    float brightest = fmaxf(light->specular[0], fmaxf(light->specular[1], light->specular[2])) /
                      (light->positional ? light->attenuation[0] : 1);
    float negligible = 0.05F / 255 / (float)count;
    return light->shininess.value > 0 ? powf(negligible / brightest, 1 / light->shininess.value)
                                      : -INFINITY;
}

static trc_status check_material(const trc_material *material, const double global_ambient[3],
                                 trc_error *error)
{
    const double *colors[] = {material->emission, material->ambient, material->diffuse,
                              material->specular, global_ambient};
    const char *names[] = {"emission", "ambient", "diffuse", "specular", "global ambient"};
    for (size_t i = 0; i < sizeof colors / sizeof *colors; i++)
        if (!all_amounts(colors[i], 3))
            return trc_fail(error, TRC_INVALID, "The %s amount must be finite and not negative.",
                            names[i]);
    if (!all_amounts(&material->shininess, 1))
        return trc_fail(error, TRC_INVALID, "The shininess is %g. Give a finite number from 0 up.",
                        material->shininess);
    if ((unsigned)material->model > TRC_PHONG)
        return trc_fail(error, TRC_INVALID, "There is no model %d. Choose Blinn or Phong.",
                        (int)material->model);
    return TRC_OK;
}

trc_status trc_lighting_prepare(trc_lighting *lighting, const trc_light *lights, int count,
                                const trc_material *material, const double global_ambient[3],
                                const double origin[3], trc_error *error)
{
    TRC_TRY(check_material(material, global_ambient, error));
    if (count < 0 || (count > 0 && !lights))
        return trc_fail(error, TRC_INVALID, "The list of %d lights is missing.", count);
    if (count > TRC_MAX_LIGHTS)
        return trc_fail(error, TRC_TOO_LARGE,
                        "There are %d lights, and the limit is %d. Use fewer.", count,
                        TRC_MAX_LIGHTS);
    TRC_TRY(trc_buffer_reserve(&lighting->lights, count, sizeof(trc_prepared_light), "the lights",
                               error));
    lighting->count = count;
    lighting->specular = material->specular[0] + material->specular[1] + material->specular[2] > 0;
    lighting->positional = false;
    double ambient[3] = {global_ambient[0], global_ambient[1], global_ambient[2]};
    trc_exponent shininess = trc_exponent_prepare(material->shininess);
    trc_prepared_light *prepared = lighting->lights.data;
    for (int i = 0; i < count; i++) {
        const char *fault = trc_light_fault(&lights[i]);
        if (fault)
            return trc_fail(error, TRC_INVALID, "Light %d cannot be used: its %s.", i + 1, fault);
        prepared[i] = prepare_light(&lights[i], material, origin);
        prepared[i].shininess = shininess;
        prepared[i].min_specular_cosine = min_specular_cosine(&prepared[i], count);
        lighting->positional |= lights[i].positional;
        for (int channel = 0; !lights[i].positional && channel < 3; channel++)
            ambient[channel] += lights[i].ambient[channel];
    }
    for (int channel = 0; channel < 3; channel++)
        lighting->ambient[channel] = (float)(ambient[channel] * material->ambient[channel]);
    return TRC_OK;
}

trc_status trc_check_occlusion(double amount, double distance, trc_error *error)
{
    if (!(amount >= 0 && amount <= 1))
        return trc_fail(error, TRC_INVALID, "AmbientOcclusion is %g. Give from 0 to 1.", amount);
    if (!(distance >= 0))
        return trc_fail(error, TRC_INVALID,
                        "OcclusionDistance is %g. Give a length, or 0 to have it chosen.",
                        distance);
    return TRC_OK;
}

void trc_lighting_free(trc_lighting *lighting)
{
    trc_buffer_free(&lighting->lights);
}
