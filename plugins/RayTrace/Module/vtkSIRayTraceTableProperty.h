// Passes a table to its filter a number at a time; see Common/pipeline/Tables.h.
#ifndef vtkSIRayTraceTableProperty_h
#define vtkSIRayTraceTableProperty_h

#include "TrocarRayTraceAdaptersModule.h"

#include <vtkSIDoubleVectorProperty.h>

class TROCARRAYTRACEADAPTERS_EXPORT vtkSIRayTraceTableProperty : public vtkSIDoubleVectorProperty
{
public:
    static vtkSIRayTraceTableProperty *New();
    vtkTypeMacro(vtkSIRayTraceTableProperty, vtkSIDoubleVectorProperty);

protected:
    bool ReadXMLAttributes(vtkSIProxy *proxy, vtkPVXMLElement *element) override;
};

#endif
