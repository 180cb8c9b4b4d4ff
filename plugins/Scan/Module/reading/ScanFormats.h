// Chooses the class that reads a file, from the file's extension.
#ifndef TROCAR_SCAN_SCAN_FORMATS_H
#define TROCAR_SCAN_SCAN_FORMATS_H

#include "Scan.h"

namespace trocar
{
// Returns an unopened NIfTI, NRRD or MetaImage scan, or null if `path` names none of those.
std::unique_ptr<Scan> newScanByExtension(const std::string &path);

// Returns whether `path` is such a file, a DICOM file, or a folder that holds DICOM files.
bool looksLikeScan(const std::string &path);
} // namespace trocar
#endif
