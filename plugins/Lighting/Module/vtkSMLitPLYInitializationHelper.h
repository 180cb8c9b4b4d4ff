// Makes the PLY writer save the colours that MultiLight has computed. By default that writer saves
// colours only on request, and only for data that a view shows.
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
