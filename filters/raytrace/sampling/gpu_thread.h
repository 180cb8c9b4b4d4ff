/* The body of the GPU kernel, in which one thread traces one sample or resolves one pixel. It needs
 * TRC_ONE_LANE. It is plain C, so the tests also run it on a CPU. */
#ifndef TRC_RAYTRACE_SAMPLING_GPU_THREAD_H
#define TRC_RAYTRACE_SAMPLING_GPU_THREAD_H

#include "raytrace/sampling/film.h"
#include "raytrace/traversal/single_ray.h"

typedef struct trc_thread_ray_counts {
    uint32_t eye_hits, reflections, refractions, shadows;
} trc_thread_ray_counts;

/* Returns the mean transmittance of the rays to `lamp`, or of the occlusion rays if it is NULL. */
TRC_INLINE float trc_sample_single_disc(const trc_job *job, const trc_prepared_light *lamp,
                                        const trc_surface_hits *hit, int32_t pattern,
                                        trc_thread_ray_counts *counts)
{
    float sum = 0, t_max = job->occlusion_distance;
    for (int i = 0; i < TRC_DISC_RAYS; i++) {
        trc_rays ray = lamp ? trc_ray_to_lamp(lamp, hit, pattern, i, &t_max)
                            : trc_occlusion_ray_of(hit, pattern, i);
        sum += trc_traverse_single_ray(&job->tables, &ray, t_max, true).transmittance;
    }
    counts->shadows += TRC_DISC_RAYS;
    return sum / (float)TRC_DISC_RAYS;
}

/* Sums all lights at one hit, with shadow rays to each. */
TRC_INLINE trc_lit trc_light_single_hit(const trc_job *job, const trc_surface_hits *hit,
                                        int32_t pattern, trc_thread_ray_counts *counts)
{
    trc_lit lit = trc_unlit();
    for (int i = 0; i < job->light_count; i++) {
        trc_light_sample sample;
        trc_rays ray;
        float t_max = 0, transmittance = 1;
        if (!trc_begin_light(&job->lights[i], hit, &sample, &lit, &ray, &t_max))
            continue;
        if (job->shadows && trc_has_size(&job->lights[i])) {
            transmittance = trc_sample_single_disc(job, &job->lights[i], hit, pattern, counts);
        } else if (job->shadows) {
            transmittance = trc_traverse_single_ray(&job->tables, &ray, t_max, true).transmittance;
            counts->shadows++;
        }
        trc_finish_light(&job->lights[i], hit, sample, transmittance, &lit);
    }
    return lit;
}

/* Traces the tree of rays of the sample at (x, y), depth first, and returns its packed colour. It
 * follows a refraction ray at once, and defers the reflection ray from the same hit. */
TRC_INLINE int32_t trc_trace_single_sample(const trc_job *job, float x, float y,
                                           float *window_depth, trc_thread_ray_counts *counts)
{
    trc_paths deferred[TRC_MAX_DEPTH], path = trc_eye_paths(job, x, y);
    const trc_rays eye = path.rays;
    float length = 0;             /* how far the direct path has gone */
    uint32_t deferred_depths = 0; /* a bit for each depth with a deferred path; one at most */
    trc_record sum = {{0, 0, 0}, 0};
    for (int depth = 0;;) {
        trc_traversal_result found =
            trc_traverse_single_ray(&job->tables, &path.rays, TRC_MISS, false);
        trc_surface_hits hit = {.hit = found.primitive >= 0};
        if (depth == 0) {
            *window_depth = job->surfaces ? 1 : trc_depth_of(job, &path.rays, hit.hit, found.t_max);
            counts->eye_hits += hit.hit;
        }
        trc_record radiance = trc_miss_radiance(job, path.weight);
        bool last = ++depth == job->max_depth;
        if (hit.hit)
            trc_evaluate_hits(&job->tables, &path.rays, found.t_max, found.primitive, last, &hit);
        if (hit.hit && job->surfaces) {
            length += trc_is_direct(&hit, path.weight) ? found.t_max : 0;
            float own = trc_choose_surfaces(job, &eye, length, path.weight,
                                            trc_depth_limit_at(job, x, y), last, &hit);
            *window_depth = trc_min(*window_depth, own);
        }
        if (hit.hit) {
            const int32_t pattern = trc_pattern_at(x, y);
            if (job->ambient_occlusion > 0)
                trc_occlude(job, trc_sample_single_disc(job, NULL, &hit, pattern, counts), &hit);
            trc_lit lit = trc_light_single_hit(job, &hit, pattern, counts);
            radiance = trc_path_radiance(job, path.weight, &hit, &lit);
        }
        sum = (trc_record){trc_vectors_add(sum.xyz, radiance.xyz), sum.w + radiance.w};
        if (hit.hit && !last) {
            trc_secondary_paths secondary = trc_spawn_secondary(job, path.weight, &hit);
            counts->reflections += secondary.reflects;
            counts->refractions += secondary.refracts;
            if (secondary.reflects && secondary.refracts) {
                deferred[depth] = secondary.reflected;
                deferred_depths |= 1U << depth;
            }
            path = secondary.refracts ? secondary.refracted : secondary.reflected;
            if (secondary.reflects || secondary.refracts)
                continue;
        }
        if (!deferred_depths)
            return trc_pack_sample(sum);
        while (!(deferred_depths >> depth & 1))
            depth--;
        deferred_depths ^= 1U << depth;
        path = deferred[depth];
    }
}

TRC_INLINE void trc_grid_thread(const trc_job *job, int x, int y, trc_thread_ray_counts *counts)
{
    float depth = 1;
    int32_t color = trc_trace_single_sample(job, trc_grid_coordinate(job, x),
                                            trc_grid_coordinate(job, y), &depth, counts);
    size_t index = (size_t)y * job->columns + x;
    job->grid[index] = job->sampling == TRC_SAMPLE_CENTER ? trc_to_pixel(job, color) : color;
    if (job->depths)
        job->grid_depths[index] = depth;
}

TRC_INLINE void trc_pixel_thread(const trc_job *job, int x, int y, trc_thread_ray_counts *counts)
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
    bool refines = job->sampling == TRC_SAMPLE_ADAPTIVE && trc_corners_differ(corners);
    for (int ray = 0; refines && ray < TRC_EXTRA_RAYS; ray++)
        trc_add_color(trc_trace_single_sample(job, (float)x + trc_extra_ray_offset(ray, 0),
                                              (float)y + trc_extra_ray_offset(ray, 1), &unused,
                                              counts),
                      &extra);
    size_t pixel = (size_t)y * job->width + x;
    job->pixels[pixel] =
        trc_to_pixel(job, refines ? trc_mean_color(extra, 3) : trc_mean_color(sum, 2));
    if (job->depths)
        job->depths[pixel] = depth;
}

/* Does all the work of the thread at (x, y) of a launch over `band`, and returns its ray counts. */
TRC_INLINE trc_thread_ray_counts trc_run_ray_thread(const trc_job *job, trc_band band, int x, int y)
{
    trc_thread_ray_counts counts = {0, 0, 0, 0};
    if (x < band.width && y < band.rows && band.of_pixels)
        trc_pixel_thread(job, x, band.first_row + y, &counts);
    else if (x < band.width && y < band.rows)
        trc_grid_thread(job, x, band.first_row + y, &counts);
    return counts;
}

#endif
