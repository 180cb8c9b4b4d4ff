// The messages between the plugin and its helper program. GDCM, Teem and MetaIO crash or hang on
// some damaged files, so only the helper uses them.
#ifndef TROCAR_SCAN_PROTOCOL_H
#define TROCAR_SCAN_PROTOCOL_H

#include "scan/series.h"

namespace trocar
{
// What the plugin asks for. The comments say what the reply contains.
enum class Task {
    DicomFrames, // a DicomVerdict, and then a trc_dicom_frame for each slice
    DicomPixels, // the decoded pixels of the frames
    NrrdHeader,  // a BlockHeader
    NrrdVoxels,  // the voxels
    MetaHeader,  // a BlockHeader
    MetaVoxels   // the voxels
};

// A request is followed by the file's path.
struct Request {
    Task task;
    // For pixels or voxels, the reply has `count` bytes from byte `first` on. The request fails
    // unless the file decodes to `total` bytes.
    size_t first, count, total;
};

// Whether a DICOM file has slices that can be used, and if not, why.
struct DicomVerdict {
    enum Kind { Slices, NoSlices, UnsupportedSlices, Damaged } kind;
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
} // namespace trocar
#endif
