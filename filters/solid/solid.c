/* Makes a solid's field in these steps: it thresholds the volume into a mask, keeps the wanted
 * pieces, fills their cavities, and turns the box around them into the field. mesh_volume.c and
 * decimate.c work on the mesh that the caller makes of that. */
#include "solid/solid.h"

#include "anatomy/components.h"

#include <math.h>
#include <string.h>

/* An edge is crossed at least this share of the way from either end. */
static const float LEAST_SHARE = 0.03F;

/* The mask covers `box`, which is the volume with an empty border of one voxel. */
typedef struct extraction {
    const trc_solid_request *request;
    trc_coarse_grid grid;
    trc_box box, occupied;
    uint8_t *mask;
    float *field;
} extraction;

static void threshold_slice(const void *context, int z)
{
    const extraction *job = context;
    trc_volume layer = job->request->volume;
    const double label = job->request->label, value = job->request->value;
    const int width = layer.size[0];
    double values[TRC_MAX_VOLUME_SIDE];
    for (int component = 0; component < (label != 0 ? layer.components : 1); component++)
        for (int y = 0; y < layer.size[1]; y++) {
            uint8_t *restrict row = job->mask + trc_box_index(job->box, (int[]){0, y, z});
            layer.component = label != 0 ? component : layer.component;
            trc_volume_read_row(&layer, y, z, values);
            for (int x = 0; x < width; x++)
                row[x] |= label != 0 ? values[x] == label : values[x] >= value;
        }
}

static void find_voxel(const extraction *job, int32_t number, int at[3])
{
    for (int axis = 0; axis < 3; axis++)
        at[axis] = (int)(number / job->grid.strides[axis] % job->grid.size[axis]) - 1;
}

/* The search for the best piece, which is known by the address of its statistics. */
typedef struct piece_search {
    const extraction *job;
    trc_matrix to_index;
    const void *best;
    double score;
} piece_search;

static double distance_to_seed(const piece_search *search, const trc_mask_run *run)
{
    const trc_solid_request *request = search->job->request;
    int at[3];
    double seed[3], nearest[3];
    find_voxel(search->job, run->first, at);
    trc_matrix_apply(&search->to_index, request->seed, seed);
    const double x = fmin(fmax(seed[0], at[0]), at[0] + run->end - run->first - 1);
    trc_matrix_apply(&request->volume.index_to_world, (double[]){x, at[1], at[2]}, nearest);
    for (int axis = 0; axis < 3; axis++)
        nearest[axis] -= request->seed[axis];
    return trc_normalize(nearest);
}

static void score_run(const void *context, const trc_mask_run *run, void *stats)
{
    piece_search *search = *(piece_search *const *)context;
    double *voxels = stats;
    *voxels += run->end - run->first;
    const double score = search->job->request->pieces == TRC_SOLID_LARGEST
                             ? *voxels
                             : -distance_to_seed(search, run);
    if (!search->best || score > search->score)
        search->best = stats, search->score = score;
}

static bool is_best(const void *context, const void *stats)
{
    return (*(piece_search *const *)context)->best == stats;
}

static trc_status keep_one_piece(const extraction *job, trc_error *error)
{
    piece_search search = {.job = job}, *writable = &search;
    trc_matrix_invert(&job->request->volume.index_to_world, &search.to_index);
    const trc_component_filter filter = {TRC_CONNECT_3D, sizeof(double), score_run, is_best,
                                         (const void *)&writable};
    return trc_filter_components(&job->grid, job->mask, &filter, NULL, error);
}

static void note_corner(const void *context, const trc_mask_run *run, void *is_outside)
{
    (void)context;
    *(bool *)is_outside |= run->first == 0;
}

static bool has_corner(const void *context, const void *is_outside)
{
    (void)context;
    return *(const bool *)is_outside;
}

static void invert(const extraction *job)
{
    uint8_t *mask = job->mask;
    for (ptrdiff_t i = 0, count = job->grid.count; i < count; i++)
        mask[i] ^= 1;
}

/* The outside is the one component of the mask's complement that holds the border. */
static trc_status fill_cavities(const extraction *job, trc_error *error)
{
    invert(job);
    const trc_component_filter filter = {TRC_CONNECT_3D, sizeof(bool), note_corner, has_corner,
                                         NULL};
    TRC_TRY(trc_filter_components(&job->grid, job->mask, &filter, NULL, error));
    invert(job);
    return TRC_OK;
}

static double find_occupied(extraction *job)
{
    double count = 0;
    const uint8_t *end = job->mask + job->grid.count;
    for (const uint8_t *first = job->mask; (first = memchr(first, 1, end - first));) {
        const ptrdiff_t length = (const uint8_t *)memchr(first, 0, end - first) - first;
        trc_box run;
        find_voxel(job, (int32_t)(first - job->mask), run.low);
        for (int axis = 0; axis < 3; axis++)
            run.high[axis] = run.low[axis] + (axis ? 1 : (int)length);
        job->occupied = trc_box_unite(job->occupied, run);
        count += (double)length;
        first += length;
    }
    return count;
}

static int clamp_index(int index, int size)
{
    return index < 0 ? 0 : index < size ? index : size - 1;
}

/* A voxel's distance from the value is kept, and the mask gives its sign. The border mirrors the
 * outermost voxels, so the surface closes flat, half a voxel beyond them. */
static void fill_field_slice(const void *context, int slice)
{
    const extraction *job = context;
    const trc_solid_request *request = job->request;
    const trc_box box = job->occupied;
    const int *size = request->volume.size;
    const bool is_mask = request->label != 0 || request->is_mask;
    double values[TRC_MAX_VOLUME_SIDE];
    for (int y = box.low[1]; y < box.high[1]; y++) {
        const int at[3] = {box.low[0], y, box.low[2] + slice};
        const uint8_t *inside = job->mask + trc_box_index(job->box, at);
        float *row = job->field + trc_box_index(box, at);
        if (!is_mask)
            trc_volume_read_row(&request->volume, clamp_index(y, size[1]),
                                clamp_index(at[2], size[2]), values);
        for (int x = 0; x < box.high[0] - at[0]; x++) {
            const double gap =
                is_mask ? 1 : fabs(values[clamp_index(at[0] + x, size[0])] - request->value);
            const float distance = (float)(gap > 1e-15 ? gap < 1e15 ? gap : 1e15 : 1e-15);
            row[x] = inside[x] ? distance : -distance;
        }
    }
}

/* Moves each crossing of an edge away from its ends. At an end, several would meet in one point. */
static void keep_crossings_apart(float *field, const int size[3])
{
    const ptrdiff_t steps[3] = {1, size[0], (ptrdiff_t)size[0] * size[1]};
    /* Edges that wrap around the box join two voxels of its border, which have one sign. */
    for (float *a = field, *end = field + steps[2] * (size[2] - 1); a < end; a++)
        for (int axis = 0; axis < 3; axis++) {
            float *b = a + steps[axis], *nearer = fabsf(*a) < fabsf(*b) ? a : b;
            if (*a * *b < 0)
                *nearer = copysignf(fmaxf(fabsf(*nearer), LEAST_SHARE * fabsf(*a - *b)), *nearer);
        }
}

static trc_status extract(extraction *job, trc_solid *solid, trc_error *error)
{
    const trc_solid_request *request = job->request;
    memset(job->mask, 0, job->grid.count);
    TRC_TRY(trc_for_each(request->volume.size[2], threshold_slice, job, request->progress, error));
    TRC_TRY(request->pieces == TRC_SOLID_ALL ? TRC_OK : keep_one_piece(job, error));
    TRC_TRY(request->fill_cavities ? fill_cavities(job, error) : TRC_OK);
    solid->voxel_count = find_occupied(job);
    if (solid->voxel_count == 0)
        return request->label
                   ? trc_fail(error, TRC_INVALID, "No voxel has the label %d. Choose another.",
                              request->label)
                   : trc_fail(error, TRC_INVALID, "No voxel reaches %g. Lower Value.",
                              request->value);
    const trc_box box = job->occupied = trc_box_grow(job->occupied, 1);
    trc_matrix shift = trc_matrix_identity();
    for (int axis = 0; axis < 3; axis++) {
        solid->size[axis] = box.high[axis] - box.low[axis];
        shift.m[axis][3] = box.low[axis];
        solid->edges.low[axis] = -0.5 - box.low[axis];
        solid->edges.high[axis] = request->volume.size[axis] - 0.5 - box.low[axis];
    }
    solid->index_to_world = trc_matrix_multiply(&request->volume.index_to_world, &shift);
    TRC_TRY(
        trc_buffer_reserve(&solid->field, trc_box_count(box), sizeof(float), "the surface", error));
    job->field = solid->field.data;
    TRC_TRY(trc_for_each(solid->size[2], fill_field_slice, job, (trc_progress){0}, error));
    keep_crossings_apart(job->field, solid->size);
    return TRC_OK;
}

trc_status trc_solid_extract(const trc_solid_request *request, trc_solid *solid, trc_error *error)
{
    TRC_TRY(trc_volume_check(&request->volume, error));
    if ((unsigned)request->pieces > TRC_SOLID_ALL || !isfinite(request->value) ||
        !trc_all_finite(request->seed, 3))
        return trc_fail(error, TRC_INVALID,
                        "Value and SeedPoint need numbers, and Pieces one of its choices.");
    extraction job = {request, .box = trc_box_grow(trc_box_of_size(request->volume.size), 1)};
    if (trc_box_count(job.box) > INT32_MAX)
        return trc_fail(error, TRC_TOO_LARGE,
                        "A surface takes at most 2^31 voxels. Apply Extract Subset first.");
    job.grid.count = 1;
    for (int axis = 0; axis < 3; axis++) {
        job.grid.strides[axis] = job.grid.count;
        job.grid.count *= job.grid.size[axis] = request->volume.size[axis] + 2;
    }
    trc_buffer mask = {0};
    TRC_TRY(trc_buffer_reserve(&mask, job.grid.count, 1, "the surface", error));
    job.mask = mask.data;
    const trc_status status = extract(&job, solid, error);
    trc_buffer_free(&mask);
    return status;
}
