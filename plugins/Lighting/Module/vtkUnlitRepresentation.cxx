#include "vtkUnlitRepresentation.h"

#include <vtkMapper.h>
#include <vtkObjectFactory.h>
#include <vtkProperty.h>

vtkStandardNewMacro(vtkUnlitRepresentation);

void vtkUnlitRepresentation::UpdateColoringParameters()
{
    this->Ambient = 1;
    this->Diffuse = this->Specular = 0;
    this->Superclass::UpdateColoringParameters();
    this->Property->LightingOff();
    // Other arrays, such as Irradiance, still go through the colour map.
    this->Mapper->SetColorModeToDefault();
    this->LODMapper->SetColorModeToDefault();
}
