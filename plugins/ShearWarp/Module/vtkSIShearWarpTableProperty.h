// Passes a table to its filter a number at a time; see Common/pipeline/Tables.h.
#ifndef vtkSIShearWarpTableProperty_h
#define vtkSIShearWarpTableProperty_h

#include "TrocarShearWarpAdaptersModule.h"

#include <vtkSIDoubleVectorProperty.h>

class TROCARSHEARWARPADAPTERS_EXPORT vtkSIShearWarpTableProperty : public vtkSIDoubleVectorProperty
{
public:
    static vtkSIShearWarpTableProperty *New();
    vtkTypeMacro(vtkSIShearWarpTableProperty, vtkSIDoubleVectorProperty);

protected:
    bool ReadXMLAttributes(vtkSIProxy *proxy, vtkPVXMLElement *element) override;
};

#endif
