#include "vtkSIChainMailTableProperty.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSIChainMailTableProperty);

bool vtkSIChainMailTableProperty::ReadXMLAttributes(vtkSIProxy *proxy, vtkPVXMLElement *element)
{
    bool read = this->Superclass::ReadXMLAttributes(proxy, element);
    this->NumberOfElementsPerCommand = 1;
    this->SetInitialString(this->GetXMLName());
    this->SetCleanCommand("ClearTable");
    return read;
}
