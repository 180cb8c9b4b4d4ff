#include "shearwarp/distribute/partition_planes.h"

#include <math.h>

/* Thicknesses in voxels. The ghost layer is composited in front of a rank's part, and the halo is
 * stored all around it. The halo has to reach past the ghost layer, because a slab extends half a
 * voxel from its midpoint, and its gradients two voxels more. */
enum { GHOST_LAYER = 3, HALO = GHOST_LAYER + 3 };

trc_box trc_needed_voxels(const trc_volume *geometry, const trc_sharing *sharing, int rank)
{
    trc_share share = trc_share_of(sharing, rank);
    trc_cuboid indices = trc_share_indices(sharing, &share);
    trc_box box = {0};
    for (int axis = 0; axis < 3 && share.count; axis++) {
        int size = geometry->size[axis];
        box.low[axis] = (int)fmin(fmax(indices.low[axis] - HALO, 0), size) / TRC_MINMAX_BRICK *
                        TRC_MINMAX_BRICK;
        box.high[axis] = (int)fmin(fmax(indices.high[axis] + HALO + 1, 0), size);
    }
    return trc_box_is_empty(box) ? (trc_box){0} : box;
}

/* Returns the signed distance above a plane of the partition, in voxels, as a function of face
 * coordinates. */
static trc_linear_form height_above(const trc_cubemap_face *face, const trc_sharing *sharing,
                                    int axis, double position)
{
    trc_matrix to_index = trc_cubemap_face_to_index(face);
    trc_matrix to_frame = trc_matrix_multiply(&sharing->index_to_frame, &to_index);
    double *row = to_frame.m[axis];
    row[3] -= position;
    return trc_linear_form_of(row, 1 / sqrt(trc_dot(row, row)));
}

bool trc_lower_is_nearer(const trc_cubemap_face *face, const trc_sharing *sharing, int axis,
                         double position)
{
    trc_linear_form height = height_above(face, sharing, axis, position);
    const trc_shear *u = &face->shear[0], *v = &face->shear[1];
    /* Follow one ray back to the eye, which is at t = -1 / `convergence`. Its height there is
     * `at_zero` - `rate` / `convergence`. The test is multiplied through by `convergence`, which is
     * zero in a parallel view. */
    double at_zero = (double)height.u * u->start + (double)height.v * v->start + height.constant;
    double rate = (double)height.u * u->slope + (double)height.v * v->slope + height.t;
    double convergence = (double)u->divergence / u->spacing;
    return at_zero * convergence < rate;
}

static bool comes_before(const int *order, int first, int second)
{
    while (*order != first && *order != second)
        order++;
    return *order != second;
}

/* Returns the rank just beyond the middle of one side of the box `space`. */
static int find_neighbour(const trc_sharing *sharing, const trc_cuboid *space, int axis, int side)
{
    double point[3];
    for (int i = 0; i < 3; i++)
        point[i] = (space->low[i] + space->high[i]) / 2;
    point[axis] = side ? space->high[axis] : nextafter(space->low[axis], -INFINITY);
    return trc_rank_at(sharing, point);
}

/* Adds a plane for each side of the rank's part that has a neighbour. `order` is NULL, or lists the
 * ranks from front to back to ask for the ghost layer. A plane whose neighbour is in front then
 * moves outwards. Its old position becomes an exit, where rays pass into the rank's own part. */
static void add_partition_planes(trc_cubemap_face *face, const trc_sharing *sharing,
                                 const trc_share *share, const int *order)
{
    const trc_cuboid *own = &share->space, *whole = &sharing->whole.space;
    for (int axis = 0; axis < 3; axis++)
        for (int side = 0; side < 2; side++) {
            double position = side ? own->high[axis] : own->low[axis];
            if (position == (side ? whole->high[axis] : whole->low[axis]))
                continue;
            trc_partition_plane plane = {height_above(face, sharing, axis, position), !side};
            if (order &&
                comes_before(order, find_neighbour(sharing, own, axis, side), share->first)) {
                face->ghost_exits[face->ghost_exit_count++] = plane;
                plane.height.constant += side ? -GHOST_LAYER : GHOST_LAYER;
            }
            face->partition_planes[face->partition_plane_count++] = plane;
        }
}

/* Shrinks the face's polygon of rays along `axis`, to leave out those that miss the box of its
 * slabs and its shear's range. Two rays are kept to spare on either side. It does nothing if the
 * box reaches the eye, where the rays meet. */
static void clip_rays(trc_cubemap_face *face, int axis)
{
    const trc_shear *shear = &face->shear[axis];
    double ends[2] = {INFINITY, -INFINITY};
    for (int corner = 0; corner < 4; corner++) {
        double t = corner & 1 ? face->end_slab : face->first_slab;
        double spacing = shear->spacing + t * shear->divergence;
        if (!(spacing > 1e-3 * shear->spacing))
            return;
        double position = corner & 2 ? shear->high : shear->low;
        double ray = (position - shear->start - t * shear->slope) / spacing;
        ends[0] = fmin(ends[0], ray);
        ends[1] = fmax(ends[1], ray);
    }
    trc_polygon_clip(&face->rays, (double[]){!axis, axis, 2 - ends[0]});
    trc_polygon_clip(&face->rays, (double[]){-!axis, -axis, 2 + ends[1]});
}

trc_cubemap_face trc_confine_face(const trc_cubemap_face *face, const trc_sharing *sharing,
                                  int rank, const trc_voxels *voxels, const int *order)
{
    trc_cubemap_face own = *face;
    trc_share share = trc_share_of(sharing, rank);
    add_partition_planes(&own, sharing, &share, order);
    trc_cuboid indices = trc_share_indices(sharing, &share);
    /* The rank's box along u, v and the slices. A grid coordinate is a voxel index plus one. */
    double grid[3][2], margin = 1 + (order ? GHOST_LAYER : 0);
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
