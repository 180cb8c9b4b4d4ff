// Migrates the state files of 0.2.0, whose PET stayed in Bq/ml and whose colour maps expect that.
#ifndef vtkSMScanReaderProxy_h
#define vtkSMScanReaderProxy_h

#include "TrocarScanAdaptersModule.h"

#include <vtkSMSourceProxy.h>

class TROCARSCANADAPTERS_EXPORT vtkSMScanReaderProxy : public vtkSMSourceProxy
{
public:
    static vtkSMScanReaderProxy *New();
    vtkTypeMacro(vtkSMScanReaderProxy, vtkSMSourceProxy);

    int LoadXMLState(vtkPVXMLElement *element, vtkSMProxyLocator *locator) override;
};

#endif
