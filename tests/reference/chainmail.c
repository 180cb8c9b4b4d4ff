#include "reference/chainmail.h"

#include <math.h>
#include <stdlib.h>

static double softness(const trc_tissue *tissue)
{
    return tissue->stretch + tissue->compression + tissue->shear;
}

static bool is_rigid(const chain *chain, int node)
{
    int row = chain->nodes[node].tissue;
    return row >= 0 && softness(&chain->fixture->tissues[row]) == 0;
}

static double distance(const double a[3], const double b[3])
{
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static chain_node make_node(const chainmail_fixture *fixture, const int number[3])
{
    const trc_volume *scan = &fixture->channels[0].source;
    const int *stride = fixture->solution.layout.node_stride;
    chain_node node = {.tissue = -1, .pull = -1};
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

static bool crosses(chain *chain, const trc_incision *blade, const double from[3],
                    const double to[3])
{
    trc_matrix basis = trc_matrix_identity(), inverse, to_index;
    for (int i = 0; i < 3; i++) {
        basis.m[i][0] = blade->end[i] - blade->start[i];
        basis.m[i][1] = blade->depth[i];
        basis.m[i][2] = from[i] - to[i];
        basis.m[i][3] = blade->start[i];
    }
    double shares[3], point[3], voxel[3];
    if (!trc_matrix_invert(&basis, &inverse))
        return false;
    trc_matrix_apply(&inverse, from, shares);
    if (shares[2] < 0 || shares[2] > 1)
        return false;
    if (fmin(shares[0], shares[1]) >= 0 && fmax(shares[0], shares[1]) <= 1)
        return true;
    for (int i = 0; i < 3; i++)
        point[i] = from[i] + shares[2] * (to[i] - from[i]);
    trc_matrix_invert(&chain->fixture->channels[0].source.index_to_world, &to_index);
    trc_matrix_apply(&to_index, point, voxel);
    chain->unsure |= is_air(chain->fixture, voxel) ||
                     (fmin(shares[0], shares[1]) > -2e-3 && fmax(shares[0], shares[1]) < 1.002);
    return false;
}

static bool is_linked(chain *chain, int low, int high)
{
    const chain_node *a = &chain->nodes[low], *b = &chain->nodes[high];
    const chainmail_fixture *fixture = chain->fixture;
    bool linked = a->tissue >= 0 && b->tissue >= 0;
    double middle[3];
    for (int axis = 0; axis < 3; axis++)
        middle[axis] = (a->position[axis] + b->position[axis]) / 2;
    for (int i = 0; linked && i < fixture->setup.incision_count; i++)
        linked = !crosses(chain, &fixture->incisions[i], a->position, b->position);
    for (int i = 0; linked && i < fixture->setup.release_count; i++)
        linked = is_rigid(chain, low) == is_rigid(chain, high) ||
                 distance(middle, fixture->releases[i].centre) > fixture->releases[i].radius;
    return linked;
}

static void anchor(const chain *chain)
{
    int *pieces = calloc(2 * (size_t)chain->count + 1, sizeof *pieces),
        *sizes = pieces + chain->count;
    for (int i = 0; i < chain->count; i++)
        pieces[i] = i;
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < 3 * chain->count; i++) {
            int low = i / 3, high = low + chain->steps[i % 3];
            if (chain->nodes[low].linked[i % 3] && is_rigid(chain, low) && is_rigid(chain, high) &&
                pieces[low] != pieces[high]) {
                pieces[low] = pieces[high] =
                    pieces[low] < pieces[high] ? pieces[low] : pieces[high];
                changed = true;
            }
        }
    }
    int largest = 0;
    for (int i = 0; i < chain->count; i++)
        sizes[pieces[i]] += is_rigid(chain, i);
    for (int i = 0; i < chain->count; i++)
        largest = sizes[i] > sizes[largest] ? i : largest;
    for (int i = 0; i < chain->count; i++)
        chain->nodes[i].pinned = pieces[i] == largest && is_rigid(chain, i);
    free(pieces);
}

/* Pull -1 is a pin. Returns the nearest node. */
static int hold(const chain *chain, const double centre[3], double radius, int pull)
{
    int nearest = 0;
    double least = INFINITY;
    for (int i = 0; i < chain->count; i++)
        if (chain->nodes[i].tissue >= 0 && distance(chain->nodes[i].position, centre) < least)
            least = distance(chain->nodes[nearest = i].position, centre);
    if (pull >= 0 && (chain->nodes[nearest].pinned || chain->nodes[nearest].pull >= 0))
        return nearest;
    for (int i = 0; i < chain->count; i++) {
        chain_node *node = &chain->nodes[i];
        if (node->tissue >= 0 && !node->pinned && node->pull < 0 &&
            (i == nearest || distance(node->position, centre) <= radius)) {
            node->pinned = pull < 0;
            node->pull = pull;
        }
    }
    return nearest;
}

double reference_slack(const chain *chain, int node, int axis, int component, bool upwards)
{
    double sum = 0;
    for (int end = 0; end < 2; end++) {
        const trc_tissue *tissue =
            &chain->fixture->tissues[chain->nodes[node + end * chain->steps[axis]].tissue];
        sum += axis != component ? tissue->shear : upwards ? tissue->stretch : tissue->compression;
    }
    return sum / 2 * chain->lengths[axis];
}

/* Raises (or with `sign` -1 lowers) nodes until no link has an end too far behind the other. */
static void settle(const chain *chain, double *values, int component, int sign)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < 3 * chain->count; i++) {
            int low = i / 3, axis = i % 3, ends[2] = {low, low + chain->steps[axis]};
            for (int end = 0; chain->nodes[low].linked[axis] && end < 2; end++) {
                double slack =
                    reference_slack(chain, low, axis, component, (end == 0) == (sign > 0));
                double bound = values[ends[!end]] - sign * slack;
                if (sign * (bound - values[ends[end]]) > 1e-12) {
                    values[ends[end]] = bound;
                    changed = true;
                }
            }
        }
    }
}

static void make_pull(const chain *chain, int pull, int component, double move)
{
    double *values = calloc(chain->count + 1, sizeof *values), range[2] = {-INFINITY, INFINITY};
    chain_node *nodes = chain->nodes;
    /* What is held allows each node a range. */
    for (int sign = -1; sign < 2; sign += 2) {
        for (int i = 0; i < chain->count; i++)
            values[i] = nodes[i].pinned || (nodes[i].pull >= 0 && nodes[i].pull < pull)
                            ? nodes[i].along[component]
                            : -sign * (double)INFINITY;
        settle(chain, values, component, sign);
        for (int i = 0; i < chain->count; i++)
            if (nodes[i].pull == pull)
                range[sign < 0] = (sign > 0 ? fmax : fmin)(range[sign < 0], values[i]);
    }
    for (int sign = -1; sign < 2 && range[0] <= range[1] + 1e-9; sign += 2) {
        double allowed = fmin(fmax(move, range[0]), range[1]);
        for (int i = 0; i < chain->count; i++) {
            values[i] = nodes[i].along[component];
            if (nodes[i].pull == pull && sign * (allowed - values[i]) > 0)
                values[i] = allowed;
        }
        settle(chain, values, component, sign);
        for (int i = 0; i < chain->count; i++)
            nodes[i].along[component] = values[i];
    }
    free(values);
}

chain reference_solve(const chainmail_fixture *fixture)
{
    const trc_volume *scan = &fixture->channels[0].source;
    const int *size = fixture->solution.layout.nodes;
    chain chain = {
        .fixture = fixture, .box = trc_box_of_size(size), .steps = {1, size[0], size[0] * size[1]}};
    chain.count = (int)trc_box_count(chain.box);
    chain.nodes = calloc(chain.count + 1, sizeof *chain.nodes);
    TRC_FOR_BOX (at, chain.box)
        chain.nodes[trc_box_index(chain.box, at)] = make_node(fixture, at);
    for (int axis = 0; axis < 3; axis++) {
        chain.lengths[axis] =
            trc_volume_spacing(scan, axis) * fixture->solution.layout.node_stride[axis];
        for (int i = 0; i < chain.count; i++)
            chain.nodes[i].linked[axis] = i / chain.steps[axis] % size[axis] + 1 < size[axis] &&
                                          is_linked(&chain, i, i + chain.steps[axis]);
    }
    if (fixture->setup.anchor != TRC_ANCHOR_NONE)
        anchor(&chain);
    for (int i = 0; i < fixture->setup.pin_count; i++)
        hold(&chain, fixture->pins[i].centre, fixture->pins[i].radius, -1);
    trc_matrix to_index;
    trc_matrix_invert(&scan->index_to_world, &to_index);
    for (int i = 0; i < fixture->setup.pull_count; i++) {
        const trc_pull *pull = &fixture->pulls[i];
        chain.grabs[i] = hold(&chain, pull->grab, pull->radius, i);
        for (int axis = 0; axis < 3; axis++)
            make_pull(&chain, i, axis,
                      trc_dot(to_index.m[axis], pull->move) * trc_volume_spacing(scan, axis) *
                          fixture->setup.fraction);
    }
    return chain;
}
