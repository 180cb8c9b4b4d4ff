#include "vtkOutlineSVGWriter.h"

#include "Common/pipeline/Arrays.h"
#include "Common/pipeline/Requests.h"
#include "contour/svg.h"

#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkErrorCode.h>
#include <vtkInformation.h>
#include <vtkObjectFactory.h>
#include <vtkPolyData.h>

#include <cstring>

namespace
{
// Returns the cell array `name` as doubles, without those of vertices, or null unless it has one
// value for each cell. The result is valid while `copy` lives.
const double *readCells(vtkPolyData *data, const char *name, vtkDoubleArray *copy)
{
    vtkDataArray *array = data->GetCellData()->GetArray(name);
    if (!array || array->GetNumberOfValues() != data->GetNumberOfCells())
        return nullptr;
    copy->ShallowCopy(array);
    return copy->GetPointer(data->GetNumberOfVerts());
}

// Returns whether `data` is in patient coordinates. The field array PatientSpace survives a
// Transform or a Reflect, but is no longer true after one.
bool isInPatientSpace(vtkAlgorithm *writer, vtkPolyData *data)
{
    auto turns = [](vtkAlgorithm *each) {
        return std::strstr(each->GetClassName(), "Transform") ||
               std::strstr(each->GetClassName(), "Reflect");
    };
    return data->GetFieldData()->HasArray("PatientSpace") && !trocar::findUpstream(writer, turns);
}

trc_status write(vtkAlgorithm *writer, vtkPolyData *data, const char *path, trc_error *error)
{
    if (data->GetNumberOfCells() == 0)
        return trc_fail(error, TRC_INVALID,
                        "The input is empty, so nothing was saved. Choose other values or slices.");
    bool lines = data->GetNumberOfLines() > 0, filled = data->GetNumberOfPolys() > 0;
    if (lines == filled || data->GetNumberOfStrips() > 0)
        return trc_fail(
            error, TRC_INVALID,
            "SVG takes either lines or polygons, and the input has %s. Nothing was saved.",
            lines ? "both" : "neither, or has strips");
    vtkSmartPointer<vtkDataArray> positions;
    vtkNew<vtkDoubleArray> values, slices;
    trc_drawing drawing = {
        trocar::viewCells(data, filled ? data->GetPolys() : data->GetLines(), &positions), filled,
        readCells(data, "Value", values), readCells(data, "Slice", slices),
        isInPatientSpace(writer, data)};
    return trc_write_svg(path, &drawing, error);
}
} // namespace

vtkStandardNewMacro(vtkOutlineSVGWriter);

int vtkOutlineSVGWriter::FillInputPortInformation(int /*port*/, vtkInformation *info)
{
    info->Set(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkPolyData");
    return 1;
}

void vtkOutlineSVGWriter::WriteData()
{
    trc_error error;
    if (write(this, vtkPolyData::SafeDownCast(this->GetInput()), this->FileName.c_str(), &error) ==
        TRC_OK)
        return;
    this->SetErrorCode(vtkErrorCode::UnknownError);
    vtkErrorMacro(<< error.message);
}
