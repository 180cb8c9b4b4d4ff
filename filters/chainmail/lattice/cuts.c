#include "chainmail/lattice/cuts.h"

#include "chainmail/lattice/incisions.h"

#include <math.h>

enum { MARROW_LINKS = 6 };
enum { POINT = 3 * sizeof(double), TRIANGLE = 3 * sizeof(int64_t), ROW = sizeof(trc_incision) };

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

/* Returns whether a blade's overhang may cut at `voxel`. */
static bool yields_to_overhang(const cutting *cut, const int voxel[3])
{
    const trc_lattice *lattice = cut->lattice;
    /* A voxel that another rank holds is left for that rank to judge. */
    if (!trc_box_holds(trc_volume_held(&lattice->scan), voxel))
        return !trc_box_holds(trc_box_of_size(lattice->scan.size), voxel);
    double value = NAN;
    int material = trc_voxel_material(lattice, voxel, &value);
    return cut->blade->kind == TRC_BLADE_SAW ? !trc_material_is_rigid(lattice, material)
                                             : !material;
}

bool trc_is_marrow(const trc_lattice *lattice, const int index[3])
{
    int walls = 0;
    for (int direction = 0; direction < TRC_DIRECTIONS; direction++) {
        int at[3] = {index[0], index[1], index[2]}, links = TRC_IS_TISSUE;
        for (int step = 0; step < MARROW_LINKS && links & TRC_IS_TISSUE && !(links & TRC_IS_RIGID);
             step++) {
            at[direction / 2] += direction % 2 ? 1 : -1;
            links = lattice->links[trc_node_at(lattice, at)];
        }
        walls += (links & TRC_IS_RIGID) != 0;
    }
    return walls >= 4;
}

static void cut_link(void *context, const trc_link_crossing *crossing)
{
    const int axis = crossing->axis, *index = crossing->index;
    const cutting *cut = context;
    const trc_lattice *lattice = cut->lattice;
    ptrdiff_t node = trc_node_at(lattice, index);
    int low = lattice->links[node], high = lattice->links[node + lattice->steps[axis]];
    bool is_saw = cut->blade->kind == TRC_BLADE_SAW;
    bool is_spared = is_saw ? !((low | high) & TRC_IS_RIGID) &&
                                  !(low & high & TRC_IS_TISSUE && trc_is_marrow(lattice, index))
                            : !(low & high & TRC_IS_TISSUE) ||
                                  (cut->blade->kind == TRC_BLADE_SOFT && low & high & TRC_IS_RIGID);
    if (is_spared || (crossing->overhanging && !yields_to_overhang(cut, crossing->voxel)))
        return;
    sever_link(lattice, node, axis);
    for (int end = 0; end < 2; end++) {
        double voxel[3];
        for (int i = 0; i < 3; i++)
            voxel[i] = (index[i] - 1 + (i == axis ? end : 0)) * lattice->stride[i];
        /* A cut surface fades over half a voxel. If a node is that near to the blade, the fade
         * reaches into the cells behind it. */
        if (fabs(trc_blade_height(cut->blade, voxel)) < (is_saw ? 0.5 + TRC_HALF_KERF : 0.5))
            trc_mark_cut_cells(lattice, node + end * lattice->steps[axis], TRC_ALL_AROUND);
    }
}

double trc_node_label(const trc_lattice *lattice, const trc_volume *labels, const int index[3])
{
    trc_box scan = trc_box_of_size(lattice->scan.size), own, support;
    for (int axis = 0; axis < 3; axis++) {
        own.low[axis] = (index[axis] - 1) * lattice->stride[axis];
        own.high[axis] = own.low[axis] + 1;
        support.low[axis] = own.high[axis] - lattice->stride[axis];
        support.high[axis] = own.low[axis] + lattice->stride[axis];
    }
    double value = 0;
    for (int pass = 0; pass < 2; pass++) {
        trc_box box = trc_box_intersect(pass ? support : own, scan);
        TRC_FOR_BOX (voxel, box)
            if (trc_voxel_material(lattice, voxel, &value)) {
                trc_volume_read_span(labels, voxel, 1, &value);
                return value;
            }
    }
    return 0;
}

static bool joins_two_labels(const trc_lattice *lattice, const trc_volume *labels,
                             const int index[3], int axis)
{
    int next[3] = {index[0], index[1], index[2]};
    next[axis]++;
    return labels->voxels && !(lattice->links[trc_node_at(lattice, index)] & TRC_IS_RIGID) &&
           islessgreater(trc_node_label(lattice, labels, index),
                         trc_node_label(lattice, labels, next));
}

/* Severs the links whose middles are in `ball`, if they join soft to rigid nodes or one label to
 * another. */
static void release(trc_lattice *lattice, const trc_volume *labels, trc_ball ball)
{
    trc_box box = trc_ball_indices(lattice, lattice->stride, ball, trc_real_indices(lattice));
    TRC_FOR_BOX (index, box) {
        ptrdiff_t node = trc_node_at(lattice, index);
        for (int axis = 0; axis < 3; axis++) {
            ptrdiff_t next = node + lattice->steps[axis];
            int links = lattice->links[node];
            bool joins_soft_to_rigid = (links ^ lattice->links[next]) & TRC_IS_RIGID;
            if (!(links & trc_link_up(axis)) ||
                !(joins_soft_to_rigid || joins_two_labels(lattice, labels, index, axis)))
                continue;
            double middle[3] = {index[0], index[1], index[2]};
            middle[axis] += 0.5;
            if (trc_distance_to_index(lattice, lattice->stride, middle, ball.centre) > ball.radius)
                continue;
            sever_link(lattice, node, axis);
            /* A rigid node can lie a little outside the bone, so the cells behind it may hold soft
             * tissue that has to come free too. */
            if (joins_soft_to_rigid)
                trc_mark_cut_cells(lattice, links & TRC_IS_RIGID ? node : next, TRC_ALL_AROUND);
        }
    }
}

static trc_status no_memory(trc_error *error)
{
    return trc_fail(error, TRC_NO_MEMORY,
                    "Not enough memory for the cuts. Decimate the cutting surface.");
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
        if (!trc_add_blade(&cuts->blades, lattice, TRC_BLADE_ANY, corners))
            return no_memory(error);
    }
    return TRC_OK;
}

bool trc_cuts_match(const trc_cuts *cuts, const trc_chainmail_setup *s)
{
    const trc_surface *surface = &s->cut_surface;
    return cuts->labels.voxels == (s->labels ? s->labels->voxels : NULL) &&
           trc_list_equals(&cuts->incisions, s->incisions, s->incision_count, ROW) &&
           trc_list_equals(&cuts->soft_incisions, s->soft_incisions, s->soft_incision_count, ROW) &&
           trc_list_equals(&cuts->osteotomies, s->osteotomies, s->osteotomy_count, ROW) &&
           trc_list_equals(&cuts->releases, s->releases, s->release_count, sizeof(trc_ball)) &&
           trc_list_equals(&cuts->points, surface->points, surface->point_count, POINT) &&
           trc_list_equals(&cuts->triangles, surface->triangles, surface->triangle_count, TRIANGLE);
}

trc_status trc_cuts_apply(trc_cuts *cuts, const trc_chainmail_setup *s, trc_lattice *lattice,
                          trc_error *error)
{
    const trc_surface *surface = &s->cut_surface;
    cuts->blades.count = 0;
    cuts->labels = s->labels ? *s->labels : (trc_volume){0};
    trc_lattice_link(lattice);
    if (surface->triangle_count > INT32_MAX / 2 ||
        !trc_list_assign(&cuts->incisions, s->incisions, s->incision_count, ROW) ||
        !trc_list_assign(&cuts->soft_incisions, s->soft_incisions, s->soft_incision_count, ROW) ||
        !trc_list_assign(&cuts->osteotomies, s->osteotomies, s->osteotomy_count, ROW) ||
        !trc_list_assign(&cuts->releases, s->releases, s->release_count, sizeof(trc_ball)) ||
        !trc_list_assign(&cuts->points, surface->points, surface->point_count, POINT) ||
        !trc_list_assign(&cuts->triangles, surface->triangles, surface->triangle_count, TRIANGLE) ||
        !trc_add_incision_blades(&cuts->blades, lattice, s))
        return no_memory(error);
    TRC_TRY(add_surface(cuts, lattice, surface, error));

    const int *stride = lattice->stride;
    double cell_diagonal = hypot(hypot(stride[0], stride[1]), stride[2]);
    if (!trc_blades_overhang(cuts->blades.items, cuts->blades.count, 1 + cell_diagonal))
        return no_memory(error);

    for (int i = 0; i < s->release_count; i++)
        release(lattice, &cuts->labels, s->releases[i]);
    for (size_t i = 0; i < cuts->blades.count; i++) {
        cutting cut = {lattice, (const trc_blade *)cuts->blades.items + i};
        trc_blade_cross(cut.blade, lattice->stride, trc_real_indices(lattice), cut_link, &cut);
    }
    return cuts->blades.count ? trc_lattice_merge_cuts(lattice, error) : TRC_OK;
}

void trc_cuts_free(trc_cuts *cuts)
{
    trc_list_free(&cuts->incisions);
    trc_list_free(&cuts->soft_incisions);
    trc_list_free(&cuts->osteotomies);
    trc_list_free(&cuts->points);
    trc_list_free(&cuts->triangles);
    trc_list_free(&cuts->releases);
    trc_list_free(&cuts->blades);
}
