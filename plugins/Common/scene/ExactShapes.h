// An NFF file's spheres, cones and planes. The reader outputs their tessellation, and passes the
// exact shapes down the pipeline in field data, so that the ray tracer can use them instead.
#ifndef TROCAR_COMMON_SCENE_EXACT_SHAPES_H
#define TROCAR_COMMON_SCENE_EXACT_SHAPES_H

#include "base/shapes.h"

class vtkDataArray;
class vtkDataObject;

namespace trocar
{
// Stores `shapes` in `output`, with a fingerprint of its `polygons`. Returns false if memory runs
// out.
bool writeShapes(const trc_shapes &shapes, const trc_polygons &polygons, vtkDataObject *output);

// Returns the field array with that fingerprint, or null if `data` has no exact shapes.
vtkDataArray *findShapesFingerprint(vtkDataObject *data);

// Returns the shapes, which point into `data`. Returns none if a filter has changed `polygons`
// since the reader made them.
trc_shapes readShapes(vtkDataObject *data, const trc_polygons &polygons);
} // namespace trocar
#endif
