#include "Common/pipeline/RangedArray.h"

#include "Common/pipeline/Arrays.h"

#include <vtkDoubleArray.h>
#include <vtkFloatArray.h>
#include <vtkIntArray.h>
#include <vtkShortArray.h>
#include <vtkSignedCharArray.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnsignedIntArray.h>
#include <vtkUnsignedShortArray.h>

#include <cmath>
#include <map>

namespace trocar
{
namespace
{
class Ranges
{
public:
    explicit Ranges(const trc_volume &shape, trc_box rangeBox) : volume(shape), rangeBox(rangeBox)
    {
        this->volume.flags = nullptr;
    }

    // Writes the minimum and maximum of each component, or of the magnitude, to `ranges`. Returns
    // false if the array was resized or has no finite value; VTK's own code then takes over.
    bool find(vtkDataArray *array, bool magnitude, bool finite, double *ranges)
    {
        trc_volume &view = this->volume;
        if (array->GetNumberOfComponents() != view.components ||
            array->GetNumberOfTuples() != vtkIdType{view.size[0]} * view.size[1] * view.size[2])
            return false;
        if (array->GetMTime() != this->time && !this->cached.empty()) {
            this->cached.clear();
            this->rangeBox = trc_box_of_size(view.size);
        }
        this->time = array->GetMTime();
        view.voxels = array->GetVoidPointer(0);
        for (int i = 0; i < (magnitude ? 1 : view.components); i++, ranges += 2) {
            view.component = magnitude ? TRC_MAGNITUDE : i;
            if (!this->cached.count(view.component))
                this->cached[view.component] = trc_volume_range_in(&view, this->rangeBox);
            trc_value_range range = this->cached[view.component];
            if (range.lowest > range.highest)
                return false;
            ranges[0] = !finite && range.infinite[0] ? -INFINITY : range.lowest;
            ranges[1] = !finite && range.infinite[1] ? INFINITY : range.highest;
        }
        return true;
    }

private:
    trc_volume volume;
    trc_box rangeBox;
    std::map<int, trc_value_range> cached;
    vtkMTimeType time = 0;
};

// It has no vtkTypeMacro, so Python, the writers and NewInstance() all take it for `Base`.
template <typename Base> class RangedArray : public Base
{
public:
    explicit RangedArray(const trc_volume &shape, trc_box rangeBox) : ranges(shape, rangeBox)
    {
        this->InitializeObjectBase();
    }

protected:
    using Ghosts = const unsigned char *;

    bool ComputeScalarRange(double *found, Ghosts ghosts, unsigned char skip) override
    {
        return (!ghosts && this->ranges.find(this, false, false, found)) ||
               Base::ComputeScalarRange(found, ghosts, skip);
    }
    bool ComputeFiniteScalarRange(double *found, Ghosts ghosts, unsigned char skip) override
    {
        return (!ghosts && this->ranges.find(this, false, true, found)) ||
               Base::ComputeFiniteScalarRange(found, ghosts, skip);
    }
    bool ComputeVectorRange(double found[2], Ghosts ghosts, unsigned char skip) override
    {
        return (!ghosts && this->ranges.find(this, true, false, found)) ||
               Base::ComputeVectorRange(found, ghosts, skip);
    }
    bool ComputeFiniteVectorRange(double found[2], Ghosts ghosts, unsigned char skip) override
    {
        return (!ghosts && this->ranges.find(this, true, true, found)) ||
               Base::ComputeFiniteVectorRange(found, ghosts, skip);
    }

private:
    Ranges ranges;
};

vtkDataArray *create(int type, const trc_volume &shape, trc_box rangeBox)
{
    switch (type) {
    case VTK_SIGNED_CHAR:
        return new RangedArray<vtkSignedCharArray>(shape, rangeBox);
    case VTK_UNSIGNED_CHAR:
        return new RangedArray<vtkUnsignedCharArray>(shape, rangeBox);
    case VTK_SHORT:
        return new RangedArray<vtkShortArray>(shape, rangeBox);
    case VTK_UNSIGNED_SHORT:
        return new RangedArray<vtkUnsignedShortArray>(shape, rangeBox);
    case VTK_INT:
        return new RangedArray<vtkIntArray>(shape, rangeBox);
    case VTK_UNSIGNED_INT:
        return new RangedArray<vtkUnsignedIntArray>(shape, rangeBox);
    case VTK_FLOAT:
        return new RangedArray<vtkFloatArray>(shape, rangeBox);
    case VTK_DOUBLE:
        return new RangedArray<vtkDoubleArray>(shape, rangeBox);
    default:
        return vtkDataArray::CreateDataArray(type);
    }
}
} // namespace

vtkSmartPointer<vtkDataArray> newRangedArray(int type, const trc_volume &shape, trc_box rangeBox)
{
    auto array = vtk::TakeSmartPointer(create(type, shape, rangeBox));
    array->SetNumberOfComponents(shape.components);
    return array;
}

vtkSmartPointer<vtkDataArray> newVoxelArray(const char *name, int type, int components, trc_box box)
{
    trc_box whole = trc_box_shift(box, box.low, -1);
    trc_volume shape = trc_volume_default(nullptr, scalarType(type), whole.high);
    shape.components = components;
    vtkSmartPointer<vtkDataArray> array = newRangedArray(type, shape, whole);
    array->SetName(name);
    return allocate(array, static_cast<vtkIdType>(trc_box_count(box))) ? array : nullptr;
}
} // namespace trocar
