#include "Common/lights/LightTable.h"

#include <vtkCompositeDataSet.h>
#include <vtkDataArray.h>
#include <vtkDataSet.h>
#include <vtkPointData.h>
#include <vtkTable.h>
#include <vtkVariant.h>
#include <vtksys/SystemTools.hxx>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

namespace trocar
{
namespace
{
enum Field {
    Position,
    FocalPoint,
    Direction,
    Color,
    Ambient,
    Attenuation,
    Intensity,
    Positional,
    ConeAngle,
    Exponent,
    Radius,
    Fields
};

// The names under which a table may give one property of a light, and the property's valid range.
struct FieldSpec {
    const char *vectorName;            // the name of one array with all components
    std::array<const char *, 3> parts; // the names of a column for each component
    double lowest, highest;
    bool partsAreOptional = false;
    std::array<const char *, 3> shortParts = {}; // these apply only if the table has all of them
};

constexpr FieldSpec fieldSpecs[Fields] = {
    {"position", {"x", "y", "z"}, -1e18, 1e18},
    {"focal_point", {"focal_x", "focal_y", "focal_z"}, -1e18, 1e18},
    {"direction", {"direction_x", "direction_y", "direction_z"}, -1e18, 1e18},
    {"color", {"red", "green", "blue"}, 0, 1, false, {"r", "g", "b"}},
    {"ambient", {"ambient_red", "ambient_green", "ambient_blue"}, 0, 1},
    {"attenuation",
     {"constant_attenuation", "linear_attenuation", "quadratic_attenuation"},
     0,
     1e10,
     true},
    {nullptr, {"intensity"}, 0, 1e10},
    {nullptr, {"positional"}, 0, 1},
    {nullptr, {"cone_angle"}, 0, 180, false, {"angle"}},
    {nullptr, {"exponent"}, 0, 1e10},
    {nullptr, {"radius"}, 0, 1e10}};

struct Column {
    vtkAbstractArray *array = nullptr;
    int component = 0;
    double scale = 1;
};

// Compares names without case, punctuation or a unit in brackets. So "Cone Angle " and "ConeAngle
// (degrees)" both match "cone_angle".
bool isNamed(vtkAbstractArray *array, const std::string &name)
{
    auto normalized = [](const std::string &text) {
        std::string kept = vtksys::SystemTools::LowerCase(text.substr(0, text.find_first_of("([")));
        auto isOther = [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); };
        kept.erase(std::remove_if(kept.begin(), kept.end(), isOther), kept.end());
        return kept;
    };
    return array->GetName() && normalized(array->GetName()) == normalized(name);
}

std::string trimmed(std::string text)
{
    text.erase(text.find_last_not_of(" \t") + 1);
    return text.erase(0, text.find_first_not_of(" \t"));
}

std::string textAt(vtkAbstractArray *array, vtkIdType index)
{
    return index < array->GetNumberOfValues() ? trimmed(array->GetVariantValue(index).ToString())
                                              : "";
}

class Reader
{
public:
    Reader(vtkFieldData *data, vtkDataSet *points, trc_error *error)
        : data(data), points(points), error(error)
    {
    }

    trc_status read(std::vector<trc_light> *lights)
    {
        vtkIdType rows = this->points ? this->points->GetNumberOfPoints() : 0;
        for (int i = 0; i < this->data->GetNumberOfArrays(); i++)
            rows = std::max(rows, this->data->GetAbstractArray(i)->GetNumberOfTuples());
        if (rows + static_cast<vtkIdType>(lights->size()) > TRC_MAX_LIGHTS)
            return trc_fail(this->error, TRC_TOO_LARGE, "There are more than %d lights. Use fewer.",
                            TRC_MAX_LIGHTS);
        if (!this->points && rows == 0)
            return trc_fail(this->error, TRC_INVALID,
                            "The table of lights has no rows. It needs a line of column names, a "
                            "line for each light, and to be saved as UTF-8.");
        for (int field = this->points ? FocalPoint : Position; rows && field < Fields; field++)
            TRC_TRY(this->findColumns(static_cast<Field>(field)));
        for (vtkIdType row = 0; row < rows; row++)
            if (this->points || !this->isBlank(row))
                TRC_TRY(this->readRow(row, &lights->emplace_back()));
        return TRC_OK;
    }

private:
    [[nodiscard]] std::string names() const
    {
        std::string all;
        for (int i = 0; i < this->data->GetNumberOfArrays(); i++)
            if (const char *name = this->data->GetAbstractArray(i)->GetName())
                all += (all.empty() ? "\"" : ", \"") + std::string(name) + "\"";
        return all;
    }

    [[nodiscard]] bool hasAll(const std::array<const char *, 3> &wanted) const
    {
        return std::all_of(wanted.begin(), wanted.end(), [this](const char *name) {
            bool found = !name;
            for (int i = 0; !found && i < this->data->GetNumberOfArrays(); i++)
                found = isNamed(this->data->GetAbstractArray(i), name);
            return found;
        });
    }

    trc_status findColumn(Field field, int part)
    {
        Column &column = this->columns[field][part];
        const FieldSpec &spec = fieldSpecs[field];
        bool usesShortNames =
            spec.shortParts[0] && !this->hasAll(spec.parts) && this->hasAll(spec.shortParts);
        const char *name = (usesShortNames ? spec.shortParts : spec.parts)[part];
        for (int i = 0; i < this->data->GetNumberOfArrays(); i++) {
            vtkAbstractArray *array = this->data->GetAbstractArray(i);
            int components = array->GetNumberOfComponents();
            // Save Data writes a vector as the columns Name:0 to Name:2, and positions as Points.
            std::string saved = field == Position ? "points"
                                : spec.vectorName ? spec.vectorName
                                                  : "";
            bool isVector = spec.vectorName && isNamed(array, spec.vectorName) &&
                            (field != Position || components > 1);
            if (!isVector && !isNamed(array, name) &&
                !(spec.vectorName && isNamed(array, saved + std::to_string(part))))
                continue;
            if (column.array)
                return trc_fail(
                    this->error, TRC_INVALID,
                    "The lights have two columns for \"%s\": \"%.40s\" and \"%.40s\". Remove one.",
                    spec.parts[part], column.array->GetName(), array->GetName());
            // Only the ambient colour may be a single number, which means a grey.
            if (isVector && components < 3 && !(field == Ambient && components == 1))
                return trc_fail(this->error, TRC_INVALID,
                                "The lights' column \"%.40s\" needs three numbers. Give \"%s\", "
                                "\"%s\" and \"%s\".",
                                array->GetName(), spec.parts[0], spec.parts[1], spec.parts[2]);
            bool bytes =
                (field == Color || field == Ambient) && array->GetDataType() == VTK_UNSIGNED_CHAR;
            column = {array, isVector && components > 1 ? part : 0, bytes ? 1 / 255.0 : 1};
        }
        return TRC_OK;
    }

    trc_status findColumns(Field field)
    {
        const FieldSpec &spec = fieldSpecs[field];
        const char *missing = nullptr;
        bool any = field == Position;
        for (int part = 0; part < 3 && spec.parts[part]; part++) {
            TRC_TRY(this->findColumn(field, part));
            any |= this->columns[field][part].array != nullptr;
            missing = missing || this->columns[field][part].array ? missing : spec.parts[part];
        }
        if (any && missing && !spec.partsAreOptional)
            return trc_fail(this->error, TRC_INVALID,
                            "The lights have no column \"%s\", only %.110s. A line above the "
                            "lights has to name the columns.",
                            missing, this->names().c_str());
        return TRC_OK;
    }

    [[nodiscard]] bool isBlank(vtkIdType row) const
    {
        for (int i = 0; i < this->data->GetNumberOfArrays(); i++)
            if (vtkAbstractArray *array = this->data->GetAbstractArray(i);
                (array->IsNumeric() && row < array->GetNumberOfTuples()) ||
                !textAt(array, row).empty())
                return false;
        return true;
    }

    trc_status readCell(Field field, int part, vtkIdType row, double *value) const
    {
        const Column &column = this->columns[field][part];
        const FieldSpec &spec = fieldSpecs[field];
        vtkIdType index = row * column.array->GetNumberOfComponents() + column.component;
        bool readable = column.array->IsNumeric() && index < column.array->GetNumberOfValues();
        *value = readable ? column.array->GetVariantValue(index).ToDouble() * column.scale
                          : vtkVariant(textAt(column.array, index)).ToDouble(&readable);
        if (readable && *value >= spec.lowest && *value <= spec.highest)
            return TRC_OK;
        std::string text = textAt(column.array, index);
        text = text.empty() ? "no value" : "\"" + text + "\"";
        return trc_fail(this->error, TRC_INVALID,
                        "Row %lld of the lights has %.40s in the column \"%.40s\". Give a number "
                        "from %g to %g.",
                        static_cast<long long>(row) + 1, text.c_str(),
                        trimmed(column.array->GetName()).c_str(), spec.lowest, spec.highest);
    }

    trc_status readRow(vtkIdType row, trc_light *light) const
    {
        *light = trc_light_default();
        light->cone_angle = 180;
        double direction[3] = {}, positional = 1;
        if (this->points)
            this->points->GetPoint(row, light->position);
        double *const targets[Fields] = {light->position,   light->focal_point, direction,
                                         light->color,      light->ambient,     light->attenuation,
                                         &light->intensity, &positional,        &light->cone_angle,
                                         &light->exponent,  &light->radius};
        for (int field = 0; field < Fields; field++)
            for (int part = 0; part < 3; part++)
                if (this->columns[field][part].array)
                    TRC_TRY(this->readCell(static_cast<Field>(field), part, row,
                                           targets[field] + part));
        light->positional = positional != 0;
        for (int axis = 0; this->columns[Direction][0].array && axis < 3; axis++)
            light->focal_point[axis] = light->position[axis] + direction[axis];
        if (const char *fault = trc_light_fault(light))
            return trc_fail(this->error, TRC_INVALID,
                            "Row %lld of the lights cannot be used: its %s.",
                            static_cast<long long>(row) + 1, fault);
        return TRC_OK;
    }

    vtkFieldData *data;
    vtkDataSet *points;
    trc_error *error;
    Column columns[Fields][3];
};
} // namespace

trc_status readLights(vtkDataObject *input, std::vector<trc_light> *lights, trc_error *error)
{
    for (vtkDataObject *part : vtkCompositeDataSet::GetDataSets<vtkDataObject>(input)) {
        auto *points = vtkDataSet::SafeDownCast(part);
        auto *table = vtkTable::SafeDownCast(part);
        if (points)
            TRC_TRY(Reader(points->GetPointData(), points, error).read(lights));
        else if (table)
            TRC_TRY(Reader(table->GetRowData(), nullptr, error).read(lights));
        else
            return trc_fail(error, TRC_INVALID,
                            "A %s holds no lights. Give lamps, points or a table.",
                            part->GetClassName());
    }
    return TRC_OK;
}
} // namespace trocar
