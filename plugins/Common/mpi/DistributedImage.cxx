#include "Common/mpi/DistributedImage.h"

#include "Common/mpi/Ranks.h"
#include "Common/pipeline/Requests.h"

#include <vtkAlgorithm.h>
#include <vtkCellData.h>
#include <vtkInformation.h>
#include <vtkMatrix3x3.h>
#include <vtkMultiProcessStream.h>
#include <vtkPointData.h>
#include <vtkStructuredData.h>
#include <vtkUnsignedCharArray.h>

#include <algorithm>

namespace trocar
{
namespace
{
using Flags = vtkDataSetAttributes;
using Geometry = std::array<double, 15>; // origin, spacing and direction

// Crops the ghost cells off `image`, because an upstream filter may have left wrong values in them.
void dropGhostCells(vtkImageData *image)
{
    vtkUnsignedCharArray *ghosts = image->GetCellGhostArray();
    if (!ghosts)
        return;
    auto isOwn = [](unsigned char flags) { return !(flags & Flags::DUPLICATECELL); };
    const unsigned char *begin = ghosts->Begin(), *end = ghosts->End();
    const unsigned char *first = std::find_if(begin, end, isOwn);
    if (first == end) {
        image->Initialize();
        return;
    }
    const unsigned char *last =
        std::find_if(std::reverse_iterator(end), std::reverse_iterator(begin), isOwn).base() - 1;
    int low[3], high[3], extent[6];
    vtkStructuredData::ComputeCellStructuredCoordsForExtent(first - begin, image->GetExtent(), low);
    vtkStructuredData::ComputeCellStructuredCoordsForExtent(last - begin, image->GetExtent(), high);
    for (size_t axis = 0; axis < 3; axis++) {
        extent[2 * axis] = low[axis];
        extent[2 * axis + 1] = std::min(high[axis] + 1, image->GetExtent()[2 * axis + 1]);
    }
    image->Crop(extent);
}

// Collective. Reduces the ghost array to its blanking flags. Afterwards all ranks have such an
// array, or none has.
void keepBlanking(vtkImageData *image, int association, trc_ranks *ranks)
{
    int hidden = association == vtkDataObject::CELL ? +Flags::HIDDENCELL : +Flags::HIDDENPOINT;
    vtkSmartPointer<vtkUnsignedCharArray> old = image->GetGhostArray(association);
    image->GetAttributes(association)->RemoveArray(Flags::GhostArrayName());
    bool hides =
        old && std::any_of(old->Begin(), old->End(), [=](int flags) { return flags & hidden; });
    if (!trc_ranks_any(ranks, hides) || image->GetNumberOfPoints() == 0)
        return;
    vtkNew<vtkUnsignedCharArray> flags;
    flags->SetName(Flags::GhostArrayName());
    flags->SetNumberOfValues(image->GetNumberOfElements(association));
    flags->FillValue(0);
    if (hides)
        std::transform(old->Begin(), old->End(), flags->Begin(),
                       [=](int all) { return all & hidden; });
    image->GetAttributes(association)->AddArray(flags);
}

// Serialises the geometry of `image` and the names and types of its arrays, without extent or
// values.
std::vector<unsigned char> serializeLayout(vtkImageData *image)
{
    vtkMultiProcessStream stream;
    Geometry geometry{};
    image->GetOrigin(geometry.data());
    image->GetSpacing(&geometry[3]);
    std::copy_n(image->GetDirectionMatrix()->GetData(), 9, &geometry[6]);
    for (double number : geometry)
        stream << number;
    for (int association : {vtkDataObject::POINT, vtkDataObject::CELL}) {
        vtkDataSetAttributes *arrays = image->GetAttributes(association);
        for (int i = 0; i < arrays->GetNumberOfArrays(); i++) {
            vtkDataArray *array = arrays->GetArray(i);
            if (!array)
                continue;
            stream << association << array->GetDataType() << array->GetNumberOfComponents()
                   << arrays->IsArrayAnAttribute(i)
                   << std::string(array->GetName() ? array->GetName() : "");
            for (int part = 0; part < array->GetNumberOfComponents(); part++)
                stream << std::string(array->GetComponentName(part) ? array->GetComponentName(part)
                                                                    : "");
        }
    }
    return stream.GetRawData();
}

void makeEmptyWithLayout(const std::vector<unsigned char> &layout, vtkImageData *image)
{
    vtkMultiProcessStream stream;
    stream.SetRawData(layout);
    image->Initialize();
    Geometry geometry{};
    for (double &number : geometry)
        stream >> number;
    image->SetOrigin(geometry.data());
    image->SetSpacing(&geometry[3]);
    image->SetDirectionMatrix(&geometry[6]);
    while (!stream.Empty()) {
        int association = 0, type = 0, components = 0, role = 0;
        std::string name;
        stream >> association >> type >> components >> role >> name;
        auto array = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(type));
        array->SetName(name.empty() ? nullptr : name.c_str());
        array->SetNumberOfComponents(components);
        for (int part = 0; part < components; part++)
            if (stream >> name; !name.empty())
                array->SetComponentName(part, name.c_str());
        int index = image->GetAttributes(association)->AddArray(array);
        if (role >= 0)
            image->GetAttributes(association)->SetActiveAttribute(index, role);
    }
}

// Collective. Checks that all pieces have the same layout, gives it to the empty ones, and finds
// the extent of the whole.
trc_status reconcilePieces(vtkImageData *piece, trc_ranks *ranks, Extent *whole, trc_error *error)
{
    dropGhostCells(piece);
    keepBlanking(piece, vtkDataObject::POINT, ranks);
    keepBlanking(piece, vtkDataObject::CELL, ranks);
    bool empty = piece->GetNumberOfPoints() == 0;
    int root = lowestRankWith(ranks, !empty);
    if (root == ranks->count)
        return trc_ranks_meet(ranks, error);
    std::vector<unsigned char> own = serializeLayout(piece), common = own;
    TRC_TRY(broadcastFrom(ranks, root, &common, error));
    if (empty)
        makeEmptyWithLayout(common, piece);
    else if (own != common)
        return trc_fail(error, TRC_INVALID,
                        "The ranks' images differ in geometry or arrays. Apply Resample To Image.");
    double ends[6];
    for (int i = 0; i < 6; i++)
        ends[i] = !empty ? piece->GetExtent()[i] : i % 2 ? VTK_INT_MIN : VTK_INT_MAX;
    TRC_TRY(allReduceBounds(ranks, ends, error));
    std::copy_n(ends, 6, whole->begin());
    return TRC_OK;
}
} // namespace

void describeImagePort(vtkInformation *port)
{
    port->Set(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkImageData");
    if (allRanks())
        port->Append(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkCompositeDataSet");
}

trc_status DistributedImage::update(vtkImageData *own, vtkMTimeType time, trc_ranks *ranks,
                                    trc_error *error)
{
    if (ranks && !trc_ranks_any(ranks, !this->ownPiece || time != this->sourceTime))
        return TRC_OK;
    *this = {};
    if (!ranks) {
        this->whole.image = own;
        this->whole.imageTime = time;
        if (own)
            own->GetExtent(this->whole.extent.data());
        return TRC_OK;
    }
    auto piece = vtkSmartPointer<vtkImageData>::New();
    if (own)
        piece->ShallowCopy(own);
    TRC_TRY(reconcilePieces(piece, ranks, &this->whole.extent, error));
    this->whole.image = this->ownPiece = piece;
    this->whole.imageTime = piece->GetMTime();
    this->whole.ranks = ranks;
    this->sourceTime = time;
    return TRC_OK;
}

ArraySelection DistributedImage::select(vtkDataArray *array, bool cellData, int component) const
{
    ArraySelection selection = this->whole;
    selection.array = array;
    selection.cellData = cellData;
    selection.component = component;
    selection.arrayTime = array ? array->GetMTime() : 0;
    return selection;
}

trc_status DistributedImage::selectChosen(vtkAlgorithm *filter, int component, trc_ranks *ranks,
                                          ArraySelection *chosen, trc_error *error)
{
    if (filter->GetInputDataObject(0, 0)->IsA("vtkCompositeDataSet"))
        return trc_fail(error, TRC_INVALID,
                        "On several ranks the input has to be an image, not a group. Use the image "
                        "itself, or apply Resample To Image.");
    TRC_TRY(this->update(vtkImageData::SafeDownCast(filter->GetInputDataObject(0, 0)),
                         originalInput(filter)->GetMTime(), ranks, error));
    if (this->isEmpty())
        return trc_fail(error, TRC_INVALID, "The input is empty. Check its extent.");
    vtkImageData *image = this->piece();
    const char *name = filter->GetInputArrayInformation(0)->Get(vtkDataObject::FIELD_NAME());
    bool named = name && *name;
    bool cellData = named ? usesCellArray(filter)
                          : image->GetAttributes(vtkDataObject::POINT)->GetNumberOfArrays() == 0;
    vtkDataSetAttributes *arrays =
        image->GetAttributes(cellData ? vtkDataObject::CELL : vtkDataObject::POINT);
    vtkDataArray *array = named                  ? arrays->GetArray(name)
                          : arrays->GetScalars() ? arrays->GetScalars()
                                                 : arrays->GetArray(0);
    if (named && !array)
        return trc_fail(error, TRC_INVALID,
                        "The image has no %s array of numbers named \"%.80s\". Choose another.",
                        cellData ? "cell" : "point", name);
    *chosen = this->select(array, cellData, component);
    return TRC_OK;
}
} // namespace trocar
