// The messages between the plugin and its helper program. GDCM, Teem and MetaIO crash or hang on
// some damaged files, so only the helper uses them.
#ifndef TROCAR_SCAN_PROTOCOL_H
#define TROCAR_SCAN_PROTOCOL_H

#include "scan/series.h"

#include <string>
#include <vector>

namespace trocar
{
// What the plugin asks for. The comments say what the reply contains.
enum class Task {
    DicomFrames, // a DicomVerdict, and then a trc_dicom_frame for each slice
    DicomPixels, // the decoded pixels of the frames
    NrrdHeader,  // a BlockHeader
    NrrdVoxels,  // the voxels
    MetaHeader,  // a BlockHeader
    MetaVoxels,  // the voxels
    DicomKind,   // a DicomVerdict, which tells only a Segmentation and Structures from the rest
    // The replies of these are Messages.
    NrrdLabels,   // LabelEntry
    Segmentation, // LabelEntry, the frame of reference, BlockHeader, each label's layer, runs
    Structures,   // LabelEntry, the frame of reference, trc_outline, coordinates
    // The request has a Message of LabelEntry, trc_outline, coordinates, each outline's slice as
    // int, each slice's frame as int, and the slices' paths, each ended by a null.
    StructureSetFile // the bytes of that file
};

// A request is followed by the file's path, and then perhaps by a null and a Message.
struct Request {
    Task task;
    // For pixels or voxels, the reply has `count` bytes from byte `first` on. The request fails
    // unless the file decodes to `total` bytes.
    size_t first, count, total;
};

// Whether a DICOM file has slices that can be used, and if not, why.
struct DicomVerdict {
    enum Kind { Slices, NoSlices, UnsupportedSlices, Damaged, Segmentation, Structures } kind;
    trc_series_key series; // zeroed if the header could not be read
    trc_error cause;       // the reason, unless `kind` is Slices
};

// Describes a file that holds a whole volume as one block of voxels.
struct BlockHeader {
    int size[3], components;
    trc_scalar_type type;
    double slope, intercept;
    trc_matrix indexToWorld;
    bool oriented; // whether the file says how the patient lies
    bool vectors;  // whether the components form a vector in space
    trc_matrix vectorsToWorld;
};

// A label as a file describes it.
struct LabelEntry {
    int label = 0, layer = 0;
    enum Coding { NoColor, Rgb, Lab } coding = NoColor;
    double color[3] = {}; // from 0 to 1, or CIELAB with L from 0 to 100
    char name[260] = {};  // null-terminated UTF-8
};

// A sequence of arrays of plain structs.
struct Message {
    std::string bytes;
    size_t taken = 0;

    template <typename Item> void put(const Item *items, size_t count)
    {
        this->bytes.append(reinterpret_cast<const char *>(&count), sizeof count);
        if (count)
            this->bytes.append(reinterpret_cast<const char *>(items), count * sizeof(Item));
    }
    template <typename Item> void put(const std::vector<Item> &items)
    {
        this->put(items.data(), items.size());
    }
    template <typename Item> std::vector<Item> take()
    {
        size_t count = 0;
        this->taken +=
            this->bytes.copy(reinterpret_cast<char *>(&count), sizeof count, this->taken);
        std::vector<Item> items(count);
        this->taken += this->bytes.copy(reinterpret_cast<char *>(items.data()),
                                        count * sizeof(Item), this->taken);
        return items;
    }
};
} // namespace trocar
#endif
