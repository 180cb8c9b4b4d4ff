// The series in a folder. They stay out of state files, since some may be other patients'.
#ifndef vtkSMScanSeriesProperty_h
#define vtkSMScanSeriesProperty_h

#include "TrocarScanAdaptersModule.h"

#include <vtkSMStringVectorProperty.h>

class TROCARSCANADAPTERS_EXPORT vtkSMScanSeriesProperty : public vtkSMStringVectorProperty
{
public:
    static vtkSMScanSeriesProperty *New();
    vtkTypeMacro(vtkSMScanSeriesProperty, vtkSMStringVectorProperty);

protected:
    vtkSMScanSeriesProperty() = default;

    void SaveStateValues(vtkPVXMLElement * /*propertyElement*/) override {}
};

#endif
