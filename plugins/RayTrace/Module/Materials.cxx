#include "Materials.h"

#include <vtkCellData.h>
#include <vtkPointData.h>
#include <vtkScalarsToColors.h>
#include <vtkUnsignedCharArray.h>

#include <algorithm>
#include <cmath>

namespace trocar
{
namespace
{
bool holdsColors(vtkDataArray *array)
{
    return array && (array->GetNumberOfComponents() == 3 || array->GetNumberOfComponents() == 4);
}

// Returns the array `name` as colour bytes, or null. Without a name it takes the active scalars or
// else the array Color, but only if that holds bytes.
vtkSmartPointer<vtkDataArray> findColors(vtkDataSetAttributes *arrays, const char *name)
{
    for (vtkDataArray *array : {name ? arrays->GetArray(name) : arrays->GetScalars(),
                                arrays->GetArray(name ? name : "Color")})
        if (holdsColors(array) && vtkUnsignedCharArray::FastDownCast(array))
            return array;
    if (!name || !holdsColors(arrays->GetArray(name)))
        return nullptr;
    return vtk::TakeSmartPointer(vtkNew<vtkScalarsToColors>()->MapScalars(
        arrays->GetArray(name), VTK_COLOR_MODE_DIRECT_SCALARS, -1));
}

trc_status checkRows(const std::vector<MaterialRow> &rows, double blocks, trc_error *error)
{
    for (const MaterialRow &row : rows)
        if (!(row.block >= 0 && row.block < blocks) || row.block != std::floor(row.block))
            return trc_fail(error, TRC_INVALID,
                            "Row %td of Materials is for block %g, and the input has %.0f, counted "
                            "from 0.",
                            &row - rows.data() + 1, row.block, blocks);
    return TRC_OK;
}

void applyRow(const MaterialRow &row, Surface *surface)
{
    surface->materials = surface->cellColors = surface->pointColors = nullptr;
    std::copy_n(row.color, 3, surface->finish.color);
    surface->finish.opacity = row.opacity;
    surface->finish.specular = row.specular;
    surface->finish.reflection = row.reflection;
    surface->finish.refractive_index = row.refractiveIndex;
}

Surface makeSurface(const MaterialOptions &options, vtkPolyData *data)
{
    const char *name = options.colorArray.empty() ? nullptr : options.colorArray.c_str();
    Surface surface = {{data},
                       options.finish,
                       findNormals(data),
                       findMaterials(data),
                       findColors(data->GetPointData(), name)};
    if (!surface.pointColors)
        surface.cellColors = findColors(data->GetCellData(), name);
    if (surface.pointColors || surface.cellColors)
        std::fill_n(surface.finish.color, 3, 1);
    if (options.sceneAmbient && surface.materials)
        surface.finish.ambient = *options.sceneAmbient;
    return surface;
}
} // namespace

trc_status MaterialOptions::assign(const Blocks &blocks, Tracer *tracer, trc_ranks *ranks,
                                   std::vector<Surface> *surfaces, trc_error *error) const
{
    enum { BlockCount, Colored, Points, Faces, TotalCount };
    double totals[TotalCount] = {};
    for (const auto &block : blocks) {
        for (vtkDataSet *data : block) {
            Surface &surface = surfaces->emplace_back(makeSurface(*this, tracer->surfaceOf(data)));
            totals[Colored] += surface.pointColors || surface.cellColors;
            totals[Points] += data->GetNumberOfPoints() > 0;
            totals[Faces] += surface.instance.surface->GetNumberOfPolys() > 0;
            for (const MaterialRow &row : this->rows)
                if (row.block == totals[BlockCount])
                    applyRow(row, &surface);
        }
        totals[BlockCount]++;
    }
    TRC_TRY(trc_ranks_reduce(ranks, TRC_GREATEST, totals, TotalCount, error));
    if (totals[Points] > 0 && totals[Faces] == 0)
        return trc_fail(error, TRC_INVALID,
                        "The input has no faces. Apply Tube to lines, or Glyph to points.");
    if (totals[Faces] > 0 && !this->colorArray.empty() && totals[Colored] == 0)
        return trc_fail(
            error, TRC_INVALID,
            "The input has no array of 3 or 4 components named \"%.80s\". Choose another "
            "Color Array.",
            this->colorArray.c_str());
    return checkRows(this->rows, totals[BlockCount], error);
}
} // namespace trocar
