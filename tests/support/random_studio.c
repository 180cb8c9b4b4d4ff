#include "support/random_studio.h"

#include <math.h>

/* Oblique, sheared, unequally scaled, and left-handed half of the time. */
static trc_matrix random_transform(uint64_t *seed, double distance)
{
    trc_matrix matrix = trc_matrix_identity();
    double axes[3][3];
    random_rotation(seed, axes);
    for (int column = 0; column < 3; column++) {
        double scale = uniform(seed, 0.6, 1.8) * (one_in(seed, 2) ? -1 : 1);
        for (int row = 0; row < 3; row++)
            matrix.m[row][column] = scale * (axes[column][row] + uniform(seed, -0.1, 0.1));
        matrix.m[column][3] = uniform(seed, -distance, distance);
    }
    return matrix;
}

void place_camera(studio *s, uint64_t *seed, const trc_volume *placed)
{
    double direction[3];
    random_direction(seed, direction);
    trc_camera camera = camera_towards(placed, direction, one_in(seed, 3));
    random_direction(seed, camera.view_up);
    if (one_in(seed, 3)) {
        double index[3];
        for (int axis = 0; axis < 3; axis++)
            index[axis] = uniform(seed, 0.1, 0.9) * placed->size[axis];
        trc_matrix_apply(&placed->index_to_world, index, camera.position);
        camera.view_angle = uniform(seed, 30, 140);
    }
    s->image.width = STUDIO_SIDE - random_below(seed, 30);
    workload_aim(&s->work, &s->volume, &camera, (double)s->image.width / s->image.height);
}

static void add_lights(studio *s, uint64_t *seed)
{
    static trc_light lights[3];
    const trc_camera *camera = &s->work.camera;
    for (int i = 0; i < 3; i++) {
        trc_light *light = &lights[i];
        *light = (trc_light){.intensity = 0.6,
                             .positional = one_in(seed, 2),
                             .cone_angle = one_in(seed, 2) ? 70 : 90,
                             .exponent = uniform(seed, 0, 8),
                             .attenuation = {0.5, 0.002, 2e-5}};
        random_direction(seed, light->position);
        for (int axis = 0; axis < 3; axis++) {
            light->color[axis] = uniform(seed, 0, 1);
            light->focal_point[axis] = camera->focal_point[axis];
            light->position[axis] = light->position[axis] * 90 + light->focal_point[axis];
        }
    }
    s->work.view.lights = lights;
    s->work.view.light_count = random_below(seed, 4);
    s->work.view.material.shininess = uniform(seed, 1, 30);
}

/* A tilted plane through the middle of the volume. */
void add_surface(studio *s, uint64_t *seed)
{
    static float depth[STUDIO_SIDE * STUDIO_SIDE];
    const trc_matrix *to_clip = &s->work.view.world_to_clip;
    const double *middle = s->work.camera.focal_point;
    double z = (trc_dot(to_clip->m[2], middle) + to_clip->m[2][3]) /
               (trc_dot(to_clip->m[3], middle) + to_clip->m[3][3]);
    double tilt = uniform(seed, -0.5, 0.5);
    for (int i = 0; i < s->image.width * s->image.height; i++)
        depth[i] =
            (float)(1 - (1 - z) / 2 *
                            (1 + tilt * ((double)(i % s->image.width) / s->image.width - 0.5)));
    s->work.view.depth = depth;
}

studio *random_scene(uint64_t seed)
{
    static const double gradients[] = {0, 0.1, 80, 0.3, 200, 1};
    studio *s = studio_open(20 + random_below(&seed, 20), 24, 27);
    trc_shearwarp_view *view = &s->work.view;
    studio_fill_with_lumps(s, seed, one_in(&seed, 2));
    s->volume.index_to_world = random_transform(&seed, 1e4);
    s->volume.cell_data = one_in(&seed, 3);
    view->blend = one_in(&seed, 3) ? 1 + random_below(&seed, 3) : TRC_BLEND_COMPOSITE;
    if (view->blend != TRC_BLEND_COMPOSITE) {
        s->work.opacity[2][1] = 0.7;
        s->work.opacity[3][1] = 0.6;
        s->work.opacity[1][1] = view->blend == TRC_BLEND_MAXIMUM ? 0 : 0.5;
    }
    view->shade = !one_in(&seed, 4);
    view->nearest = one_in(&seed, 6);
    view->opacity_unit_distance = uniform(&seed, 1, 4);
    view->gradient_opacity = (trc_map){gradients, one_in(&seed, 4) ? 3 : 0};
    view->cropping = one_in(&seed, 4);
    trc_volume_bounds(&s->volume, view->crop);
    for (int side = 0; side < 6; side++)
        view->crop[side] += (view->crop[side ^ 1] - view->crop[side]) * uniform(&seed, 0, 0.3);
    if (one_in(&seed, 3))
        view->placement = random_transform(&seed, 100);
    trc_volume placed = s->volume;
    placed.index_to_world = trc_matrix_multiply(&view->placement, &s->volume.index_to_world);
    place_camera(s, &seed, &placed);
    if (one_in(&seed, 2))
        add_lights(s, &seed);
    if (one_in(&seed, 4))
        add_surface(s, &seed);
    return s;
}
