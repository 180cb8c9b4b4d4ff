// What an image's field data says that it shows.
#ifndef TROCAR_COMMON_PIPELINE_MODALITY_H
#define TROCAR_COMMON_PIPELINE_MODALITY_H

#include "Common/pipeline/Volume.h"
#include "anatomy/profile.h"

#include <string>

namespace trocar
{
// Empty if the image has no such field data.
std::string fieldText(vtkImageData *image, const char *name);

// Collective. Auto unless the selection is the array Values of an image that has a Modality. A CT
// that is not in Hounsfield units is Auto too, since only its values tell how to treat it.
trc_modality statedModality(const ArraySelection &selection);
} // namespace trocar
#endif
