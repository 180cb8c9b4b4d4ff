#include "vtkSMScanReaderProxy.h"

#include <vtkObjectFactory.h>
#include <vtkSMPropertyHelper.h>

vtkStandardNewMacro(vtkSMScanReaderProxy);

// A later state file has the property, and so sets it again.
int vtkSMScanReaderProxy::LoadXMLState(vtkPVXMLElement *element, vtkSMProxyLocator *locator)
{
    vtkSMPropertyHelper(this, "ConvertToSUV").Set(0);
    return this->Superclass::LoadXMLState(element, locator);
}
