// Subclasses of ParaView's filters that honour an image's direction matrix.
#ifndef TROCAR_SCAN_ORIENTED_FILTERS_H
#define TROCAR_SCAN_ORIENTED_FILTERS_H

#include <vtkObjectBase.h>

namespace trocar
{
// These factories have the signature that ParaView's client-server interpreter needs.
template <typename Object> vtkObjectBase *newInstance(void * /*context*/)
{
    auto *made = new Object;
    made->InitializeObjectBase();
    return made;
}

vtkObjectBase *newOrientedContour(void *context);
vtkObjectBase *newOrientedIsoVolume(void *context);
vtkObjectBase *newOrientedClip(void *context);
vtkObjectBase *newOrientedSlice(void *context);
vtkObjectBase *newOrientedSubset(void *context);
vtkObjectBase *newOrientedMedian(void *context);
vtkObjectBase *newOrientedGradientMagnitude(void *context);
vtkObjectBase *newOrientedShrink(void *context);
} // namespace trocar
#endif
