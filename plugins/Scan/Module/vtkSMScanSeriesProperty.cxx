#include "vtkSMScanSeriesProperty.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSMScanSeriesProperty);
