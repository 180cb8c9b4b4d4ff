/* What one thread of a GPU does. It needs TRC_ONE_LANE, and runs on a CPU just as well. */
#ifndef TRC_RAYTRACE_SAMPLING_GPU_THREAD_H
#define TRC_RAYTRACE_SAMPLING_GPU_THREAD_H

#include "raytrace/sampling/film.h"
#include "raytrace/traversal/single_ray.h"

typedef struct trc_tally {
    uint32_t eye_hits, reflections, refractions, shadows;
} trc_tally;

TRC_INLINE trc_lit trc_light_alone(const trc_job *job, const trc_hits *hit, trc_tally *tally)
{
    trc_lit lit = trc_unlit();
    for (int i = 0; i < job->light_count; i++) {
        trc_arrival arrival;
        trc_rays ray;
        float reach = 0;
        if (!trc_face_light(&job->lights[i], hit, &arrival, &lit, &ray, &reach))
            continue;
        float clarity = job->shadows ? trc_walk_alone(&job->tables, &ray, reach, true).clarity : 1;
        tally->shadows += job->shadows;
        trc_take_light(&job->lights[i], hit, arrival, clarity, &lit);
    }
    return lit;
}

/* Gives the sample's packed colour. */
TRC_INLINE int32_t trc_trace_alone(const trc_job *job, float x, float y, float *window_depth,
                                   trc_tally *tally)
{
    trc_paths waiting[TRC_MAX_DEPTH], path = trc_eye_paths(job, x, y);
    const trc_rays eye = path.rays;
    float length = 0;            /* of the direct path */
    uint32_t depths_waiting = 0; /* there is at most one of each depth */
    trc_record sum = {{0, 0, 0}, 0};
    for (int depth = 0;;) {
        trc_finding found = trc_walk_alone(&job->tables, &path.rays, TRC_MISS, false);
        trc_hits hit = {.hit = found.primitive >= 0};
        if (depth == 0) {
            *window_depth = job->surfaces ? 1 : trc_depth_of(job, &path.rays, hit.hit, found.reach);
            tally->eye_hits += hit.hit;
        }
        trc_record gain = trc_escape(job, path.weight);
        bool last = ++depth == job->max_depth;
        if (hit.hit)
            trc_examine(&job->tables, &path.rays, found.reach, found.primitive, last, &hit);
        if (hit.hit && job->surfaces) {
            length += trc_is_direct(&hit, path.weight) ? found.reach : 0;
            float own = trc_choose_surfaces(job, &eye, length, path.weight,
                                            trc_depth_limit_at(job, x, y), last, &hit);
            *window_depth = trc_min(*window_depth, own);
        }
        if (hit.hit) {
            trc_lit lit = trc_light_alone(job, &hit, tally);
            gain = trc_gain(job, path.weight, &hit, &lit);
        }
        sum = (trc_record){trc_vectors_add(sum.xyz, gain.xyz), sum.w + gain.w};
        if (hit.hit && !last) {
            trc_offspring young = trc_spawn(job, path.weight, &hit);
            tally->reflections += young.reflects;
            tally->refractions += young.refracts;
            if (young.reflects && young.refracts) {
                waiting[depth] = young.reflected;
                depths_waiting |= 1U << depth;
            }
            path = young.refracts ? young.refracted : young.reflected;
            if (young.reflects || young.refracts)
                continue;
        }
        if (!depths_waiting)
            return trc_pack_sample(sum);
        while (!(depths_waiting >> depth & 1))
            depth--;
        depths_waiting ^= 1U << depth;
        path = waiting[depth];
    }
}

TRC_INLINE void trc_grid_thread(const trc_job *job, int x, int y, trc_tally *tally)
{
    float depth = 1;
    int32_t color =
        trc_trace_alone(job, trc_grid_place(job, x), trc_grid_place(job, y), &depth, tally);
    size_t place = (size_t)y * job->columns + x;
    job->grid[place] = job->sampling == TRC_SAMPLE_CENTER ? trc_to_pixel(job, color) : color;
    if (job->depths)
        job->grid_depths[place] = depth;
}

TRC_INLINE void trc_pixel_thread(const trc_job *job, int x, int y, trc_tally *tally)
{
    int32_t corners[4];
    trc_color_sum sum = {0, 0}, extra = {0, 0};
    float depth = 1, unused = 1;
    for (int i = 0; i < 4; i++) {
        size_t corner = (size_t)(y + i / 2) * job->columns + x + i % 2;
        corners[i] = (int32_t)job->grid[corner];
        trc_add_color(corners[i], &sum);
        depth = job->depths ? trc_min(depth, job->grid_depths[corner]) : depth;
    }
    bool rough = job->sampling == TRC_SAMPLE_ADAPTIVE && trc_corners_differ(corners);
    for (int ray = 0; rough && ray < TRC_EXTRA_RAYS; ray++)
        trc_add_color(trc_trace_alone(job, (float)x + trc_extra_place(ray, 0),
                                      (float)y + trc_extra_place(ray, 1), &unused, tally),
                      &extra);
    size_t pixel = (size_t)y * job->width + x;
    job->pixels[pixel] =
        trc_to_pixel(job, rough ? trc_mean_color(extra, 3) : trc_mean_color(sum, 2));
    if (job->depths)
        job->depths[pixel] = depth;
}

/* The whole of a kernel, for the thread at (x, y) of its launch. */
TRC_INLINE trc_tally trc_run_thread(const trc_job *job, trc_band band, int x, int y)
{
    trc_tally tally = {0, 0, 0, 0};
    if (x < band.width && y < band.rows && band.of_pixels)
        trc_pixel_thread(job, x, band.first_row + y, &tally);
    else if (x < band.width && y < band.rows)
        trc_grid_thread(job, x, band.first_row + y, &tally);
    return tally;
}

#endif
