// Saves labels as 3D Slicer's .seg.nrrd, through Teem.
#include "Common/mpi/Ranks.h"
#include "Common/pipeline/Modality.h"
#include "FileWriters.h"
#include "base/os/file.h"

#include <teem/nrrd.h>

#include <algorithm>
#include <sstream>

namespace trocar
{
namespace
{
void describeGrid(const trc_volume &labels, Nrrd *array)
{
    const unsigned first = array->dim - 3;
    nrrdSpaceSet(array, nrrdSpaceLeftPosteriorSuperior);
    array->axis[0].kind = nrrdKindList;
    for (unsigned axis = 0; axis < 3; axis++) {
        array->axis[first + axis].kind = nrrdKindDomain;
        array->spaceOrigin[axis] = labels.index_to_world.m[axis][3];
        for (int row = 0; row < 3; row++)
            array->axis[first + axis].spaceDirection[row] = labels.index_to_world.m[row][axis];
    }
}

template <typename... Numbers> std::string joined(Numbers... numbers)
{
    std::ostringstream text;
    text.imbue(std::locale::classic());
    ((text << numbers << ' '), ...);
    return text.str().substr(0, text.str().size() - 1);
}

// Lists the labels that each layer has.
trc_status describeSegments(const trc_volume &labels, int highest, const LabelTable &table,
                            Nrrd *array, trc_error *error)
{
    std::vector<trc_label_statistics> rows(highest + 1);
    int count = 0;
    for (trc_volume layer = labels; layer.component < layer.components; layer.component++) {
        TRC_TRY(trc_measure_layer_labels(&layer, highest, rows.data(), error));
        for (int number = 1; number <= highest; number++) {
            const trc_label_statistics &row = rows[number];
            if (row.voxels == 0)
                continue;
            const Label label = describeLabel(table, number);
            const std::pair<const char *, std::string> fields[] = {
                {"ID", "Segment_" + joined(count + 1)},
                {"Name", label.name},
                {"Color", joined(label.color[0], label.color[1], label.color[2])},
                {"LabelValue", joined(number)},
                {"Layer", joined(layer.component)},
                {"Extent", joined(0 - row.lowest[0], row.highest[0], 0 - row.lowest[1],
                                  row.highest[1], 0 - row.lowest[2], row.highest[2])}};
            for (const auto &[key, value] : fields)
                nrrdKeyValueAdd(array, ("Segment" + joined(count) + '_' + key).c_str(),
                                value.c_str());
            count++;
        }
    }
    nrrdKeyValueAdd(array, "Segmentation_MasterRepresentation", "Binary labelmap");
    nrrdKeyValueAdd(array, "Segmentation_ContainedRepresentationNames", "Binary labelmap|");
    return TRC_OK;
}

trc_status writeArray(FILE *file, const void *array, trc_error *error)
{
    std::unique_ptr<NrrdIoState, NrrdIoState *(*)(NrrdIoState *)> state(nrrdIoStateNew(),
                                                                        nrrdIoStateNix);
    if (state) {
        state->encoding = nrrdEncodingGzip;
        state->zlibLevel = 1;
    }
    if (state && !nrrdWrite(file, static_cast<const Nrrd *>(array), state.get()))
        return TRC_OK;
    biffDone(NRRD);
    return trc_fail(error, TRC_INVALID,
                    "The labels could not be written whole. Make room on the disk.");
}
} // namespace

trc_status gatherLabels(vtkAlgorithm *writer, trc_ranks *ranks, GatheredImage *image, int *highest,
                        trc_error *error)
{
    TRC_TRY(image->gather(writer, true, ranks, error));
    const trc_modality stated = statedModality(image->chosen);
    if (!isRoot(ranks))
        return TRC_OK;
    if (stated != TRC_MODALITY_LABELS &&
        trc_profile_scan(&image->whole, stated).modality != TRC_MODALITY_LABELS)
        return trc_fail(
            error, TRC_INVALID,
            "This format holds labels, and the image has none. Save a scan as .nii.gz.");
    return trc_find_highest_label({&image->whole, nullptr, {}}, highest, error);
}

trc_status saveSlicerSegmentation(vtkAlgorithm *writer, const std::string &path, trc_ranks *ranks,
                                  trc_error *error)
{
    GatheredImage image;
    int highest = 0;
    TRC_TRY(gatherLabels(writer, ranks, &image, &highest, error));
    if (!isRoot(ranks))
        return TRC_OK;
    const trc_volume &labels = image.whole;
    std::vector<size_t> sizes(labels.size, labels.size + 3);
    if (labels.components > 1)
        sizes.insert(sizes.begin(), labels.components);
    std::unique_ptr<Nrrd, Nrrd *(*)(Nrrd *)> array(nrrdNew(), nrrdNix);
    if (!array ||
        nrrdWrap_nva(array.get(), const_cast<void *>(labels.voxels), nrrdTypeChar + labels.type,
                     static_cast<unsigned>(sizes.size()), sizes.data()))
        return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for the labels.");
    describeGrid(labels, array.get());
    TRC_TRY(
        describeSegments(labels, highest, readLabelTable(image.chosen.image), array.get(), error));
    return trc_write_atomically(path.c_str(), writeArray, array.get(), error);
}
} // namespace trocar
