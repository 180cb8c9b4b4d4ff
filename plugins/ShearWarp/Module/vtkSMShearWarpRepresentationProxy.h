// Does for "Shear-Warp" what ParaView does only for a representation named "Volume": it shows the
// volume properties in the panel, and picks an array to colour by. Every image's display has this
// proxy as a subproxy.
#ifndef vtkSMShearWarpRepresentationProxy_h
#define vtkSMShearWarpRepresentationProxy_h

#include "TrocarShearWarpAdaptersModule.h"

#include <vtkSMRepresentationProxy.h>

class TROCARSHEARWARPADAPTERS_EXPORT vtkSMShearWarpRepresentationProxy
    : public vtkSMRepresentationProxy
{
public:
    static vtkSMShearWarpRepresentationProxy *New();
    vtkTypeMacro(vtkSMShearWarpRepresentationProxy, vtkSMRepresentationProxy);

protected:
    void CreateVTKObjects() override;

private:
    void OnDisplayUpdated();

    bool HasHadColors = false; // since Shear-Warp was chosen
};

#endif
