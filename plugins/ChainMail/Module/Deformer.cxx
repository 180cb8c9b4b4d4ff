#include "Deformer.h"

#include "Common/pipeline/Arrays.h"
#include "Common/pipeline/DirtyExtent.h"
#include "Common/pipeline/LabelTable.h"
#include "Common/pipeline/RangedArray.h"
#include "base/mpi/halo_exchange.h"
#include "base/statistics.h"

#include <vtkCellData.h>
#include <vtkImageData.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace trocar
{
namespace
{
vtkDataSetAttributes *attributesOf(vtkImageData *image, bool cellData)
{
    return image->GetAttributes(cellData ? vtkDataObject::CELL : vtkDataObject::POINT);
}

// Guesses whether an array holds labels. Integers of 32 or 64 bits in an array other than the scan
// are taken for identifiers, unless they look like Hounsfield units.
bool looksLikeLabels(trc_volume volume, bool isScan)
{
    bool wide = volume.type >= TRC_INT32 && volume.type <= TRC_UINT64;
    if (wide && !isScan)
        return !trc_is_hounsfield(trc_summarize_values(&volume));
    // Overlapping segments are stored in layers, one to a component.
    bool labels = volume.components == 1 || volume.type < TRC_FLOAT32;
    for (volume.component = 0; labels && volume.component < volume.components; volume.component++)
        labels = trc_holds_labels(&volume);
    return labels;
}

// Adds `array` to `to`, with the name, the component names and the attribute roles that `original`
// has in `from`.
void addWithAttributes(vtkDataArray *array, vtkDataArray *original, vtkDataSetAttributes *from,
                       vtkDataSetAttributes *to)
{
    array->SetName(original->GetName());
    array->CopyComponentNames(original);
    int index = to->AddArray(array);
    for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; role++)
        if (from->GetAttribute(role) == original)
            to->SetActiveAttribute(index, role);
}

// Returns an array of VTK's `type` that uses a pooled buffer. See newRangedArray() for `rangeBox`.
vtkSmartPointer<vtkDataArray> wrapBuffer(void *buffer, int type, const trc_volume &shape,
                                         trc_box rangeBox)
{
    vtkSmartPointer<vtkDataArray> array = newRangedArray(type, shape, rangeBox);
    BufferPool::attach(buffer, array,
                       static_cast<vtkIdType>(trc_box_count(trc_box_of_size(shape.size))));
    return array;
}

vtkSmartPointer<vtkDataArray> copyOf(const trc_list &list, const char *name, int type, int width)
{
    auto array = newArray(name, type, width, static_cast<vtkIdType>(list.count));
    if (array && list.count)
        std::memcpy(array->GetVoidPointer(0), list.items,
                    list.count * width * array->GetDataTypeSize());
    return array;
}
} // namespace

trc_status Deformer::addArray(const ArraySelection &selection, trc_box needed, trc_error *error)
{
    Array added = {{}, selection.array, false};
    TRC_TRY(viewVolume(selection, &added.volume, error));
    added.labels = looksLikeLabels(added.volume.view, this->arrays.empty());
    added.halo = {new trc_buffer{}, [](trc_buffer *memory) {
                      trc_buffer_free(memory);
                      delete memory;
                  }};
    const trc_volume own = added.volume.view;
    TRC_TRY(trc_exchange_halo(&own, trc_box_intersect(needed, trc_box_of_size(own.size)),
                              added.halo.get(), &added.volume.view, error));
    this->arrays.push_back(added);
    return TRC_OK;
}

trc_status Deformer::setScan(const ArraySelection &scan, trc_box needed, trc_error *error)
{
    bool lacksVoxels = scan.ranks && !trc_box_covers(this->held, needed);
    if (!trc_ranks_any(scan.ranks, !this->core || !scan.isSameAs(this->source) || lacksVoxels))
        return TRC_OK;
    this->core.reset();
    this->arrays.clear();
    this->latticeVersion = 0;
    TRC_TRY(this->addArray(scan, needed, error));
    vtkImageData *image = scan.image;
    for (bool cells : {false, true})
        for (int i = 0; i < attributesOf(image, cells)->GetNumberOfArrays(); i++)
            if (vtkDataArray *other = attributesOf(image, cells)->GetArray(i);
                other && other != scan.array)
                TRC_TRY(this->addArray({image, other, cells, 0, 0, 0, scan.extent, scan.ranks},
                                       needed, error));
    trc_chainmail *created = nullptr;
    TRC_TRY(trc_chainmail_create(&this->arrays[0].volume.view, &created, error));
    this->core.reset(created);
    this->source = scan;
    this->held = needed;
    return TRC_OK;
}

bool Deformer::holdsLabels(const Array &array) const
{
    std::string name = array.original->GetName() ? array.original->GetName() : "";
    bool byDefault = name == labelArrayName || (array.labels && name != overlayArrayName);
    return this->labelArrays.count(name) || (byDefault && !this->smoothArrays.count(name));
}

const trc_volume *Deformer::findOrgans(trc_modality modality) const
{
    const Array &scan = this->arrays[0];
    for (const Array &array : this->arrays) {
        const char *name = array.original->GetName() ? array.original->GetName() : "";
        bool isNamed = name == std::string(labelArrayName) || this->labelArrays.count(name);
        if (isNamed && array.volume.view.cell_data == scan.volume.view.cell_data)
            return &array.volume.view;
    }
    return modality == TRC_MODALITY_LABELS ? &scan.volume.view : nullptr;
}

trc_status Deformer::solve(trc_chainmail_setup setup, trc_chainmail_solution *solution,
                           trc_error *error)
{
    setup.labels = this->findOrgans(setup.modality);
    if (setup.model == TRC_MODEL_ELASTIC && setup.label_material_count > 0 && !setup.labels)
        return trc_fail(error, TRC_INVALID,
                        "LabelMaterials needs labels. Add them to the scan with Add Overlay.");
    TRC_TRY(trc_chainmail_solve(this->core.get(), &setup, solution, error));
    // A new lattice may have other tissues, and so another value for air. Nothing in the pooled
    // buffers is valid then.
    if (std::exchange(this->latticeVersion, solution->lattice) != solution->lattice) {
        this->latticePool.dropSets();
        this->extent = {0, -1, 0, -1, 0, -1};
    }
    return TRC_OK;
}

std::vector<trc_channel> Deformer::describeChannels(vtkImageData *output,
                                                    std::vector<size_t> *sizes) const
{
    std::vector<trc_channel> channels;
    for (const Array &array : this->arrays) {
        trc_channel channel = {array.volume.view, this->holdsLabels(array), nullptr, {}};
        size_t size = trc_scalar_size(channel.source.type) * channel.source.components;
        for (int axis = 0; axis < 3; axis++)
            size *= channel.target_size[axis] =
                std::max(output->GetDimensions()[axis] - channel.source.cell_data, 1);
        channels.push_back(channel);
        sizes->push_back(size);
    }
    return channels;
}

trc_status Deformer::deform(const ArraySelection &scan, vtkImageData *output, trc_progress progress,
                            trc_error *error)
{
    vtkImageData *input = scan.image;
    std::vector<size_t> sizes;
    std::vector<trc_channel> channels = this->describeChannels(output, &sizes);
    if (!std::equal(this->extent.begin(), this->extent.end(), output->GetExtent())) {
        output->GetExtent(this->extent.data());
        this->volumePool.dropSets();
        for (Array &array : this->arrays)
            array.baseline.Modified();
    }
    BufferPool::Set *set = nullptr;
    TRC_TRY(this->volumePool.takeSet(sizes, &set, error));
    for (size_t i = 0; i < channels.size(); i++)
        channels[i].target = set->buffers[i].get();
    int before[3];
    for (size_t axis = 0; axis < 3; axis++)
        before[axis] = scan.extent[2 * axis] - this->extent[2 * axis];
    TRC_TRY(trc_chainmail_deform(this->core.get(), channels.data(),
                                 static_cast<int>(channels.size()), before, &set->dirty, progress,
                                 error));
    for (bool cells : {false, true})
        for (int index = 0; index < attributesOf(input, cells)->GetNumberOfArrays(); index++)
            for (size_t i = 0; i < channels.size(); i++) {
                const Array &array = this->arrays[i];
                if (array.original != attributesOf(input, cells)->GetArray(index))
                    continue;
                trc_volume shape = channels[i].source;
                shape.ranks = nullptr; // the output array holds only this rank's piece
                std::copy_n(channels[i].target_size, 3, shape.size);
                auto wrapped = wrapBuffer(channels[i].target, array.volume.voxels->GetDataType(),
                                          shape, trc_box_of_size(shape.size));
                addWithAttributes(wrapped, array.original, attributesOf(input, cells),
                                  attributesOf(output, cells));
                setDirtyExtent(wrapped, {array.baseline.GetMTime(), set->dirty});
            }
    return TRC_OK;
}

trc_status Deformer::writeLattice(const trc_chainmail_solution &solution, vtkImageData *output,
                                  trc_error *error)
{
    struct Column {
        const char *name;
        trc_scalar_type type;
        int components;
    };
    constexpr Column columns[] = {{"Displacement", TRC_FLOAT32, 3},
                                  {"Strain", TRC_FLOAT32, 1},
                                  {"Timestamp", TRC_FLOAT32, 1},
                                  {"Tissue", TRC_INT16, 1}};
    vtkIdType count = output->GetNumberOfPoints();
    std::vector<size_t> sizes;
    for (const Column &column : columns)
        sizes.push_back(count * column.components * trc_scalar_size(column.type));
    BufferPool::Set *set = nullptr;
    TRC_TRY(this->latticePool.takeSet(sizes, &set, error));
    auto floats = [&](int column) { return static_cast<float *>(set->buffers[column].get()); };
    trc_chainmail_nodes nodes = {floats(0), floats(1), floats(2),
                                 static_cast<int16_t *>(set->buffers[3].get())};
    trc_chainmail_report(this->core.get(), &nodes, &set->dirty);
    for (size_t i = 0; i < sizes.size(); i++) {
        trc_volume shape = trc_volume_default(nullptr, columns[i].type, solution.layout.nodes);
        shape.components = columns[i].components;
        // Nodes at rest differ only in their tissue. So for the other arrays, the dirty box and one
        // more node on each side span the whole range of values.
        bool isTissue = shape.type == TRC_INT16;
        trc_box dirty = trc_box_is_empty(set->dirty) ? trc_box{} : set->dirty;
        trc_box rangeBox = isTissue ? trc_box_of_size(shape.size) : trc_box_grow(dirty, 1);
        auto wrapped = wrapBuffer(set->buffers[i].get(), vtkTypeOf(shape.type), shape, rangeBox);
        wrapped->SetName(columns[i].name);
        output->GetPointData()->AddArray(wrapped);
    }
    output->GetPointData()->SetActiveVectors("Displacement");
    output->GetPointData()->SetActiveScalars("Strain");
    return TRC_OK;
}

trc_status Deformer::writeMarkers(const trc_chainmail_setup &setup, vtkPolyData *output,
                                  trc_error *error) const
{
    trc_marks marks{};
    std::unique_ptr<trc_marks, void (*)(trc_marks *)> owner(&marks, trc_marks_free);
    TRC_TRY(trc_chainmail_mark(this->core.get(), &setup, &marks, error));
    auto positions = copyOf(marks.points, "Points", VTK_FLOAT, 3),
         normals = copyOf(marks.normals, "Normals", VTK_FLOAT, 3),
         colors = copyOf(marks.colors, "MarkColor", VTK_UNSIGNED_CHAR, 3),
         corners = copyOf({marks.quads.items, 4 * marks.quads.count, 0}, nullptr, VTK_INT, 1);
    if (!positions || !normals || !colors || !corners)
        return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for the marks.");
    vtkNew<vtkPoints> points;
    points->SetData(positions);
    vtkNew<vtkCellArray> quads;
    quads->SetData(4, corners);
    output->SetPoints(points);
    output->SetPolys(quads);
    output->GetPointData()->SetNormals(normals);
    output->GetPointData()->SetScalars(colors);
    return TRC_OK;
}
} // namespace trocar
