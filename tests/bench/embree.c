#include "bench/embree.h"

#ifdef TRC_HAVE_EMBREE
#include <embree4/rtcore.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

typedef float vector __attribute__((vector_size(16)));

enum { PACKET = 16, TRIANGLES = 0, SPHERES, CONES };

struct embree {
    const raytrace_fixture *fixture;
    RTCDevice device;
    RTCScene scene;
    RTCGeometry geometries[3];
    vector *corners, lights[SET_MOST_LIGHTS];
    float gap;
    bool smooth;
};

INLINE vector of(const double v[3])
{
    return (vector){(float)v[0], (float)v[1], (float)v[2]};
}

INLINE float dot(vector a, vector b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

INLINE vector unit(vector a)
{
    return a * (1 / sqrtf(dot(a, a)));
}

static void *add_buffer(embree *peer, int kind, enum RTCBufferType type, enum RTCFormat format,
                        size_t words, size_t count)
{
    return rtcSetNewGeometryBuffer(peer->geometries[kind], type, 0, format, 4 * words, count);
}

embree *embree_open(const raytrace_fixture *fixture, bool smooth)
{
    embree *peer = calloc(1, sizeof *peer);
    const trc_shapes *shapes = &fixture->part.shapes;
    *peer = (embree){.fixture = fixture, .smooth = smooth, .device = rtcNewDevice(NULL)};
    const enum RTCGeometryType types[] = {RTC_GEOMETRY_TYPE_TRIANGLE,
                                          RTC_GEOMETRY_TYPE_SPHERE_POINT,
                                          RTC_GEOMETRY_TYPE_CONE_LINEAR_CURVE};
    for (int kind = 0; kind < 3; kind++)
        peer->geometries[kind] = rtcNewGeometry(peer->device, types[kind]);
    float *points = add_buffer(peer, TRIANGLES, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, 3,
                               shapes->first_point);
    for (size_t i = 0; i < 3 * shapes->first_point; i++)
        points[i] = (float)fixture->mesh.positions[i / 3][i % 3];
    memcpy(
        add_buffer(peer, TRIANGLES, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, 3, shapes->first_face),
        fixture->mesh.corners, shapes->first_face * sizeof *fixture->mesh.corners);
    vector *balls = add_buffer(peer, SPHERES, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT4, 4,
                               shapes->sphere_count);
    for (size_t i = 0; i < shapes->sphere_count; i++)
        balls[i] =
            of(shapes->spheres[i].centre) + (vector){0, 0, 0, (float)shapes->spheres[i].radii[0]};
    vector *ends = add_buffer(peer, CONES, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT4, 4,
                              2 * shapes->cone_count);
    unsigned *starts =
        add_buffer(peer, CONES, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT, 1, shapes->cone_count);
    for (size_t i = 0; i < shapes->cone_count; i++) {
        const trc_cone *cone = &shapes->cones[i];
        ends[2 * i] = of(cone->base) + (vector){0, 0, 0, (float)cone->base_radius};
        ends[2 * i + 1] = of(cone->apex) + (vector){0, 0, 0, (float)cone->apex_radius};
        starts[i] = 2 * i;
    }
    for (int i = 0; i < fixture->view.light_count; i++)
        peer->lights[i] = of(fixture->lights[i].position);
    vector sight = of(fixture->camera.position) - of(fixture->camera.focal_point);
    peer->gap = fmaxf(1e-4F, 2e-6F * sqrtf(dot(sight, sight)));
    peer->corners =
        calloc((size_t)(fixture->image.width + 1) * (fixture->image.height + 1), sizeof(vector));
    return peer;
}

void embree_build(embree *peer)
{
    const trc_shapes *shapes = &peer->fixture->part.shapes;
    const size_t counts[] = {shapes->first_face, shapes->sphere_count, shapes->cone_count};
    if (peer->scene)
        rtcReleaseScene(peer->scene);
    peer->scene = rtcNewScene(peer->device);
    rtcSetSceneBuildQuality(peer->scene, RTC_BUILD_QUALITY_HIGH);
    for (int kind = 0; kind < 3; kind++) {
        rtcCommitGeometry(peer->geometries[kind]);
        if (counts[kind])
            rtcAttachGeometryByID(peer->scene, peer->geometries[kind], kind);
    }
    rtcCommitScene(peer->scene);
}

typedef struct beam {
    vector origin, direction;
    float reach;
    int valid; /* -1 or 0 */
} beam;

INLINE struct RTCRay to_ray(const embree *peer, beam b)
{
    return (struct RTCRay){b.origin[0],
                           b.origin[1],
                           b.origin[2],
                           peer->gap,
                           b.direction[0],
                           b.direction[1],
                           b.direction[2],
                           0,
                           b.reach,
                           UINT32_MAX,
                           0,
                           0};
}

/* With no `hits`, a blocked beam's reach becomes negative. */
INLINE void shoot(const embree *peer, int count, beam *beams, struct RTCHit *hits, bool coherent)
{
    struct RTCRayHit one = {to_ray(peer, beams[0]), {.geomID = RTC_INVALID_GEOMETRY_ID}};
    if (count == 1) {
        if (hits)
            rtcIntersect1(peer->scene, &one, NULL), hits[0] = one.hit;
        else
            rtcOccluded1(peer->scene, &one.ray, NULL);
        beams[0].reach = one.ray.tfar;
        return;
    }
    struct RTCRayHit16 all;
    struct RTCRay16 *r = &all.ray;
    _Alignas(64) int valid[PACKET];
    for (int i = 0; i < PACKET; i++) {
        const beam *b = &beams[i];
        r->org_x[i] = b->origin[0], r->org_y[i] = b->origin[1], r->org_z[i] = b->origin[2];
        r->dir_x[i] = b->direction[0], r->dir_y[i] = b->direction[1], r->dir_z[i] = b->direction[2];
        r->tnear[i] = peer->gap, r->tfar[i] = b->reach, r->time[i] = 0;
        r->mask[i] = all.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID, r->flags[i] = 0;
        valid[i] = b->valid;
    }
    struct RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.flags = coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
    if (hits)
        rtcIntersect16(valid, peer->scene, &all, &arguments);
    else
        rtcOccluded16(valid, peer->scene, r, NULL);
    for (int i = 0; i < PACKET; i++) {
        const struct RTCHit16 *h = &all.hit;
        beams[i].reach = r->tfar[i];
        if (hits)
            hits[i] = (struct RTCHit){h->Ng_x[i],
                                      h->Ng_y[i],
                                      h->Ng_z[i],
                                      h->u[i],
                                      h->v[i],
                                      h->primID[i],
                                      .geomID = h->geomID[i]};
    }
}

typedef struct spot {
    vector point, side, normal, mirror, color;
    const trc_face_material *material; /* NULL for a miss */
    bool leaving;
} spot;

INLINE spot examine(const embree *peer, beam beam, const struct RTCHit *hit)
{
    const trc_nff_mesh *mesh = &peer->fixture->mesh;
    const trc_shapes *shapes = &peer->fixture->part.shapes;
    size_t face = hit->geomID == SPHERES ? (size_t)shapes->spheres[hit->primID].face
                  : hit->geomID == CONES ? (size_t)shapes->cones[hit->primID].face
                                         : hit->primID;
    spot at = {.point = beam.origin + beam.direction * beam.reach,
               .normal = unit((vector){hit->Ng_x, hit->Ng_y, hit->Ng_z}),
               .material = &mesh->materials[face]};
    at.leaving = dot(at.normal, beam.direction) > 0;
    at.side = at.normal * (at.leaving ? -peer->gap : peer->gap);
    const int32_t *corners = mesh->corners[face];
    if (hit->geomID == TRIANGLES && peer->smooth) {
        const float *a = mesh->normals[corners[0]], *b = mesh->normals[corners[1]],
                    *c = mesh->normals[corners[2]];
        at.normal = unit((vector){a[0], a[1], a[2]} * (1 - hit->u - hit->v) +
                         (vector){b[0], b[1], b[2]} * hit->u + (vector){c[0], c[1], c[2]} * hit->v);
    }
    at.normal = at.leaving ? -at.normal : at.normal;
    at.mirror = beam.direction - at.normal * (2 * dot(at.normal, beam.direction));
    const uint8_t *color = mesh->colors[face];
    at.color = (vector){color[0], color[1], color[2]} * (at.material->diffuse / 255);
    return at;
}

INLINE void add_light(const embree *peer, int count, int light, const spot *spots, vector *colors)
{
    beam beams[PACKET];
    int any = 0;
    for (int i = 0; i < count; i++) {
        vector way = peer->lights[light] - spots[i].point;
        float distance = sqrtf(dot(way, way));
        beams[i] = (beam){spots[i].point + spots[i].side, way * (1 / distance), distance,
                          -(spots[i].material && dot(spots[i].normal, way) > 0)};
        any |= beams[i].valid;
    }
    if (!any)
        return;
    shoot(peer, count, beams, NULL, false);
    for (int i = 0; i < count; i++) {
        const spot *at = &spots[i];
        if (!beams[i].valid || beams[i].reach < 0)
            continue;
        float aim = dot(at->mirror, beams[i].direction), specular = at->material->specular;
        float gloss = specular > 0 && aim > 0 ? specular * powf(aim, at->material->shininess) : 0;
        colors[i] += (at->color * dot(at->normal, beams[i].direction) + gloss) *
                     (float)peer->fixture->lights[light].color[0];
    }
}

INLINE beam follow(const spot *at, vector direction, bool refracted)
{
    const trc_face_material *m = at->material;
    if (!m || !refracted)
        return (beam){at->point + at->side, at->mirror, INFINITY,
                      -(m && (m->specular > 0 || m->transmission > 0))};
    float ratio = at->leaving ? m->refractive_index : 1 / m->refractive_index;
    float cosine = -dot(at->normal, direction), room = 1 - ratio * ratio * (1 - cosine * cosine);
    if (!(m->transmission > 0 && room > 0))
        return (beam){0};
    return (beam){at->point - at->side,
                  direction * ratio + at->normal * (ratio * cosine - sqrtf(room)), INFINITY, -1};
}

typedef void tracer(const embree *peer, beam *beams, int depth, vector *colors);

INLINE void trace(const embree *peer, int count, tracer *again, beam *beams, int depth,
                  vector *colors)
{
    struct RTCHit hits[PACKET];
    spot spots[PACKET];
    bool any = false;
    shoot(peer, count, beams, hits, depth == 1);
    for (int i = 0; i < count; i++) {
        bool hit = beams[i].valid && hits[i].geomID != RTC_INVALID_GEOMETRY_ID;
        spots[i] = hit ? examine(peer, beams[i], &hits[i]) : (spot){0};
        colors[i] = hit ? spots[i].color * (float)peer->fixture->coat.finish.ambient
                        : of(peer->fixture->view.background);
        any |= hit;
    }
    for (int light = 0; any && light < peer->fixture->view.light_count; light++)
        add_light(peer, count, light, spots, colors);
    for (int refracted = 0; any && depth < peer->fixture->view.max_depth && refracted < 2;
         refracted++) {
        beam next[PACKET];
        vector gains[PACKET];
        int wanted = 0;
        for (int i = 0; i < count; i++)
            wanted |= (next[i] = follow(&spots[i], beams[i].direction, refracted)).valid;
        if (wanted)
            again(peer, next, depth + 1, gains);
        for (int i = 0; wanted && i < count; i++)
            if (next[i].valid)
                colors[i] += gains[i] * (refracted ? spots[i].material->transmission
                                                   : spots[i].material->specular);
    }
}

static void trace_one(const embree *peer, beam *beams, int depth, vector *colors)
{
    trace(peer, 1, trace_one, beams, depth, colors);
}

static void trace_packet(const embree *peer, beam *beams, int depth, vector *colors)
{
    trace(peer, PACKET, trace_packet, beams, depth, colors);
}

void embree_render(embree *peer, bool packets, uint8_t *rgba)
{
    const trc_camera *camera = &peer->fixture->camera;
    int width = peer->fixture->image.width, height = peer->fixture->image.height,
        side = packets ? 4 : 1;
    double sight[3], across[3], upward[3], step = 2 * tan(camera->view_angle * M_PI / 360) / height;
    for (int axis = 0; axis < 3; axis++)
        sight[axis] = camera->focal_point[axis] - camera->position[axis];
    trc_cross(sight, camera->view_up, across);
    trc_cross(across, sight, upward);
    vector right = unit(of(across)) * (float)step, up = unit(of(upward)) * (float)step;
    vector first = unit(of(sight)) - right * (width / 2.0F) - up * (height / 2.0F);
#pragma omp parallel for schedule(dynamic, 4 / side)
    for (int bottom = 0; bottom <= height; bottom += side)
        for (int left = 0; left <= width; left += side) {
            beam beams[PACKET];
            vector colors[PACKET];
            for (int i = 0; i < side * side; i++)
                beams[i] = (beam){
                    of(camera->position),
                    unit(first + right * (float)(left + i % 4) + up * (float)(bottom + (i >> 2))),
                    INFINITY, -(left + i % 4 <= width && bottom + i / 4 <= height)};
            (packets ? trace_packet : trace_one)(peer, beams, 1, colors);
            for (int i = 0; i < side * side; i++)
                if (beams[i].valid)
                    peer->corners[(bottom + i / 4) * (width + 1) + left + i % 4] = colors[i];
        }
    for (int i = 0; rgba && i < width * height; i++) {
        const vector *corner = &peer->corners[i + i / width];
        vector sum = corner[0] + corner[1] + corner[width + 1] + corner[width + 2];
        for (int channel = 0; channel < 3; channel++)
            rgba[4 * i + channel] = (uint8_t)fminf(sum[channel] * 255 / 4 + 0.5F, 255);
    }
}

void embree_close(embree *peer)
{
    for (int kind = 0; kind < 3; kind++)
        rtcReleaseGeometry(peer->geometries[kind]);
    rtcReleaseScene(peer->scene);
    rtcReleaseDevice(peer->device);
    free(peer->corners);
    free(peer);
}
#endif
