/* Merges lights that shine from nearly the same place, as the bulbs of a surgical lamp do. If that
 * leaves too many, it keeps the groups that differ most, by farthest-point clustering (Gonzalez,
 * 1985). Each light keeps its own colour and shading, and takes only its shadows from its group. */
#include "shearwarp/shadows/light_volume.h"

/* Lights whose bearings are closer than this always share a group. It is about 6 degrees. */
static const double SAME_BEARING = 0.1;
/* A light that is over this many radii away counts as directional. */
static const double DISTANT = 1000;

typedef struct light_frame {
    const trc_shearwarp_view *view;
    trc_matrix to_world;
    double centre[3], radius; /* of the cells that are lit, in the world */
} light_frame;

/* Where a light is, in homogeneous coordinates of unit length, from the centre and in radii. The
 * last is 0 for a directional light. Distance between bearings measures how much two shadows
 * differ. */
typedef struct bearing {
    double at[4];
} bearing;

static bearing bearing_of(const light_frame *frame, int number)
{
    const trc_light *light = &frame->view->lights[number];
    bearing own = {{0, 0, 0, light->positional ? frame->radius : 0}};
    for (int axis = 0; axis < 3; axis++)
        own.at[axis] =
            light->position[axis] - (light->positional ? frame->centre : light->focal_point)[axis];
    double length = sqrt(trc_dot(own.at, own.at) + own.at[3] * own.at[3]);
    for (int i = 0; i < 4; i++)
        own.at[i] /= length;
    return own;
}

static double distance_between(bearing a, bearing b)
{
    return sqrt(fmax(2 - 2 * (trc_dot(a.at, b.at) + a.at[3] * b.at[3]), 0));
}

static double brightness_of(const trc_light *light)
{
    return light->intensity * (light->color[0] + light->color[1] + light->color[2]) + 1e-30;
}

/* Gives each light the nearest of `count` seeds. Returns the light that is worst served, by its
 * brightness times its distance from that seed, or -1 if all are near enough. */
static int assign_lights(const light_frame *frame, const bearing *seeds, int count,
                         trc_prepared_light *prepared)
{
    int worst = -1;
    double most = 0;
    for (int number = 0; number < frame->view->light_count; number++) {
        bearing own = bearing_of(frame, number);
        double least = 3; /* further than any two bearings are */
        for (int group = 0; group < count; group++)
            if (distance_between(own, seeds[group]) < least) {
                least = distance_between(own, seeds[group]);
                prepared[number].shadow_group = (uint8_t)group;
            }
        double loss = least * brightness_of(&frame->view->lights[number]);
        if (least > SAME_BEARING && loss > most)
            most = loss, worst = number;
    }
    return worst;
}

static trc_shadow_group group_at(const light_frame *frame, bearing sum)
{
    trc_matrix to_cells;
    trc_matrix_invert(&frame->to_world, &to_cells);
    trc_shadow_group group = {.positional = sum.at[3] * DISTANT > sqrt(trc_dot(sum.at, sum.at))};
    double world[3];
    for (int axis = 0; axis < 3; axis++)
        world[axis] = group.positional
                          ? frame->centre[axis] + frame->radius * sum.at[axis] / sum.at[3]
                          : sum.at[axis];
    for (int axis = 0; axis < 3; axis++)
        group.place[axis] =
            trc_dot(to_cells.m[axis], world) + (group.positional ? to_cells.m[axis][3] : 0);
    return group;
}

int trc_group_lights(const trc_light_volume *light, const trc_shearwarp_view *view,
                     const trc_lighting *lighting, trc_shadow_group groups[TRC_SHADOW_GROUPS])
{
    light_frame frame = {view, trc_matrix_multiply(&view->placement, &light->to_volume), {0}, 0};
    const double half[3] = {light->size[0] / 2.0, light->size[1] / 2.0, light->size[2] / 2.0};
    trc_matrix_apply(&frame.to_world, half, frame.centre);
    for (int axis = 0; axis < 3; axis++)
        frame.radius = hypot(frame.radius, trc_dot(frame.to_world.m[axis], half));
    trc_prepared_light *prepared = lighting->lights.data;
    bearing seeds[TRC_SHADOW_GROUPS], sums[TRC_SHADOW_GROUPS] = {0};
    int count = 0;
    for (int worst = 0;
         (worst = assign_lights(&frame, seeds, count, prepared)) >= 0 && count < TRC_SHADOW_GROUPS;)
        seeds[count++] = bearing_of(&frame, worst);
    for (int number = 0; number < view->light_count; number++)
        for (int i = 0; i < 4; i++)
            sums[prepared[number].shadow_group].at[i] +=
                bearing_of(&frame, number).at[i] * brightness_of(&view->lights[number]);
    for (int group = 0; group < count; group++)
        groups[group] = group_at(&frame, sums[group]);
    return count;
}
