// Reads a CSV file of lights again, as text. ParaView's own reading loses too much: it turns an
// empty cell into 0, drops fields that have no column name, and by default splits only at commas.
#ifndef TROCAR_COMMON_LIGHTS_LIGHT_FILE_H
#define TROCAR_COMMON_LIGHTS_LIGHT_FILE_H

#include "base/status.h"

#include <vtkSmartPointer.h>

class vtkAlgorithm;
class vtkDataObject;

namespace trocar
{
// If `source` reads a delimited text file, this replaces `data` with a table of that file's cells
// as strings. Otherwise it leaves `data` as it is.
trc_status rereadAsText(vtkAlgorithm *source, vtkSmartPointer<vtkDataObject> *data,
                        trc_error *error);
} // namespace trocar
#endif
