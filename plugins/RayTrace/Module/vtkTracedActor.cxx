#include "vtkTracedActor.h"

#include "Common/view/ViewImage.h"

#include <vtkCompositeDataDisplayAttributes.h>
#include <vtkDataObjectTree.h>
#include <vtkDataObjectTreeRange.h>
#include <vtkFloatArray.h>
#include <vtkImageData.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkProperty.h>
#include <vtkRenderer.h>
#include <vtkScalarsToColors.h>
#include <vtkUnsignedCharArray.h>
#include <vtkVersionMacros.h>

#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 3, 0)
#include <vtkCompositePolyDataMapper.h>
using BlockMapper = vtkCompositePolyDataMapper;
#else
#include <vtkCompositePolyDataMapper2.h>
using BlockMapper = vtkCompositePolyDataMapper2;
#endif

namespace
{
struct Block {
    vtkDataObject *data;
    trc_finish finish;
    bool visible, hasOwnColor;
};

// Returns the visible leaves under `root`. A block inherits whatever is not set on it from its
// parent.
std::vector<Block> listBlocks(const Block &root, vtkCompositeDataDisplayAttributes *attributes)
{
    std::vector<Block> leaves, waiting = {root};
    while (!waiting.empty()) {
        Block block = waiting.back();
        waiting.pop_back();
        if (attributes->HasBlockVisibility(block.data))
            block.visible = attributes->GetBlockVisibility(block.data);
        if (attributes->HasBlockOpacity(block.data))
            block.finish.opacity = attributes->GetBlockOpacity(block.data);
        if (attributes->HasBlockColor(block.data)) {
            attributes->GetBlockColor(block.data, block.finish.color);
            block.hasOwnColor = true;
        }
        if (auto *tree = vtkDataObjectTree::SafeDownCast(block.data))
            for (vtkDataObject *child :
                 vtk::Range(tree, vtk::DataObjectTreeOptions::SkipEmptyNodes))
                waiting.push_back({child, block.finish, block.visible, block.hasOwnColor});
        else if (block.visible && vtkPolyData::SafeDownCast(block.data))
            leaves.push_back(block);
    }
    return leaves;
}
} // namespace

vtkStandardNewMacro(vtkTracedActor);

int vtkTracedActor::RenderOpaqueGeometry(vtkViewport *viewport)
{
    return vtkRenderer::SafeDownCast(viewport)->GetSelector()
               ? this->Superclass::RenderOpaqueGeometry(viewport)
               : 0;
}

void vtkTracedActor::MapColors(trocar::Surface *surface, vtkPolyDataMapper *colorMapper)
{
    vtkMapper *model = this->Mapper;
    vtkPolyData *data = surface->instance.surface;
    colorMapper->SetInputData(data);
    colorMapper->SetLookupTable(model->GetLookupTable());
    colorMapper->SetScalarMode(model->GetScalarMode());
    colorMapper->SelectColorArray(model->GetArrayName());
    colorMapper->SetInterpolateScalarsBeforeMapping(model->GetInterpolateScalarsBeforeMapping());
    colorMapper->UseLookupTableScalarRangeOn();
    enum { PointData, CellData, FieldData }; // as GetAbstractScalars() numbers them
    int association = PointData;
    vtkAbstractArray *values = vtkMapper::GetAbstractScalars(
        data, model->GetScalarMode(), VTK_GET_ARRAY_BY_NAME, 0, model->GetArrayName(), association);
    if (!values || values->GetNumberOfTuples() == 0)
        return;
    bool areColors = vtkUnsignedCharArray::FastDownCast(values) &&
                     values->GetNumberOfComponents() >= 3 && values->GetNumberOfComponents() <= 4;
    colorMapper->SetColorMode(areColors ? VTK_COLOR_MODE_DIRECT_SCALARS : model->GetColorMode());
    if (values->GetNumberOfComponents() > 4) // too many for VTK to take as colours
        colorMapper->SetColorModeToMapScalars();
    if (association == FieldData)
        colorMapper->InterpolateScalarsBeforeMappingOff();
    vtkUnsignedCharArray *colors = areColors && association != FieldData
                                       ? vtkUnsignedCharArray::FastDownCast(values)
                                       : colorMapper->MapScalars(data, 1);
    for (int channel = 0; channel < 3; channel++)
        surface->finish.color[channel] =
            association == FieldData ? colors->GetValue(channel) / 255.0 : 1;
    if (!colors && colorMapper->GetColorCoordinates()) {
        surface->colorCoordinates = colorMapper->GetColorCoordinates();
        surface->colorTexture = colorMapper->GetColorTextureMap()->GetPointData()->GetScalars();
    } else if (association != FieldData) {
        (association == CellData ? surface->cellColors : surface->pointColors) = colors;
    }
}

void vtkTracedActor::AddSurfaces(trocar::Tracer *tracer, bool lit,
                                 std::vector<trocar::Surface> *surfaces)
{
    auto *mapper = BlockMapper::SafeDownCast(this->Mapper);
    vtkProperty *property = this->GetProperty();
    lit = lit && property->GetLighting();
    trc_finish finish = {{},
                         property->GetOpacity(),
                         lit ? property->GetAmbient() : 1,
                         lit ? property->GetDiffuse() : 0,
                         lit ? property->GetSpecular() : 0,
                         property->GetSpecularPower(),
                         this->Reflection,
                         this->RefractiveIndex};
    property->GetDiffuseColor(finish.color);
    std::vector<Block> blocks = listBlocks({mapper->GetInputDataObject(0, 0), finish, true, false},
                                           mapper->GetCompositeDataDisplayAttributes());
    this->ColorMappers.resize(blocks.size());
    for (size_t i = 0; i < blocks.size(); i++) {
        vtkPolyData *data = tracer->surfaceOf(vtkPolyData::SafeDownCast(blocks[i].data));
        trocar::Surface surface = {{data, trocar::toMatrix(this->GetMatrix())}, blocks[i].finish};
        if (property->GetInterpolation() != VTK_FLAT)
            surface.normals = trocar::findNormals(data);
        if (lit)
            surface.materials = trocar::findMaterials(data);
        if (!this->ColorMappers[i])
            this->ColorMappers[i] = vtkSmartPointer<vtkPolyDataMapper>::New();
        if (mapper->GetScalarVisibility() && !blocks[i].hasOwnColor)
            this->MapColors(&surface, this->ColorMappers[i]);
        surfaces->push_back(surface);
    }
}
