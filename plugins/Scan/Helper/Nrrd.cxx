// Reads NRRD files through Teem.
#include "DicomHeader.h"
#include "Tasks.h"
#include "overlay/structures.h"
#include "scan/coordinates.h"
#include "scan/segments.h"

#include <teem/nrrd.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <sstream>

namespace trocar
{
namespace
{
// Reports Teem's error. The last line of its message is the root cause.
trc_status failAsTeem(trc_error *error)
{
    std::unique_ptr<char, void (*)(void *)> all(biffGetDone(NRRD), free);
    std::string text = all ? all.get() : "";
    text.erase(text.find_last_not_of('\n') + 1);
    text.erase(0, text.rfind('\n') + 1);
    return trc_fail(error, TRC_INVALID, "It is damaged or cut short:%s.",
                    text.substr(text.find(':') + 1).c_str());
}

trc_status read(const std::string &path, bool withData, Nrrd *array, trc_error *error)
{
    std::unique_ptr<NrrdIoState, NrrdIoState *(*)(NrrdIoState *)> state(nrrdIoStateNew(),
                                                                        nrrdIoStateNix);
    if (!array || !state)
        return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for the header.");
    nrrdStateVerboseIO = 0;
    state->skipData = !withData;
    return nrrdLoad(array, path.c_str(), state.get()) ? failAsTeem(error) : TRC_OK;
}

// Returns whether an axis is spatial. If the header gives no hint, the last three axes are.
bool isInSpace(const Nrrd &header, unsigned axis)
{
    const NrrdAxisInfo &info = header.axis[axis];
    if (header.spaceDim)
        return !std::isnan(info.spaceDirection[0]);
    if (info.kind != nrrdKindUnknown)
        return info.kind == nrrdKindDomain || info.kind == nrrdKindSpace;
    return !std::isnan(info.spacing) || axis + 3 >= header.dim;
}

struct Axes {
    std::vector<unsigned> others, spatial;
};

// Separates up to three spatial axes from the others, which become components.
Axes sortAxes(const Nrrd &header)
{
    Axes axes;
    for (unsigned axis = 0; axis < header.dim; axis++)
        (isInSpace(header, axis) && axes.spatial.size() < 3 ? axes.spatial : axes.others)
            .push_back(axis);
    return axes;
}

trc_space spaceOf(const Nrrd &header)
{
    switch (header.space) {
    case nrrdSpaceRightAnteriorSuperior:
    case nrrdSpaceRightAnteriorSuperiorTime:
        return TRC_SPACE_RAS;
    case nrrdSpaceLeftAnteriorSuperior:
    case nrrdSpaceLeftAnteriorSuperiorTime:
        return TRC_SPACE_LAS;
    case nrrdSpaceLeftPosteriorSuperior:
    case nrrdSpaceLeftPosteriorSuperiorTime:
        return TRC_SPACE_LPS;
    default:
        return TRC_SPACE_UNKNOWN;
    }
}

// Teem marks a value that the header does not give as NaN.
double given(double value, double otherwise)
{
    return std::isnan(value) ? otherwise : value;
}

// Finds the transform from voxel indices to LPS millimetres.
trc_status findPlace(const Nrrd &header, const std::vector<unsigned> &spatial,
                     trc_matrix *indexToWorld, trc_error *error)
{
    trc_matrix toFileSpace = trc_matrix_identity();
    double millimetres[3];
    for (size_t row = 0; row < 3; row++) {
        const NrrdAxisInfo *info = row < spatial.size() ? header.axis + spatial[row] : nullptr;
        const char *unit = header.spaceDim || !info ? header.spaceUnits[row] : info->units;
        millimetres[row] = trc_millimetres_in(unit);
        if (millimetres[row] == 0)
            return trc_fail(error, TRC_INVALID, "Its unit \"%.20s\" is not known. Use mm.", unit);
        for (size_t column = 0; header.spaceDim && column < spatial.size(); column++)
            toFileSpace.m[row][column] = given(header.axis[spatial[column]].spaceDirection[row], 0);
        toFileSpace.m[row][3] = given(header.spaceOrigin[row], 0);
        if (!header.spaceDim && info) {
            toFileSpace.m[row][row] = given(info->spacing, 1);
            toFileSpace.m[row][3] = given(info->min, 0);
        }
    }
    *indexToWorld = trc_to_lps(&toFileSpace, spaceOf(header), millimetres);
    if (spatial.size() == 2)
        trc_complete_axes(indexToWorld);
    return TRC_OK;
}

// Notes whether the components form a vector, and finds the transform from its measurement frame to
// LPS.
void describeVectors(const Nrrd &array, int kind, BlockHeader *header)
{
    header->vectors =
        header->components == 3 && array.spaceDim == 3 &&
        (kind == nrrdKindVector || kind == nrrdKind3Vector || kind == nrrdKindCovariantVector ||
         kind == nrrdKindNormal || kind == nrrdKind3Gradient || kind == nrrdKind3Normal);
    trc_matrix frame = trc_matrix_identity();
    for (int i = 0; i < 9; i++)
        frame.m[i % 3][i / 3] = given(array.measurementFrame[i / 3][i % 3], i % 4 == 0);
    const double unscaled[3] = {1, 1, 1};
    header->vectorsToWorld = trc_to_lps(&frame, spaceOf(array), unscaled);
}

// A segment of 3D Slicer's, and the number that its voxels have in the file.
struct Segment {
    LabelEntry entry;
    int stored;
};

// Slicer numbers the segments of each layer from 1. A number that is taken is replaced by a new
// one.
std::vector<Segment> findSegments(const Nrrd &array)
{
    std::map<std::string, std::string> fields;
    for (size_t i = 0; i < nrrdKeyValueSize(&array); i++)
        fields[array.kvp[2 * i]] = array.kvp[2 * i + 1];
    std::vector<Segment> segments;
    int highest = 0;
    for (int i = 0; i < TRC_MAX_LABEL; i++) {
        std::string key = "Segment" + std::to_string(i) + '_';
        if (!fields.count(key + "ID") && !fields.count(key + "Name"))
            break;
        // Files from before Slicer 4.11 have a layer of ones for each segment.
        Segment segment = {{0, i}, 1};
        LabelEntry &entry = segment.entry;
        std::istringstream(fields[key + "LabelValue"]) >> segment.stored;
        entry.layer = fields.count(key + "Layer") || array.dim < 4 ? 0 : i;
        std::istringstream(fields[key + "Layer"]) >> entry.layer;
        if (std::istringstream(fields[key + "Color"]) >> entry.color[0] >> entry.color[1] >>
            entry.color[2])
            entry.coding = LabelEntry::Rgb;
        copyUtf8(toUtf8(fields[key + "Name"], "ISO_IR 192"), entry.name, sizeof entry.name);
        highest = std::max(highest, std::min<int>(segment.stored, TRC_MAX_LABEL));
        segments.push_back(segment);
    }
    std::set<int> taken;
    for (Segment &segment : segments)
        segment.entry.label = taken.insert(segment.stored).second ? segment.stored : ++highest;
    return segments;
}

trc_status renumberSegments(const Nrrd &array, const Axes &axes, trc_error *error)
{
    size_t layers = axes.others.size() == 1 ? array.axis[0].size : 1;
    std::map<int, std::vector<trc_renumbering>> changes;
    for (const auto &[entry, stored] : findSegments(array))
        if (entry.label != stored && entry.layer >= 0 && static_cast<size_t>(entry.layer) < layers)
            changes[entry.layer].push_back({stored, entry.label});
    for (const auto &[layer, pairs] : changes)
        TRC_TRY(trc_renumber_labels(
            static_cast<char *>(array.data) + layer * nrrdElementSize(&array),
            static_cast<trc_scalar_type>(array.type - nrrdTypeChar),
            nrrdElementNumber(&array) / layers, layers, pairs.data(), pairs.size(), error));
    return TRC_OK;
}
} // namespace

trc_status readNrrdLabels(const std::string &path, Message *reply, trc_error *error)
{
    std::shared_ptr<Nrrd> array(nrrdNew(), nrrdNuke);
    TRC_TRY(read(path, false, array.get(), error));
    std::vector<LabelEntry> entries;
    for (const Segment &segment : findSegments(*array))
        entries.push_back(segment.entry);
    reply->put(entries);
    return TRC_OK;
}

trc_status readNrrdHeader(const std::string &path, BlockHeader *header, trc_error *error)
{
    std::shared_ptr<Nrrd> array(nrrdNew(), nrrdNuke);
    TRC_TRY(read(path, false, array.get(), error));
    Axes axes = sortAxes(*array);
    if (axes.spatial.size() < 2 || array->type == nrrdTypeBlock)
        return trc_fail(error, TRC_INVALID,
                        "It is not an image of numbers with two or three directions in space.");
    auto sizeOf = [&](unsigned axis) { return static_cast<double>(array->axis[axis].size); };
    double components = 1;
    for (unsigned axis : axes.others)
        components *= sizeOf(axis);
    header->components = static_cast<int>(std::min<double>(components, INT32_MAX));
    for (size_t i = 0; i < 3; i++)
        header->size[i] = static_cast<int>(
            std::min<double>(i < axes.spatial.size() ? sizeOf(axes.spatial[i]) : 1, INT32_MAX));
    static_assert(nrrdTypeDouble - nrrdTypeChar == TRC_FLOAT64);
    header->type = static_cast<trc_scalar_type>(array->type - nrrdTypeChar);
    header->slope = 1;
    header->oriented = spaceOf(*array) != TRC_SPACE_UNKNOWN;
    if (axes.others.size() == 1)
        describeVectors(*array, array->axis[axes.others[0]].kind, header);
    return findPlace(*array, axes.spatial, &header->indexToWorld, error);
}

trc_status readNrrdVoxels(const std::string &path, Voxels *voxels, trc_error *error)
{
    std::shared_ptr<Nrrd> array(nrrdNew(), nrrdNuke);
    TRC_TRY(read(path, true, array.get(), error));
    Axes axes = sortAxes(*array);
    // Components have to vary fastest, so their axes are moved in front of the spatial ones.
    std::vector<unsigned> order = axes.others;
    order.insert(order.end(), axes.spatial.begin(), axes.spatial.end());
    if (!std::is_sorted(order.begin(), order.end()) &&
        nrrdAxesPermute(array.get(), array.get(), order.data()))
        return failAsTeem(error);
    TRC_TRY(renumberSegments(*array, axes, error));
    *voxels = {{array, array->data}, nrrdElementNumber(array.get()) * nrrdElementSize(array.get())};
    return TRC_OK;
}
} // namespace trocar
