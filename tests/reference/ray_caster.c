#include "reference/ray_caster.h"

#include "reference/lighting.h"

#include <math.h>
#include <string.h>

static double clamp(double x, double low, double high)
{
    return x < low ? low : x > high ? high : x;
}

static double voxel(const trc_volume *volume, int x, int y, int z)
{
    size_t index = ((size_t)z * volume->size[1] + y) * volume->size[0] + x;
    return volume->type == TRC_INT16 ? (double)((const int16_t *)volume->voxels)[index]
                                     : (double)((const float *)volume->voxels)[index];
}

static double interpolate(const trc_volume *volume, const double index[3], bool nearest)
{
    int corners[3][2];
    double weights[3][2], sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        double position = clamp(index[axis], 0, volume->size[axis] - 1);
        int low = (int)(position + (nearest ? 0.5 : 0));
        corners[axis][0] = low;
        corners[axis][1] = low + (!nearest && low + 1 < volume->size[axis]);
        weights[axis][1] = nearest ? 0 : position - low;
        weights[axis][0] = 1 - weights[axis][1];
    }
    /* A NaN voxel is left out of the mean, unless it is the nearest voxel, which makes the result
     * NaN. */
    double total = 0;
    for (int corner = 0; corner < 8; corner++) {
        int i = corner & 1, j = corner >> 1 & 1, k = corner >> 2;
        double weight = weights[0][i] * weights[1][j] * weights[2][k];
        double value = voxel(volume, corners[0][i], corners[1][j], corners[2][k]);
        if (!isnan(value)) {
            sum += weight * value;
            total += weight;
        } else if (fmin(fmin(weights[0][i], weights[1][j]), weights[2][k]) >= 0.5) {
            return NAN;
        }
    }
    return sum / total;
}

static double look_up(trc_map map, size_t channels, int channel, double value)
{
    const double *row = map.rows, *last = map.rows + (map.count - 1) * (channels + 1);
    while (row < last && row[channels + 1] <= value)
        row += channels + 1;
    if (row == last || value < row[0])
        return row[1 + channel];
    const double *next = row + channels + 1;
    return row[1 + channel] +
           (next[1 + channel] - row[1 + channel]) * (value - row[0]) / (next[0] - row[0]);
}

static void find_gradient(const trc_volume *volume, const trc_matrix *to_index,
                          const double index[3], double gradient[3])
{
    gradient[0] = gradient[1] = gradient[2] = 0;
    for (int axis = 0; axis < 3; axis++) {
        double before[3] = {index[0], index[1], index[2]},
               after[3] = {index[0], index[1], index[2]};
        before[axis]--;
        after[axis]++;
        double slope = (interpolate(volume, after, false) - interpolate(volume, before, false)) / 2;
        for (int i = 0; i < 3; i++)
            gradient[i] += slope * to_index->m[axis][i];
    }
}

typedef struct ray {
    trc_matrix index_to_world, world_to_index, volume_to_index;
    double start[3], step[3]; /* in voxel indices */
    double step_length;       /* before placement */
    double to_eye[3];
    int steps;
} ray;

static void unproject(const trc_matrix *inverse, const double clip[3], double point[3])
{
    trc_matrix_apply(inverse, clip, point);
    for (int axis = 0; axis < 3; axis++)
        point[axis] /= trc_dot(inverse->m[3], clip) + inverse->m[3][3];
}

/* Narrows `interval`, in fractions of the way from `from` to `to`, to the part between `low` and
 * `high`. */
static void narrow(double interval[2], double from, double to, double low, double high)
{
    double first = (low - from) / (to - from), second = (high - from) / (to - from);
    interval[0] = fmax(interval[0], fmin(first, second));
    interval[1] = fmin(interval[1], fmax(first, second));
}

/* Returns the clipped ray through (x, y) in clip coordinates, which ends at `depth`. */
static ray aim(const trc_volume *volume, const trc_shearwarp_view *view, double x, double y,
               double depth)
{
    ray ray = {.index_to_world = trc_matrix_multiply(&view->placement, &volume->index_to_world)};
    trc_matrix clip_to_world;
    trc_matrix_invert(&view->world_to_clip, &clip_to_world);
    trc_matrix_invert(&ray.index_to_world, &ray.world_to_index);
    trc_matrix_invert(&volume->index_to_world, &ray.volume_to_index);
    double world[2][3], index[2][3], unplaced[2][3], interval[2] = {0, 1};
    for (int end = 0; end < 2; end++) {
        unproject(&clip_to_world, (double[]){x, y, end ? 2 * depth - 1 : -1}, world[end]);
        trc_matrix_apply(&ray.world_to_index, world[end], index[end]);
        trc_matrix_apply(&volume->index_to_world, index[end], unplaced[end]);
    }
    double across[3], unplaced_across[3];
    for (size_t axis = 0; axis < 3; axis++) {
        double margin = volume->cell_data || volume->size[axis] == 1 ? 0.5 : 0;
        narrow(interval, index[0][axis], index[1][axis], -margin, volume->size[axis] - 1 + margin);
        if (view->cropping)
            narrow(interval, unplaced[0][axis], unplaced[1][axis], view->crop[2 * axis],
                   view->crop[2 * axis + 1]);
        across[axis] = index[1][axis] - index[0][axis];
        unplaced_across[axis] = unplaced[1][axis] - unplaced[0][axis];
        ray.to_eye[axis] = world[0][axis] - world[1][axis];
    }
    if (!(interval[0] < interval[1]))
        return ray;
    trc_normalize(ray.to_eye);
    ray.steps = (int)ceil(4 * sqrt(trc_dot(across, across)) * (interval[1] - interval[0]));
    double fraction = (interval[1] - interval[0]) / ray.steps;
    ray.step_length = fraction * sqrt(trc_dot(unplaced_across, unplaced_across));
    for (int axis = 0; axis < 3; axis++) {
        ray.step[axis] = across[axis] * fraction;
        ray.start[axis] = index[0][axis] + across[axis] * (interval[0] + fraction / 2);
    }
    return ray;
}

static bool is_inside(const trc_volume *volume, const trc_shearwarp_view *view,
                      const double index[3])
{
    double unplaced[3];
    trc_matrix_apply(&volume->index_to_world, index, unplaced);
    bool inside = true;
    for (size_t axis = 0; axis < 3; axis++)
        inside &= index[axis] >= 0 && index[axis] <= volume->size[axis] - 1 &&
                  (!view->cropping || (unplaced[axis] >= view->crop[2 * axis] &&
                                       unplaced[axis] <= view->crop[2 * axis + 1]));
    return inside;
}

static double gradient_factor(const trc_volume *volume, const trc_shearwarp_view *view,
                              const ray *ray, const double index[3])
{
    if (view->gradient_opacity.count == 0)
        return 1;
    double gradient[3];
    find_gradient(volume, &ray->volume_to_index, index, gradient);
    return look_up(view->gradient_opacity, 1, 0, trc_normalize(gradient));
}

/* A point from which shadow and occlusion rays start. */
typedef struct lit_point {
    const trc_volume *volume;
    const trc_shearwarp_view *view;
    const ray *ray;
    double index[3];
} lit_point;

/* Marches half a voxel at a time along the world's unit `direction`, for at most `distance` before
 * the placement. Returns the fraction of light that passes. */
static double transmittance(const lit_point *from, const double direction[3], double distance)
{
    double step[3], unplaced[3], passed = 1;
    for (int axis = 0; axis < 3; axis++)
        step[axis] = trc_dot(from->ray->world_to_index.m[axis], direction);
    trc_normalize(step);
    for (int axis = 0; axis < 3; axis++)
        unplaced[axis] = trc_dot(from->volume->index_to_world.m[axis], step) / 2;
    const int *size = from->volume->size;
    double length = trc_normalize(unplaced),
           most = fmin(distance / length, 2.0 * (size[0] + size[1] + size[2]));
    for (int i = 0; i + 0.5 < most && passed > 1e-3; i++) {
        double index[3];
        for (int axis = 0; axis < 3; axis++)
            index[axis] = from->index[axis] + (i + 0.5) * step[axis] / 2;
        double value = is_inside(from->volume, from->view, index)
                           ? interpolate(from->volume, index, from->view->nearest)
                           : NAN;
        double opacity = isnan(value) ? 0 : look_up(from->view->opacity, 1, 0, value);
        if (opacity > 0)
            passed *=
                pow(1 - opacity, length / from->view->opacity_unit_distance *
                                     gradient_factor(from->volume, from->view, from->ray, index));
    }
    return passed;
}

/* Returns the mean transmittance of 256 rays over the hemisphere, weighted by the cosine. */
static double ambient_light(const lit_point *from, const double normal[3])
{
    enum { RAYS = 256 };
    double across[2][3], sum = 0;
    trc_cross(normal, (double[]){fabs(normal[0]) < 0.5, fabs(normal[0]) >= 0.5, 0}, across[0]);
    trc_normalize(across[0]);
    trc_cross(normal, across[0], across[1]);
    for (int i = 0; i < RAYS; i++) {
        double radius = sqrt((i + 0.5) / RAYS), angle = i * M_PI * (3 - sqrt(5)), direction[3];
        for (int axis = 0; axis < 3; axis++)
            direction[axis] =
                radius * (cos(angle) * across[0][axis] + sin(angle) * across[1][axis]) +
                sqrt(1 - radius * radius) * normal[axis];
        sum += transmittance(from, direction, from->view->occlusion_distance);
    }
    return sum / RAYS;
}

/* A surface is blurred over about this many voxels, and does not shade itself. */
static const double SURFACE_LAYER = 3.5;

static void find_index_normal(const ray *ray, const double normal[3], double in_index[3])
{
    const double(*m)[4] = ray->index_to_world.m;
    for (int axis = 0; axis < 3; axis++)
        in_index[axis] = m[0][axis] * normal[0] + m[1][axis] * normal[1] + m[2][axis] * normal[2];
    trc_normalize(in_index);
}

static double openness_of(lit_point from, const double normal[3])
{
    double off[3], amount = from.view->ambient_occlusion;
    find_index_normal(from.ray, normal, off);
    for (int axis = 0; axis < 3; axis++)
        from.index[axis] += SURFACE_LAYER * off[axis];
    return amount > 0 ? 1 - amount * (1 - ambient_light(&from, normal)) : 1;
}

/* The ray starts at the sample itself. It ignores what lies within SURFACE_LAYER of the surface,
 * for at most twice that distance. */
static double shadow_of(lit_point from, const double normal[3], const trc_light *light)
{
    double point[3], direction[3], step[3], across[3];
    trc_matrix_apply(&from.ray->index_to_world, from.index, point);
    for (int axis = 0; axis < 3; axis++)
        direction[axis] =
            light->position[axis] - (light->positional ? point : light->focal_point)[axis];
    for (int axis = 0; axis < 3; axis++)
        step[axis] = trc_dot(from.ray->world_to_index.m[axis], direction);
    trc_normalize(step);
    find_index_normal(from.ray, normal, across);
    double skipped = SURFACE_LAYER / fmax(trc_dot(step, across), 0.5);
    for (int axis = 0; axis < 3; axis++)
        from.index[axis] += trc_dot(step, across) > 0 ? skipped * step[axis] : 0;
    double distance = trc_normalize(direction);
    return from.view->shadows
               ? transmittance(&from, direction, light->positional ? distance : INFINITY)
               : 1;
}

static void shade(lit_point from, double normal[3], double color[3])
{
    const trc_shearwarp_view *view = from.view;
    const double *to_eye = from.ray->to_eye;
    double point[3];
    trc_matrix_apply(&from.ray->index_to_world, from.index, point);
    double side = trc_dot(normal, to_eye) < 0 ? -1 : 1;
    for (int axis = 0; axis < 3; axis++)
        normal[axis] *= side;
    double openness = openness_of(from, normal);
    const trc_material *material = &view->material;
    double lit[3];
    for (int i = 0; i < 3; i++)
        lit[i] = material->ambient[i] * color[i];
    for (int number = 0; number < view->light_count; number++) {
        const trc_light *light = &view->lights[number];
        double to_light[3], mirrored[3],
            strength = reference_falloff(light, point, to_light, &(double){0});
        double passed = shadow_of(from, normal, light);
        double incidence = trc_dot(normal, to_light);
        for (int i = 0; i < 3; i++)
            mirrored[i] = 2 * incidence * normal[i] - to_light[i];
        double highlight = pow(fmax(trc_dot(mirrored, to_eye), 0), material->shininess);
        for (int i = 0; i < 3; i++)
            lit[i] += strength * light->ambient[i] * material->ambient[i] * color[i] +
                      strength * passed * light->intensity * light->color[i] *
                          (material->diffuse[i] * fabs(incidence) * color[i] +
                           material->specular[i] * highlight);
    }
    for (int i = 0; i < 3; i++)
        color[i] = openness * lit[i];
}

static void composite(const trc_volume *volume, const trc_shearwarp_view *view, const ray *ray,
                      const double index[3], double value, double rgba[4])
{
    double opacity = isnan(value) ? 0 : look_up(view->opacity, 1, 0, value);
    if (opacity == 0)
        return;
    double thickness = ray->step_length / view->opacity_unit_distance, color[3], gradient[3];
    thickness *= gradient_factor(volume, view, ray, index);
    for (int channel = 0; channel < 3; channel++)
        color[channel] = look_up(view->color, 3, channel, value);
    if (view->shade) {
        find_gradient(volume, &ray->world_to_index, index, gradient);
        if (!(trc_normalize(gradient) > 1e-9))
            memcpy(gradient, ray->to_eye, sizeof gradient);
        shade((lit_point){volume, view, ray, {index[0], index[1], index[2]}}, gradient, color);
    }
    double gain = (1 - rgba[3]) * (1 - pow(1 - opacity, thickness));
    for (int channel = 0; channel < 3; channel++)
        rgba[channel] += gain * fmin(color[channel], 1);
    rgba[3] += gain;
}

void cast_ray(const trc_volume *volume, const trc_shearwarp_view *view, const trc_image *image,
              int x, int y, double rgba[4])
{
    ray ray = aim(volume, view, (2 * x + 1.0) / image->width - 1, (2 * y + 1.0) / image->height - 1,
                  view->depth ? view->depth[y * image->width + x] : 1);
    double greatest = -INFINITY, least = INFINITY, sum = 0;
    int count = 0;
    rgba[0] = rgba[1] = rgba[2] = rgba[3] = 0;
    for (int step = 0; step < ray.steps && rgba[3] < 1 - 1e-4; step++) {
        double index[3];
        for (int axis = 0; axis < 3; axis++)
            index[axis] = ray.start[axis] + step * ray.step[axis];
        double value = interpolate(volume, index, view->nearest);
        if (view->blend == TRC_BLEND_COMPOSITE) {
            composite(volume, view, &ray, index, value, rgba);
        } else if (!isnan(value)) {
            greatest = fmax(greatest, value);
            least = fmin(least, value);
            sum += value;
            count++;
        }
    }
    if (count > 0) {
        double value = view->blend == TRC_BLEND_MAXIMUM   ? greatest
                       : view->blend == TRC_BLEND_MINIMUM ? least
                                                          : sum / count;
        rgba[3] = look_up(view->opacity, 1, 0, value);
        for (int channel = 0; channel < 3; channel++)
            rgba[channel] = rgba[3] * look_up(view->color, 3, channel, value);
    }
    double behind = (1 - rgba[3]) * view->background[3];
    for (int channel = 0; channel < 4; channel++)
        rgba[channel] =
            fmin(rgba[channel] + behind * (channel < 3 ? view->background[channel] : 1), 1);
}

agreement compare_with_ray_caster(const trc_volume *volume, const trc_shearwarp_view *view,
                                  const trc_image *image, int stride)
{
    double squares[4] = {0}, covered = 0, pixels = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : squares[:4], covered, pixels)
    for (int y = 0; y < image->height; y += stride)
        /* The rows are staggered. Otherwise a vertical edge would count either `stride` times or
         * not at all. */
        for (int x = y / stride * 2 % stride; x < image->width; x += stride) {
            double expected[4];
            cast_ray(volume, view, image, x, y, expected);
            const uint8_t *actual = image->rgba + 4 * ((size_t)y * image->width + x);
            pixels++;
            if (actual[3] == 0 && expected[3] < 0.5 / 255)
                continue;
            covered++;
            for (int channel = 0; channel < 4; channel++)
                squares[channel] += pow(actual[channel] / 255.0 - expected[channel], 2);
        }
    double count = fmax(covered, 1);
    return (agreement){-10 * log10((squares[0] + squares[1] + squares[2]) / 3 / count),
                       -10 * log10(squares[3] / count), covered / pixels};
}
