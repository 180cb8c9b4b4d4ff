#include "chainmail/lattice/cuts.h"

#include <math.h>

enum { POINT = 3 * sizeof(double), TRIANGLE = 3 * sizeof(int64_t) };

void trc_mark_cut_cells(const trc_lattice *lattice, ptrdiff_t node, int axis)
{
    for (int corner = 0; corner < 8; corner++) {
        uint8_t *cell = &lattice->cells[node - trc_corner_step(lattice, corner)];
        if (!(corner >> axis & 1) && *cell != TRC_CELL_AIR)
            *cell = TRC_CELL_CUT;
    }
}

static void sever_link(const trc_lattice *lattice, ptrdiff_t node, int axis)
{
    lattice->links[node] &= ~trc_link_up(axis);
    lattice->links[node + lattice->steps[axis]] &= ~trc_link_down(axis);
    trc_mark_cut_cells(lattice, node, axis);
}

typedef struct cutting {
    const trc_lattice *lattice;
    const trc_blade *blade;
} cutting;

static bool is_air(const trc_lattice *lattice, const int voxel[3])
{
    /* a voxel that another rank holds is left for that rank to judge */
    if (!trc_box_holds(trc_volume_held(&lattice->scan), voxel))
        return !trc_box_holds(trc_box_of_size(lattice->scan.size), voxel);
    double value = NAN;
    return trc_voxel_material(lattice, voxel, &value) == 0;
}

static void cut_link(void *context, const trc_link_crossing *crossing)
{
    const int axis = crossing->axis, *index = crossing->index;
    const cutting *cut = context;
    const trc_lattice *lattice = cut->lattice;
    ptrdiff_t node = trc_node_at(lattice, index);
    if (!lattice->materials[node] || !lattice->materials[node + lattice->steps[axis]] ||
        (crossing->overhanging && !is_air(lattice, crossing->voxel)))
        return;
    sever_link(lattice, node, axis);
    for (int end = 0; end < 2; end++) {
        double voxel[3];
        for (int i = 0; i < 3; i++)
            voxel[i] = (index[i] - 1 + (i == axis ? end : 0)) * lattice->stride[i];
        /* A cut surface fades over half a voxel. If a node is that near to the blade, the fade
         * reaches into the cells behind it. */
        if (fabs(trc_blade_height(cut->blade, voxel)) < 0.5)
            trc_mark_cut_cells(lattice, node + end * lattice->steps[axis], TRC_ALL_AROUND);
    }
}

/* Severs the links between soft and rigid nodes whose middles are in `ball`. */
static void release(trc_lattice *lattice, trc_ball ball)
{
    trc_box box = trc_ball_indices(lattice, lattice->stride, ball, trc_real_indices(lattice));
    TRC_FOR_BOX (index, box) {
        ptrdiff_t node = trc_node_at(lattice, index);
        for (int axis = 0; axis < 3; axis++) {
            ptrdiff_t next = node + lattice->steps[axis];
            int links = lattice->links[node];
            bool joins_soft_to_rigid = (links ^ lattice->links[next]) & TRC_IS_RIGID;
            if (!(links & trc_link_up(axis)) || !joins_soft_to_rigid)
                continue;
            double middle[3] = {index[0], index[1], index[2]};
            middle[axis] += 0.5;
            if (trc_distance_to_index(lattice, lattice->stride, middle, ball.centre) > ball.radius)
                continue;
            sever_link(lattice, node, axis);
            /* A rigid node can lie a little outside the bone, so the cells behind it may hold soft
             * tissue that has to come free too. */
            trc_mark_cut_cells(lattice, links & TRC_IS_RIGID ? node : next, TRC_ALL_AROUND);
        }
    }
}

/* Adds a triangle in world coordinates, unless it has no area. The list must already have room for
 * it. */
static void add_blade(trc_cuts *cuts, const trc_lattice *lattice, const double *const corners[3])
{
    trc_blade blade;
    double voxels[3][3];
    for (int i = 0; i < 3; i++)
        trc_matrix_apply(&lattice->world_to_index, corners[i], voxels[i]);
    if (trc_blade_make((const double(*)[3])voxels, &blade))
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

static trc_status no_memory(trc_error *error)
{
    return trc_fail(error, TRC_NO_MEMORY,
                    "Not enough memory for the cuts. Decimate the cutting surface.");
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
        return no_memory(error);
    cuts->blades.count = 0;
    for (int i = 0; i < s->incision_count; i++)
        add_incision(cuts, lattice, &s->incisions[i]);
    TRC_TRY(add_surface(cuts, lattice, surface, error));

    const int *stride = lattice->stride;
    double cell_diagonal = hypot(hypot(stride[0], stride[1]), stride[2]);
    if (!trc_blades_overhang(cuts->blades.items, cuts->blades.count, 1 + cell_diagonal))
        return no_memory(error);

    trc_lattice_link(lattice);
    for (int i = 0; i < s->release_count; i++)
        release(lattice, s->releases[i]);
    for (size_t i = 0; i < cuts->blades.count; i++) {
        cutting cut = {lattice, (const trc_blade *)cuts->blades.items + i};
        trc_blade_cross(cut.blade, lattice->stride, trc_real_indices(lattice), cut_link, &cut);
    }
    return cuts->blades.count ? trc_lattice_merge_cuts(lattice, error) : TRC_OK;
}

void trc_cuts_free(trc_cuts *cuts)
{
    trc_list_free(&cuts->incisions);
    trc_list_free(&cuts->points);
    trc_list_free(&cuts->triangles);
    trc_list_free(&cuts->releases);
    trc_list_free(&cuts->blades);
}
