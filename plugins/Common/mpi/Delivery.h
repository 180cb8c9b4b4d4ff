// Gives a representation the view's data delivery manager, which knows the region of space that
// each rank draws.
#ifndef TROCAR_COMMON_MPI_DELIVERY_H
#define TROCAR_COMMON_MPI_DELIVERY_H

#include <vtkInformation.h>
#include <vtkPVRenderViewDataDeliveryManager.h>
#include <vtkPVView.h>

namespace trocar
{
// `in` is what a render view passes to ProcessViewRequest().
inline vtkPVRenderViewDataDeliveryManager *deliveryManagerOf(vtkInformation *in)
{
    return vtkPVRenderViewDataDeliveryManager::SafeDownCast(
        vtkPVView::SafeDownCast(in->Get(vtkPVView::VIEW()))->GetDeliveryManager());
}
} // namespace trocar
#endif
