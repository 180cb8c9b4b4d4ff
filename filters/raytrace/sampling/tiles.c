/* Traces a tile of the picture as a wavefront: each batch holds rays of one depth, and the
 * secondary rays that it spawns wait in a queue for the next depth. */
#include "raytrace/sampling/tiles.h"

#include "raytrace/sampling/film.h"
#include "raytrace/traversal/batch.h"

#include <omp.h>

enum {
    SAMPLES = TRC_RAY_TILE_WIDTH * TRC_RAY_TILE_HEIGHT,
    PATH_WORDS = sizeof(trc_paths) / sizeof(trc_ints)
};

typedef float radiance_sum __attribute__((vector_size(16)));

/* Paths that wait to be traced, as a structure of arrays. There is a row for each word of
 * trc_paths, and a last row for the index of each path's sample. */
typedef struct queue {
    int32_t words[PATH_WORDS + 1][3 * TRC_RAY_BATCH + 16];
    int count;
} queue;

typedef struct tile {
    /* The batch that is being traced. */
    trc_ray_batch batch;
    trc_floats weights[TRC_BATCH_PACKETS];
    trc_ints samples[TRC_BATCH_PACKETS];
    uint32_t present[TRC_BATCH_PACKETS];
    trc_surface_hits hits[TRC_BATCH_PACKETS];
    trc_lit lit[TRC_BATCH_PACKETS];
    trc_light_sample light_samples[TRC_BATCH_PACKETS];
    /* The tile's samples: their positions in pixels, which of them to trace, and their results. */
    trc_floats x[SAMPLES / TRC_LANES], y[SAMPLES / TRC_LANES], depths[SAMPLES / TRC_LANES];
    float lengths[SAMPLES]; /* how far each sample's direct path has gone */
    uint32_t wanted[SAMPLES / TRC_LANES];
    trc_record primary_radiance[SAMPLES / TRC_LANES];
    radiance_sum secondary_radiance[SAMPLES];
    trc_ints colors[SAMPLES / TRC_LANES];
    queue queues[TRC_MAX_DEPTH];
    const trc_job *job;
    trc_ray_counts *counts;
    int32_t *stacks;
} tile;

_Static_assert(sizeof(tile) + 64 <= TRC_RAY_TILE_BYTES, "a tile's memory");

/* Returns the calling thread's tile, with empty queues. */
static tile *open_tile(const trc_ray_workers *workers)
{
    char *workspace = workers->workspaces + workers->workspace_size * omp_get_thread_num();
    tile *t = (tile *)(workspace + 64);
    t->job = &workers->job;
    t->batch.beam_backoff = 0;
    t->counts = (trc_ray_counts *)workspace;
    t->stacks = (int32_t *)(workspace + TRC_RAY_TILE_BYTES);
    for (int depth = 0; depth < workers->job.max_depth; depth++)
        t->queues[depth].count = 0;
    return t;
}

/* Sets the batch's transmittance to the mean of its wanted lanes' rays to `lamp`, or of their
 * occlusion rays if that is NULL. */
static void sample_disc(tile *t, const trc_prepared_light *lamp)
{
    trc_ray_batch *batch = &t->batch;
    trc_floats sums[TRC_BATCH_PACKETS] = {0};
    trc_ints patterns[TRC_BATCH_PACKETS];
    for (int i = 0; i < batch->count; i++) {
        trc_floats x = trc_broadcast(0), y = x;
        for (int lane = 0; lane < TRC_LANES; lane++)
            if (batch->wanted[i] >> lane & 1) {
                x[lane] = ((const float *)t->x)[t->samples[i][lane]];
                y[lane] = ((const float *)t->y)[t->samples[i][lane]];
            }
        patterns[i] = trc_pattern_at(x, y);
        t->counts->shadows += (uint64_t)TRC_DISC_RAYS * __builtin_popcount(batch->wanted[i]);
    }
    for (int ray = 0; ray < TRC_DISC_RAYS; ray++) {
        for (int i = 0; i < batch->count; i++) {
            batch->t_max[i] = trc_broadcast(t->job->occlusion_distance);
            if (batch->wanted[i])
                batch->rays[i] =
                    lamp ? trc_ray_to_lamp(lamp, &t->hits[i], patterns[i], ray, &batch->t_max[i])
                         : trc_occlusion_ray_of(&t->hits[i], patterns[i], ray);
        }
        TRC_KERNEL(trc_find_transmittance)(&t->job->tables, batch, t->stacks);
        for (int i = 0; i < batch->count; i++)
            sums[i] += batch->transmittance[i];
    }
    for (int i = 0; i < batch->count; i++)
        batch->transmittance[i] = sums[i] / (float)TRC_DISC_RAYS;
}

static void occlude(tile *t)
{
    for (int i = 0; i < t->batch.count; i++)
        t->batch.wanted[i] = trc_movemask(t->hits[i].hit);
    sample_disc(t, NULL);
    for (int i = 0; i < t->batch.count; i++)
        if (t->batch.wanted[i])
            trc_occlude(t->job, t->batch.transmittance[i], &t->hits[i]);
}

/* Adds one light to all hits of the batch. The shadow rays overwrite the batch's rays. */
static void add_light(tile *t, const trc_prepared_light *light)
{
    trc_ray_batch *batch = &t->batch;
    uint64_t count = 0;
    for (int i = 0; i < batch->count; i++) {
        batch->wanted[i] =
            trc_any(t->hits[i].hit)
                ? trc_movemask(trc_begin_light(light, &t->hits[i], &t->light_samples[i], &t->lit[i],
                                               &batch->rays[i], &batch->t_max[i]))
                : 0;
        count += __builtin_popcount(batch->wanted[i]);
    }
    if (count && t->job->shadows && trc_has_size(light)) {
        sample_disc(t, light);
    } else if (count && t->job->shadows) {
        TRC_KERNEL(trc_find_transmittance)(&t->job->tables, batch, t->stacks);
        t->counts->shadows += count;
    }
    for (int i = 0; i < batch->count; i++)
        if (batch->wanted[i])
            trc_finish_light(light, &t->hits[i], t->light_samples[i],
                             t->job->shadows ? batch->transmittance[i] : trc_broadcast(1),
                             &t->lit[i]);
}

/* Appends the paths in `mask` to a queue, and returns how many they are. */
TRC_INLINE int enqueue(queue *queue, trc_mask mask, const trc_paths *paths, trc_ints samples)
{
    uint32_t bits = trc_movemask(mask);
    if (!bits)
        return 0;
    trc_ints words[PATH_WORDS + 1] = {[PATH_WORDS] = samples};
    memcpy(words, paths, sizeof *paths);
    for (int word = 0; word <= PATH_WORDS; word++)
        trc_store(queue->words[word] + queue->count, trc_compress(bits, words[word]));
    queue->count += __builtin_popcount(bits);
    return __builtin_popcount(bits);
}

/* Queues the batch's reflection rays and then its refraction rays, which keeps packets coherent. */
static void enqueue_secondary(tile *t, queue *queue)
{
    trc_paths refracted[TRC_BATCH_PACKETS];
    trc_mask refracts[TRC_BATCH_PACKETS];
    const int count = t->batch.count;
    for (int i = 0; i < count; i++) {
        const trc_surface_hits *hits = &t->hits[i];
        refracts[i] = trc_mask_from_bits(0);
        if (!trc_any(hits->hit) ||
            !trc_any(hits->hit & trc_less(trc_broadcast(0), hits->reflection + hits->transmission)))
            continue;
        trc_secondary_paths secondary = trc_spawn_secondary(t->job, t->weights[i], hits);
        t->counts->reflections +=
            enqueue(queue, secondary.reflects, &secondary.reflected, t->samples[i]);
        refracts[i] = secondary.refracts;
        refracted[i] = secondary.refracted;
    }
    for (int i = 0; i < count; i++)
        if (trc_any(refracts[i]))
            t->counts->refractions += enqueue(queue, refracts[i], &refracted[i], t->samples[i]);
}

TRC_INLINE trc_record radiance_of(const tile *t, int packet)
{
    return trc_any(t->hits[packet].hit)
               ? trc_path_radiance(t->job, t->weights[packet], &t->hits[packet], &t->lit[packet])
               : trc_miss_radiance(t->job, t->weights[packet]);
}

/* Calls trc_choose_surfaces() for a packet, and keeps each sample's nearest drawn depth. */
static void choose_surfaces(tile *t, int packet, bool last)
{
    trc_surface_hits *hits = &t->hits[packet];
    trc_floats x = trc_broadcast(0), y = x, length = x, limit = trc_broadcast(1);
    trc_ints samples = t->samples[packet];
    uint32_t direct = trc_movemask(trc_is_direct(hits, t->weights[packet]));
    for (int lane = 0; lane < TRC_LANES; lane++)
        if (direct >> lane & 1) {
            x[lane] = ((const float *)t->x)[samples[lane]];
            y[lane] = ((const float *)t->y)[samples[lane]];
            length[lane] = t->lengths[samples[lane]] += t->batch.t_max[packet][lane];
            limit[lane] = trc_depth_limit_at(t->job, x[lane], y[lane]);
        }
    trc_rays eye = trc_eye_paths(t->job, x, y).rays;
    trc_floats depth =
        trc_choose_surfaces(t->job, &eye, length, t->weights[packet], limit, last, hits);
    float *depths = (float *)t->depths;
    for (int lane = 0; lane < TRC_LANES; lane++)
        if (direct >> lane & 1 && depth[lane] < depths[samples[lane]])
            depths[samples[lane]] = depth[lane];
}

/* Traces and lights the tile's batch, whose weights and samples are set, and queues its secondary
 * rays. `depth` is 0 for primary rays. `depths` is NULL, or receives the window depths. */
static void shade(tile *t, int depth, trc_floats *depths)
{
    const trc_job *job = t->job;
    trc_ray_batch *batch = &t->batch;
    bool last = depth + 1 == job->max_depth, any = false;
    for (int i = 0; i < batch->count; i++) {
        batch->t_max[i] = trc_broadcast(TRC_MISS);
        t->present[i] = batch->wanted[i];
    }
    TRC_KERNEL(trc_find_closest_hits)(&job->tables, batch, t->stacks);
    for (int i = 0; i < batch->count; i++) {
        trc_surface_hits *hits = &t->hits[i];
        hits->hit = trc_less_ints(trc_broadcast_int(-1), batch->primitives[i]);
        if (depths)
            depths[i] = job->surfaces
                            ? trc_broadcast(1)
                            : trc_depth_of(job, &batch->rays[i], hits->hit, batch->t_max[i]);
        if (!trc_any(hits->hit))
            continue;
        any = true;
        t->counts->eye_hits += depth ? 0 : __builtin_popcount(trc_movemask(hits->hit));
        trc_evaluate_hits(&job->tables, &batch->rays[i], batch->t_max[i], batch->primitives[i],
                          last, hits);
        t->lit[i] = trc_unlit();
        if (job->surfaces)
            choose_surfaces(t, i, last);
    }
    if (any && job->ambient_occlusion > 0)
        occlude(t);
    for (int light = 0; any && light < job->light_count; light++)
        add_light(t, &job->lights[light]);
    if (any && !last)
        enqueue_secondary(t, &t->queues[depth + 1]);
}

/* Traces up to one batch from the end of a queue, and adds its radiance to the samples. */
static void trace_queued(tile *t, int depth)
{
    queue *queue = &t->queues[depth];
    int count = queue->count < TRC_RAY_BATCH ? queue->count : TRC_RAY_BATCH,
        first = queue->count - count;
    queue->count = first;
    t->batch.count = (count + TRC_LANES - 1) / TRC_LANES;
    for (int i = 0; i < t->batch.count; i++) {
        trc_floats words[PATH_WORDS + 1];
        for (int word = 0; word <= PATH_WORDS; word++)
            words[word] = trc_load(&queue->words[word][first + i * TRC_LANES]);
        memcpy(&t->batch.rays[i], words, sizeof(trc_rays));
        t->weights[i] = words[PATH_WORDS - 1];
        t->samples[i] = trc_to_bits(words[PATH_WORDS]);
        t->batch.wanted[i] = trc_movemask(
            trc_less_ints(trc_lane_numbers(), trc_broadcast_int(count - i * TRC_LANES)));
    }
    shade(t, depth, NULL);
    for (int i = 0; i < t->batch.count; i++) {
        trc_record radiance = radiance_of(t, i);
        trc_ints fields[4], records[4];
        memcpy(fields, &radiance, sizeof radiance);
        trc_transpose_records(fields, records);
        for (int lane = 0; lane < TRC_LANES && t->present[i] >> lane; lane++) {
            radiance_sum one;
            memcpy(&one, (const radiance_sum *)&records[lane & 3] + lane / 4, sizeof one);
            t->secondary_radiance[t->samples[i][lane]] += one;
        }
    }
}

/* Traces the queue of `depth` while it has at least `enough` paths. Deeper queues go first whenever
 * they have a full batch, so no queue ever holds more than three batches. */
static void trace_queues(tile *t, int depth, int enough)
{
    for (int next = depth; next >= depth && depth < t->job->max_depth;) {
        if (t->queues[next].count < (next == depth ? enough : TRC_RAY_BATCH)) {
            next--;
            continue;
        }
        trace_queued(t, next);
        next += next + 1 < t->job->max_depth;
    }
}

/* Traces the first `packets` packets of samples, from their `x`, `y` and `wanted` to their
 * `colors`. */
static void trace_samples(tile *t, int packets, bool with_depths)
{
    const trc_job *job = t->job;
    memset(t->secondary_radiance, 0, sizeof(radiance_sum[TRC_LANES]) * packets);
    if (job->surfaces)
        memset(t->lengths, 0, sizeof(trc_floats) * packets);
    for (int first = 0; first < packets; first += TRC_BATCH_PACKETS) {
        t->batch.count = packets - first < TRC_BATCH_PACKETS ? packets - first : TRC_BATCH_PACKETS;
        for (int i = 0; i < t->batch.count; i++) {
            trc_paths paths = trc_eye_paths(job, t->x[first + i], t->y[first + i]);
            t->batch.rays[i] = paths.rays;
            t->batch.wanted[i] = t->wanted[first + i];
            t->weights[i] = paths.weight;
            t->samples[i] = trc_lane_numbers() + (first + i) * TRC_LANES;
        }
        shade(t, 0, with_depths || job->surfaces ? t->depths + first : NULL);
        for (int i = 0; i < t->batch.count; i++)
            t->primary_radiance[first + i] = radiance_of(t, i);
        trace_queues(t, 1, TRC_RAY_BATCH);
    }
    for (int depth = 1; depth < job->max_depth; depth++)
        trace_queues(t, depth, 1);
    for (int i = 0; i < packets; i++) {
        trc_record sum = trc_read_record(t->secondary_radiance + (ptrdiff_t)i * TRC_LANES,
                                         sizeof(radiance_sum), trc_lane_numbers(), 0);
        t->colors[i] =
            trc_pack_sample((trc_record){trc_vectors_add(sum.xyz, t->primary_radiance[i].xyz),
                                         sum.w + t->primary_radiance[i].w});
    }
}

typedef struct rectangle {
    int left, bottom, width, height;
    bool borrowed;
} rectangle;

/* Returns the part of tile `number` that this turn traces, in pixels or in grid samples. */
static rectangle rectangle_of(const trc_job *job, bool of_pixels, int number)
{
    int columns = of_pixels ? job->width : job->columns;
    int across = (columns + TRC_RAY_TILE_WIDTH - 1) / TRC_RAY_TILE_WIDTH;
    int left = number % across * TRC_RAY_TILE_WIDTH;
    trc_band band = trc_own_band(job, of_pixels, number / across);
    return (rectangle){left, band.first_row,
                       columns - left < TRC_RAY_TILE_WIDTH ? columns - left : TRC_RAY_TILE_WIDTH,
                       band.rows, band.borrowed};
}

/* Returns a sample's column in its tile. Samples are numbered row by row within 4 x 4 squares, and
 * the squares are in Morton order, so that a packet's rays are close together. From the lowest up,
 * the bits of a sample's index are x0 x1 y0 y1 x2 y2 x3 y3 x4 y4 x5. */
static int sample_x(int sample)
{
    return (sample & 3) | (sample >> 2 & 4) | (sample >> 3 & 8) | (sample >> 4 & 16) |
           (sample >> 5 & 32);
}

static int sample_y(int sample)
{
    return (sample >> 2 & 3) | (sample >> 3 & 4) | (sample >> 4 & 8) | (sample >> 5 & 16);
}

/* Copies a tile's 32-bit samples from that order into the rows of `grid`. */
static void copy_out(const void *samples, rectangle rectangle, int columns, void *grid)
{
    for (int sample = 0; sample < SAMPLES; sample += 4) {
        int x = sample_x(sample), y = sample_y(sample), left = rectangle.width - x;
        if (y >= rectangle.height || left <= 0)
            continue;
        uint32_t *target =
            (uint32_t *)grid + (size_t)(rectangle.bottom + y) * columns + rectangle.left + x;
        if (left >= 4)
            memcpy(target, (const uint32_t *)samples + sample, sizeof(uint32_t[4]));
        else
            memcpy(target, (const uint32_t *)samples + sample, sizeof(uint32_t) * left);
    }
}

void TRC_KERNEL(trc_trace_grid)(const void *workers, int number)
{
    tile *t = open_tile(workers);
    const trc_job *job = t->job;
    rectangle rectangle = rectangle_of(job, false, number);
    if (rectangle.height == 0)
        return;
    trc_ray_counts before = *t->counts;
    for (int i = 0; i < SAMPLES / TRC_LANES; i++) {
        trc_ints x = sample_x(i * TRC_LANES) + (trc_lane_numbers() & 3);
        trc_ints y = sample_y(i * TRC_LANES) + (trc_lane_numbers() >> 2);
        t->x[i] = trc_grid_coordinate(job, rectangle.left + x);
        t->y[i] = trc_grid_coordinate(job, rectangle.bottom + y);
        t->wanted[i] = trc_movemask(trc_less_ints(x, trc_broadcast_int(rectangle.width)) &
                                    trc_less_ints(y, trc_broadcast_int(rectangle.height)));
    }
    trace_samples(t, SAMPLES / TRC_LANES, job->depths);
    if (rectangle.borrowed)
        *t->counts = before;
    for (int i = 0; job->sampling == TRC_SAMPLE_CENTER && i < SAMPLES / TRC_LANES; i++)
        t->colors[i] = trc_to_pixel(job, t->colors[i]);
    copy_out(t->colors, rectangle, job->columns, job->grid);
    if (job->depths)
        copy_out(t->depths, rectangle, job->columns, job->grid_depths);
}

/* Replaces the colour of each of `pixels` with the mean of its extra rays. An element of `pixels`
 * has the column in its low 16 bits and the row above them. */
static void refine(tile *t, const int32_t *pixels, int count)
{
    const trc_job *job = t->job;
    int packets = (count * TRC_EXTRA_RAYS + TRC_LANES - 1) / TRC_LANES;
    for (int i = 0; i < packets; i++) {
        trc_ints sample = trc_lane_numbers() + i * TRC_LANES, ray = sample % TRC_EXTRA_RAYS;
        trc_ints pixel = trc_permute(trc_to_bits(trc_load(pixels + i * TRC_LANES / TRC_EXTRA_RAYS)),
                                     trc_lane_numbers() / TRC_EXTRA_RAYS);
        t->x[i] = trc_to_floats(pixel & UINT16_MAX) + trc_extra_ray_offset(ray, 0);
        t->y[i] = trc_to_floats(pixel >> 16) + trc_extra_ray_offset(ray, 1);
        t->wanted[i] =
            trc_movemask(trc_less_ints(sample, trc_broadcast_int(count * TRC_EXTRA_RAYS)));
    }
    trace_samples(t, packets, false);
    for (int first = 0; first < count; first += TRC_LANES) {
        trc_color_sum sum = {0};
        for (int half = 0; half < 2; half++) {
            trc_ints colors[4];
            trc_gather_records((const int32_t *)t->colors + (ptrdiff_t)4 * half,
                               sizeof(int32_t[TRC_EXTRA_RAYS]), trc_lane_numbers() + first, colors);
            for (int i = 0; i < 4; i++)
                trc_add_color(colors[i], &sum);
        }
        trc_ints means = trc_to_pixel(job, trc_mean_color(sum, 3));
        for (int i = first; i < first + TRC_LANES && i < count; i++)
            job->pixels[(size_t)(pixels[i] >> 16) * job->width + (pixels[i] & UINT16_MAX)] =
                means[i - first];
    }
}

void TRC_KERNEL(trc_resolve_pixels)(const void *workers, int number)
{
    tile *t = open_tile(workers);
    const trc_job *job = t->job;
    rectangle rectangle = rectangle_of(job, true, number);
    int32_t to_refine[SAMPLES + TRC_LANES];
    int count = 0, most = SAMPLES / TRC_EXTRA_RAYS;
    for (int y = rectangle.bottom; y < rectangle.bottom + rectangle.height; y++)
        for (int x = rectangle.left, end = x + rectangle.width; x < end; x += TRC_LANES) {
            trc_ints corners[4];
            trc_color_sum sum = {0};
            trc_floats depth = trc_broadcast(1);
            for (int i = 0; i < 4; i++) {
                size_t corner = (size_t)(y + i / 2) * job->columns + x + i % 2;
                corners[i] = trc_to_bits(trc_load(job->grid + corner));
                trc_add_color(corners[i], &sum);
                depth = job->depths ? trc_min(depth, trc_load(job->grid_depths + corner)) : depth;
            }
            trc_ints means = trc_to_pixel(job, trc_mean_color(sum, 2));
            size_t pixel = (size_t)y * job->width + x;
            size_t bytes = end - x < TRC_LANES ? sizeof(float) * (end - x) : sizeof means;
            memcpy(job->pixels + pixel, &means, bytes);
            if (job->depths)
                memcpy(job->depths + pixel, &depth, bytes);
            if (job->sampling != TRC_SAMPLE_ADAPTIVE)
                continue;
            uint32_t bits =
                trc_movemask(trc_corners_differ(corners) &
                             trc_less_ints(trc_lane_numbers(), trc_broadcast_int(end - x)));
            trc_store(to_refine + count, trc_compress(bits, trc_lane_numbers() + (x | y << 16)));
            count += __builtin_popcount(bits);
        }
    for (int first = 0; first < count; first += most)
        refine(t, to_refine + first, count - first < most ? count - first : most);
}
