// Reads NRRD and MetaImage files, each a single block of voxels, through the helper program.
#ifndef TROCAR_SCAN_BLOCK_SCAN_H
#define TROCAR_SCAN_BLOCK_SCAN_H

#include "Scan.h"

namespace trocar
{
std::unique_ptr<Scan> newNrrdScan();
std::unique_ptr<Scan> newMetaScan();
} // namespace trocar
#endif
