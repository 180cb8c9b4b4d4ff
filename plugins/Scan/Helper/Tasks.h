// The functions that carry out each Task of Protocol.h.
#ifndef TROCAR_SCAN_TASKS_H
#define TROCAR_SCAN_TASKS_H

#include "Protocol.h"

#include <memory>
#include <string>
#include <vector>

namespace trocar
{
// Decoded voxels. `data` keeps alive whichever library object owns them; `size` is in bytes.
struct Voxels {
    std::shared_ptr<void> data;
    size_t size = 0;
};

DicomVerdict readDicomFrames(const std::string &path, std::vector<trc_dicom_frame> *frames);
trc_status readDicomPixels(const std::string &path, Voxels *pixels, trc_error *error);

DicomVerdict readDicomKind(const std::string &path);
trc_status readSegmentation(const std::string &path, Message *reply, trc_error *error);
trc_status readStructures(const std::string &path, Message *reply, trc_error *error);
trc_status encodeStructureSet(Message request, Message *reply, trc_error *error);

trc_status readNrrdLabels(const std::string &path, Message *reply, trc_error *error);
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
