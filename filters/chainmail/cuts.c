#include "chainmail/cuts.h"

#include <math.h>

/* In voxels. A line that grazes a blade's edge is cut, so neighbouring blades leave no thread. */
static const double GRAZE = 1e-6;
/* Moves blades off the nodes, the same way for links along every axis. */
static const double NUDGE[3] = {2.3e-7, 1.1e-7, 0.47e-7};

enum { POINT = 3 * sizeof(double), TRIANGLE = 3 * sizeof(int64_t) };

trc_box trc_blade_places(const trc_blade *blade, const int stride[3], trc_box bounds)
{
    const double(*corner)[3] = blade->corners;
    trc_box box;
    for (int axis = 0; axis < 3; axis++) {
        double low = fmin(corner[0][axis], fmin(corner[1][axis], corner[2][axis])) - GRAZE;
        double high = fmax(corner[0][axis], fmax(corner[1][axis], corner[2][axis])) + GRAZE;
        low = fmax(floor(low / stride[axis]) + 1, bounds.low[axis]);
        high = fmax(ceil(high / stride[axis]) + 2, bounds.low[axis]);
        box.low[axis] = (int)fmin(low, bounds.high[axis]);
        box.high[axis] = (int)fmin(high, bounds.high[axis]);
    }
    return box;
}

double trc_blade_height(const trc_blade *blade, const double voxel[3])
{
    return trc_dot(blade->normal, voxel) - trc_dot(blade->normal, blade->corners[0]);
}

/* Whether the line along `axis` through `point` meets the blade. */
static bool meets(const trc_blade *blade, int axis, const double point[3])
{
    int u = (axis + 1) % 3, v = (axis + 2) % 3;
    for (int i = 0; i < 3; i++) {
        const double *from = blade->corners[i], *to = blade->corners[(i + 1) % 3];
        double along_u = to[u] - from[u], along_v = to[v] - from[v];
        double inside = along_u * (point[v] - from[v]) - along_v * (point[u] - from[u]);
        if ((blade->normal[axis] > 0 ? inside : -inside) < -GRAZE * (fabs(along_u) + fabs(along_v)))
            return false;
    }
    return true;
}

void trc_blade_cross(const trc_blade *blade, const int stride[3], trc_box places,
                     void (*sever)(void *context, int axis, const int place[3]), void *context)
{
    trc_box box = trc_blade_places(blade, stride, places);
    const double *normal = blade->normal, *corner = blade->corners[0];
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(normal[axis]) < 1e-11)
            continue;
        int u = (axis + 1) % 3, v = (axis + 2) % 3, place[3];
        for (place[v] = box.low[v]; place[v] < box.high[v]; place[v]++)
            for (place[u] = box.low[u]; place[u] < box.high[u]; place[u]++) {
                double point[3];
                point[u] = (place[u] - 1.0) * stride[u];
                point[v] = (place[v] - 1.0) * stride[v];
                double rise =
                    normal[u] * (corner[u] - point[u]) + normal[v] * (corner[v] - point[v]);
                double below = floor((corner[axis] + rise / normal[axis]) / stride[axis]) + 1;
                if (!(below >= box.low[axis] && below + 1 < box.high[axis]) ||
                    !meets(blade, axis, point))
                    continue;
                place[axis] = (int)below;
                sever(context, axis, place);
            }
    }
}

void trc_mark_seams(const trc_lattice *lattice, ptrdiff_t node, int axis)
{
    for (int corner = 0; corner < 8; corner++) {
        uint8_t *cell = &lattice->cells[node - trc_corner_step(lattice, corner)];
        if (!(corner >> axis & 1) && *cell != TRC_CELL_AIR)
            *cell = TRC_CELL_SEAM;
    }
}

static void sever_link(const trc_lattice *lattice, ptrdiff_t node, int axis)
{
    lattice->links[node] &= ~(2 << 2 * axis);
    lattice->links[node + lattice->steps[axis]] &= ~(1 << 2 * axis);
    trc_mark_seams(lattice, node, axis);
}

typedef struct cutting {
    const trc_lattice *lattice;
    const trc_blade *blade;
} cutting;

static void cut_link(void *context, int axis, const int place[3])
{
    const cutting *cut = context;
    const trc_lattice *lattice = cut->lattice;
    ptrdiff_t node = trc_node_at(lattice, place);
    if (!lattice->kinds[node] || !lattice->kinds[node + lattice->steps[axis]])
        return;
    sever_link(lattice, node, axis);
    for (int end = 0; end < 2; end++) {
        double voxel[3];
        for (int i = 0; i < 3; i++)
            voxel[i] = (place[i] - 1 + (i == axis ? end : 0)) * lattice->stride[i];
        /* The face fades over half a voxel of tissue, which may lie in the next cells. */
        if (fabs(trc_blade_height(cut->blade, voxel)) < 0.5)
            trc_mark_seams(lattice, node + end * lattice->steps[axis], TRC_ALL_AROUND);
    }
}

static void release(trc_lattice *lattice, trc_ball ball)
{
    trc_box box = trc_ball_places(lattice, lattice->stride, ball, trc_real_places(lattice));
    TRC_FOR_BOX (place, box) {
        ptrdiff_t node = trc_node_at(lattice, place);
        for (int axis = 0; axis < 3; axis++) {
            ptrdiff_t next = node + lattice->steps[axis];
            int links = lattice->links[node];
            if (!(links & 2 << 2 * axis) || !((links ^ lattice->links[next]) & TRC_IS_RIGID))
                continue;
            double middle[3] = {place[0], place[1], place[2]};
            middle[axis] += 0.5;
            if (trc_distance_to(lattice, lattice->stride, middle, ball.centre) > ball.radius)
                continue;
            sever_link(lattice, node, axis);
            /* Rigid nodes stand a little proud of the bone, and the tissue under them is soft. */
            trc_mark_seams(lattice, links & TRC_IS_RIGID ? node : next, TRC_ALL_AROUND);
        }
    }
}

/* Needs room in the list. Leaves out a triangle with no area. */
static void add_blade(trc_cuts *cuts, const trc_lattice *lattice, const double *const corners[3])
{
    trc_blade blade;
    double edges[3][3];
    for (int i = 0; i < 3; i++) {
        trc_matrix_apply(&lattice->world_to_index, corners[i], blade.corners[i]);
        for (int axis = 0; axis < 3; axis++) {
            blade.corners[i][axis] += NUDGE[axis];
            edges[i][axis] = blade.corners[i][axis] - blade.corners[0][axis];
        }
    }
    trc_cross(edges[1], edges[2], blade.normal);
    if (trc_normalize(blade.normal) > 0 && trc_all_finite(blade.normal, 3))
        trc_list_append(&cuts->blades, &blade, sizeof blade);
}

static void add_incision(trc_cuts *cuts, const trc_lattice *lattice, const trc_incision *incision)
{
    double under_start[3], under_end[3];
    for (int axis = 0; axis < 3; axis++) {
        under_start[axis] = incision->start[axis] + incision->depth[axis];
        under_end[axis] = incision->end[axis] + incision->depth[axis];
    }
    add_blade(cuts, lattice, (const double *[]){incision->start, incision->end, under_end});
    add_blade(cuts, lattice, (const double *[]){incision->start, under_end, under_start});
}

static trc_status add_surface(trc_cuts *cuts, const trc_lattice *lattice,
                              const trc_surface *surface, trc_error *error)
{
    for (size_t triangle = 0; triangle < surface->triangle_count; triangle++) {
        const double *corners[3];
        for (int i = 0; i < 3; i++) {
            uint64_t point = surface->triangles[3 * triangle + i];
            if (point >= surface->point_count || !trc_all_finite(surface->points + 3 * point, 3))
                return trc_fail(error, TRC_INVALID,
                                "Triangle %zu of the cutting surface has a missing point, or one "
                                "that is not finite. Repair the surface.",
                                triangle);
            corners[i] = surface->points + 3 * point;
        }
        add_blade(cuts, lattice, corners);
    }
    return TRC_OK;
}

bool trc_cuts_match(const trc_cuts *cuts, const trc_chainmail_setup *s)
{
    const trc_surface *surface = &s->cut_surface;
    return trc_list_equals(&cuts->incisions, s->incisions, s->incision_count,
                           sizeof(trc_incision)) &&
           trc_list_equals(&cuts->releases, s->releases, s->release_count, sizeof(trc_ball)) &&
           trc_list_equals(&cuts->points, surface->points, surface->point_count, POINT) &&
           trc_list_equals(&cuts->triangles, surface->triangles, surface->triangle_count, TRIANGLE);
}

trc_status trc_cuts_apply(trc_cuts *cuts, const trc_chainmail_setup *s, trc_lattice *lattice,
                          trc_error *error)
{
    const trc_surface *surface = &s->cut_surface;
    size_t blades = surface->triangle_count + 2 * (size_t)s->incision_count;
    if (blades > INT32_MAX ||
        !trc_list_assign(&cuts->incisions, s->incisions, s->incision_count, sizeof(trc_incision)) ||
        !trc_list_assign(&cuts->releases, s->releases, s->release_count, sizeof(trc_ball)) ||
        !trc_list_assign(&cuts->points, surface->points, surface->point_count, POINT) ||
        !trc_list_assign(&cuts->triangles, surface->triangles, surface->triangle_count, TRIANGLE) ||
        !trc_list_reserve(&cuts->blades, blades, sizeof(trc_blade)))
        return trc_fail(error, TRC_NO_MEMORY,
                        "Not enough memory for the cuts. Decimate the cutting surface.");
    cuts->blades.count = 0;
    for (int i = 0; i < s->incision_count; i++)
        add_incision(cuts, lattice, &s->incisions[i]);
    TRC_TRY(add_surface(cuts, lattice, surface, error));

    trc_lattice_link(lattice);
    for (int i = 0; i < s->release_count; i++)
        release(lattice, s->releases[i]);
    for (size_t i = 0; i < cuts->blades.count; i++) {
        cutting cut = {lattice, (const trc_blade *)cuts->blades.items + i};
        trc_blade_cross(cut.blade, lattice->stride, trc_real_places(lattice), cut_link, &cut);
    }
    return TRC_OK;
}

void trc_cuts_free(trc_cuts *cuts)
{
    trc_list_free(&cuts->incisions);
    trc_list_free(&cuts->points);
    trc_list_free(&cuts->triangles);
    trc_list_free(&cuts->releases);
    trc_list_free(&cuts->blades);
}
