/* Lights blocks of vertices, one vertex to a lane: it loads a block, adds each light that may reach
 * it, and writes its colours. */
#include "base/simd/bits.h"
#include "lighting/block_tuples.h"
#include "lighting/shade.h"

#include <float.h>
#include <math.h>

_Static_assert(sizeof(trc_lit) == TRC_LIT_FLOATS * sizeof(trc_floats),
               "the room for a block's sums");

_Static_assert(TRC_BLOCK_VECTORS <= 64, "a bit for each vector");

static const double ZERO_ORIGIN[3] = {0};

typedef struct block {
    trc_point points[TRC_BLOCK_VECTORS];
    size_t first;
    int count, vectors;
    /* Positions are relative to this vertex of the block, so that single precision is enough far
     * from the world's origin. */
    double origin[3];
    uint32_t finite[TRC_BLOCK_VECTORS];   /* a bit for each lane whose position is finite */
    float positions[2][3], normals[2][3]; /* their bounding boxes: low corner, then high */
} block;

typedef struct bounds {
    trc_vectors least, most;
} bounds;

TRC_INLINE void grow_bounds(bounds *bounds, trc_vectors by)
{
    const trc_vectors *least = &bounds->least, *most = &bounds->most;
    bounds->least =
        (trc_vectors){trc_min(by.x, least->x), trc_min(by.y, least->y), trc_min(by.z, least->z)};
    bounds->most =
        (trc_vectors){trc_max(by.x, most->x), trc_max(by.y, most->y), trc_max(by.z, most->z)};
}

/* Merges the boxes of all lanes into one. */
TRC_INLINE void reduce_bounds(const bounds *bounds, float ends[2][3])
{
    const trc_floats least[3] = {bounds->least.x, bounds->least.y, bounds->least.z};
    const trc_floats most[3] = {bounds->most.x, bounds->most.y, bounds->most.z};
    for (int axis = 0; axis < 3; axis++) {
        ends[0][axis] = trc_reduce_min(least[axis]);
        ends[1][axis] = trc_reduce_max(most[axis]);
    }
}

/* Returns the unit vector, or zero if `a` is zero or its length is not finite. */
TRC_INLINE trc_vectors normalize(trc_vectors a)
{
    trc_floats squared = trc_vectors_dot(a, a);
    return trc_vectors_select(trc_less(squared, trc_broadcast(FLT_MAX)),
                              trc_vectors_scale(a, trc_fine_inverse_length(squared)),
                              (trc_vectors){0});
}

static void locate_block(const trc_vertices *vertices, int number, block *block)
{
    block->first = (size_t)number * TRC_VERTEX_BLOCK;
    size_t left = vertices->count - block->first;
    block->count = left < TRC_VERTEX_BLOCK ? (int)left : TRC_VERTEX_BLOCK;
    block->vectors = (block->count + TRC_LANES - 1) / TRC_LANES;
}

/* Takes the block's first finite vertex as its origin. */
static void choose_origin(const trc_vertices *vertices, block *block)
{
    double first[4] = {0};
    bool usable = false;
    for (int i = 0; !usable && i < block->count; i++) {
        trc_tuples_read(vertices->positions, block->first + i, 1, first);
        usable = fabs(first[0]) + fabs(first[1]) + fabs(first[2]) < 1e18;
    }
    memcpy(block->origin, usable ? first : ZERO_ORIGIN, sizeof block->origin);
}

static void load_block(const trc_lighting_job *job, block *block)
{
    const trc_vertices *vertices = job->vertices;
    trc_block_tuples positions, normals;
    float origin[3], eye[3];
    choose_origin(vertices, block);
    if (vertices->normals.values)
        trc_open_block_tuples(vertices->normals, block->first, vertices->count, ZERO_ORIGIN,
                              &normals, origin);
    trc_open_block_tuples(vertices->positions, block->first, vertices->count, block->origin,
                          &positions, origin);
    for (int axis = 0; axis < 3; axis++)
        eye[axis] = (float)(job->illumination->eye[axis] - block->origin[axis]);
    bounds position_bounds = {0}, normal_bounds = {trc_vectors_broadcast((float[]){1, 1, 1}),
                                                   trc_vectors_broadcast((float[]){-1, -1, -1})};
    for (int i = 0; i < block->vectors; i++) {
        trc_vectors position =
            trc_vectors_subtract(trc_load_tuples(&positions, i), trc_vectors_broadcast(origin));
        trc_mask finite = trc_less(trc_vectors_dot(position, position), trc_broadcast(1e37F));
        position = trc_vectors_select(finite, position, (trc_vectors){0});
        trc_vectors normal =
            vertices->normals.values ? normalize(trc_load_tuples(&normals, i)) : (trc_vectors){0};
        trc_vectors to_eye = trc_vectors_subtract(trc_vectors_broadcast(eye), position);
        to_eye =
            trc_vectors_scale(to_eye, trc_fine_inverse_length(trc_vectors_dot(to_eye, to_eye)));
        if (job->illumination->two_sided)
            normal = trc_vectors_select(trc_less(trc_vectors_dot(normal, to_eye), trc_broadcast(0)),
                                        trc_vectors_scale(normal, trc_broadcast(-1)), normal);
        block->points[i] = (trc_point){position, normal, to_eye, trc_vectors_dot(normal, to_eye)};
        block->finite[i] = trc_movemask(finite);
        grow_bounds(&position_bounds, position);
        grow_bounds(&normal_bounds, normal);
    }
    reduce_bounds(&position_bounds, block->positions);
    reduce_bounds(&normal_bounds, block->normals);
}

static float greater(float a, float b)
{
    return a > b ? a : b;
}

/* Culls a light for a whole block, conservatively. It returns false only if every vertex faces away
 * from the light, or lies outside its cone. N.L is bounded by interval arithmetic, and the cone is
 * tested against the block's bounding sphere. */
static bool may_be_lit(const trc_prepared_light *light, const block *block)
{
    float n_dot_l = 0, on_axis = 0, squared_distance = 0, squared_radius = 0;
    for (int axis = 0; axis < 3; axis++) {
        float low = block->positions[0][axis], high = block->positions[1][axis];
        float least = light->positional ? light->position[axis] - high : light->backward[axis];
        float most = light->positional ? light->position[axis] - low : light->backward[axis];
        float back = block->normals[0][axis], front = block->normals[1][axis];
        n_dot_l +=
            greater(greater(back * least, back * most), greater(front * least, front * most));
        on_axis += (least + most) / 2 * light->backward[axis];
        squared_distance += (least + most) * (least + most) / 4;
        squared_radius += (high - low) * (high - low) / 4;
    }
    if (n_dot_l < 0 && !light->has_ambient)
        return false;
    /* `off_axis` is the distance from the cone's axis to the block's centre, less a rounding
     * error. */
    float off_axis =
        sqrtf(greater(squared_distance - on_axis * on_axis - 1e-6F * squared_distance, 0));
    return !light->spot || off_axis * light->cone_cosine - on_axis * light->cone_sine <=
                               1.001F * sqrtf(squared_radius);
}

/* Multiplies each vertex's falloff by its visibility from the light. Returns a bit for each vector
 * in which some vertex is still lit. */
static uint64_t cast_shadows(const trc_lighting_job *job, const block *block, int light,
                             trc_light_sample *light_samples)
{
    trc_floats normals[3][TRC_BLOCK_VECTORS], falloffs[TRC_BLOCK_VECTORS];
    for (int i = 0; i < block->vectors; i++) {
        normals[0][i] = block->points[i].normal.x;
        normals[1][i] = block->points[i].normal.y;
        normals[2][i] = block->points[i].normal.z;
        falloffs[i] = trc_select_or_zero(trc_less(trc_broadcast(0), light_samples[i].n_dot_l) &
                                             trc_mask_from_bits(block->finite[i]),
                                         light_samples[i].falloff);
    }
    trc_shadow_request request = {&job->illumination->lights[light],
                                  (const trc_prepared_light *)job->lighting->lights.data + light,
                                  block->first,
                                  block->count,
                                  {(float *)normals[0], (float *)normals[1], (float *)normals[2]},
                                  (float *)falloffs};
    job->illumination->shadows.cast(job->illumination->shadows.context, &request);
    uint64_t lit = 0;
    for (int i = 0; i < block->vectors; i++) {
        light_samples[i].falloff = falloffs[i];
        lit |= (uint64_t)trc_any(trc_less(trc_broadcast(0), falloffs[i])) << i;
    }
    return lit;
}

/* Adds one light to a block's sums. Bit masks restrict each step to the vectors that it can
 * affect. */
TRC_INLINE void add_light(const trc_lighting_job *job, const block *block, int number,
                          const trc_prepared_light light, trc_shading how, trc_lit *sums)
{
    trc_light_sample light_samples[TRC_BLOCK_VECTORS];
    for (int i = 0, count = block->vectors; i < count; i++)
        trc_sample_light(&light, how, &block->points[i], &light_samples[i]);
    /* `mask += mask + bit` shifts a mask left and appends the bit. */
    uint64_t in_cone = 0, facing = 0;
    for (int i = block->vectors - 1; i >= 0; i--) {
        trc_mask reached = trc_less(trc_broadcast(0), light_samples[i].falloff);
        in_cone += in_cone + trc_any(reached);
        facing += facing + trc_any(reached & trc_less(trc_broadcast(0), light_samples[i].n_dot_l));
    }
    bool spot = light.spot, has_ambient = light.has_ambient;
    FOR_EACH_BIT (i, has_ambient ? in_cone : facing) {
        if (spot)
            trc_apply_spot_exponent(&light, how, &light_samples[i]);
        if (has_ambient)
            trc_add_ambient(&light, &light_samples[i], &sums[i]);
    }
    if (facing && job->illumination->shadows.cast)
        facing = cast_shadows(job, block, number, light_samples);
    uint64_t highlighted = 0;
    FOR_EACH_BIT (i, facing) {
        trc_add_diffuse(&light, how, &light_samples[i], &sums[i]);
        if (!how.specular)
            continue;
        trc_find_specular_cosine(&light, how, &block->points[i], &light_samples[i]);
        highlighted |= (uint64_t)trc_any(trc_less(trc_broadcast(light.min_specular_cosine),
                                                  light_samples[i].cosine))
                       << i;
    }
    FOR_EACH_BIT (i, highlighted)
        trc_add_highlight(&light, &light_samples[i], &sums[i]);
}

enum { PREFETCH_PARTS = 8 };

TRC_INLINE void prefetch_part(const void *array, size_t size, size_t first, int part)
{
    const char *start =
        (const char *)array + size * (first + part * TRC_VERTEX_BLOCK / PREFETCH_PARTS);
    for (size_t byte = 0; array && byte < size * TRC_VERTEX_BLOCK / PREFETCH_PARTS; byte += 64)
        __builtin_prefetch(start + byte, 0, 2);
}

/* Prefetches one part of the next block. Each light does one, so that memory is read while the
 * lights are computed. */
TRC_INLINE void prefetch_next_block(const trc_lighting_job *job, const block *block, int part)
{
    const trc_tuples inputs[] = {job->vertices->positions, job->vertices->normals};
    size_t next = block->first + TRC_VERTEX_BLOCK;
    if (part >= PREFETCH_PARTS || next + TRC_VERTEX_BLOCK > job->vertices->count)
        return;
    for (int i = 0; i < 2; i++)
        prefetch_part(inputs[i].values,
                      (inputs[i].type == TRC_FLOAT64 ? 8 : 4) * inputs[i].components, next, part);
    prefetch_part(job->colors, 3, next, part);
    prefetch_part(job->irradiance, sizeof(float), next, part);
}

/* Sets `sums` to the light that a block gets from one group of lights. */
static void add_group(const trc_lighting_job *job, const block *block, int group, trc_lit *sums)
{
    const trc_lighting *lighting = job->lighting;
    int next = (int)((int64_t)lighting->count * group / job->groups);
    int end = (int)((int64_t)lighting->count * (group + 1) / job->groups);
    trc_highlight model = job->illumination->material.model;
    memset(sums, 0, block->vectors * sizeof *sums);
    for (; next < end; next++) {
        prefetch_next_block(job, block, next);
        trc_prepared_light light = ((const trc_prepared_light *)lighting->lights.data)[next];
        for (int axis = 0; axis < 3; axis++)
            light.position[axis] =
                (float)(job->illumination->lights[next].position[axis] - block->origin[axis]);
        if (!may_be_lit(&light, block))
            continue;
        if (light.positional)
            add_light(job, block, next, light,
                      (trc_shading){true, lighting->specular, model, false}, sums);
        else
            add_light(job, block, next, light,
                      (trc_shading){false, lighting->specular, model, false}, sums);
    }
    for (int i = 0; i < block->vectors; i++)
        for (int sum = 0; block->finite[i] != (1U << TRC_LANES) - 1 && sum < TRC_LIT_FLOATS;
             sum++) {
            trc_floats *value = (trc_floats *)&sums[i] + sum;
            *value = trc_select_or_zero(trc_mask_from_bits(block->finite[i]), *value);
        }
}

/* Returns the value that means full brightness in a colour array: 1 for floating point, and
 * otherwise the type's maximum. */
static float full_brightness(trc_scalar_type type)
{
    bool is_signed = type % 2 == 0;
    int bits = 8 * (int)trc_scalar_size(type) - is_signed;
    return type >= TRC_FLOAT32 ? 1 : (float)(ldexp(1, bits) - 1);
}

TRC_INLINE trc_ints to_byte(trc_floats channel)
{
    return trc_to_ints(trc_clamp(channel, 0, 1) * 255 + 0.5F);
}

static void write_block(const trc_lighting_job *job, const block *block, const trc_lit *sums)
{
    trc_tuples diffuse = job->vertices->diffuse;
    trc_block_tuples tints;
    float constant[3], irradiance[TRC_VERTEX_BLOCK], scale = 1 / full_brightness(diffuse.type);
    if (diffuse.values)
        trc_open_block_tuples(diffuse, block->first, job->vertices->count, ZERO_ORIGIN, &tints,
                              constant);
    for (int channel = 0; channel < 3; channel++)
        constant[channel] =
            job->lighting->ambient[channel] + (float)job->illumination->material.emission[channel];
    uint32_t words[TRC_VERTEX_BLOCK];
    for (int i = 0; i < block->vectors; i++) {
        trc_vectors color = sums[i].diffuse;
        if (diffuse.values) {
            trc_vectors tint = trc_vectors_scale(trc_load_tuples(&tints, i), trc_broadcast(scale));
            color = trc_vectors_multiply(color, (trc_vectors){trc_clamp(tint.x, 0, 1),
                                                              trc_clamp(tint.y, 0, 1),
                                                              trc_clamp(tint.z, 0, 1)});
        }
        color = trc_vectors_add(trc_vectors_add(color, trc_vectors_broadcast(constant)),
                                trc_vectors_add(sums[i].ambient, sums[i].specular));
        trc_store(words + i * TRC_LANES,
                  to_byte(color.x) | to_byte(color.y) << 8 | to_byte(color.z) << 16);
        trc_store(irradiance + i * TRC_LANES, (trc_ints)sums[i].irradiance);
    }
    uint8_t *colors = job->colors + 3 * block->first;
    /* Each 4-byte store writes one byte too many, which the next store overwrites. */
    ptrdiff_t last = block->count - 1;
#pragma GCC unroll 8
    for (ptrdiff_t i = 0; i < last; i++)
        memcpy(colors + 3 * i, &words[i], 4);
    memcpy(colors + 3 * last, &words[last], 3);
    memcpy(job->irradiance + block->first, irradiance, block->count * sizeof(float));
}

void TRC_KERNEL(trc_light_blocks)(const void *blocks, int item)
{
    const trc_lighting_job *job = blocks;
    block block;
    trc_lit own[TRC_BLOCK_VECTORS];
    trc_lit *sums = job->groups > 1 ? (trc_lit *)job->sums + (size_t)item * TRC_BLOCK_VECTORS : own;
    int first = item / job->groups * job->run;
    for (int number = first; number < first + job->run && number < job->count; number++) {
        locate_block(job->vertices, number, &block);
        load_block(job, &block);
        add_group(job, &block, item % job->groups, sums);
        if (job->groups == 1)
            write_block(job, &block, sums);
    }
}

void TRC_KERNEL(trc_sum_light_groups)(const void *blocks, int number)
{
    const trc_lighting_job *job = blocks;
    block block;
    locate_block(job->vertices, number, &block);
    trc_lit *sums = (trc_lit *)job->sums + (size_t)number * job->groups * TRC_BLOCK_VECTORS;
    for (int group = 1; group < job->groups; group++)
        for (int i = 0; i < block.vectors * TRC_LIT_FLOATS; i++)
            ((trc_floats *)sums)[i] += ((const trc_floats *)(sums + group * TRC_BLOCK_VECTORS))[i];
    write_block(job, &block, sums);
}
