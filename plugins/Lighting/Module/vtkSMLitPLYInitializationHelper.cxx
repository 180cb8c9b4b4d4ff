#include "vtkSMLitPLYInitializationHelper.h"

#include <vtkDataObject.h>
#include <vtkObjectFactory.h>
#include <vtkPVDataInformation.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMSourceProxy.h>
#include <vtkScalarsToColors.h>
#include <vtkSmartPointer.h>

vtkStandardNewMacro(vtkSMLitPLYInitializationHelper);

void vtkSMLitPLYInitializationHelper::PostInitializeProxy(vtkSMProxy *writer,
                                                          vtkPVXMLElement * /*hint*/,
                                                          vtkMTimeType /*time*/)
{
    vtkSMPropertyHelper input(writer, "Input");
    auto *source = vtkSMSourceProxy::SafeDownCast(input.GetAsProxy());
    vtkPVDataInformation *data =
        source ? source->GetDataInformation(input.GetOutputPort()) : nullptr;
    if (!data || !data->GetArrayInformation("Color", vtkDataObject::POINT) ||
        !data->GetArrayInformation("Irradiance", vtkDataObject::POINT))
        return;
    vtkSMPropertyHelper(writer, "EnableColoring").Set(1);
    vtkSMPropertyHelper(writer, "ColorArrayName")
        .SetInputArrayToProcess(vtkDataObject::POINT, "Color");
    // The writer maps every array through a lookup table, so it gets one that leaves bytes
    // unchanged.
    auto table = vtk::TakeSmartPointer(
        writer->GetSessionProxyManager()->NewProxy("lookup_tables", "PVLookupTable"));
    const double points[] = {0, 0, 0, 0, 255, 1, 1, 1};
    vtkSMPropertyHelper(table, "RGBPoints").Set(points, 8);
    vtkSMPropertyHelper(table, "VectorMode").Set(vtkScalarsToColors::RGBCOLORS);
    table->UpdateVTKObjects();
    vtkSMPropertyHelper(writer, "LookupTable").Set(table);
}
