// Passes a table to its filter a number at a time; see Common/pipeline/Tables.h.
#ifndef vtkSIChainMailTableProperty_h
#define vtkSIChainMailTableProperty_h

#include "TrocarChainMailAdaptersModule.h"

#include <vtkSIDoubleVectorProperty.h>

class TROCARCHAINMAILADAPTERS_EXPORT vtkSIChainMailTableProperty : public vtkSIDoubleVectorProperty
{
public:
    static vtkSIChainMailTableProperty *New();
    vtkTypeMacro(vtkSIChainMailTableProperty, vtkSIDoubleVectorProperty);

protected:
    bool ReadXMLAttributes(vtkSIProxy *proxy, vtkPVXMLElement *element) override;
};

#endif
