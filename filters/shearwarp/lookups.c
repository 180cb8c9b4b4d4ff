#include "shearwarp/lookups.h"

/* `to_index` takes the grid's indices to the volume's, and `box` holds those that may be read. */
static trc_grid_mapping map_grid(const trc_shearwarp *renderer, const trc_frame *frame,
                                 const trc_matrix *to_index, const int size[3], trc_box box)
{
    /* An axis with one entry steps by 0, so that the second of a pair stays within the grid. */
    trc_grid_mapping grid = {
        .steps = {size[1] > 1 ? size[0] : 0, size[2] > 1 ? size[0] * size[1] : 0}};
    trc_matrix from_index;
    trc_matrix_invert(to_index, &from_index);
    const trc_matrix face_to_index = trc_cubemap_face_to_index(frame->face);
    const trc_matrix from_face = trc_matrix_multiply(&from_index, &face_to_index);
    trc_matrix to_world = trc_matrix_multiply(&renderer->geometry.index_to_world, to_index);
    to_world = trc_matrix_multiply(&frame->view->placement, &to_world);
    const double scale = 1 / sqrt(trc_dot(to_world.m[0], to_world.m[0]));
    for (int axis = 0; axis < 3; axis++) {
        grid.low[axis] = (float)box.low[axis];
        grid.high[axis] = (float)fmax(box.high[axis] - 1.01, box.low[axis]);
        grid.origin[axis] = (float)from_face.m[axis][3];
        for (int i = 0; i < 3; i++) {
            grid.from_face[axis][i] = (float)from_face.m[axis][i];
            grid.normal_from_world[axis][i] = (float)(to_world.m[i][axis] * scale);
        }
    }
    return grid;
}

static trc_light_lookup describe_light(const trc_shearwarp *renderer, const trc_frame *frame)
{
    const trc_light_volume *light = &renderer->light_volume;
    if (!trc_needs_light_volume(frame->view) || trc_box_is_empty(light->box))
        return (trc_light_lookup){0};
    const trc_shadow_group *key = &light->groups[0];
    return (trc_light_lookup){
        light->cells.data,
        trc_box_count(trc_box_of_size(light->size)),
        light->version,
        map_grid(renderer, frame, &light->to_index, light->size, light->box),
        (float)frame->view->ambient_occlusion,
        frame->view->shadows ? light->group_count : 0,
        {(float)key->place[0], (float)key->place[1], (float)key->place[2], key->positional}};
}

static trc_label_lookup describe_labels(const trc_shearwarp *renderer, const trc_frame *frame)
{
    const trc_labels *labels = &renderer->labels;
    if (!labels->bytes.data || trc_box_is_empty(labels->box) ||
        frame->view->label_colors.count + frame->view->label_opacity.count == 0)
        return (trc_label_lookup){0};
    const trc_box box = trc_box_shift(labels->box, labels->box.low, -1);
    trc_matrix to_index = trc_matrix_identity();
    for (int axis = 0; axis < 3; axis++)
        to_index.m[axis][3] = labels->box.low[axis];
    return (trc_label_lookup){labels->bytes.data, trc_labels_size(labels), labels->version,
                              labels->styles, map_grid(renderer, frame, &to_index, box.high, box)};
}

static trc_overlay_lookup describe_overlay(const trc_shearwarp *renderer, const trc_frame *frame)
{
    const trc_overlay_field *field = trc_drawn_overlay(renderer, frame->view);
    if (!field || renderer->voxels.size[0] == 0)
        return (trc_overlay_lookup){0};
    trc_matrix to_index = trc_matrix_identity(), from_world;
    for (int axis = 0; axis < 3; axis++)
        to_index.m[axis][3] = renderer->voxels.first[axis] - 1;
    const trc_box own = trc_box_shift(trc_box_of_size(renderer->voxels.size), (int[]){1, 1, 1}, 1);
    trc_overlay_lookup lookup = {field->levels.data,
                                 field->labels.data,
                                 field->styles.items,
                                 trc_overlay_field_size(field),
                                 (int)field->styles.count,
                                 field->version,
                                 .grid =
                                     map_grid(renderer, frame, &to_index, field->grid.high, own)};
    const trc_matrix *to_volume = &renderer->geometry.index_to_world;
    const trc_matrix to_world = trc_matrix_multiply(&frame->view->placement, to_volume),
                     face_to_index = trc_cubemap_face_to_index(frame->face),
                     face_to_volume = trc_matrix_multiply(to_volume, &face_to_index);
    trc_matrix_invert(&to_world, &from_world);
    const double scale = 1 / sqrt(trc_dot(from_world.m[0], from_world.m[0]));
    for (int i = 0; i < 9; i++) {
        lookup.gradient_to_world[i / 3][i % 3] = (float)(from_world.m[i % 3][i / 3] * scale);
        lookup.face_to_volume[i / 3][i % 3] = (float)face_to_volume.m[i / 3][i % 3];
    }
    return lookup;
}

void trc_describe_lookups(const trc_shearwarp *renderer, trc_frame *frame)
{
    frame->light = describe_light(renderer, frame);
    frame->labels = describe_labels(renderer, frame);
    frame->overlay = describe_overlay(renderer, frame);
}
