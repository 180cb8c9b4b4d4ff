// What an NFF file has beyond its triangles. It travels down a pipeline in field data.
#ifndef TROCAR_COMMON_SCENE_FIELDS_H
#define TROCAR_COMMON_SCENE_FIELDS_H

#include "nff/nff.h"

#include <optional>

class vtkDataArray;
class vtkDataObject;

namespace trocar
{
// `polygons` are those of `output`. False if memory runs out.
bool writeScene(const trc_nff_stage &stage, const trc_shapes &shapes, const trc_polygons &polygons,
                vtkDataObject *output);

// Its lights point into `data`.
std::optional<trc_nff_stage> readStage(vtkDataObject *data);

// Null unless `data` may have exact shapes.
vtkDataArray *findShapesMark(vtkDataObject *data);

// None, unless `polygons` are still those that the reader made. They point into `data`.
trc_shapes readShapes(vtkDataObject *data, const trc_polygons &polygons);
} // namespace trocar
#endif
