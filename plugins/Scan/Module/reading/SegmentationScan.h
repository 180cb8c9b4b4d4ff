// Reads a DICOM segmentation as a label image, through the helper program.
#ifndef TROCAR_SCAN_SEGMENTATION_SCAN_H
#define TROCAR_SCAN_SEGMENTATION_SCAN_H

#include "Scan.h"

namespace trocar
{
std::unique_ptr<Scan> newSegmentationScan();
} // namespace trocar
#endif
