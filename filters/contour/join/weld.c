/* Welds the vertices that neighbouring strips share, so that each becomes one output point. It
 * fills each mesh's TRC_STRIP_POINT_IDS, which march/mesh.h describes. */
#include "contour/join/join.h"
#include "contour/march/workers.h"

/* Returns whether a vertex is visible and lies on the given row of samples. */
static bool lies_on(trc_iso_vertex vertex, int row)
{
    return trc_iso_row(vertex) == row && !(vertex.code & (TRC_ISO_ALONG_Y | TRC_ISO_HIDDEN));
}

/* Numbers the samples and the x edges of a row, alternately. */
static size_t edge_of(trc_iso_vertex vertex)
{
    return 2 * (size_t)trc_iso_column(vertex) + (vertex.code & TRC_ISO_ALONG_X);
}

/* Finds the vertices on the mesh's top row that the next mesh has too, and marks them in
 * `point_ids`. Both meshes list the crossings on one edge in the same order, so they pair off one
 * by one. Returns false if memory runs out. */
static bool find_shared(const trc_contourer *job, const trc_strip_mesh *mesh, int rows,
                        int32_t *point_ids)
{
    const trc_iso_vertex *own = trc_strip_items(mesh, TRC_STRIP_VERTICES),
                         *next = trc_strip_items(mesh + 1, TRC_STRIP_VERTICES);
    int32_t *firsts = trc_contour_scratch(job, job->width, sizeof(int32_t[2]));
    if (!firsts)
        return false;
    for (int32_t i = mesh->top_start; i < mesh->counts[TRC_STRIP_VERTICES]; i++)
        firsts[edge_of(own[i])] = -1;
    for (int32_t i = mesh[1].bottom_end - 1; i >= 0; i--)
        if (lies_on(next[i], 0))
            firsts[edge_of(next[i])] = i;
    for (int32_t i = mesh->top_start; i < mesh->counts[TRC_STRIP_VERTICES]; i++)
        if (lies_on(own[i], rows) && firsts[edge_of(own[i])] >= 0)
            point_ids[i] = ~firsts[edge_of(own[i])]++;
    return true;
}

void TRC_KERNEL(trc_weld_strip)(const void *contourer, int item)
{
    const trc_contourer *job = contourer;
    trc_strip_mesh *mesh = (trc_strip_mesh *)job->meshes.data + item;
    const trc_iso_vertex *vertices = trc_strip_items(mesh, TRC_STRIP_VERTICES);
    int32_t *point_ids = trc_strip_items(mesh, TRC_STRIP_POINT_IDS),
            count = mesh->counts[TRC_STRIP_VERTICES], id = 0;
    int strip = item % job->strip_count;
    for (int32_t i = mesh->top_start; i < count; i++)
        point_ids[i] = 0;
    if (count && strip + 1 < job->strip_count &&
        !find_shared(job, mesh, trc_strip_row_count(job, strip), point_ids))
        return;
    /* Below the top row, only a hidden vertex can make a point's index differ from its vertex's. */
    if (!mesh->has_hidden)
        for (; id < mesh->top_start; id++)
            point_ids[id] = id;
    for (int32_t i = id, top = mesh->top_start; i < count; i++)
        if (i < top || point_ids[i] == 0)
            point_ids[i] = vertices[i].code & TRC_ISO_HIDDEN ? TRC_ISO_NO_POINT : id++;
    mesh->point_count = id;
}
