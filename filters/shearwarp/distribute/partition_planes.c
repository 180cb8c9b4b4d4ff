#include "shearwarp/distribute/partition_planes.h"

#include <math.h>

/* In voxels. A slab reaches half a voxel from its middle, and its samples two more. */
enum { SHIELD = 3, HALO = SHIELD + 3 };

trc_box trc_needed_voxels(const trc_volume *geometry, const trc_sharing *sharing, int rank)
{
    trc_share share = trc_share_of(sharing, rank);
    trc_cuboid indices = trc_share_indices(sharing, &share);
    trc_box box = {0};
    for (int axis = 0; axis < 3 && share.count; axis++) {
        int size = geometry->size[axis];
        box.low[axis] = (int)fmin(fmax(indices.low[axis] - HALO, 0), size) / TRC_BRICK * TRC_BRICK;
        box.high[axis] = (int)fmin(fmax(indices.high[axis] + HALO + 1, 0), size);
    }
    return trc_box_is_empty(box) ? (trc_box){0} : box;
}

/* How far above the plane a point of the face lies, in voxels. */
static trc_linear height_above(const trc_face *face, const trc_sharing *sharing, int axis,
                               double place)
{
    trc_matrix to_index = trc_face_to_index(face);
    trc_matrix to_frame = trc_matrix_multiply(&sharing->index_to_frame, &to_index);
    double *row = to_frame.m[axis];
    row[3] -= place;
    return trc_linear_of(row, 1 / sqrt(trc_dot(row, row)));
}

bool trc_lower_is_nearer(const trc_face *face, const trc_sharing *sharing, int axis, double place)
{
    trc_linear height = height_above(face, sharing, axis, place);
    const trc_shear *u = &face->shear[0], *v = &face->shear[1];
    /* Follow one ray back to the eye, where its height is `at_zero` - `rate` / `nearness`. */
    double at_zero = (double)height.u * u->start + (double)height.v * v->start + height.constant;
    double rate = (double)height.u * u->slope + (double)height.v * v->slope + height.t;
    double nearness = (double)u->fanning / u->spacing;
    return at_zero * nearness < rate;
}

static bool comes_before(const int *order, int first, int second)
{
    while (*order != first && *order != second)
        order++;
    return *order != second;
}

static int find_neighbour(const trc_sharing *sharing, const trc_cuboid *space, int axis, int side)
{
    double point[3];
    for (int i = 0; i < 3; i++)
        point[i] = (space->low[i] + space->high[i]) / 2;
    point[axis] = side ? space->high[axis] : nextafter(space->low[axis], -INFINITY);
    return trc_rank_at(sharing, point);
}

static void add_borders(trc_face *face, const trc_sharing *sharing, const trc_share *share,
                        const int *order)
{
    const trc_cuboid *own = &share->space, *whole = &sharing->whole.space;
    for (int axis = 0; axis < 3; axis++)
        for (int side = 0; side < 2; side++) {
            double place = side ? own->high[axis] : own->low[axis];
            if (place == (side ? whole->high[axis] : whole->low[axis]))
                continue;
            trc_border border = {height_above(face, sharing, axis, place), !side};
            if (order &&
                comes_before(order, find_neighbour(sharing, own, axis, side), share->first)) {
                face->goals[face->goal_count++] = border;
                border.height.constant += side ? -SHIELD : SHIELD;
            }
            face->borders[face->border_count++] = border;
        }
}

/* Drops the rays that pass wide of the face's box. */
static void clip_rays(trc_face *face, int axis)
{
    const trc_shear *shear = &face->shear[axis];
    double ends[2] = {INFINITY, -INFINITY};
    for (int corner = 0; corner < 4; corner++) {
        double t = corner & 1 ? face->end_slab : face->first_slab;
        double spacing = shear->spacing + t * shear->fanning;
        if (!(spacing > 1e-3 * shear->spacing))
            return;
        double place = corner & 2 ? shear->high : shear->low;
        double ray = (place - shear->start - t * shear->slope) / spacing;
        ends[0] = fmin(ends[0], ray);
        ends[1] = fmax(ends[1], ray);
    }
    trc_polygon_clip(&face->rays, (double[]){!axis, axis, 2 - ends[0]});
    trc_polygon_clip(&face->rays, (double[]){-!axis, -axis, 2 + ends[1]});
}

trc_face trc_confine_face(const trc_face *face, const trc_sharing *sharing, int rank,
                          const trc_voxels *voxels, const int *order)
{
    trc_face own = *face;
    trc_share share = trc_share_of(sharing, rank);
    add_borders(&own, sharing, &share, order);
    trc_cuboid indices = trc_share_indices(sharing, &share);
    double grid[3][2], margin = 1 + (order ? SHIELD : 0);
    for (int i = 0; i < 3; i++) {
        grid[i][0] = indices.low[face->axes[i]] + 1 - margin;
        grid[i][1] = indices.high[face->axes[i]] + 1 + margin;
    }
    double near = face->direction * (grid[2][face->direction < 0] - face->far_slice);
    double far = face->direction * (grid[2][face->direction > 0] - face->far_slice);
    own.first_slab = (int)fmax(floor(near), face->first_slab);
    own.end_slab = (int)fmin(ceil(far), face->end_slab);
    own.far_slice -= voxels->first[face->axes[2]];
    for (int i = 0; i < 2; i++) {
        own.shear[i].low = fmaxf(own.shear[i].low, (float)grid[i][0]);
        own.shear[i].high = fminf(own.shear[i].high, (float)grid[i][1]);
        own.shear[i].first_voxel = (float)voxels->first[face->axes[i]];
        clip_rays(&own, i);
    }
    if (voxels->size[0] == 0)
        own.rays.count = 0;
    return own;
}
