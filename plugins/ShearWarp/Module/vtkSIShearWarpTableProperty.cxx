#include "vtkSIShearWarpTableProperty.h"

#include "Common/pipeline/Tables.h"

#include <vtkObjectFactory.h>

TROCAR_DEFINE_TABLE_PROPERTY(vtkSIShearWarpTableProperty)
