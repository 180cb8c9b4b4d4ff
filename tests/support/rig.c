#include "support/rig.h"

#include <stdlib.h>
#include <string.h>

static void connect(rig *rig)
{
    rig->setup.tissues = rig->tissues;
    rig->setup.incisions = rig->incisions;
    rig->setup.releases = rig->releases;
    rig->setup.pins = rig->pins;
    rig->setup.pulls = rig->pulls;
    if (trc_chainmail_create(&rig->channels[0].source, &rig->model, NULL) != TRC_OK)
        abort();
}

void rig_open(rig *rig, const trc_volume *scan)
{
    *rig = (struct rig){.setup = trc_chainmail_setup_default(),
                        .channels = {{.source = *scan}},
                        .channel_count = 1};
    connect(rig);
}

void rig_open_like(rig *rig, const struct rig *from)
{
    *rig = *from;
    rig->allocated_for.lattice = 0;
    rig->nodes.displacement = NULL;
    for (int i = 0; i < RIG_CHANNELS; i++)
        rig->channels[i].target = NULL;
    connect(rig);
}

static void free_outputs(const rig *rig)
{
    free(rig->nodes.displacement);
    for (int i = 0; i < RIG_CHANNELS; i++)
        free(rig->channels[i].target);
}

void rig_close(rig *rig)
{
    trc_chainmail_destroy(rig->model);
    free_outputs(rig);
}

trc_status rig_solve(rig *rig)
{
    return trc_chainmail_solve(rig->model, &rig->setup, &rig->solution, &rig->error);
}

static size_t target_bytes(const trc_channel *channel)
{
    return trc_box_count(trc_box_of_size(channel->target_size)) * channel->source.components *
           trc_scalar_size(channel->source.type);
}

static size_t node_count(const rig *rig)
{
    return trc_box_count(trc_box_of_size(rig->solution.layout.nodes));
}

static void allocate(rig *rig)
{
    const trc_chainmail_layout *layout = &rig->solution.layout;
    free_outputs(rig);
    rig->changed_voxels = (trc_box){0};
    for (int i = 0; i < rig->channel_count; i++) {
        trc_channel *channel = &rig->channels[i];
        for (int axis = 0; axis < 3; axis++)
            channel->target_size[axis] =
                channel->source.size[axis] + layout->before[axis] + layout->after[axis];
        channel->target = malloc(target_bytes(channel) + 1);
        rig->changed_voxels =
            trc_box_unite(rig->changed_voxels, trc_box_of_size(channel->target_size));
    }
    size_t count = node_count(rig);
    float *floats = malloc((count + 1) * (5 * sizeof(float) + sizeof(int16_t)));
    rig->nodes = (trc_chainmail_nodes){floats, floats + 3 * count, floats + 4 * count,
                                       (int16_t *)(floats + 5 * count)};
    rig->changed_nodes = trc_box_of_size(layout->nodes);
    rig->allocated_for = rig->solution;
}

trc_status rig_update(rig *rig)
{
    TRC_TRY(rig_solve(rig));
    if (rig->solution.lattice != rig->allocated_for.lattice ||
        memcmp(&rig->solution.layout, &rig->allocated_for.layout, sizeof rig->solution.layout) != 0)
        allocate(rig);
    trc_chainmail_report(rig->model, &rig->nodes, &rig->changed_nodes);
    return trc_chainmail_deform(rig->model, rig->channels, rig->channel_count,
                                rig->solution.layout.before, &rig->changed_voxels,
                                rig->setup.progress, &rig->error);
}

trc_box rig_voxels(const rig *rig)
{
    return trc_box_shift(trc_box_of_size(rig->channels[0].target_size), rig->solution.layout.before,
                         -1);
}

double rig_value(const rig *rig, int channel, const int at[3])
{
    const int *before = rig->solution.layout.before;
    trc_volume target = rig->channels[channel].source;
    target.voxels = rig->channels[channel].target;
    memcpy(target.size, rig->channels[channel].target_size, sizeof target.size);
    double value = 0;
    trc_volume_read_span(&target, (int[]){at[0] + before[0], at[1] + before[1], at[2] + before[2]},
                         1, &value);
    return value;
}

static bool same_bytes(const void *a, const void *b, size_t count)
{
    return memcmp(a, b, count) == 0;
}

bool rigs_agree(const rig *a, const rig *b)
{
    return same_bytes(&a->solution.layout, &b->solution.layout, sizeof a->solution.layout) &&
           same_bytes(a->solution.achieved_moves, b->solution.achieved_moves,
                      sizeof a->solution.achieved_moves) &&
           same_bytes(a->nodes.displacement, b->nodes.displacement,
                      node_count(a) * (5 * sizeof(float) + sizeof(int16_t))) &&
           same_bytes(a->channels[0].target, b->channels[0].target, target_bytes(&a->channels[0]));
}
