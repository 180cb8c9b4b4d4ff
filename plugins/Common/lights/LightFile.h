// Reads a table of lights again as it was written. ParaView's reader turns an empty cell into 0,
// drops fields that have no column name, and takes only commas unless it is told otherwise.
#ifndef TROCAR_COMMON_LIGHTS_LIGHT_FILE_H
#define TROCAR_COMMON_LIGHTS_LIGHT_FILE_H

#include "base/status.h"

#include <vtkSmartPointer.h>

class vtkAlgorithm;
class vtkDataObject;

namespace trocar
{
// If `source` reads delimited text, replaces `data` by a table of that text.
trc_status rereadAsText(vtkAlgorithm *source, vtkSmartPointer<vtkDataObject> *data,
                        trc_error *error);
} // namespace trocar
#endif
