// Reads an image's modality (CT, MR and so on) from the field data that ScanReader gives it.
#ifndef TROCAR_COMMON_PIPELINE_MODALITY_H
#define TROCAR_COMMON_PIPELINE_MODALITY_H

#include "Common/pipeline/Volume.h"
#include "anatomy/profile.h"

#include <string>

namespace trocar
{
// The array in which CleanScan gives the labels of anatomy/tissues.h.
inline constexpr const char *tissueArrayName = "TissueLabel";

// Returns the first string of the field array `name`, or an empty string if there is none.
std::string fieldText(vtkImageData *image, const char *name);

// Returns the unit that the field data gives the selected array, or an empty string.
std::string statedUnit(const ArraySelection &selection);

// Collective. Returns the modality in the image's field data, which applies only to the arrays
// Values, Labels and Overlay. Otherwise it returns TRC_MODALITY_AUTO, which lets the core guess
// from the values. It also does so for a CT that is not in Hounsfield units.
trc_modality statedModality(const ArraySelection &selection);
} // namespace trocar
#endif
