#include "reference/chainmail.h"

#include <math.h>
#include <stdlib.h>

static double softness(const trc_tissue *tissue)
{
    return tissue->stretch + tissue->compression + tissue->shear;
}

static bool is_rigid(const reference_lattice *lattice, int node)
{
    int row = lattice->nodes[node].tissue;
    return row >= 0 && softness(&lattice->fixture->tissues[row]) == 0;
}

static double distance(const double a[3], const double b[3])
{
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static reference_node make_node(const chainmail_fixture *fixture, const int number[3])
{
    const trc_volume *scan = &fixture->channels[0].source;
    const int *stride = fixture->solution.layout.node_stride;
    reference_node node = {.tissue = -1, .pull = -1};
    trc_box around;
    double voxel[3];
    for (int axis = 0; axis < 3; axis++) {
        voxel[axis] = number[axis] * stride[axis];
        around.low[axis] = (number[axis] - 1) * stride[axis] + 1;
        around.high[axis] = (number[axis] + 1) * stride[axis];
    }
    trc_matrix_apply(&scan->index_to_world, voxel, node.position);
    around = trc_box_intersect(around, trc_box_of_size(scan->size));
    TRC_FOR_BOX (at, around) {
        double value = 0;
        trc_volume_read_span(scan, at, 1, &value);
        int row = fixture->setup.tissue_count - 1;
        while (row >= 0 && !(value >= fixture->tissues[row].lowest))
            row--;
        double stiffer = row < 0           ? -1
                         : node.tissue < 0 ? 1
                                           : softness(&fixture->tissues[node.tissue]) -
                                                 softness(&fixture->tissues[row]);
        if (stiffer > 0 || (stiffer == 0 && row > node.tissue))
            node.tissue = row;
    }
    return node;
}

static bool is_air(const chainmail_fixture *fixture, const double voxel[3])
{
    const trc_volume *scan = &fixture->channels[0].source;
    const int at[3] = {(int)lround(voxel[0]), (int)lround(voxel[1]), (int)lround(voxel[2])};
    double value = NAN;
    if (trc_box_holds(trc_box_of_size(scan->size), at))
        trc_volume_read_span(scan, at, 1, &value);
    return !(value >= fixture->tissues[0].lowest);
}

static bool crosses(reference_lattice *lattice, const trc_incision *blade, const double from[3],
                    const double to[3])
{
    trc_matrix basis = trc_matrix_identity(), inverse, to_index;
    for (int i = 0; i < 3; i++) {
        basis.m[i][0] = blade->end[i] - blade->start[i];
        basis.m[i][1] = blade->depth[i];
        basis.m[i][2] = from[i] - to[i];
        basis.m[i][3] = blade->start[i];
    }
    double coordinates[3], point[3], voxel[3];
    if (!trc_matrix_invert(&basis, &inverse))
        return false;
    trc_matrix_apply(&inverse, from, coordinates);
    if (coordinates[2] < 0 || coordinates[2] > 1)
        return false;
    if (fmin(coordinates[0], coordinates[1]) >= 0 && fmax(coordinates[0], coordinates[1]) <= 1)
        return true;
    for (int i = 0; i < 3; i++)
        point[i] = from[i] + coordinates[2] * (to[i] - from[i]);
    trc_matrix_invert(&lattice->fixture->channels[0].source.index_to_world, &to_index);
    trc_matrix_apply(&to_index, point, voxel);
    lattice->is_ambiguous |=
        is_air(lattice->fixture, voxel) || (fmin(coordinates[0], coordinates[1]) > -2e-3 &&
                                            fmax(coordinates[0], coordinates[1]) < 1.002);
    return false;
}

static bool is_linked(reference_lattice *lattice, int low, int high)
{
    const reference_node *a = &lattice->nodes[low], *b = &lattice->nodes[high];
    const chainmail_fixture *fixture = lattice->fixture;
    bool linked = a->tissue >= 0 && b->tissue >= 0;
    double middle[3];
    for (int axis = 0; axis < 3; axis++)
        middle[axis] = (a->position[axis] + b->position[axis]) / 2;
    for (int i = 0; linked && i < fixture->setup.incision_count; i++)
        linked = !crosses(lattice, &fixture->incisions[i], a->position, b->position);
    for (int i = 0; linked && i < fixture->setup.release_count; i++)
        linked = is_rigid(lattice, low) == is_rigid(lattice, high) ||
                 distance(middle, fixture->releases[i].centre) > fixture->releases[i].radius;
    return linked;
}

/* Pins the largest connected set of rigid nodes. */
static void anchor(const reference_lattice *lattice)
{
    int *components = calloc(2 * (size_t)lattice->count + 1, sizeof *components),
        *sizes = components + lattice->count;
    for (int i = 0; i < lattice->count; i++)
        components[i] = i;
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < 3 * lattice->count; i++) {
            int low = i / 3, high = low + lattice->steps[i % 3];
            if (lattice->nodes[low].linked[i % 3] && is_rigid(lattice, low) &&
                is_rigid(lattice, high) && components[low] != components[high]) {
                components[low] = components[high] =
                    components[low] < components[high] ? components[low] : components[high];
                changed = true;
            }
        }
    }
    int largest = 0;
    for (int i = 0; i < lattice->count; i++)
        sizes[components[i]] += is_rigid(lattice, i);
    for (int i = 0; i < lattice->count; i++)
        largest = sizes[i] > sizes[largest] ? i : largest;
    for (int i = 0; i < lattice->count; i++)
        lattice->nodes[i].pinned = components[i] == largest && is_rigid(lattice, i);
    free(components);
}

/* Gives `pull` the free tissue in a ball, or pins it if `pull` is -1. Returns the nearest node. */
static int constrain(const reference_lattice *lattice, const double centre[3], double radius,
                     int pull)
{
    int nearest = 0;
    double least = INFINITY;
    for (int i = 0; i < lattice->count; i++)
        if (lattice->nodes[i].tissue >= 0 && distance(lattice->nodes[i].position, centre) < least)
            least = distance(lattice->nodes[nearest = i].position, centre);
    if (pull >= 0 && (lattice->nodes[nearest].pinned || lattice->nodes[nearest].pull >= 0))
        return nearest;
    for (int i = 0; i < lattice->count; i++) {
        reference_node *node = &lattice->nodes[i];
        if (node->tissue >= 0 && !node->pinned && node->pull < 0 &&
            (i == nearest || distance(node->position, centre) <= radius)) {
            node->pinned = pull < 0;
            node->pull = pull;
        }
    }
    return nearest;
}

double reference_slack(const reference_lattice *lattice, int node, int axis, int component,
                       bool upwards)
{
    double sum = 0;
    for (int end = 0; end < 2; end++) {
        const trc_tissue *tissue =
            &lattice->fixture->tissues[lattice->nodes[node + end * lattice->steps[axis]].tissue];
        sum += axis != component ? tissue->shear : upwards ? tissue->stretch : tissue->compression;
    }
    return sum / 2 * lattice->lengths[axis];
}

/* Raises `values` until every link is within its limits. With a `sign` of -1, it lowers them
 * instead. */
static void settle(const reference_lattice *lattice, double *values, int component, int sign)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < 3 * lattice->count; i++) {
            int low = i / 3, axis = i % 3, ends[2] = {low, low + lattice->steps[axis]};
            for (int end = 0; lattice->nodes[low].linked[axis] && end < 2; end++) {
                double slack =
                    reference_slack(lattice, low, axis, component, (end == 0) == (sign > 0));
                double bound = values[ends[!end]] - sign * slack;
                if (sign * (bound - values[ends[end]]) > 1e-12) {
                    values[ends[end]] = bound;
                    changed = true;
                }
            }
        }
    }
}

static void make_pull(const reference_lattice *lattice, int pull, int component, double move)
{
    double *values = calloc(lattice->count + 1, sizeof *values), range[2] = {-INFINITY, INFINITY};
    reference_node *nodes = lattice->nodes;
    /* The earlier constraints limit the grabbed nodes to a range of moves. */
    for (int sign = -1; sign < 2; sign += 2) {
        for (int i = 0; i < lattice->count; i++)
            values[i] = nodes[i].pinned || (nodes[i].pull >= 0 && nodes[i].pull < pull)
                            ? nodes[i].displacement[component]
                            : -sign * (double)INFINITY;
        settle(lattice, values, component, sign);
        for (int i = 0; i < lattice->count; i++)
            if (nodes[i].pull == pull)
                range[sign < 0] = (sign > 0 ? fmax : fmin)(range[sign < 0], values[i]);
    }
    for (int sign = -1; sign < 2 && range[0] <= range[1] + 1e-9; sign += 2) {
        double allowed = fmin(fmax(move, range[0]), range[1]);
        for (int i = 0; i < lattice->count; i++) {
            values[i] = nodes[i].displacement[component];
            if (nodes[i].pull == pull && sign * (allowed - values[i]) > 0)
                values[i] = allowed;
        }
        settle(lattice, values, component, sign);
        for (int i = 0; i < lattice->count; i++)
            nodes[i].displacement[component] = values[i];
    }
    free(values);
}

reference_lattice reference_solve(const chainmail_fixture *fixture)
{
    const trc_volume *scan = &fixture->channels[0].source;
    const int *size = fixture->solution.layout.nodes;
    reference_lattice lattice = {
        .fixture = fixture, .box = trc_box_of_size(size), .steps = {1, size[0], size[0] * size[1]}};
    lattice.count = (int)trc_box_count(lattice.box);
    lattice.nodes = calloc(lattice.count + 1, sizeof *lattice.nodes);
    TRC_FOR_BOX (at, lattice.box)
        lattice.nodes[trc_box_index(lattice.box, at)] = make_node(fixture, at);
    for (int axis = 0; axis < 3; axis++) {
        lattice.lengths[axis] =
            trc_volume_spacing(scan, axis) * fixture->solution.layout.node_stride[axis];
        for (int i = 0; i < lattice.count; i++)
            lattice.nodes[i].linked[axis] = i / lattice.steps[axis] % size[axis] + 1 < size[axis] &&
                                            is_linked(&lattice, i, i + lattice.steps[axis]);
    }
    if (fixture->setup.anchor != TRC_ANCHOR_NONE)
        anchor(&lattice);
    for (int i = 0; i < fixture->setup.pin_count; i++)
        constrain(&lattice, fixture->pins[i].centre, fixture->pins[i].radius, -1);
    trc_matrix to_index;
    trc_matrix_invert(&scan->index_to_world, &to_index);
    for (int i = 0; i < fixture->setup.pull_count; i++) {
        const trc_pull *pull = &fixture->pulls[i];
        lattice.grabs[i] = constrain(&lattice, pull->grab, pull->radius, i);
        for (int axis = 0; axis < 3; axis++)
            make_pull(&lattice, i, axis,
                      trc_dot(to_index.m[axis], pull->move) * trc_volume_spacing(scan, axis) *
                          fixture->setup.fraction);
    }
    return lattice;
}
