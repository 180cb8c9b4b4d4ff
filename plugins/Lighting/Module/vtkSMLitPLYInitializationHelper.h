// Makes the PLY writer keep the colours of a lit surface. By itself it writes none unless asked,
// and then only for data that a view shows.
#ifndef vtkSMLitPLYInitializationHelper_h
#define vtkSMLitPLYInitializationHelper_h

#include "TrocarLightingAdaptersModule.h"

#include <vtkSMProxyInitializationHelper.h>

class TROCARLIGHTINGADAPTERS_EXPORT vtkSMLitPLYInitializationHelper
    : public vtkSMProxyInitializationHelper
{
public:
    static vtkSMLitPLYInitializationHelper *New();
    vtkTypeMacro(vtkSMLitPLYInitializationHelper, vtkSMProxyInitializationHelper);

    void PostInitializeProxy(vtkSMProxy *writer, vtkPVXMLElement *hint, vtkMTimeType time) override;
};

#endif
