// What the plugin asks of its helper program, and what comes back. GDCM, Teem and MetaIO crash or
// hang on some damaged files, so only the helper uses them.
#ifndef TROCAR_SCAN_PROTOCOL_H
#define TROCAR_SCAN_PROTOCOL_H

#include "scan/series.h"

namespace trocar
{
enum class Task {
    DicomFrames, // gives a DicomVerdict, and then a trc_dicom_frame for each slice
    DicomPixels, // gives the decoded pixels of all frames
    NrrdHeader,  // gives a BlockHeader
    NrrdVoxels,  // gives the bytes that the request names
    MetaHeader,
    MetaVoxels
};

// The file's path follows it.
struct Request {
    Task task;
    size_t first, count, total; // bytes of the voxels
};

struct DicomVerdict {
    enum Kind { Slices, NoSlices, UnsupportedSlices, Damaged } kind;
    trc_series_key series; // zeroed if the header could not be read
    trc_error cause;       // unless it has slices
};

// Of a file that holds one block of voxels.
struct BlockHeader {
    int size[3], components;
    trc_scalar_type type;
    double slope, intercept;
    trc_matrix indexToWorld;
    bool oriented; // whether the file says how the patient lies
    bool vectors;  // whether the components are a direction in space
    trc_matrix vectorsToWorld;
};
} // namespace trocar
#endif
