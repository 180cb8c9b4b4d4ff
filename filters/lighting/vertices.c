/* The entry point of vertex lighting. It takes these stages:
 *
 * 1. lighting.c checks the lights and the material, and converts them to single precision.
 * 2. This file divides the vertices into blocks, and perhaps the lights into groups.
 * 3. blocks.c culls the lights for each block, and applies the rest with the equation in shade.h.
 * 4. blocks.c adds up the groups, and writes the colours and irradiance.
 *
 * normals.c and rigs.c make inputs for it: normals for a mesh, and ready-made sets of lights. */
#include "lighting/blocks.h"

#include <limits.h>
#include <math.h>

static trc_status check(const trc_illumination *illumination, const trc_vertices *vertices,
                        trc_error *error)
{
    if (vertices->count && !vertices->positions.values)
        return trc_fail(error, TRC_INVALID, "The vertices have no positions.");
    if (vertices->count / TRC_VERTEX_BLOCK >= INT_MAX)
        return trc_fail(error, TRC_TOO_LARGE, "There are more than 2^40 vertices. Use fewer.");
    for (int axis = 0; axis < 3; axis++)
        if (!(fabs(illumination->eye[axis]) <= 1e18))
            return trc_fail(error, TRC_INVALID,
                            "The eye's position has %g. Give numbers within 1e18.",
                            illumination->eye[axis]);
    TRC_TRY(trc_tuples_check(vertices->positions, "positions", error));
    TRC_TRY(trc_tuples_check(vertices->normals, "normals", error));
    return trc_tuples_check(vertices->diffuse, "diffuse colours", error);
}

/* Returns how many groups to split the lights into. It ignores the number of threads, so that sums
 * are taken in the same order on every machine. */
static int count_groups(int blocks, int lights)
{
    enum { ENOUGH_ITEMS = 128, LEAST_LIGHTS = 64 };
    int wanted = ENOUGH_ITEMS / blocks, most = lights / LEAST_LIGHTS;
    return wanted < 2 || most < 2 ? 1 : wanted < most ? wanted : most;
}

static trc_status light_blocks(trc_lighting_job *job, trc_buffer *sums, trc_error *error)
{
    trc_simd simd = TRC_SIMD_BASELINE;
    TRC_TRY(trc_simd_choose(&simd, error));
    int blocks = (int)((job->vertices->count + TRC_VERTEX_BLOCK - 1) / TRC_VERTEX_BLOCK);
    if (blocks == 0)
        return TRC_OK;
    job->count = blocks;
    job->groups = count_groups(blocks, job->lighting->count);
    /* Aim for about 256 work items, of at most 32 blocks. With many lights, one block is enough
     * work. */
    job->run = job->lighting->count > 256 ? 1 : blocks / 256 < 32 ? blocks / 256 + 1 : 32;
    if (job->groups > 1)
        TRC_TRY(trc_buffer_reserve(sums, (size_t)blocks * job->groups,
                                   sizeof(float[TRC_LIT_FLOATS][TRC_VERTEX_BLOCK]),
                                   "the lights' sums", error));
    job->sums = sums->data;
    TRC_TRY(trc_for_each((blocks + job->run - 1) / job->run * job->groups,
                         TRC_DISPATCH(trc_light_blocks, simd), job, job->illumination->progress,
                         error));
    return trc_for_each(job->groups > 1 ? blocks : 0, TRC_DISPATCH(trc_sum_light_groups, simd), job,
                        (trc_progress){0}, error);
}

trc_status trc_light_vertices(const trc_illumination *illumination, const trc_vertices *vertices,
                              uint8_t *colors, float *irradiance, trc_error *error)
{
    TRC_TRY(check(illumination, vertices, error));
    trc_material material = illumination->material;
    for (int channel = 0; vertices->diffuse.values && channel < 3; channel++)
        material.diffuse[channel] = 1;
    trc_lighting lighting = {0};
    trc_buffer sums = {0};
    trc_lighting_job job = {.illumination = illumination,
                            .vertices = vertices,
                            .lighting = &lighting,
                            .colors = colors,
                            .irradiance = irradiance};
    trc_status status =
        trc_lighting_prepare(&lighting, illumination->lights, illumination->light_count, &material,
                             illumination->global_ambient, (double[3]){0}, error);
    if (status == TRC_OK)
        status = light_blocks(&job, &sums, error);
    trc_lighting_free(&lighting);
    trc_buffer_free(&sums);
    return status;
}
