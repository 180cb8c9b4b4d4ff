// Gives "Shear-Warp" what ParaView does only for a representation named "Volume": its panel, and a
// colour array as soon as it is chosen. This proxy is a part of every image's display.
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
