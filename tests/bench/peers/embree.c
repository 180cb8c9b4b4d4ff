#include "bench/peers/embree.h"

#ifdef TRC_HAVE_EMBREE
#include <embree4/rtcore.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#ifdef __SSE3__
#include <pmmintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))

typedef float vector __attribute__((vector_size(16)));

/* A packet covers a tile of the picture, 4 rays wide and 2 or 4 high. */
enum { LARGEST_PACKET = 16, TILE_WIDTH = 4 };

/* These are also the geometry IDs in the scene. */
enum { TRIANGLES, SPHERES, CONES, GEOMETRY_TYPES };

struct embree {
    const raytrace_fixture *fixture;
    RTCDevice device;
    RTCScene scene;
    RTCGeometry geometries[GEOMETRY_TYPES];
    vector *corner_colors; /* one for each corner of a pixel */
    vector lights[RAYTRACE_FIXTURE_MAX_LIGHTS];
    float epsilon; /* how far a secondary ray starts from its surface, in world units */
    embree_coherence coherence;
    bool smooth;
};

INLINE vector to_vector(const double v[3])
{
    return (vector){(float)v[0], (float)v[1], (float)v[2]};
}

INLINE float dot(vector a, vector b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

INLINE vector normalize(vector a)
{
    return a * (1 / sqrtf(dot(a, a)));
}

/* Allocates `count` items for a geometry. Each is `words` 32-bit words long. */
static void *add_buffer(embree *peer, int geometry, enum RTCBufferType type, enum RTCFormat format,
                        size_t words, size_t count)
{
    return rtcSetNewGeometryBuffer(peer->geometries[geometry], type, 0, format, 4 * words, count);
}

embree *embree_open(const raytrace_fixture *fixture, bool smooth)
{
    embree *peer = calloc(1, sizeof *peer);
    const trc_shapes *shapes = &fixture->part.shapes;
    *peer = (embree){.fixture = fixture, .smooth = smooth, .device = rtcNewDevice(NULL)};
    const enum RTCGeometryType types[] = {RTC_GEOMETRY_TYPE_TRIANGLE,
                                          RTC_GEOMETRY_TYPE_SPHERE_POINT,
                                          RTC_GEOMETRY_TYPE_CONE_LINEAR_CURVE};
    for (int type = 0; type < GEOMETRY_TYPES; type++)
        peer->geometries[type] = rtcNewGeometry(peer->device, types[type]);
    float *points = add_buffer(peer, TRIANGLES, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, 3,
                               shapes->first_point);
    for (size_t i = 0; i < 3 * shapes->first_point; i++)
        points[i] = (float)fixture->mesh.positions[i / 3][i % 3];
    memcpy(
        add_buffer(peer, TRIANGLES, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, 3, shapes->first_face),
        fixture->mesh.corners, shapes->first_face * sizeof *fixture->mesh.corners);
    vector *spheres = add_buffer(peer, SPHERES, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT4, 4,
                                 shapes->sphere_count);
    for (size_t i = 0; i < shapes->sphere_count; i++)
        spheres[i] = to_vector(shapes->spheres[i].centre) +
                     (vector){0, 0, 0, (float)shapes->spheres[i].radii[0]};
    vector *ends = add_buffer(peer, CONES, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT4, 4,
                              2 * shapes->cone_count);
    unsigned *starts =
        add_buffer(peer, CONES, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT, 1, shapes->cone_count);
    for (size_t i = 0; i < shapes->cone_count; i++) {
        const trc_cone *cone = &shapes->cones[i];
        ends[2 * i] = to_vector(cone->base) + (vector){0, 0, 0, (float)cone->base_radius};
        ends[2 * i + 1] = to_vector(cone->apex) + (vector){0, 0, 0, (float)cone->apex_radius};
        starts[i] = 2 * i;
    }
    for (int i = 0; i < fixture->view.light_count; i++)
        peer->lights[i] = to_vector(fixture->lights[i].position);
    vector sight = to_vector(fixture->camera.position) - to_vector(fixture->camera.focal_point);
    peer->epsilon = fmaxf(1e-4F, 2e-6F * sqrtf(dot(sight, sight)));
    peer->corner_colors =
        calloc((size_t)(fixture->image.width + 1) * (fixture->image.height + 1), sizeof(vector));
    return peer;
}

/* Sets flush-to-zero and denormals-are-zero on this thread, as Embree's manual advises. Returns the
 * former mode, which has to be restored because Trocar runs on the same threads. */
static unsigned flush_denormals(void)
{
#ifdef __SSE3__
    unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
    return mode;
#else
    return 0;
#endif
}

static void restore_denormals(__attribute__((unused)) unsigned mode)
{
#ifdef __SSE3__
    _mm_setcsr(mode);
#endif
}

void embree_build(embree *peer, embree_settings settings)
{
    const enum RTCBuildQuality qualities[] = {RTC_BUILD_QUALITY_LOW, RTC_BUILD_QUALITY_MEDIUM,
                                              RTC_BUILD_QUALITY_HIGH};
    const trc_shapes *shapes = &peer->fixture->part.shapes;
    const size_t counts[] = {shapes->first_face, shapes->sphere_count, shapes->cone_count};
    unsigned mode = flush_denormals(); /* Embree passes the mode on to its own threads. */
    if (peer->scene)
        rtcReleaseScene(peer->scene);
    peer->scene = rtcNewScene(peer->device);
    rtcSetSceneBuildQuality(peer->scene, qualities[settings.quality]);
    for (int type = 0; type < GEOMETRY_TYPES; type++) {
        rtcSetGeometryBuildQuality(peer->geometries[type], qualities[settings.quality]);
        rtcCommitGeometry(peer->geometries[type]);
        if (counts[type])
            rtcAttachGeometryByID(peer->scene, peer->geometries[type], type);
    }
    rtcCommitScene(peer->scene);
    restore_denormals(mode);
    if (rtcGetDeviceError(peer->device) != RTC_ERROR_NONE)
        abort();
}

typedef struct ray {
    vector origin, direction;
    float t_max;
    int valid; /* -1 or 0, as in Embree's masks */
} ray;

INLINE void cast_single_ray(const embree *peer, ray *ray, struct RTCHit *hit)
{
    struct RTCRayHit query = {{.org_x = ray->origin[0],
                               .org_y = ray->origin[1],
                               .org_z = ray->origin[2],
                               .dir_x = ray->direction[0],
                               .dir_y = ray->direction[1],
                               .dir_z = ray->direction[2],
                               .tnear = peer->epsilon,
                               .tfar = ray->t_max,
                               .mask = UINT32_MAX},
                              {.geomID = RTC_INVALID_GEOMETRY_ID}};
    if (hit) {
        rtcIntersect1(peer->scene, &query, NULL);
        *hit = query.hit;
    } else {
        rtcOccluded1(peer->scene, &query.ray, NULL);
    }
    ray->t_max = query.ray.tfar;
}

/* Embree has other types and functions for each size of packet. */
#define DEFINE_CAST_PACKET(size)                                                                   \
    INLINE void cast_packet_of_##size(const embree *peer, ray *rays, struct RTCHit *hits,          \
                                      enum RTCRayQueryFlags flags)                                 \
    {                                                                                              \
        struct RTCRayHit##size query;                                                              \
        struct RTCRay##size *in = &query.ray;                                                      \
        struct RTCHit##size *out = &query.hit;                                                     \
        _Alignas(64) int valid[size];                                                              \
        for (int i = 0; i < (size); i++) {                                                         \
            vector from = rays[i].origin, along = rays[i].direction;                               \
            in->org_x[i] = from[0], in->org_y[i] = from[1], in->org_z[i] = from[2];                \
            in->dir_x[i] = along[0], in->dir_y[i] = along[1], in->dir_z[i] = along[2];             \
            in->tnear[i] = peer->epsilon, in->tfar[i] = rays[i].t_max;                             \
            in->time[i] = 0, in->mask[i] = UINT32_MAX, in->flags[i] = 0;                           \
            out->geomID[i] = RTC_INVALID_GEOMETRY_ID;                                              \
            valid[i] = rays[i].valid;                                                              \
        }                                                                                          \
        if (hits) {                                                                                \
            struct RTCIntersectArguments arguments;                                                \
            rtcInitIntersectArguments(&arguments);                                                 \
            arguments.flags = flags;                                                               \
            rtcIntersect##size(valid, peer->scene, &query, &arguments);                            \
        } else {                                                                                   \
            struct RTCOccludedArguments arguments;                                                 \
            rtcInitOccludedArguments(&arguments);                                                  \
            arguments.flags = flags;                                                               \
            rtcOccluded##size(valid, peer->scene, in, &arguments);                                 \
        }                                                                                          \
        for (int i = 0; i < (size); i++)                                                           \
            rays[i].t_max = in->tfar[i];                                                           \
        for (int i = 0; hits && i < (size); i++)                                                   \
            hits[i] = (struct RTCHit){out->Ng_x[i],                                                \
                                      out->Ng_y[i],                                                \
                                      out->Ng_z[i],                                                \
                                      out->u[i],                                                   \
                                      out->v[i],                                                   \
                                      out->primID[i],                                              \
                                      .geomID = out->geomID[i]};                                   \
    }
DEFINE_CAST_PACKET(8)
DEFINE_CAST_PACKET(16)

/* Finds the nearest hit of each ray, and sets its t_max to the distance. If `hits` is NULL, they
 * are shadow rays, and the t_max of each that is blocked becomes negative. */
INLINE void cast_rays(const embree *peer, int count, ray *rays, struct RTCHit *hits, bool coherent)
{
    enum RTCRayQueryFlags flags =
        coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
    if (count == 1)
        cast_single_ray(peer, rays, hits);
    else if (count == 8)
        cast_packet_of_8(peer, rays, hits, flags);
    else
        cast_packet_of_16(peer, rays, hits, flags);
}

typedef struct hit_point {
    vector point;
    vector offset;    /* moves a point off the surface, to the side that the ray came from */
    vector normal;    /* for shading, on that side too */
    vector reflected; /* the direction of the mirrored ray */
    vector color;     /* times the material's diffuse coefficient */
    const trc_face_material *material; /* NULL for a miss */
    bool leaving;                      /* whether the ray came from inside the object */
} hit_point;

INLINE hit_point describe_hit(const embree *peer, ray ray, const struct RTCHit *hit)
{
    const trc_nff_mesh *mesh = &peer->fixture->mesh;
    const trc_shapes *shapes = &peer->fixture->part.shapes;
    size_t face = hit->geomID == SPHERES ? (size_t)shapes->spheres[hit->primID].face
                  : hit->geomID == CONES ? (size_t)shapes->cones[hit->primID].face
                                         : hit->primID;
    hit_point at = {.point = ray.origin + ray.direction * ray.t_max,
                    .normal = normalize((vector){hit->Ng_x, hit->Ng_y, hit->Ng_z}),
                    .material = &mesh->materials[face]};
    at.leaving = dot(at.normal, ray.direction) > 0;
    at.offset = at.normal * (at.leaving ? -peer->epsilon : peer->epsilon);
    const int32_t *corners = mesh->corners[face];
    if (hit->geomID == TRIANGLES && peer->smooth) {
        const float *a = mesh->normals[corners[0]], *b = mesh->normals[corners[1]],
                    *c = mesh->normals[corners[2]];
        at.normal =
            normalize((vector){a[0], a[1], a[2]} * (1 - hit->u - hit->v) +
                      (vector){b[0], b[1], b[2]} * hit->u + (vector){c[0], c[1], c[2]} * hit->v);
    }
    at.normal = at.leaving ? -at.normal : at.normal;
    at.reflected = ray.direction - at.normal * (2 * dot(at.normal, ray.direction));
    const uint8_t *color = mesh->colors[face];
    at.color = (vector){color[0], color[1], color[2]} * (at.material->diffuse / 255);
    return at;
}

/* Casts shadow rays from `points` to a light, and adds its light to those that it reaches. */
INLINE void add_light(const embree *peer, int count, int light, const hit_point *points,
                      bool coherent, vector *colors)
{
    ray rays[LARGEST_PACKET];
    int any = 0;
    for (int i = 0; i < count; i++) {
        vector to_light = peer->lights[light] - points[i].point;
        float distance = sqrtf(dot(to_light, to_light));
        rays[i] = (ray){points[i].point + points[i].offset, to_light * (1 / distance), distance,
                        -(points[i].material && dot(points[i].normal, to_light) > 0)};
        any |= rays[i].valid;
    }
    if (!any)
        return;
    cast_rays(peer, count, rays, NULL, coherent);
    for (int i = 0; i < count; i++) {
        const hit_point *at = &points[i];
        if (!at->material || !rays[i].valid || rays[i].t_max < 0)
            continue;
        float alignment = dot(at->reflected, rays[i].direction), specular = at->material->specular;
        float highlight =
            specular > 0 && alignment > 0 ? specular * powf(alignment, at->material->shininess) : 0;
        colors[i] += (at->color * dot(at->normal, rays[i].direction) + highlight) *
                     (float)peer->fixture->lights[light].color[0];
    }
}

/* Returns the reflected or refracted ray from a hit. It is not valid if the hit has no such ray. */
INLINE ray spawn_ray(const hit_point *at, vector direction, bool refracted)
{
    const trc_face_material *m = at->material;
    if (!m || !refracted)
        return (ray){at->point + at->offset, at->reflected, INFINITY,
                     -(m && (m->specular > 0 || m->transmission > 0))};
    float ratio = at->leaving ? m->refractive_index : 1 / m->refractive_index;
    float cosine = -dot(at->normal, direction),
          refracted_cosine_squared = 1 - ratio * ratio * (1 - cosine * cosine);
    if (!(m->transmission > 0 && refracted_cosine_squared > 0))
        return (ray){0};
    return (ray){at->point - at->offset,
                 direction * ratio +
                     at->normal * (ratio * cosine - sqrtf(refracted_cosine_squared)),
                 INFINITY, -1};
}

/* Gives each ray its colour. Eye rays have a depth of 1. */
typedef void trace_function(const embree *peer, ray *rays, int depth, vector *colors);

/* Is inlined into one trace_function for each size of packet, which passes itself as `recurse`. */
INLINE void trace(const embree *peer, int count, trace_function *recurse, ray *rays, int depth,
                  vector *colors)
{
    const trc_raytrace_view *view = &peer->fixture->view;
    const vector background = to_vector(view->background);
    const float ambient = (float)peer->fixture->material.finish.ambient;
    bool coherent = peer->coherence >= (depth == 1 ? EMBREE_COHERENT_EYE : EMBREE_COHERENT_ALL);
    bool coherent_shadows = coherent && peer->coherence >= EMBREE_COHERENT_SHADOW;
    struct RTCHit hits[LARGEST_PACKET];
    hit_point points[LARGEST_PACKET];
    bool any_hit = false;
    cast_rays(peer, count, rays, hits, coherent);
    for (int i = 0; i < count; i++) {
        bool hit = rays[i].valid && hits[i].geomID != RTC_INVALID_GEOMETRY_ID;
        points[i] = hit ? describe_hit(peer, rays[i], &hits[i]) : (hit_point){0};
        colors[i] = hit ? points[i].color * ambient : background;
        any_hit |= hit;
    }
    if (!any_hit)
        return;
    for (int light = 0; light < view->light_count; light++)
        add_light(peer, count, light, points, coherent_shadows, colors);
    for (int refracted = 0; depth < view->max_depth && refracted < 2; refracted++) {
        ray next[LARGEST_PACKET];
        vector next_colors[LARGEST_PACKET];
        int any_valid = 0;
        for (int i = 0; i < count; i++) {
            next[i] = spawn_ray(&points[i], rays[i].direction, refracted);
            any_valid |= next[i].valid;
        }
        if (!any_valid)
            continue;
        recurse(peer, next, depth + 1, next_colors);
        for (int i = 0; i < count; i++)
            if (next[i].valid)
                colors[i] += next_colors[i] * (refracted ? points[i].material->transmission
                                                         : points[i].material->specular);
    }
}

static void trace_1(const embree *peer, ray *rays, int depth, vector *colors)
{
    trace(peer, 1, trace_1, rays, depth, colors);
}

static void trace_8(const embree *peer, ray *rays, int depth, vector *colors)
{
    trace(peer, 8, trace_8, rays, depth, colors);
}

static void trace_16(const embree *peer, ray *rays, int depth, vector *colors)
{
    trace(peer, 16, trace_16, rays, depth, colors);
}

/* The eye ray through the corner (x, y) has the direction bottom_left + x * right + y * up. */
typedef struct eye_rays {
    vector origin, bottom_left, right, up;
} eye_rays;

static eye_rays make_eye_rays(const trc_camera *camera, int width, int height)
{
    double sight[3], across[3], upward[3];
    for (int axis = 0; axis < 3; axis++)
        sight[axis] = camera->focal_point[axis] - camera->position[axis];
    trc_cross(sight, camera->view_up, across);
    trc_cross(across, sight, upward);
    float pixel = (float)(2 * tan(camera->view_angle * M_PI / 360) / height);
    vector right = normalize(to_vector(across)) * pixel, up = normalize(to_vector(upward)) * pixel;
    vector centre = normalize(to_vector(sight));
    return (eye_rays){to_vector(camera->position),
                      centre - right * (width / 2.0F) - up * (height / 2.0F), right, up};
}

/* Traces the `count` corners of the tile that starts at (left, bottom). */
INLINE void trace_tile(const embree *peer, const eye_rays *eye, int count,
                       trace_function *trace_rays, int left, int bottom)
{
    const int width = peer->fixture->image.width, height = peer->fixture->image.height;
    ray rays[LARGEST_PACKET];
    vector colors[LARGEST_PACKET];
    int corners[LARGEST_PACKET];
    for (int i = 0; i < count; i++) {
        int x = left + i % TILE_WIDTH, y = bottom + i / TILE_WIDTH;
        vector direction = eye->bottom_left + eye->right * (float)x + eye->up * (float)y;
        rays[i] = (ray){eye->origin, normalize(direction), INFINITY, -(x <= width && y <= height)};
        corners[i] = y * (width + 1) + x;
    }
    trace_rays(peer, rays, 1, colors);
    for (int i = 0; i < count; i++)
        if (rays[i].valid)
            peer->corner_colors[corners[i]] = colors[i];
}

void embree_trace(embree *peer, embree_settings settings)
{
    const int width = peer->fixture->image.width, height = peer->fixture->image.height;
    const int size = settings.packet_size;
    const int tile_width = size == 1 ? 1 : TILE_WIDTH, tile_height = size / tile_width;
    const eye_rays eye = make_eye_rays(&peer->fixture->camera, width, height);
    peer->coherence = settings.coherence;
#pragma omp parallel
    {
        unsigned mode = flush_denormals();
        /* A thread takes four rows of corners at a time. */
#pragma omp for schedule(dynamic, 4 / tile_height) nowait
        for (int bottom = 0; bottom <= height; bottom += tile_height)
            for (int left = 0; left <= width; left += tile_width) {
                if (size == 1)
                    trace_tile(peer, &eye, 1, trace_1, left, bottom);
                else if (size == 8)
                    trace_tile(peer, &eye, 8, trace_8, left, bottom);
                else
                    trace_tile(peer, &eye, 16, trace_16, left, bottom);
            }
        restore_denormals(mode);
    }
}

void embree_read_picture(const embree *peer, uint8_t *rgba)
{
    const int width = peer->fixture->image.width, height = peer->fixture->image.height;
    for (int i = 0; i < width * height; i++) {
        const vector *below = &peer->corner_colors[i + i / width], *above = below + width + 1;
        vector sum = below[0] + below[1] + above[0] + above[1];
        for (int channel = 0; channel < 3; channel++)
            rgba[4 * i + channel] = (uint8_t)fminf(sum[channel] * 255 / 4 + 0.5F, 255);
    }
}

void embree_close(embree *peer)
{
    for (int type = 0; type < GEOMETRY_TYPES; type++)
        rtcReleaseGeometry(peer->geometries[type]);
    rtcReleaseScene(peer->scene);
    rtcReleaseDevice(peer->device);
    free(peer->corner_colors);
    free(peer);
}
#endif
