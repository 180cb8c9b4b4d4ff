// Measures regions on a slice. A measurement is a MarchingSquares filter in Region mode, which
// gives the outline, and a RegionLabel filter, which gives the text. Each `view` must show a slice.
#ifndef TROCAR_TOOLS_VIEWS_MEASUREMENTS_H
#define TROCAR_TOOLS_VIEWS_MEASUREMENTS_H

#include "Tools/pipeline/Pipeline.h"

class pqPipelineSource;

namespace trocar
{
// Measures the region where `ray` meets the slice, and returns a remark for the user.
QString measure(vtkSMViewProxy *view, const Segment &ray);

// Returns the MarchingSquares filters that measure `scan`, which may be empty.
std::vector<pqPipelineSource *> measurementsOf(Port scan);

// Returns the smallest visible measurement whose bounds `ray` hits on the slice, or null.
pqPipelineSource *measurementAt(vtkSMViewProxy *view, const Segment &ray);

// Deletes a measurement and its label as one step to undo. Refuses if other filters read them.
void removeMeasurement(pqPipelineSource *region);

// Hides the measurements that were made on other slices. Returns true if it hid any.
bool hideOtherMeasurements(vtkSMViewProxy *view);

// Hides those too, and shows the ones that were made on the current slice.
void showCurrentMeasurements(vtkSMViewProxy *view);
} // namespace trocar
#endif
