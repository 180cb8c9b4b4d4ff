/* Builds a wide BVH whose leaves are single primitives, in two passes. The first goes down a level
 * at a time, and divides each node's primitives among its children. The second goes up, and writes
 * the nodes with their boxes. The nodes of a level are independent and are handled in parallel, so
 * the result is the same for any number of threads. */
#include "raytrace/bvh/build.h"

#include "base/list.h"
#include "base/os/threads.h"
#include "raytrace/bvh/sah.h"
#include "raytrace/world/state.h"

#include <math.h>
#include <string.h>

/* The first SAH_LEVELS levels are split by the surface area heuristic. Deeper ones are split by
 * count, which bounds the depth on any input. */
enum { MAX_WIDTH = 16, SAH_LEVELS = 20, MAX_LEVELS = SAH_LEVELS + 16 };
_Static_assert((TRC_GPU_BVH_WIDTH - 1) * MAX_LEVELS + 2 < TRC_GPU_STACK_SIZE, "a thread's stack");

/* A node under construction. */
typedef struct plan {
    int32_t first, count;              /* its range of the builder's boxes */
    int32_t children, ends[MAX_WIDTH]; /* where each child's range ends; a range of 1 is a leaf */
    int32_t first_node;                /* the index of its first child that is not a leaf */
    int32_t max_stack_depth;
    trc_aabb box;
} plan;

typedef struct builder {
    trc_aabb *boxes; /* one for each primitive, reordered as ranges are split */
    trc_list plans;
    float *nodes;
    int width, level;
    size_t starts[MAX_LEVELS + 2]; /* the index of each level's first plan */
} builder;

static trc_aabb box_of_cone(const trc_primitive *primitive)
{
    trc_aabb box = trc_aabb_empty();
    for (int end = -1; end < 2; end += 2) {
        float along = (float)end * primitive->cone.half_length;
        float radius = fabsf(primitive->cone.radius + along * primitive->cone.slope);
        trc_aabb_corner centre = {0}, extent = {0};
        const float *axis = primitive->cone.axis;
        for (int i = 0; i < 3; i++) {
            centre[i] = primitive->cone.middle[i] + along * axis[i];
            extent[i] = radius * hypotf(axis[(i + 1) % 3], axis[(i + 2) % 3]) +
                        0x1p-21F * primitive->cone.bounding_radius;
        }
        box = trc_aabb_union(box, (trc_aabb){centre - extent, centre + extent});
    }
    return box;
}

static trc_aabb_corner corner_of(const float position[3])
{
    return (trc_aabb_corner){position[0], position[1], position[2], 0};
}

/* Returns a primitive's box, padded by the rounding error of a ray's test against it. The box is
 * empty if the primitive is not finite. */
static trc_aabb box_of(const trc_world_tables *tables, int32_t number)
{
    const trc_primitive *primitive = &tables->primitives[number];
    trc_aabb box = trc_aabb_empty();
    trc_aabb_corner sum = {0};
    if (number < tables->first_sphere) {
        for (int i = 0; i < 3; i++) {
            trc_aabb_corner corner = corner_of(primitive->corners[i].position);
            box = trc_aabb_union(box, (trc_aabb){corner, corner});
            sum += corner;
        }
    } else if (number < tables->first_cone) {
        trc_aabb_corner centre = corner_of(primitive->sphere.centre);
        box.low = centre - corner_of(primitive->sphere.radii);
        box.high = centre + corner_of(primitive->sphere.radii);
    } else {
        box = box_of_cone(primitive);
    }
    for (int axis = 0; axis < 3; axis++) {
        float size = fabsf(box.low[axis]) + fabsf(box.high[axis]);
        if (!(size + fabsf(sum[axis]) < 1e17F))
            return trc_aabb_empty();
        box.low[axis] -= 0x1p-22F * size + 1e-9F;
        box.high[axis] += 0x1p-22F * size + 1e-9F;
    }
    /* trc_aabb_primitive() reads the index back from these. */
    box.low[3] = (float)(number & UINT16_MAX);
    box.high[3] = (float)(number >> 16);
    return box;
}

/* Writes the boxes of all primitives but planes and those that are not finite. Returns how many. */
static int32_t fill_boxes(const trc_world_tables *tables, trc_aabb *boxes)
{
    int32_t count = tables->first_plane, kept = 0;
#pragma omp parallel for num_threads(trc_thread_count()) reduction(+ : kept) if (count > 1 << 12)
    for (int32_t i = 0; i < count; i++) {
        boxes[i] = box_of(tables, i);
        kept += boxes[i].low[0] < boxes[i].high[0];
    }
    for (int32_t i = 0, next = 0; kept < count && i < count; i++)
        if (boxes[i].low[0] < boxes[i].high[0])
            boxes[next++] = boxes[i];
    return kept;
}

/* Chooses which of a node's `count` ranges to split next, or returns -1 if no split fits. A range
 * of more than `width` boxes is split in two, which takes one more child slot. A smaller range is
 * split into single boxes. The best range has the most area per slot taken. */
static int choose_range(const trc_aabb_range *ranges, int count, int width)
{
    int best = -1;
    float best_score = -1;
    for (int i = 0; i < count; i++) {
        int slots = ranges[i].count > width ? 1 : ranges[i].count - 1;
        if (slots > 0 && count + slots <= width && ranges[i].area / (float)slots > best_score) {
            best_score = ranges[i].area / (float)slots;
            best = i;
        }
    }
    return best;
}

/* Splits a node's range until its child slots are used up. */
static void choose_children(const builder *builder, plan *plan)
{
    trc_aabb_range ranges[MAX_WIDTH] = {{plan->first, plan->count, 0}};
    int count = plan->count > 0, width = builder->width;
    for (int i; (i = choose_range(ranges, count, width)) >= 0;) {
        trc_aabb_range range = ranges[i];
        int subranges = range.count > width ? 2 : range.count;
        memmove(ranges + i + subranges, ranges + i + 1, (count - i - 1) * sizeof *ranges);
        count += subranges - 1;
        if (range.count > width)
            trc_sah_split(builder->boxes, range, width, builder->level >= SAH_LEVELS, ranges + i);
        for (int subrange = 0; range.count <= width && subrange < subranges; subrange++)
            ranges[i + subrange] = (trc_aabb_range){range.first + subrange, 1, 0};
    }
    plan->children = count;
    for (int i = 0; i < count; i++)
        plan->ends[i] = ranges[i].first + ranges[i].count;
}

/* Writes the far-to-near order of a node's children for each octant, by an insertion sort on the
 * boxes' centres. Opposite octants have opposite orders. */
static void order_children(const trc_aabb *boxes, const int32_t *children, int width,
                           uint8_t *orders)
{
    for (int octant = 0; octant < 4; octant++) {
        uint8_t *order = orders + octant * width;
        float depths[MAX_WIDTH];
        for (int i = 0; i < width; i++) {
            trc_aabb_corner centre = boxes[i].low + boxes[i].high;
            float depth = (octant & 1 ? -centre[0] : centre[0]) +
                          (octant & 2 ? -centre[1] : centre[1]) + centre[2];
            int slot = i;
            for (; children[i] > 0 && slot > 0 && depths[slot - 1] < depth; slot--) {
                depths[slot] = depths[slot - 1];
                order[slot] = order[slot - 1];
            }
            depths[slot] = children[i] > 0 ? depth : -INFINITY;
            order[slot] = (uint8_t)i;
        }
        for (int i = 0; i < width; i++)
            orders[(7 - octant) * width + i] = order[width - 1 - i];
    }
}

/* Writes a node in its final layout. Its children must have been written, as it needs their
 * boxes. */
static void write_node(const builder *builder, plan *plan)
{
    const struct plan *plans = builder->plans.items;
    int width = builder->width, child_depth = 0;
    float *node = builder->nodes + (plan - plans) * TRC_BVH_NODE_ROWS * width;
    int32_t children[MAX_WIDTH] = {0}, next = plan->first_node;
    trc_aabb boxes[MAX_WIDTH];
    plan->box = trc_aabb_empty();
    for (int i = 0; i < width; i++) {
        int32_t first = i ? plan->ends[i - 1] : plan->first;
        boxes[i] = trc_aabb_empty();
        if (i < plan->children && plan->ends[i] - first == 1) {
            boxes[i] = builder->boxes[first];
            children[i] = ~trc_aabb_primitive(&boxes[i]);
        } else if (i < plan->children) {
            boxes[i] = plans[next].box;
            child_depth = child_depth > plans[next].max_stack_depth ? child_depth
                                                                    : plans[next].max_stack_depth;
            children[i] = next++;
        }
        plan->box = trc_aabb_union(plan->box, boxes[i]);
        for (int axis = 0; axis < 3; axis++) {
            node[axis * width + i] = boxes[i].low[axis];
            node[(axis + 3) * width + i] = boxes[i].high[axis];
        }
    }
    plan->max_stack_depth = next > plan->first_node ? child_depth + next - plan->first_node - 1 : 1;
    memcpy(node + TRC_BVH_CHILDREN_ROW * width, children, width * sizeof *children);
    if (next > plan->first_node)
        order_children(boxes, children, width, (uint8_t *)(node + TRC_BVH_ORDERS_ROW * width));
    else
        memset(node + TRC_BVH_ORDERS_ROW * width, 0, (size_t)8 * width);
}

/* A parallel loop over one level's plans, in which each item is `run` plans. */
typedef struct level_job {
    const builder *builder;
    void (*work)(const builder *builder, plan *plan);
    size_t run;
} level_job;

static void work_on_run(const void *context, int item)
{
    const level_job *job = context;
    const size_t *starts = job->builder->starts + job->builder->level;
    size_t first = starts[0] + item * job->run;
    for (size_t i = first; i < first + job->run && i < starts[1]; i++)
        job->work(job->builder, (plan *)job->builder->plans.items + i);
}

static trc_status for_each_plan(const builder *builder,
                                void (*work)(const struct builder *, plan *), trc_progress progress,
                                trc_error *error)
{
    size_t count = builder->starts[builder->level + 1] - builder->starts[builder->level];
    level_job job = {builder, work, count / 256 + 1};
    return trc_for_each((int)((count + job.run - 1) / job.run), work_on_run, &job, progress, error);
}

/* Appends a plan for each child of the current level that is not a leaf. Returns false if memory
 * runs out. */
static bool plan_next_level(builder *builder)
{
    for (size_t i = builder->starts[builder->level]; i < builder->starts[builder->level + 1]; i++) {
        if (!trc_list_reserve(&builder->plans, builder->plans.count + MAX_WIDTH, sizeof(plan)))
            return false;
        plan *plans = builder->plans.items;
        plans[i].first_node = (int32_t)builder->plans.count;
        for (int32_t child = 0, first = plans[i].first; child < plans[i].children;
             first = plans[i].ends[child++])
            if (plans[i].ends[child] - first > 1)
                plans[builder->plans.count++] =
                    (plan){.first = first, .count = plans[i].ends[child] - first};
    }
    builder->starts[++builder->level + 1] = builder->plans.count;
    return true;
}

/* Lets the user abort the build, but reports no progress: the progress bar is for the picture. */
static bool poll_abort(void *context, double fraction)
{
    const trc_progress *progress = context;
    return !progress->report || progress->report(progress->context, 0 * fraction);
}

static trc_status build(trc_world *world, builder *builder, trc_progress progress, trc_error *error)
{
    plan root = {.count = fill_boxes(&world->tables, builder->boxes)};
    bool fits = trc_list_append(&builder->plans, &root, sizeof root);
    builder->starts[1] = 1;
    while (fits && builder->starts[builder->level] < builder->plans.count) {
        TRC_TRY(
            for_each_plan(builder, choose_children, (trc_progress){poll_abort, &progress}, error));
        fits = plan_next_level(builder);
    }
    if (!fits)
        return trc_fail(error, TRC_NO_MEMORY,
                        "Not enough memory for the hierarchy. Close other data or use less of it.");
    trc_world_table *nodes = &world->stored[TRC_BVH_NODES];
    TRC_TRY(trc_world_table_reserve(nodes, builder->plans.count,
                                    sizeof(float) * TRC_BVH_NODE_ROWS * builder->width, error));
    world->tables.nodes = builder->nodes = nodes->buffer.data;
    while (builder->level-- > 0)
        TRC_TRY(for_each_plan(builder, write_node, (trc_progress){0}, error));
    root = *(plan *)builder->plans.items;
    world->tables.max_stack_depth = root.max_stack_depth;
    for (int axis = 0; axis < 3; axis++) {
        world->bounds[0][axis] = root.box.low[axis];
        world->bounds[1][axis] = root.box.high[axis];
    }
    return TRC_OK;
}

trc_status trc_build_bvh(trc_world *world, int width, trc_progress progress, trc_error *error)
{
    if (world->bvh_width == width)
        return TRC_OK;
    world->bvh_width = 0;
    trc_buffer boxes = {0};
    TRC_TRY(trc_buffer_reserve(&boxes, world->tables.first_plane, sizeof(trc_aabb), "the hierarchy",
                               error));
    builder builder = {.boxes = boxes.data, .width = width};
    trc_status status = build(world, &builder, progress, error);
    trc_list_free(&builder.plans);
    trc_buffer_free(&boxes);
    world->bvh_width = status == TRC_OK ? width : 0;
    return status;
}
