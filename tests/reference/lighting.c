#include "reference/lighting.h"

#include <math.h>

double reference_falloff(const trc_light *light, const double point[3], double to_light[3],
                         double *margin)
{
    double axis[3];
    for (int i = 0; i < 3; i++) {
        axis[i] = light->position[i] - light->focal_point[i];
        to_light[i] = light->positional ? light->position[i] - point[i] : axis[i];
    }
    double distance = trc_normalize(to_light);
    if (!light->positional)
        return 1;
    const double *terms = light->attenuation;
    double falloff = 1 / (terms[0] + terms[1] * distance + terms[2] * distance * distance);
    if (light->cone_angle >= 90)
        return falloff;
    trc_normalize(axis);
    double cosine = trc_dot(axis, to_light), edge = cos(light->cone_angle * M_PI / 180);
    *margin = fmin(*margin, fabs(cosine - edge));
    return cosine < edge ? 0 : falloff * pow(cosine, light->exponent);
}

static double highlight(const trc_material *material, const double normal[3],
                        const double to_light[3], const double to_eye[3])
{
    double halfway[3], mirrored[3];
    for (int i = 0; i < 3; i++) {
        halfway[i] = to_light[i] + to_eye[i];
        mirrored[i] = 2 * trc_dot(normal, to_light) * normal[i] - to_light[i];
    }
    trc_normalize(halfway);
    double cosine =
        material->model == TRC_BLINN ? trc_dot(normal, halfway) : trc_dot(mirrored, to_eye);
    return pow(fmax(cosine, 0), material->shininess);
}

reference_vertex reference_light(const trc_illumination *illumination, const double point[3],
                                 const double given_normal[3], const double diffuse[3])
{
    const trc_material *material = &illumination->material;
    reference_vertex lit = {.margin = 1};
    double normal[3], to_eye[3];
    for (int i = 0; i < 3; i++) {
        to_eye[i] = illumination->eye[i] - point[i];
        lit.color[i] =
            material->emission[i] + illumination->global_ambient[i] * material->ambient[i];
    }
    trc_normalize(to_eye);
    double side = illumination->two_sided && trc_dot(given_normal, to_eye) < 0 ? -1 : 1;
    for (int i = 0; i < 3; i++)
        normal[i] = side * given_normal[i];
    bool has_normal = trc_normalize(normal) > 0;
    if (illumination->two_sided && has_normal)
        lit.margin = fabs(trc_dot(normal, to_eye));
    for (int number = 0; number < illumination->light_count; number++) {
        const trc_light *light = &illumination->lights[number];
        double to_light[3], falloff = reference_falloff(light, point, to_light, &lit.margin);
        double n_dot_l = fmax(trc_dot(normal, to_light), 0);
        double specular_factor = n_dot_l > 0 ? highlight(material, normal, to_light, to_eye) : 0;
        if (has_normal)
            lit.margin = fmin(lit.margin, fabs(trc_dot(normal, to_light)));
        lit.irradiance += light->intensity * falloff * n_dot_l;
        for (int i = 0; i < 3; i++)
            lit.color[i] +=
                falloff * (light->ambient[i] * material->ambient[i] +
                           light->color[i] * light->intensity *
                               (n_dot_l * diffuse[i] + specular_factor * material->specular[i]));
    }
    for (int i = 0; i < 3; i++)
        lit.color[i] = fmin(lit.color[i], 1);
    return lit;
}
