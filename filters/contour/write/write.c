/* Writes each strip mesh into the caller's arrays. */
#include "contour/write/write.h"

#include "contour/join/join.h"
#include "contour/march/workers.h"

/* Writes the mesh's own points in world coordinates. Also fills `output_ids` with the index of each
 * vertex in the whole output. */
static void write_points(const trc_contourer *job, const trc_strip_mesh *mesh, int slice,
                         int first_row, int32_t *output_ids)
{
    const trc_iso_vertex *vertices = trc_strip_items(mesh, TRC_STRIP_VERTICES);
    const int32_t *point_ids = trc_strip_items(mesh, TRC_STRIP_POINT_IDS);
    double origin[3], along[3], up[3];
    for (int axis = 0; axis < 3; axis++) {
        origin[axis] = job->to_world[3][axis] + slice * job->to_world[2][axis];
        along[axis] = job->to_world[0][axis], up[axis] = job->to_world[1][axis];
    }
    double *restrict points = job->output.points[mesh->first_point];
    for (int32_t i = 0, count = mesh->counts[TRC_STRIP_VERTICES], first = mesh->first_point;
         i < count;) {
        int32_t id = point_ids[i], run = 1;
        if (id < 0) {
            const int32_t *next =
                id == TRC_ISO_NO_POINT ? NULL : trc_strip_items(mesh + 1, TRC_STRIP_POINT_IDS);
            output_ids[i++] = next ? mesh[1].first_point + next[~id] : -1;
            continue;
        }
        /* Finds a run of consecutive ids, for the vector loop. Ids rise by at most one from vertex
         * to vertex, so checking the last of the run is enough. */
        while (i + 2 * run <= count && point_ids[i + 2 * run - 1] == id + 2 * run - 1)
            run *= 2;
#pragma omp simd
        for (ptrdiff_t j = 0; j < run; j++) {
            trc_slice_point position = trc_iso_position(vertices[i + j], first_row);
            double *point = points + 3 * (id + j);
            point[0] = origin[0] + position.x * along[0] + position.y * up[0];
            point[1] = origin[1] + position.x * along[1] + position.y * up[1];
            point[2] = origin[2] + position.x * along[2] + position.y * up[2];
            output_ids[i + j] = first + id + (int32_t)j;
        }
        i += run;
    }
}

/* Writes the offset, slice and value of `count` cells that have `corners` corners each. The values
 * come from `values`, or are all `value` if that is NULL. */
static void label_cells(const trc_contours *output, int32_t first, int32_t count, int corners,
                        const double *values, double value, int32_t slice)
{
    for (int32_t cell = first; cell < first + count; cell++)
        output->offsets[cell] = corners * cell;
    for (int32_t cell = first; cell < first + count; cell++)
        output->slices[cell] = slice;
    for (int32_t i = 0; i < count; i++)
        output->values[first + i] = values ? values[i] : value;
}

/* Writes the corners of the mesh's triangles or loose segments, and returns the number of those
 * cells. */
static int32_t write_cells(const trc_contourer *job, const trc_strip_mesh *mesh,
                           const int32_t *output_ids)
{
    ptrdiff_t flip = job->reverse_winding;
    if (job->request.mode != TRC_CONTOUR_LINES) {
        const int32_t *triangle = trc_strip_items(mesh, TRC_STRIP_TRIANGLES);
        int32_t *corners = job->output.corners + 3 * (size_t)mesh->first_cell;
        for (int32_t i = mesh->counts[TRC_STRIP_TRIANGLES]; i > 0;
             i--, corners += 3, triangle += 3) {
            corners[0] = output_ids[triangle[0]];
            corners[1 + flip] = output_ids[triangle[1]];
            corners[2 - flip] = output_ids[triangle[2]];
        }
        return mesh->counts[TRC_STRIP_TRIANGLES];
    }
    const trc_iso_segment *segments = trc_strip_items(mesh, TRC_STRIP_SEGMENTS);
    int32_t *corners = job->output.corners + 2 * (size_t)mesh->first_cell;
    for (int32_t i = 0, count = mesh->counts[TRC_STRIP_SEGMENTS]; i < count; i++) {
        if (segments[i].to & TRC_ISO_BOUNDARY)
            continue;
        corners[flip] = output_ids[segments[i].from & TRC_ISO_SLOT_MASK];
        corners[1 - flip] = output_ids[segments[i].to];
        corners += 2;
    }
    return mesh->counts[TRC_STRIP_SEGMENTS] - mesh->boundary_count;
}

/* Writes the mesh's chains into their places in the layer's joined lines. To reverse the winding,
 * the whole layer is written from its end to its start. */
static void write_lines(const trc_contourer *job, int number, int strip, const int32_t *output_ids,
                        int32_t slice)
{
    trc_layer_loops loops = trc_loops_of_layer(job, number);
    const trc_contour_layer *layer = loops.layer;
    const trc_strip_mesh *mesh = &loops.meshes[strip];
    const trc_iso_chain *chains = trc_strip_items(mesh, TRC_STRIP_CHAINS);
    const trc_loop_node *nodes = loops.nodes + trc_first_loop_node(&loops, strip);
    ptrdiff_t step = job->reverse_winding ? -1 : 1;
    int32_t first_corner = layer->first_corner + job->reverse_winding * (layer->corner_count - 1);
    for (int32_t i = 0; i < mesh->counts[TRC_STRIP_CHAINS]; i++) {
        if (chains[i].on_boundary)
            continue;
        const int32_t *path =
            (const int32_t *)trc_strip_items(mesh, TRC_STRIP_PATHS) + chains[i].first;
        int32_t *corner = job->output.corners + first_corner + step * nodes[i].corner;
        for (int32_t j = 0, count = chains[i].count - !nodes[i].ends_line; j < count; j++)
            corner[step * j] = output_ids[path[j]];
        if (nodes[i].line < 0)
            continue;
        int32_t line = job->reverse_winding ? layer->line_count - 1 - nodes[i].line : nodes[i].line;
        line += layer->first_line;
        job->output.offsets[line + job->reverse_winding] =
            (int32_t)(corner - job->output.corners) + job->reverse_winding;
        job->output.values[line] = chains[i].value;
        job->output.slices[line] = slice;
    }
}

void TRC_KERNEL(trc_write_strip)(const void *contourer, int item)
{
    const trc_contourer *job = contourer;
    const trc_strip_mesh *mesh = (const trc_strip_mesh *)job->meshes.data + item;
    int layer = item / job->strip_count, strip = item % job->strip_count;
    int slice = trc_layer_slice(job, layer);
    if (mesh->counts[TRC_STRIP_VERTICES] == 0)
        return;
    int32_t *output_ids = trc_contour_own_worker(job)->scratch.data;
    write_points(job, mesh, slice, trc_strip_first_row(job, strip), output_ids);
    slice += job->request.numbers[job->request.axis];
    bool lines = job->request.mode == TRC_CONTOUR_LINES;
    if (lines && job->request.join_lines)
        write_lines(job, layer, strip, output_ids, slice);
    else
        label_cells(&job->output, mesh->first_cell, write_cells(job, mesh, output_ids),
                    lines ? 2 : 3,
                    job->multi_valued ? trc_strip_items(mesh, TRC_STRIP_TRIANGLE_VALUES) : NULL,
                    trc_layer_level(job, layer), slice);
}
