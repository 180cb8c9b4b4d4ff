#include "shearwarp/factorize/factorize.h"

#include "shearwarp/factorize/clip_planes.h"

#include <math.h>

/* A projective map from pixels to a plane, or back. */
typedef struct homography {
    double m[3][3];
} homography;

/* The camera, in the coordinates of one face. */
typedef struct projection {
    trc_matrix to_clip, from_clip;
    double eye;             /* the eye's t; minus infinity for a parallel camera */
    homography to_slice;    /* from pixels to (u, v) at t = 0 */
    homography to_pixels;   /* the inverse */
    double direction[3][3]; /* from a pixel to the direction of its ray */
} projection;

/* Returns false if the viewing transform cannot be inverted. */
static bool project(const trc_shearwarp_scene *scene, const trc_matrix *to_world, projection *p)
{
    p->to_clip = trc_matrix_multiply(&scene->view->world_to_clip, to_world);
    if (!trc_matrix_invert(&p->to_clip, &p->from_clip))
        return false;
    /* In homogeneous face coordinates, `eye` is where all rays meet, and `point` maps a pixel to
     * another point on its ray. */
    double eye[4], point[4][3], half[2] = {scene->width / 2.0, scene->height / 2.0};
    for (int i = 0; i < 4; i++) {
        const double *row = p->from_clip.m[i];
        eye[i] = row[2];
        point[i][0] = row[0] / half[0];
        point[i][1] = row[1] / half[1];
        point[i][2] = row[3] - row[0] - row[1];
    }
    p->eye = eye[3] == 0 ? -INFINITY : eye[2] / eye[3];
    static const int in_slice[3] = {0, 1, 3};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            int row = in_slice[i], column = in_slice[j];
            p->direction[i][j] = eye[i] * point[3][j] - point[i][j] * eye[3];
            p->to_slice.m[i][j] = point[row][j] * eye[2] - eye[row] * point[2][j];
            double w = p->to_clip.m[3][column];
            p->to_pixels.m[i][j] = i < 2 ? (p->to_clip.m[i][column] + w) * half[i] : w;
        }
    return true;
}

/* Applies a homography to `point`, and returns the homogeneous weight that it divided by. */
static double map_point(const homography *transform, const double point[2], double result[2])
{
    double from[3] = {point[0], point[1], 1}, weight = trc_dot(transform->m[2], from);
    for (int axis = 0; axis < 2; axis++)
        result[axis] = trc_dot(transform->m[axis], from) / weight;
    return weight;
}

/* Keeps the pixels where scale * first + other_scale * second is not negative. */
static void clip_by_sum(trc_polygon *pixels, double scale, const double first[3],
                        double other_scale, const double second[3])
{
    double line[3];
    for (int i = 0; i < 3; i++)
        line[i] = scale * first[i] + other_scale * second[i];
    trc_polygon_clip(pixels, line);
}

/* Finds the polygon of pixels whose rays belong to the face and may meet the visible box. */
static void find_pixels(const trc_shearwarp_scene *scene, const projection *p,
                        trc_cubemap_face *face)
{
    double width = scene->width, height = scene->height;
    face->pixels = (trc_polygon){{{0, 0}, {width, 0}, {width, height}, {0, height}}, 4};
    for (int axis = 0; axis < 2; axis++)
        for (int side = -1; side <= 1; side += 2) {
            /* Keep the rays within 45 degrees of the face's axis. The weights differ slightly from
             * axis to axis, so that a view at exactly 45 degrees is not drawn twice. */
            clip_by_sum(&face->pixels, 1 + face->axes[2] / 999.0, p->direction[2],
                        side * (1 + face->axes[axis] / 999.0), p->direction[axis]);

            /* Keep the rays that are inside this side of the box on its first or its last slice. */
            double edge = side < 0 ? face->shear[axis].low : face->shear[axis].high;
            double outermost = -INFINITY, eye[3];
            for (int i = 0; i < 3; i++)
                eye[i] = p->from_clip.m[i ? i + 1 : axis][2];
            double slope = (eye[0] - edge * eye[2]) / eye[1];
            int ends[2] = {face->first_slab, face->end_slab};
            for (int end = 0; end < 2; end++) {
                double shrink = fmax(1 - ends[end] / p->eye, 1e-9);
                outermost = fmax(outermost, side * (edge - slope * ends[end] / shrink));
            }
            clip_by_sum(&face->pixels, outermost, p->to_slice.m[2], -side, p->to_slice.m[axis]);
        }
}

/* Returns how many pixels a voxel of the far slice covers along `axis`. That is the mean over the
 * polygon's corners, unless one corner is magnified far more. */
static double magnification(const projection *p, const trc_polygon *pixels, int axis)
{
    double mean = 0, greatest = 0;
    const double(*m)[3] = p->to_pixels.m;
    for (int i = 0; i < pixels->count; i++) {
        const double *pixel = pixels->corners[i];
        double position[3] = {0, 0, 1};
        map_point(&p->to_slice, pixel, position);
        double scale =
            hypot(m[0][axis] - pixel[0] * m[2][axis], m[1][axis] - pixel[1] * m[2][axis]) /
            trc_dot(m[2], position);
        mean += scale / pixels->count;
        greatest = fmax(greatest, scale);
    }
    return fmax(mean, greatest / 1.3);
}

/* Returns the greatest spacing of rays that is allowed. Like all spacings here, it is in voxels of
 * the far slice. */
static double widest_spacing(const trc_shearwarp_view *view, const projection *p)
{
    /* The rays of a tile must stay together even if the picture has only a few pixels. */
    return fmin(view->quality == TRC_QUALITY_STILL ? 1 : 1.3, -p->eye / TRC_SHEAR_TILE_WIDTH);
}

/* Returns the wanted distance between rays, in pixels. Classification creates detail as fine as the
 * voxels, which takes about three rays a voxel to resolve. When zoomed far in or out, the size of a
 * pixel decides instead. */
static double ray_distance(const trc_shearwarp_view *view, double pixels_per_voxel)
{
    return view->quality == TRC_QUALITY_STILL ? fmin(fmax(pixels_per_voxel / 3.2, 0.65), 1.4) : 2.5;
}

/* Sets the spacing of the rays along u and v, which have to cover `spans` voxels. Returns how many
 * pixels a voxel covers in the middle of the volume. */
static double choose_spacing(const trc_shearwarp_scene *scene, const projection *p,
                             const trc_cubemap_face *face, const double spans[2], double spacing[2])
{
    double widest = widest_spacing(scene->view, p), zoom = 0;
    for (int axis = 0; axis < 2; axis++) {
        double pixels_per_voxel = magnification(p, &face->pixels, axis);
        spacing[axis] =
            fmin(ray_distance(scene->view, pixels_per_voxel) / pixels_per_voxel, widest);
        zoom = fmax(zoom, pixels_per_voxel);
    }
    /* A view that is skewed out of all proportion must not cost more than its pixels warrant. */
    double most_rays = fmin(32.0 * scene->width * scene->height + 65536, 1 << 28);
    for (int halvings = 0; halvings < 128; halvings++) {
        double counts[2] = {spans[0] / spacing[0], spans[1] / spacing[1]};
        if ((counts[0] + TRC_SHEAR_TILE_WIDTH) * (counts[1] + TRC_SHEAR_TILE_HEIGHT) <= most_rays)
            break;
        int axis = spacing[0] == widest || (spacing[1] < widest && counts[1] > counts[0]);
        spacing[axis] = fmin(2 * spacing[axis], widest);
    }
    return zoom / (1 - face->first_slab / 2.0 / p->eye);
}

/* Returns the squared length of a typical ray's path through one slab, in voxels. It is midway
 * between the mean and the longest. */
static double squared_slab_length(const trc_cubemap_face *face)
{
    double mean = 0, longest = 0;
    for (int i = 0; i < face->rays.count; i++) {
        const trc_shear *u = &face->shear[0], *v = &face->shear[1];
        const double *ray = face->rays.corners[i];
        double squared = 1 + pow(u->slope + u->divergence * ray[0], 2) +
                         pow(v->slope + v->divergence * ray[1], 2);
        mean += squared / face->rays.count;
        longest = fmax(longest, squared);
    }
    return (mean + longest) / 2;
}

/* Returns how many samples a ray takes in each slab. */
static int choose_steps(const trc_shearwarp_view *view, const trc_cubemap_face *face,
                        double pixels_per_voxel)
{
    double squared_length = squared_slab_length(face);
    /* A diagonal ray crosses other voxels between two slices, and could miss a thin wall there. */
    if (view->quality == TRC_QUALITY_INTERACTIVE)
        return view->nearest || squared_length > 1.75 ? 2 : 1;
    if (view->nearest || pixels_per_voxel > 10)
        return TRC_MAX_SLAB_STEPS;
    return squared_length > 1.38 || pixels_per_voxel > 6 ? 3 : 2;
}

/* Finds the point of the far slice that a central pixel sees. One ray is put through it, so that a
 * view along an axis has its rays on its pixels and the warp blurs nothing. */
static void find_anchor(const projection *p, const trc_polygon *pixels, double anchor[2])
{
    double middle[2] = {0};
    for (int axis = 0; axis < 2; axis++) {
        for (int i = 0; i < pixels->count; i++)
            middle[axis] += pixels->corners[i][axis] / pixels->count;
        middle[axis] = floor(middle[axis]) + 0.5;
    }
    map_point(&p->to_slice, middle, anchor);
    if (!(fabs(anchor[0]) + fabs(anchor[1]) < 1e6))
        anchor[0] = anchor[1] = 0;
}

/* Sets the homographies between pixels and rays, scaled so that their weights are near 1. */
static void set_warp(const projection *p, const double start[2], const double spacing[2],
                     trc_cubemap_face *face)
{
    const double(*to)[3] = p->to_slice.m, (*from)[3] = p->to_pixels.m;
    double position[3] = {0, 0, 1};
    double weight = map_point(&p->to_slice, face->pixels.corners[0], position);
    double back_weight = trc_dot(from[2], position);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            double forward = i < 2 ? (to[i][j] - start[i] * to[2][j]) / spacing[i] : to[2][j];
            double back = j < 2 ? from[i][j] * spacing[j]
                                : trc_dot(from[i], (double[]){start[0], start[1], 1});
            face->pixel_to_ray[i][j] = (float)(forward / weight);
            face->ray_to_pixel[i][j] = (float)(back / back_weight);
        }
}

/* Chooses the size of the intermediate image, the shear, the steps and the warp. */
static trc_status lay_out_rays(const trc_shearwarp_scene *scene, const projection *p,
                               trc_cubemap_face *face, trc_error *error)
{
    static const int tile[2] = {TRC_SHEAR_TILE_WIDTH, TRC_SHEAR_TILE_HEIGHT};
    trc_polygon *rays = &face->rays;
    rays->count = face->pixels.count;
    for (int i = 0; i < rays->count; i++)
        map_point(&p->to_slice, face->pixels.corners[i], rays->corners[i]);
    double lows[2], spans[2], anchor[2], start[2], spacing[2], size[2];
    trc_polygon_bounds(rays, lows, spans);
    double zoom = choose_spacing(scene, p, face, spans, spacing);
    find_anchor(p, &face->pixels, anchor);
    for (int axis = 0; axis < 2; axis++) {
        start[axis] =
            anchor[axis] + spacing[axis] * floor((lows[axis] - anchor[axis]) / spacing[axis] - 1);
        size[axis] = tile[axis] * ceil((spans[axis] / spacing[axis] + 5) / tile[axis]);
        for (int i = 0; i < rays->count; i++)
            rays->corners[i][axis] = (rays->corners[i][axis] - start[axis]) / spacing[axis];
    }
    if (!(size[0] * size[1] <= 1 << 30 && fmin(size[0], size[1]) > 0))
        return trc_fail(error, TRC_TOO_LARGE,
                        "This view needs more than 2^30 rays. Use a smaller picture or volume, or "
                        "a narrower view angle.");
    for (int axis = 0; axis < 2; axis++) {
        const double(*m)[4] = p->from_clip.m;
        face->size[axis] = (int)size[axis];
        trc_shear *shear = &face->shear[axis];
        shear->start = (float)start[axis];
        shear->spacing = (float)spacing[axis];
        shear->slope = (float)((m[axis][2] - start[axis] * m[3][2]) / m[2][2]);
        shear->divergence = (float)(-spacing[axis] / p->eye);
    }
    face->steps = choose_steps(scene->view, face, zoom);
    set_warp(p, start, spacing, face);
    return TRC_OK;
}

static void set_vector_transforms(const trc_matrix *matrix, float vectors[3][3],
                                  float gradients[3][3])
{
    trc_matrix inverse;
    (void)trc_matrix_invert(matrix, &inverse);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            vectors[i][j] = (float)matrix->m[i][j];
            gradients[i][j] = (float)(inverse.m[j][i] / 2);
        }
}

/* The transforms out of one face's coordinates. */
typedef struct face_transforms {
    trc_matrix to_index, to_volume, to_world;
    projection projection;
} face_transforms;

static trc_status find_transforms(const trc_shearwarp_scene *scene, const trc_cubemap_face *face,
                                  face_transforms *transforms, trc_error *error)
{
    transforms->to_index = trc_cubemap_face_to_index(face);
    transforms->to_volume =
        trc_matrix_multiply(&scene->geometry->index_to_world, &transforms->to_index);
    transforms->to_world = trc_matrix_multiply(&scene->view->placement, &transforms->to_volume);
    if (!project(scene, &transforms->to_world, &transforms->projection))
        return trc_fail(error, TRC_INVALID,
                        "The camera or the volume's placement is flat or not finite. Reset the "
                        "camera, and check that no scale is zero.");
    return TRC_OK;
}

/* Sets the face's far slice, its range of slabs and its visible range of u and v. `eye` is the
 * eye's grid coordinate times the face's direction. Returns false if the box is behind the eye. */
static bool choose_slabs(const trc_cuboid *box, double eye, trc_cubemap_face *face)
{
    int axis = face->axes[2];
    double near = face->direction > 0 ? box->low[axis] : -box->high[axis];
    double far = face->direction > 0 ? box->high[axis] : -box->low[axis];
    if (eye >= far)
        return false;
    /* The rays are spaced on the far slice and converge at the eye, so that slice has to be at
     * least one slab from the eye. */
    int far_end = (int)ceil(fmax(far, eye + 1));
    face->far_slice = face->direction * far_end;
    face->first_slab = (int)floor(fmax(near, eye)) - far_end;
    face->end_slab = (int)ceil(far) - far_end;
    for (int i = 0; i < 2; i++) {
        face->shear[i].low = (float)box->low[face->axes[i]];
        face->shear[i].high = (float)box->high[face->axes[i]];
    }
    return true;
}

/* Completes a face that has its axes and direction. Leaves `face->size` zero if nothing shows in
 * it. */
static trc_status set_up_face(const trc_shearwarp_scene *scene, const trc_cuboid *box,
                              trc_cubemap_face *face, trc_error *error)
{
    face_transforms transforms;
    TRC_TRY(find_transforms(scene, face, &transforms, error));
    if (!choose_slabs(box, transforms.projection.eye, face))
        return TRC_OK;
    /* Choosing the slabs has moved the origin of t. */
    TRC_TRY(find_transforms(scene, face, &transforms, error));
    if (transforms.projection.from_clip.m[2][2] == 0)
        return TRC_OK;
    find_pixels(scene, &transforms.projection, face);
    if (face->pixels.count < 3)
        return TRC_OK;
    trc_build_clip_planes(scene, &transforms.to_index, &transforms.to_volume,
                          &transforms.projection.to_clip, face);
    set_vector_transforms(&transforms.to_volume, face->to_volume, face->gradient_to_volume);
    set_vector_transforms(&transforms.to_world, face->to_world, face->gradient_to_world);
    /* Only a normal's direction matters. Scaling it by a voxel's size keeps its square from
     * overflowing. */
    float side = hypotf(hypotf(face->to_world[0][0], face->to_world[1][0]), face->to_world[2][0]);
    for (int i = 0; i < 9; i++)
        face->gradient_to_world[i / 3][i % 3] *= side;
    for (int row = 0; row < 3; row++)
        face->world_origin[row] =
            face->to_world[row][2] * (float)(face->direction * (face->far_slice - 1)) -
            face->to_world[row][0] - face->to_world[row][1];
    return lay_out_rays(scene, &transforms.projection, face, error);
}

trc_status trc_factorize(const trc_shearwarp_scene *scene,
                         trc_cubemap_face faces[TRC_CUBEMAP_FACES], int *count, trc_error *error)
{
    *count = 0;
    trc_cuboid box;
    if (!trc_visible_box(scene, &box))
        return TRC_OK;
    for (int axis = 0; axis < 3; axis++)
        for (int direction = -1; direction <= 1; direction += 2) {
            trc_cubemap_face *face = &faces[*count];
            *face = (trc_cubemap_face){.axes = {axis == 0, axis == 2 ? 1 : 2, axis},
                                       .direction = direction};
            TRC_TRY(set_up_face(scene, &box, face, error));
            *count += face->size[0] > 0;
        }
    return TRC_OK;
}
