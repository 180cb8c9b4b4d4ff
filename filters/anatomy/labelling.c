/* Labels voxels by their values and their cells. Soft tissue near air then becomes skin. */
#include "anatomy/labelling.h"

#include "anatomy/parts.h"

/* In Hounsfield units. */
enum { HIGHEST_LUNG = -200, HIGHEST_FAT = -25, LOWEST_VESSEL = 170 };

void TRC_KERNEL(trc_label_slice)(const void *context, int slice)
{
    const trc_labelling job = *(const trc_labelling *)context;
    const trc_scan_profile profile = job.anatomy->profile;
    const int width = job.around.high[0] - job.around.low[0];
    const float lowest = (float)profile.lowest_tissue,
                fill = profile.masked ? (float)profile.background : NAN,
                lowest_bone = profile.bone_only ? lowest
                              : profile.masked  ? TRC_HU_BONE
                                                : INFINITY;
    double values[TRC_MAX_VOLUME_SIDE];
    uint8_t flags[TRC_MAX_VOLUME_SIDE], brain[TRC_MAX_VOLUME_SIDE];
    for (int y = job.around.low[1]; y < job.around.high[1]; y++) {
        const int at[3] = {job.around.low[0], y, job.around.low[2] + slice};
        trc_volume_read_span(&job.scan, at, width, values);
        trc_read_cells(&job.anatomy->grid, job.anatomy->flags.data, at, width, flags);
        trc_read_cells(&job.anatomy->grid, job.brain, at, width, brain);
        uint8_t *restrict labels = job.skinless + trc_box_index(job.around, at);
        for (int x = 0; x < width; x++) {
            const float value = (float)values[x];
            const bool in_bone = flags[x] & TRC_CELL_BONE, in_lung = flags[x] & TRC_CELL_LUNG;
            uint8_t label = brain[x] ? TRC_LABEL_BRAIN : TRC_LABEL_MUSCLE;
            label = value < HIGHEST_FAT ? TRC_LABEL_FAT : label;
            label = (!in_bone & (value >= LOWEST_VESSEL)) ? TRC_LABEL_VESSEL : label;
            label = ((in_bone & (value >= TRC_HU_BONE)) | (value >= lowest_bone)) ? TRC_LABEL_BONE
                                                                                  : label;
            label = ((value >= lowest) & (value != fill)) ? label : TRC_LABEL_AIR;
            labels[x] = (in_lung & (value < HIGHEST_LUNG)) ? TRC_LABEL_LUNG : label;
        }
    }
}

/* Sets `air` for each voxel of a row of `around` that has air within the skin's ellipse in y and z.
 */
static void find_air(const trc_labelling *job, int y, int z, uint8_t *restrict air)
{
    const int *skin = job->skin, width = job->around.high[0] - job->around.low[0];
    const trc_box rows = {{job->around.low[0], y - skin[1], z - skin[2]},
                          {job->around.low[0] + 1, y + skin[1] + 1, z + skin[2] + 1}};
    TRC_FOR_BOX (at, trc_box_intersect(rows, job->around)) {
        const int along_y = (at[1] - y) * skin[2], along_z = (at[2] - z) * skin[1];
        if (along_y * along_y + along_z * along_z > skin[1] * skin[1] * skin[2] * skin[2])
            continue;
        const uint8_t *row = job->skinless + trc_box_index(job->around, at);
        for (int x = 0; x < width; x++)
            air[x] |= row[x] == TRC_LABEL_AIR;
    }
}

void TRC_KERNEL(trc_add_skin)(const void *context, int slice)
{
    const trc_labelling job = *(const trc_labelling *)context;
    const int width = job.own.high[0] - job.own.low[0], first = job.own.low[0] - job.around.low[0];
    uint8_t air[TRC_MAX_VOLUME_SIDE + 4 * TRC_THICKEST_SKIN], near[TRC_MAX_VOLUME_SIDE];
    for (int y = job.own.low[1]; y < job.own.high[1]; y++) {
        const int at[3] = {job.own.low[0], y, job.own.low[2] + slice};
        memset(air, 0, width + 4 * TRC_THICKEST_SKIN);
        memset(near, 0, width);
        /* The edge of a masked organ is not skin. */
        if (!job.anatomy->profile.masked)
            find_air(&job, y, at[2], air + TRC_THICKEST_SKIN);
        for (int shift = -job.skin[0]; shift <= job.skin[0]; shift++)
            for (int x = 0; x < width; x++)
                near[x] |= air[TRC_THICKEST_SKIN + first + shift + x];
        const uint8_t *skinless = job.skinless + trc_box_index(job.around, at);
        uint8_t *restrict labels = job.labels + trc_box_index(job.own, at);
        for (int x = 0; x < width; x++) {
            const bool is_soft = (skinless[x] >= TRC_LABEL_FAT) & (skinless[x] <= TRC_LABEL_VESSEL);
            labels[x] = (near[x] & is_soft) ? TRC_LABEL_SKIN : skinless[x];
        }
    }
}
