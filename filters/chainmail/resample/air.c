#include "chainmail/resample/air.h"

#include "base/statistics.h"

#include <math.h>

enum { SAMPLE = 101 };

/* Keeps only the sampled voxels that are outside the body, and so drops the table and the gas
 * within. `visits` is the number of nodes that were tried. If under 2% of those remain, they are
 * stray pockets in a cropped scan, and are dropped too. All ranks must call it. */
static void keep_outside(const trc_lattice *lattice, size_t visits, trc_list *voxels)
{
    int(*sample)[3] = voxels->items;
    double values[SAMPLE];
    for (size_t i = 0; i < voxels->count; i++)
        trc_volume_read_span(&lattice->scan, sample[i], 1, &values[i]);
    trc_volume_complete(&lattice->scan, values, voxels->count);
    size_t kept = 0;
    for (size_t i = 0; i < voxels->count; i++) {
        uint8_t part = 0;
        trc_anatomy_classify(lattice->table.anatomy, sample[i], 1, &values[i], &part);
        if (part == TRC_PART_OUTSIDE)
            memmove(sample[kept++], sample[i], sizeof *sample);
    }
    bool is_under_two_percent = 50 * kept < visits;
    voxels->count = is_under_two_percent ? 0 : kept;
}

/* Lists the voxels of up to SAMPLE nodes of air. Returns false if memory runs out. */
static bool sample_air(const trc_lattice *lattice, trc_list *voxels)
{
    trc_box nodes = trc_real_indices(lattice), scan = trc_box_of_size(lattice->scan.size);
    size_t count = trc_box_count(nodes), visits = 100 * (size_t)SAMPLE;
    if (!trc_list_reserve(voxels, SAMPLE, sizeof(int[3])))
        return false;
    size_t visit = 0;
    for (; visit < visits && visit < count && voxels->count < SAMPLE; visit++) {
        /* Stepping by a large prime visits every node once, in a scattered order. */
        size_t shuffled = visit * 2654435761U % count;
        int index[3], at[3];
        for (int axis = 0; axis < 3; shuffled /= lattice->nodes[axis++]) {
            index[axis] = (int)(shuffled % lattice->nodes[axis]) + 1;
            at[axis] = (index[axis] - 1) * lattice->stride[axis];
        }
        if (!lattice->materials[trc_node_at(lattice, index)] && trc_box_holds(scan, at))
            trc_list_append(voxels, at, sizeof at);
    }
    if (lattice->table.anatomy)
        keep_outside(lattice, visit, voxels);
    return true;
}

/* Returns a value below all tissue, to use as air in a scan that has none. */
static double below_tissue(const trc_lattice *lattice)
{
    double lowest = lattice->lowest[1];
    if (lattice->table.anatomy && lattice->table.material_beside_bone)
        return lattice->table.background;
    return lowest > 0 ? 0 : lowest > -1000 ? -1000 : floor(lowest * 1.001);
}

trc_status trc_choose_air(const trc_lattice *lattice, const trc_volume *channel, bool is_scan,
                          trc_list *air_voxels, char *air, trc_error *error)
{
    if (!air_voxels->count && !sample_air(lattice, air_voxels))
        return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for a sample of the air.");
    const int(*voxels)[3] = air_voxels->items;
    trc_volume one = *channel;
    for (one.component = 0; one.component < one.components; one.component++) {
        double values[SAMPLE];
        size_t count = 0, read = 0;
        for (size_t i = 0; i < air_voxels->count; i++)
            if (trc_box_holds(trc_box_of_size(one.size), voxels[i]))
                trc_volume_read_span(&one, voxels[i], 1, &values[read++]);
        trc_volume_complete(&one, values, read);
        for (size_t i = 0; i < read; i++)
            if (isfinite(values[i]))
                values[count++] = values[i];
        trc_sort_values(values, count);
        bool decides = is_scan && one.component == channel->component;
        trc_store_scalar(one.type,
                         count     ? values[count / 2]
                         : decides ? below_tissue(lattice)
                                   : 0,
                         air + one.component * trc_scalar_size(one.type));
    }
    return TRC_OK;
}
