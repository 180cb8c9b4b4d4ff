// The DICOM slices in a folder, and the files that give none.
#ifndef TROCAR_SCAN_DICOM_FOLDER_H
#define TROCAR_SCAN_DICOM_FOLDER_H

#include "Scan/Helper/Protocol.h"

#include <string>
#include <vector>

namespace trocar
{
struct RejectedFile {
    int file;
    DicomVerdict verdict;
};

struct DicomFolder {
    std::vector<std::string> files;
    std::vector<trc_dicom_frame> frames;
    std::vector<RejectedFile> rejected; // of those that are DICOM by their mark or their name
    int chosenFile = -1;                // unless the folder itself was chosen

    [[nodiscard]] std::string nameOf(int file) const;
};

// Whether it starts as the standard prescribes. Some older files do not.
bool hasDicomMagic(const std::string &path);

// A file stands for those beside it, and a folder or a DICOMDIR for all that are under it.
trc_status listDicomFiles(const std::string &path, std::vector<std::string> *files,
                          trc_error *error);

// Finds at least one slice, or fails.
trc_status readDicomFolder(const std::string &path, DicomFolder *folder, trc_progress progress,
                           trc_error *error);
} // namespace trocar
#endif
