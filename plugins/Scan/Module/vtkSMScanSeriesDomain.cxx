#include "vtkSMScanSeriesDomain.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSMScanSeriesDomain);
