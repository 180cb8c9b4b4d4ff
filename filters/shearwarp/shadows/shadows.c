/* Lays out the rays of each group of lights, and sweeps the groups that have changed. */
#include "shearwarp/shadows/sweep.h"

/* A face has this many spare rays on each side. */
enum { SPARE_RAYS = 2 };

static trc_light_face start_face(trc_box box, int axis, int direction)
{
    return (trc_light_face){.axes = {axis == 0, axis == 2 ? 1 : 2, axis},
                            .last = direction > 0 ? box.high[axis] - 1 : box.low[axis],
                            .direction = direction,
                            .slices = box.high[axis] - box.low[axis]};
}

/* `towards` is the direction to the light. */
static trc_light_face parallel_face(trc_box box, const double towards[3])
{
    int axis = fabs(towards[1]) > fabs(towards[0]);
    axis = fabs(towards[2]) > fabs(towards[axis]) ? 2 : axis;
    trc_light_face face = start_face(box, axis, towards[axis] > 0 ? -1 : 1);
    for (int i = 0; i < 2; i++) {
        int across = face.axes[i];
        face.slope[i] = towards[axis] != 0 ? towards[across] / fabs(towards[axis]) : 0;
        double drift = face.slope[i] * (face.slices - 1);
        face.start[i] = -ceil(fmax(drift, 0)) - SPARE_RAYS;
        face.rays[i] = box.high[across] - box.low[across] + (int)ceil(fabs(drift)) + 2 * SPARE_RAYS;
    }
    return face;
}

/* Fits a face's rays to the part of the box that it sees from `lamp`. Returns false if there is
 * none. */
static bool aim_face(trc_box box, const double lamp[3], trc_light_face *face)
{
    const double depth = face->direction * (face->last - lamp[face->axes[2]]);
    if (!(depth > 0.25))
        return false;
    face->slices = (int)fmin(ceil(depth - 0.25), face->slices);
    face->convergence = 1 / depth;
    const double nearest =
        1 - (face->slices - 1) / depth; /* the rays' spacing on the first slice */
    for (int i = 0; i < 2; i++) {
        int across = face->axes[i];
        double low = box.low[across] - lamp[across], high = box.high[across] - 1 - lamp[across];
        double first = fmax(fmin(low, low / nearest), -depth),
               last = fmin(fmax(high, high / nearest), depth);
        if (first > last)
            return false;
        face->start[i] = first - SPARE_RAYS - low;
        face->slope[i] = (SPARE_RAYS - first) / depth;
        face->rays[i] = (int)ceil(last - first) + 1 + 2 * SPARE_RAYS;
    }
    return true;
}

static int find_faces(trc_box box, const trc_shadow_group *group, trc_light_face faces[6])
{
    if (!group->positional) {
        faces[0] = parallel_face(box, group->place);
        return 1;
    }
    int count = 0;
    for (int side = 0; side < 6; side++) {
        faces[count] = start_face(box, side / 2, side % 2 ? 1 : -1);
        count += aim_face(box, group->place, &faces[count]);
    }
    return count;
}

static bool are_same(const trc_shadow_group *a, const trc_shadow_group *b)
{
    return a->positional == b->positional && a->place[0] == b->place[0] &&
           a->place[1] == b->place[1] && a->place[2] == b->place[2];
}

trc_status trc_cast_shadows(trc_light_volume *light, const trc_shearwarp_view *view,
                            const trc_lighting *lighting, trc_simd simd, trc_error *error)
{
    trc_shadow_group groups[TRC_SHADOW_GROUPS];
    int count = trc_box_is_empty(light->box) ? 0 : trc_group_lights(light, view, lighting, groups);
    trc_sweep_job job = {.light = light};
    size_t starts[TRC_SHADOW_GROUPS + 1] = {0};
    for (int group = 0; group < count; group++) {
        if (group >= light->group_count || !are_same(&groups[group], &light->groups[group]))
            job.face_counts[group] = find_faces(light->box, &groups[group], job.faces[group]);
        starts[group + 1] = starts[group];
        for (int i = 0; i < job.face_counts[group]; i++) {
            size_t end = starts[group] + trc_sweep_floats(light, &job.faces[group][i]);
            starts[group + 1] = end > starts[group + 1] ? end : starts[group + 1];
        }
    }
    if (starts[count] == 0)
        return TRC_OK;
    TRC_TRY(
        trc_buffer_reserve(&light->scratch, starts[count], sizeof(float), "the shadows", error));
    for (int group = 0; group < count; group++) {
        job.memory[group] = (float *)light->scratch.data + starts[group];
        light->groups[group] = groups[group];
    }
    light->group_count = count;
    light->version++;
    return trc_for_each(count, TRC_DISPATCH(trc_sweep_light, simd), &job, (trc_progress){0}, error);
}
