/* Decimates a closed mesh by collapsing edges, cheapest first by the quadric error (Garland and
 * Heckbert, 1997). VTK's decimators do not test the link condition, and so leave edges that have
 * four triangles.
 *
 * It works in passes. A collapse locks the points around it until the next pass, so the list of
 * each point's triangles stays valid where it is read. */
#include "solid/solid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The upper triangle of a symmetric 4x4 matrix, row by row. */
typedef struct quadric {
    double terms[10];
} quadric;

typedef struct collapse {
    float cost;
    int32_t kept, removed;
} collapse;

typedef struct decimator {
    trc_solid_mesh *mesh;
    quadric *quadrics;
    int32_t *starts,
        *corners; /* each point's corners, as three times the triangle plus 0, 1 or 2 */
    collapse *collapses;
    uint8_t *is_locked;
} decimator;

/* Returns the point that is `turn` corners further round the corner's triangle. */
static int32_t point_after(const decimator *d, int32_t corner, int turn)
{
    return (int32_t)d->mesh->triangles[corner / 3][(corner + turn) % 3];
}

/* Gives the normal that a corner's triangle has if that corner is at `place`, and returns twice its
 * area. */
static double find_normal(const decimator *d, int32_t corner, const float place[3],
                          double normal[3])
{
    double edges[2][3];
    for (int i = 0; i < 6; i++)
        edges[i / 3][i % 3] =
            d->mesh->points[point_after(d, corner, 1 + i / 3)][i % 3] - place[i % 3];
    trc_cross(edges[0], edges[1], normal);
    return trc_normalize(normal);
}

static void sum_quadrics(const decimator *d)
{
    for (int32_t corner = 0; corner < 3 * (int32_t)d->mesh->triangle_count; corner += 3) {
        const float *point = d->mesh->points[point_after(d, corner, 0)];
        double plane[4];
        const double area = find_normal(d, corner, point, plane);
        plane[3] = -trc_dot(plane, (double[]){point[0], point[1], point[2]});
        for (int turn = 0; turn < 3; turn++) {
            double *term = d->quadrics[point_after(d, corner, turn)].terms;
            for (int row = 0; row < 4; row++)
                for (int column = row; column < 4; column++)
                    *term++ += (row == column ? 1 : 2) * area * plane[row] * plane[column];
        }
    }
}

static void find_middle(const decimator *d, int32_t a, int32_t b, float middle[3])
{
    for (int axis = 0; axis < 3; axis++)
        middle[axis] = (d->mesh->points[a][axis] + d->mesh->points[b][axis]) / 2;
}

/* A little of the edge's length is added, so that flat parts get even triangles. */
static float cost_of(const decimator *d, int32_t a, int32_t b)
{
    float middle[4] = {0, 0, 0, 1};
    find_middle(d, a, b, middle);
    double cost = 0, squared_length = 0;
    for (int row = 0, term = 0; row < 4; row++)
        for (int column = row; column < 4; column++, term++)
            cost += (d->quadrics[a].terms[term] + d->quadrics[b].terms[term]) * middle[row] *
                    middle[column];
    for (int axis = 0; axis < 3; axis++)
        squared_length += pow(d->mesh->points[a][axis] - d->mesh->points[b][axis], 2);
    return (float)(cost + 1e-4 * squared_length * squared_length);
}

/* The ends of the edge must share just the two points beside it, and those must keep three edges.
 */
static bool keeps_manifold(const decimator *d, int32_t a, int32_t b)
{
    int shared = 0;
    for (int32_t i = d->starts[a]; i < d->starts[a + 1]; i++) {
        const int32_t other = point_after(d, d->corners[i], 1);
        for (int32_t k = d->starts[b]; k < d->starts[b + 1]; k++)
            if (other == point_after(d, d->corners[k], 1))
                shared += d->starts[other + 1] - d->starts[other] > 3 ? 1 : 3;
    }
    return shared == 2;
}

/* No triangle around `point` may turn far or become a sliver, unless it vanishes with the edge. */
static bool keeps_shape(const decimator *d, int32_t point, int32_t other, const float middle[3])
{
    for (int32_t i = d->starts[point]; i < d->starts[point + 1]; i++) {
        const int32_t corner = d->corners[i];
        if (point_after(d, corner, 1) == other || point_after(d, corner, 2) == other)
            continue;
        double before[3], after[3];
        const double old_area = find_normal(d, corner, d->mesh->points[point], before);
        if (find_normal(d, corner, middle, after) < 0.2 * old_area || trc_dot(before, after) < 0.5)
            return false;
    }
    return true;
}

static bool is_allowed(const decimator *d, int32_t a, int32_t b)
{
    float middle[3];
    find_middle(d, a, b, middle);
    return keeps_manifold(d, a, b) && keeps_shape(d, a, b, middle) && keeps_shape(d, b, a, middle);
}

/* Finds a point's cheapest edge that may collapse. Its cost is infinite if there is none. */
static void choose_edge(const decimator *d, int32_t point)
{
    collapse best = {INFINITY, point, point};
    for (int32_t i = d->starts[point]; i < d->starts[point + 1]; i++) {
        const int32_t other = point_after(d, d->corners[i], 1);
        const float cost = other > point ? cost_of(d, point, other) : INFINITY;
        if (cost < best.cost && is_allowed(d, point, other))
            best = (collapse){cost, point, other};
    }
    d->collapses[point] = best;
}

enum { CHUNK = 4096 };

static void choose_edges(const void *context, int chunk)
{
    const decimator *d = context;
    for (int32_t i = chunk * CHUNK; i < (chunk + 1) * CHUNK && i < (int32_t)d->mesh->point_count;
         i++)
        choose_edge(d, i);
}

static int compare_costs(const void *first, const void *second)
{
    const collapse *a = first, *b = second;
    return a->cost != b->cost ? a->cost < b->cost ? -1 : 1 : a->kept - b->kept;
}

static void apply(const decimator *d, collapse edge)
{
    for (int end = 0; end < 2; end++) {
        const int32_t point = end ? edge.removed : edge.kept;
        for (int32_t i = d->starts[point]; i < d->starts[point + 1]; i++)
            d->is_locked[point_after(d, d->corners[i], 1)] = true;
    }
    for (int32_t i = d->starts[edge.removed]; i < d->starts[edge.removed + 1]; i++)
        d->mesh->triangles[d->corners[i] / 3][d->corners[i] % 3] = edge.kept;
    find_middle(d, edge.kept, edge.removed, d->mesh->points[edge.kept]);
    for (int term = 0; term < 10; term++)
        d->quadrics[edge.kept].terms[term] += d->quadrics[edge.removed].terms[term];
}

/* Drops the triangles that have collapsed, and then the points that have none. */
static void compact(const decimator *d)
{
    trc_solid_mesh *mesh = d->mesh;
    int32_t *numbers = memset(d->starts, 0, mesh->point_count * sizeof *numbers), points = 0;
    size_t triangles = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const int64_t *own = mesh->triangles[i];
        numbers[own[0]] = numbers[own[1]] = numbers[own[2]] = 1;
        if (own[0] != own[1] && own[1] != own[2] && own[2] != own[0])
            memmove(mesh->triangles[triangles++], own, sizeof *mesh->triangles);
    }
    for (size_t i = 0; i < mesh->point_count; i++)
        if (numbers[i]) {
            memmove(mesh->points[points], mesh->points[i], sizeof *mesh->points);
            d->quadrics[points] = d->quadrics[i];
            numbers[i] = points++;
        }
    for (size_t i = 0; i < 3 * triangles; i++)
        mesh->triangles[i / 3][i % 3] = numbers[mesh->triangles[i / 3][i % 3]];
    mesh->point_count = points, mesh->triangle_count = triangles;
}

static void list_corners(const decimator *d)
{
    const int32_t count = 3 * (int32_t)d->mesh->triangle_count;
    memset(d->starts, 0, (d->mesh->point_count + 1) * sizeof *d->starts);
    for (int32_t corner = 0; corner < count; corner++)
        d->starts[point_after(d, corner, 0)]++;
    for (size_t i = 1; i <= d->mesh->point_count; i++)
        d->starts[i] += d->starts[i - 1];
    for (int32_t corner = count; corner-- > 0;)
        d->corners[--d->starts[point_after(d, corner, 0)]] = corner;
}

/* Only the cheaper half of the edges is tried, so that costly ones wait for later passes. */
static trc_status run_pass(const decimator *d, size_t wanted, trc_progress progress,
                           trc_error *error)
{
    const size_t count = d->mesh->point_count;
    list_corners(d);
    TRC_TRY(trc_for_each((int)(count / CHUNK) + 1, choose_edges, d, progress, error));
    qsort(d->collapses, count, sizeof *d->collapses, compare_costs);
    memset(d->is_locked, 0, count);
    size_t left = d->mesh->triangle_count;
    for (const collapse *edge = d->collapses; edge < d->collapses + count / 2 && left > wanted;
         edge++)
        if (edge->cost < INFINITY && !d->is_locked[edge->kept] && !d->is_locked[edge->removed]) {
            apply(d, *edge);
            left -= 2;
        }
    compact(d);
    return TRC_OK;
}

trc_status trc_solid_decimate(trc_solid_mesh *mesh, double reduction, trc_progress progress,
                              trc_error *error)
{
    const size_t points = mesh->point_count, triangles = mesh->triangle_count,
                 wanted = (size_t)((double)triangles * (1 - reduction));
    if (triangles > INT32_MAX / 3)
        return trc_fail(error, TRC_TOO_LARGE, "The surface has too many triangles to reduce.");
    const decimator d = {mesh,
                         calloc(points + 1, sizeof(quadric)),
                         calloc(points + 1, sizeof(int32_t)),
                         calloc(3 * triangles + 1, sizeof(int32_t)),
                         calloc(points + 1, sizeof(collapse)),
                         calloc(points + 1, 1)};
    trc_status status = TRC_OK;
    if (d.quadrics && d.starts && d.corners && d.collapses && d.is_locked)
        sum_quadrics(&d);
    else
        status = trc_fail(error, TRC_NO_MEMORY, "Not enough memory to reduce the surface.");
    /* It stops once a pass removes under 1% of the triangles. */
    for (size_t last = SIZE_MAX; status == TRC_OK && mesh->triangle_count > wanted &&
                                 mesh->triangle_count < last - last / 100;) {
        last = mesh->triangle_count;
        trc_stretch range = {progress, (double)(triangles - last) / (double)(triangles - wanted),
                             0};
        status = run_pass(&d, wanted, trc_progress_along(&range), error);
    }
    free(d.quadrics);
    free(d.starts);
    free(d.corners);
    free(d.collapses);
    free(d.is_locked);
    return status;
}
