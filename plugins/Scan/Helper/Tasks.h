// The helper's tasks; see Protocol.h.
#ifndef TROCAR_SCAN_TASKS_H
#define TROCAR_SCAN_TASKS_H

#include "Protocol.h"

#include <memory>
#include <string>
#include <vector>

namespace trocar
{
// Bytes, and whatever owns them.
struct Voxels {
    std::shared_ptr<void> data;
    size_t size = 0;
};

DicomVerdict readDicomFrames(const std::string &path, std::vector<trc_dicom_frame> *frames);
trc_status readDicomPixels(const std::string &path, Voxels *pixels, trc_error *error);

trc_status readNrrdHeader(const std::string &path, BlockHeader *header, trc_error *error);
trc_status readNrrdVoxels(const std::string &path, Voxels *voxels, trc_error *error);

trc_status readMetaHeader(const std::string &path, BlockHeader *block, trc_error *error);
trc_status readMetaVoxels(const std::string &path, Voxels *all, trc_error *error);

inline trc_status allocateVoxels(size_t size, Voxels *voxels, trc_error *error)
{
    *voxels = {{std::malloc(size + 1), std::free}, size};
    return voxels->data ? TRC_OK
                        : trc_fail(error, TRC_NO_MEMORY,
                                   "Not enough memory for the scan. Close other data.");
}
} // namespace trocar
#endif
