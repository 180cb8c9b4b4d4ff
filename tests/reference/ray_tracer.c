#include "reference/ray_tracer.h"

#include <math.h>

typedef struct vector {
    double v[3];
} vector;

typedef struct ray {
    vector origin, direction;
    double t_min, t_max;
} ray;

typedef struct hit {
    vector outward, smooth;
    long face;
} hit;

static vector of(const double v[3])
{
    return (vector){{v[0], v[1], v[2]}};
}

static vector plus(vector a, double factor, vector b)
{
    return (vector){{a.v[0] + factor * b.v[0], a.v[1] + factor * b.v[1], a.v[2] + factor * b.v[2]}};
}

static vector times(double factor, vector a)
{
    return plus((vector){0}, factor, a);
}

static double dot(vector a, vector b)
{
    return a.v[0] * b.v[0] + a.v[1] * b.v[1] + a.v[2] * b.v[2];
}

static vector cross(vector a, vector b)
{
    vector result;
    trc_cross(a.v, b.v, result.v);
    return result;
}

static vector unit(vector a)
{
    return times(1 / sqrt(dot(a, a)), a);
}

static void keep_if_closer(ray *ray, double distance, vector outward, double face, hit *best)
{
    if (!(distance > ray->t_min && distance < ray->t_max))
        return;
    ray->t_max = distance;
    *best = (hit){unit(outward), unit(outward), (long)face};
}

static void try_triangle(const trc_nff_mesh *mesh, long face, ray *ray, hit *best)
{
    const int32_t *corners = mesh->corners[face];
    vector a = of(mesh->positions[corners[0]]), from = plus(ray->origin, -1, a);
    vector ab = plus(of(mesh->positions[corners[1]]), -1, a);
    vector ac = plus(of(mesh->positions[corners[2]]), -1, a);
    vector normal = cross(ab, ac), swept = cross(ray->direction, from);
    double slant = dot(normal, ray->direction), u = dot(swept, ac) / slant,
           v = -dot(swept, ab) / slant;
    if (!(u >= 0 && v >= 0 && u + v <= 1))
        return;
    keep_if_closer(ray, -dot(normal, from) / slant, normal, (double)face, best);
    if (best->face != face)
        return;
    vector smooth = {0};
    for (int i = 0; i < 3; i++) {
        const float *n = mesh->normals[corners[i]];
        smooth = plus(smooth, (double[]){1 - u - v, u, v}[i], (vector){{n[0], n[1], n[2]}});
    }
    best->smooth = unit(smooth);
}

static vector shrink(vector a, const double radii[3])
{
    return (vector){{a.v[0] / radii[0], a.v[1] / radii[1], a.v[2] / radii[2]}};
}

static void try_sphere(const trc_sphere *sphere, ray *ray, hit *best)
{
    vector from = shrink(plus(ray->origin, -1, of(sphere->centre)), sphere->radii);
    vector along = shrink(ray->direction, sphere->radii);
    double a = dot(along, along), b = dot(from, along),
           discriminant = b * b - a * (dot(from, from) - 1);
    double sign = copysign(1, sphere->radii[0]);
    for (int root = 1; discriminant > 0 && root >= (sign > 0 ? -1 : 1); root -= 2) {
        double distance = (-b + root * sqrt(discriminant)) / a;
        keep_if_closer(ray, distance,
                       times(sign, shrink(plus(from, distance, along), sphere->radii)),
                       sphere->face, best);
    }
}

static void try_cone(const trc_cone *cone, ray *ray, hit *best)
{
    vector span = plus(of(cone->apex), -1, of(cone->base)), axis = unit(span);
    vector from = plus(ray->origin, -1, of(cone->base));
    double length = dot(span, axis), height = dot(from, axis),
           axial_speed = dot(ray->direction, axis);
    double slope = (fabs(cone->apex_radius) - fabs(cone->base_radius)) / length;
    double radius = fabs(cone->base_radius) + slope * height;
    double a = 1 - axial_speed * axial_speed * (1 + slope * slope);
    double b = dot(from, ray->direction) - height * axial_speed - radius * slope * axial_speed;
    double discriminant = b * b - a * (dot(from, from) - height * height - radius * radius);
    double sign = copysign(1, cone->base_radius + cone->apex_radius);
    for (int root = -1; discriminant > 0 && root < 2; root += 2) {
        double distance = (-b + root * sqrt(discriminant)) / a,
               level = height + distance * axial_speed;
        vector outward =
            plus(unit(plus(plus(from, distance, ray->direction), -level, axis)), -slope, axis);
        if (level > 0 && level < length && (sign > 0 || dot(outward, ray->direction) > 0))
            keep_if_closer(ray, distance, times(sign, outward), cone->face, best);
    }
}

static hit nearest(const raytrace_fixture *fixture, ray *ray)
{
    const trc_shapes *shapes = &fixture->part.shapes;
    hit best = {.face = -1};
    for (size_t i = 0; i < shapes->first_face; i++)
        try_triangle(&fixture->mesh, (long)i, ray, &best);
    for (size_t i = 0; i < shapes->sphere_count; i++)
        try_sphere(&shapes->spheres[i], ray, &best);
    for (size_t i = 0; i < shapes->cone_count; i++)
        try_cone(&shapes->cones[i], ray, &best);
    for (const trc_plane *p = shapes->planes; p && p < shapes->planes + shapes->plane_count; p++)
        keep_if_closer(ray,
                       dot(of(p->normal), plus(of(p->point), -1, ray->origin)) /
                           dot(of(p->normal), ray->direction),
                       of(p->normal), p->face, &best);
    return best;
}

typedef struct surface_point {
    vector above, normal, mirror;
    const uint8_t *color;
    trc_face_material material;
} surface_point;

static vector direct_light(const raytrace_fixture *fixture, const surface_point *at,
                           trc_ray_counts *counts)
{
    double ambient = fixture->material.finish.ambient;
    vector diffuse = {{ambient, ambient, ambient}}, specular = {0};
    for (const trc_light *light = fixture->lights;
         light < fixture->lights + fixture->view.light_count; light++) {
        vector way = plus(of(light->position), -1, at->above);
        ray shadow = {at->above, unit(way), 0, sqrt(dot(way, way))};
        double n_dot_l = dot(at->normal, shadow.direction), aim = dot(at->mirror, shadow.direction);
        counts->shadows += n_dot_l > 0;
        if (n_dot_l <= 0 || nearest(fixture, &shadow).face >= 0)
            continue;
        diffuse = plus(diffuse, n_dot_l, of(light->color));
        specular = plus(specular, aim > 0 ? pow(aim, at->material.shininess) : 0, of(light->color));
    }
    for (int channel = 0; channel < 3; channel++)
        diffuse.v[channel] *= at->color[channel] / 255.0 * at->material.diffuse;
    return plus(diffuse, at->material.specular, specular);
}

/* Returns the Fresnel reflectance for unpolarised light, from the angles rather than their
 * cosines. */
static double reflectance(double eta, double cosine)
{
    double in = acos(fmin(fabs(cosine), 1 - 1e-12)), out = asin(eta * sin(in));
    return (pow(sin(in - out) / sin(in + out), 2) + pow(tan(in - out) / tan(in + out), 2)) / 2;
}

// NOLINTNEXTLINE(misc-no-recursion): the reference is recursive on purpose
static vector trace(const raytrace_fixture *fixture, ray ray, int depth, double offset,
                    trc_ray_counts *counts)
{
    hit hit = nearest(fixture, &ray);
    if (hit.face < 0)
        return of(fixture->view.background);
    counts->eye_hits += depth == 1;
    double side = dot(hit.outward, ray.direction) > 0 ? -1 : 1;
    vector point = plus(ray.origin, ray.t_max, ray.direction), normal = times(side, hit.smooth);
    double cosine = -dot(normal, ray.direction);
    surface_point at = {plus(point, side * offset, hit.outward), normal,
                        plus(ray.direction, 2 * cosine, normal), fixture->mesh.colors[hit.face],
                        fixture->mesh.materials[hit.face]};
    vector color = direct_light(fixture, &at, counts);
    if (depth == fixture->view.max_depth)
        return color;
    double eta = pow(at.material.refractive_index, -side), transmission = at.material.transmission;
    double discriminant = 1 - eta * eta * (1 - cosine * cosine);
    double back = !fixture->view.fresnel ? 0
                  : discriminant > 0     ? transmission * reflectance(eta, cosine)
                                         : transmission;
    if ((at.material.specular > 0 || transmission > 0) && ++counts->reflections)
        color = plus(color, at.material.specular + back,
                     trace(fixture, (struct ray){at.above, at.mirror, 0, INFINITY}, depth + 1,
                           offset, counts));
    if (transmission > 0 && discriminant > 0 && ++counts->refractions) {
        vector bent = plus(times(eta, ray.direction), eta * cosine - sqrt(discriminant), normal);
        struct ray onward = {plus(point, -side * offset, hit.outward), unit(bent), 0, INFINITY};
        color = plus(color, transmission - back, trace(fixture, onward, depth + 1, offset, counts));
    }
    return color;
}

void reference_trace(const raytrace_fixture *fixture, double x, double y, double color[3],
                     trc_ray_counts *counts)
{
    const trc_camera *camera = &fixture->camera;
    vector sight = plus(of(camera->focal_point), -1, of(camera->position)), ahead = unit(sight);
    vector right = unit(cross(ahead, of(camera->view_up))), up = cross(right, ahead);
    vector aside = plus(times((2 * x - fixture->image.width) / fixture->image.height, right),
                        2 * y / fixture->image.height - 1, up);
    ray ray = {of(camera->position), ahead, -INFINITY, INFINITY};
    if (camera->parallel) {
        ray.origin = plus(ray.origin, camera->parallel_scale, aside);
    } else {
        ray.direction = unit(plus(ahead, tan(camera->view_angle * M_PI / 360), aside));
        ray.t_min = fixture->view.hither / dot(ray.direction, ahead);
    }
    vector sum = trace(fixture, ray, 1, 1e-7 * dot(sight, ahead), counts);
    for (int channel = 0; channel < 3; channel++)
        color[channel] = fmin(sum.v[channel], 1);
}
