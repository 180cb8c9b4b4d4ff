// Reads the headers of the DICOM files in a folder, and lists their slices and the files that were
// rejected.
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
    // Only files that are DICOM by their magic number or their name are listed here.
    std::vector<RejectedFile> rejected;
    int chosenFile = -1; // the index of the file that the user opened, or -1 for a folder

    [[nodiscard]] std::string nameOf(int file) const;
};

// Returns whether the file has "DICM" at byte 128, as the standard prescribes. Some older files do
// not.
bool hasDicomMagic(const std::string &path);

// Lists the files to examine, sorted. For a file, those are all files in its folder. For a folder
// or a DICOMDIR, they include all subfolders.
trc_status listDicomFiles(const std::string &path, std::vector<std::string> *files,
                          trc_error *error);

// Fills `folder`, and fails unless it finds at least one slice.
trc_status readDicomFolder(const std::string &path, DicomFolder *folder, trc_progress progress,
                           trc_error *error);
} // namespace trocar
#endif
