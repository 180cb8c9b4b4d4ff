#include "reference/paper_chainmail.h"

#include "base/box.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

static float slack_at(const paper_case *pull, const int node[3])
{
    const int *stride = pull->stride;
    double value = 0;
    trc_volume_read_span(pull->scan,
                         (int[]){node[0] * stride[0], node[1] * stride[1], node[2] * stride[2]}, 1,
                         &value);
    return value < pull->soft_from   ? -1
           : value < pull->bone_from ? PAPER_SOFT_SLACK
                                     : PAPER_BONE_SLACK;
}

paper_case paper_case_for(const trc_volume *scan, const int stride[3], double soft_from,
                          double bone_from)
{
    paper_case pull = {scan,       {stride[0], stride[1], stride[2]}, soft_from, bone_from, {0},
                       {-10, 0, 0}};
    int width = scan->size[0] / stride[0], height = scan->size[1] / stride[1];
    pull.grab[1] = height / 2;
    pull.grab[2] = scan->size[2] / stride[2] * 25 / 54;
    /* Grabs the first node of tissue along x and then y, starting inside the scanner's head
     * rest. */
    for (; pull.grab[1] < height; pull.grab[1]++)
        for (pull.grab[0] = width / 5; pull.grab[0] < width / 2; pull.grab[0]++)
            if (slack_at(&pull, pull.grab) >= 0)
                return pull;
    abort();
}

static inline bool follow(paper_node *node, const paper_node *neighbour)
{
    float slack = (node->slack + neighbour->slack) / 2;
    if (neighbour->slack < 0 || neighbour->timestamp + slack >= node->timestamp)
        return false;
    node->timestamp = neighbour->timestamp + slack;
    for (int axis = 0; axis < 3; axis++) {
        float low = neighbour->displacement[axis] - slack, own = node->displacement[axis];
        float high = neighbour->displacement[axis] + slack;
        node->displacement[axis] = own < low ? low : own > high ? high : own;
    }
    return true;
}

static bool sweep_plane(paper_node *nodes, const paper_node *seen, const int size[3],
                        const int centre[3], int plane)
{
    const int width = size[0], height = size[1], slice = width * height, centre_x = centre[0];
    int z = plane > centre[2] ? plane : centre[2] - plane;
    int below = z > 0 ? -slice : 0, above = z + 1 < size[2] ? slice : 0;
    bool changed = false;
    for (int row = 0; row < height; row++) {
        int y = row > centre[1] ? row : centre[1] - row;
        int front = y > 0 ? -width : 0, back = y + 1 < height ? width : 0;
        ptrdiff_t first = (ptrdiff_t)z * slice + y * width;
        for (int column = 0; column < width; column++) {
            int x = column > centre_x ? column : centre_x - column;
            paper_node *node = nodes + first + x;
            if (node->slack < 0)
                continue;
            const int steps[6] = {-(x > 0), x + 1 < width, front, back, below, above};
#pragma GCC unroll 6
            for (int i = 0; i < 6; i++)
                changed |= follow(node, seen + first + x + steps[i]);
        }
    }
    return changed;
}

paper_result paper_solve(const paper_case *pull, bool ordered)
{
    paper_result result = {0};
    for (int axis = 0; axis < 3; axis++)
        result.size[axis] = (pull->scan->size[axis] - 1) / pull->stride[axis] + 1;
    trc_box all = trc_box_of_size(result.size);
    size_t slice = (size_t)result.size[0] * result.size[1];
    paper_node *nodes = result.nodes = calloc(result.size[2], slice * sizeof *nodes);
    paper_node *seen = ordered ? nodes : calloc(result.size[2], slice * sizeof *nodes);
    TRC_FOR_BOX (at, all)
        seen[trc_box_index(all, at)] = nodes[trc_box_index(all, at)] =
            (paper_node){.timestamp = INFINITY, .slack = slack_at(pull, at)};
    paper_node *grabbed = &nodes[trc_box_index(all, pull->grab)];
    grabbed->timestamp = 0;
    memcpy(grabbed->displacement, pull->move, sizeof pull->move);
    double start = omp_get_wtime();
    for (bool changed = true; changed; result.passes++) {
        changed = false;
#pragma omp parallel for
        for (int z = 0; z < (ordered ? 0 : result.size[2]); z++)
            memcpy(seen + z * slice, nodes + z * slice, slice * sizeof *nodes);
#pragma omp parallel for schedule(dynamic) reduction(| : changed)
        for (int plane = 0; plane < result.size[2]; plane++)
            changed |= sweep_plane(nodes, seen, result.size, pull->grab, plane);
    }
    result.seconds = omp_get_wtime() - start;
    if (!ordered)
        free(seen);
    return result;
}
