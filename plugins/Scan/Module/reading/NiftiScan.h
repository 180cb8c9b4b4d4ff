// Reads NIfTI and Analyze files with the NIfTI C library.
#ifndef TROCAR_SCAN_NIFTI_SCAN_H
#define TROCAR_SCAN_NIFTI_SCAN_H

#include "Scan.h"

namespace trocar
{
// The description in the header of a file that has a position but no known patient orientation.
inline constexpr const char *unoriented = "The patient's orientation is not known";

std::unique_ptr<Scan> newNiftiScan();

// Returns the path of the .hdr file of a NIfTI or Analyze pair, given either file of the pair.
// Returns an empty string if there is none.
std::string findPairHeader(const std::string &path);
} // namespace trocar
#endif
