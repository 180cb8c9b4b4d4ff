#include "lighting/rigs.h"

#include "base/geometry.h"

#include <math.h>
#include <string.h>

/* The object's bounding sphere, and the axes along which a rig is laid out. */
typedef struct rig_frame {
    double centre[3], radius;
    double right[3], up[3], front[3]; /* unit vectors as seen from the eye */
} rig_frame;

static rig_frame make_frame(const double bounds[6], const double eye[3])
{
    rig_frame frame;
    double half[3];
    for (size_t axis = 0; axis < 3; axis++) {
        half[axis] = (bounds[2 * axis + 1] - bounds[2 * axis]) / 2;
        frame.centre[axis] = bounds[2 * axis] + half[axis];
        frame.front[axis] = eye[axis] - frame.centre[axis];
    }
    frame.radius = trc_normalize(half);
    if (frame.radius == 0)
        frame.radius = fmax(1, 1e-6 * sqrt(trc_dot(frame.centre, frame.centre)));
    if (trc_normalize(frame.front) == 0)
        frame.front[2] = 1;
    /* Up is +z, towards a patient's head. For a view along z it is +y, as in ParaView. */
    bool along_z = fabs(frame.front[2]) > 0.8;
    trc_cross((double[]){0, along_z, !along_z}, frame.front, frame.right);
    trc_normalize(frame.right);
    trc_cross(frame.front, frame.right, frame.up);
    return frame;
}

/* Returns a directional light aimed at the centre, from an offset in radii of the bounding
 * sphere. */
static trc_light aim(const rig_frame *frame, double right, double up, double front,
                     double intensity)
{
    trc_light light = trc_light_default();
    light.intensity = intensity;
    for (int axis = 0; axis < 3; axis++) {
        light.focal_point[axis] = frame->centre[axis];
        light.position[axis] = frame->centre[axis] +
                               frame->radius * (right * frame->right[axis] + up * frame->up[axis] +
                                                front * frame->front[axis]);
    }
    return light;
}

/* Makes one central spot light and rings of six and twelve, whose beams overlap in a soft-edged
 * pool. */
static void make_surgical_lamp(const rig_frame *frame, trc_light *lights)
{
    const double height = 3;
    for (int i = 0; i < TRC_MOST_RIG_LIGHTS; i++) {
        double ring = i == 0 ? 0 : i <= 6 ? 0.4 : 0.8;
        double angle = (i <= 6 ? 60 * i : 30 * i + 15) * TRC_RADIANS_PER_DEGREE;
        trc_light *light = &lights[i];
        *light =
            aim(frame, ring * cos(angle), ring * sin(angle), height, 1.0 / TRC_MOST_RIG_LIGHTS);
        light->positional = true;
        light->cone_angle = 30;
        light->exponent = 40;
        light->color[1] = 0.98;
        light->color[2] = 0.94;
        /* The attenuation is half constant and half quadratic, and is about 1 at the object's near
         * side. */
        light->attenuation[0] = 0.5;
        light->attenuation[2] = fmin(0.5 / pow((height - 0.5) * frame->radius, 2), 1e10);
    }
}

trc_status trc_rig_make(trc_rig rig, const double bounds[6], const double eye[3],
                        trc_light lights[TRC_MOST_RIG_LIGHTS], int *count, trc_error *error)
{
    if (!trc_all_finite(bounds, 6) || !trc_all_finite(eye, 3))
        return trc_fail(
            error, TRC_INVALID,
            "A rig needs the eye and the surface to be finite. Check them, or give lights.");
    rig_frame frame = make_frame(bounds, eye);
    switch (rig) {
    case TRC_RIG_THREE_POINT:
        lights[0] = aim(&frame, -0.55, 0.55, 1, 0.85);
        lights[1] = aim(&frame, 0.9, -0.15, 1, 0.35);
        lights[2] = aim(&frame, 0.5, 0.7, -1, 0.5);
        *count = 3;
        return TRC_OK;
    case TRC_RIG_HEADLIGHT:
        lights[0] = trc_light_default();
        memcpy(lights[0].position, eye, sizeof lights[0].position);
        lights[0].positional = true;
        lights[0].cone_angle = 180;
        *count = 1;
        return TRC_OK;
    case TRC_RIG_SURGICAL_LAMP:
        make_surgical_lamp(&frame, lights);
        *count = TRC_MOST_RIG_LIGHTS;
        return TRC_OK;
    }
    return trc_fail(error, TRC_INVALID, "There is no rig %d. Choose one from the list.", (int)rig);
}
