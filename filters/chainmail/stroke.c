#include "chainmail/stroke.h"

#include "base/geometry.h"

#include <math.h>

/* The scan's diagonal is divided by these to give lengths. It is about 400 mm for a head. */
enum {
    TOLERANCES_PER_DIAGONAL = 1000, /* how far a blade may stray from the stroke */
    NODES_PER_DIAGONAL = 130,       /* roughly the spacing of the default lattice */
    SLACKS_PER_DIAGONAL = 100       /* the jump between two samples that never ends a run */
};

/* Segments are split down to this many tolerances, so that the cut can bend with the tissue. */
enum { LONGEST_SEGMENT = 16 };
enum { FEWEST_SAMPLES_IN_RUN = 3 };

typedef struct blade_writer {
    const trc_stroke *stroke;
    double direction[3]; /* of every blade; a unit vector */
    double lift;         /* how far above the surface the blades of the current run start */
    trc_incision *incisions;
    size_t count;
} blade_writer;

static void subtract(const double a[3], const double b[3], double difference[3])
{
    for (int axis = 0; axis < 3; axis++)
        difference[axis] = a[axis] - b[axis];
}

static double length_of(const double vector[3])
{
    return sqrt(trc_dot(vector, vector));
}

static double distance_between(const double a[3], const double b[3])
{
    double difference[3];
    subtract(a, b, difference);
    return length_of(difference);
}

static double distance_to_segment(const double point[3], const double start[3], const double end[3])
{
    double segment[3], offset[3];
    subtract(end, start, segment);
    subtract(point, start, offset);
    double squared_length = trc_dot(segment, segment);
    double fraction = squared_length > 0 ? trc_dot(offset, segment) / squared_length : 0;
    fraction = fmin(fmax(fraction, 0), 1);
    for (int axis = 0; axis < 3; axis++)
        offset[axis] -= segment[axis] * fraction;
    return length_of(offset);
}

static void scale_to_unit_length(double vector[3])
{
    double factor = 1 / length_of(vector);
    for (int axis = 0; axis < 3; axis++)
        vector[axis] *= factor;
}

static void mean_view_direction(const trc_stroke *stroke, double mean[3])
{
    mean[0] = mean[1] = mean[2] = 0;
    for (size_t i = 0; i < stroke->count; i++) {
        double direction[3];
        subtract(stroke->samples[i].ray.to, stroke->samples[i].ray.from, direction);
        scale_to_unit_length(direction);
        for (int axis = 0; axis < 3; axis++)
            mean[axis] += direction[axis];
    }
    scale_to_unit_length(mean);
}

void trc_stroke_probes(const trc_stroke *stroke, trc_stroke_ray *probes)
{
    double direction[3], node_spacing = stroke->scan_diagonal / NODES_PER_DIAGONAL;
    mean_view_direction(stroke, direction);
    for (size_t i = 0; i < stroke->count; i++) {
        const trc_stroke_sample *sample = &stroke->samples[i];
        for (int axis = 0; sample->hit && axis < 3; axis++) {
            probes[i].from[axis] = sample->rest[axis] - direction[axis] * (3 * node_spacing);
            probes[i].to[axis] = sample->rest[axis] - direction[axis] * node_spacing;
        }
    }
}

/* A run ends where the stroke leaves the tissue, drops further than the blade could bridge, or
 * crosses to tissue that has moved differently, as it does at the edge of a flap. */
static bool ends_run(const trc_stroke *stroke, const trc_stroke_sample *last,
                     const trc_stroke_sample *next)
{
    if (!next->hit)
        return true;
    double last_displacement[3], next_displacement[3];
    subtract(last->seen, last->rest, last_displacement);
    subtract(next->seen, next->rest, next_displacement);
    double step = distance_between(next->seen, last->seen);
    double slack = stroke->scan_diagonal / SLACKS_PER_DIAGONAL;
    return step > stroke->depth + slack ||
           distance_between(next_displacement, last_displacement) > step + slack;
}

/* A view ray stops a little under the skin, so a blade starts about one node above the hit. If most
 * of the run lay under other tissue, such as a flap that is now drawn aside, the blade starts lower
 * so as not to cut that too. */
static double lift_of_run(const trc_stroke *stroke, size_t first, size_t last)
{
    size_t covered = 0, count = last - first + 1;
    for (size_t i = first; i <= last; i++)
        covered += stroke->samples[i].covered;
    double node_spacing = stroke->scan_diagonal / NODES_PER_DIAGONAL;
    return 2 * covered > count ? node_spacing / 3 : node_spacing;
}

static void write_blade(blade_writer *writer, const double start[3], const double end[3])
{
    trc_incision *incision = &writer->incisions[writer->count++];
    for (int axis = 0; axis < 3; axis++) {
        incision->start[axis] = start[axis] - writer->direction[axis] * writer->lift;
        incision->end[axis] = end[axis] - writer->direction[axis] * writer->lift;
        incision->depth[axis] = writer->direction[axis] * (writer->stroke->depth + writer->lift);
    }
}

/* Writes the blades from sample `first` to sample `last` by Douglas-Peucker simplification. */
// NOLINTNEXTLINE(misc-no-recursion)
static void simplify(blade_writer *writer, size_t first, size_t last)
{
    const trc_stroke_sample *samples = writer->stroke->samples;
    const double *start = samples[first].rest, *end = samples[last].rest;
    double tolerance = writer->stroke->scan_diagonal / TOLERANCES_PER_DIAGONAL;
    double furthest = tolerance;
    size_t split = (first + last) / 2;
    for (size_t i = first + 1; i < last; i++) {
        double distance = distance_to_segment(samples[i].rest, start, end);
        if (distance > furthest) {
            furthest = distance;
            split = i;
        }
    }
    bool straight = furthest == tolerance;
    bool short_enough = distance_between(end, start) < LONGEST_SEGMENT * tolerance;
    if (last - first < 2 || (straight && short_enough)) {
        write_blade(writer, start, end);
        return;
    }
    simplify(writer, first, split);
    simplify(writer, split, last);
}

size_t trc_stroke_place_blades(const trc_stroke *stroke, trc_incision *incisions)
{
    const trc_stroke_sample *samples = stroke->samples;
    blade_writer writer = {.stroke = stroke, .incisions = incisions};
    mean_view_direction(stroke, writer.direction);
    for (size_t first = 0, last = 0; first < stroke->count; first = ++last) {
        if (!samples[first].hit)
            continue;
        while (last + 1 < stroke->count && !ends_run(stroke, &samples[last], &samples[last + 1]))
            last++;
        if (last - first + 1 < FEWEST_SAMPLES_IN_RUN)
            continue;
        writer.lift = lift_of_run(stroke, first, last);
        simplify(&writer, first, last);
    }
    return writer.count;
}
