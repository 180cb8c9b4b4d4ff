#include "vtkCleanScan.h"

#include "Common/mpi/DistributedImage.h"
#include "Common/mpi/Ranks.h"
#include "Common/pipeline/CoreRunner.h"
#include "Common/pipeline/Modality.h"
#include "Common/pipeline/RangedArray.h"
#include "Common/pipeline/Requests.h"
#include "anatomy/tissues.h"

#include <vtkDataSetAttributes.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>

namespace
{
trc_status newArray(const char *name, int type, int components, const trc_volume &scan,
                    vtkSmartPointer<vtkDataArray> *array, trc_error *error)
{
    *array = trocar::newVoxelArray(name, type, components, trc_volume_held(&scan));
    return *array ? TRC_OK
                  : trc_fail(error, TRC_NO_MEMORY,
                             "Not enough memory for the scan. Close other data.");
}
} // namespace

// Holds everything that uses the core's types, which ParaView's wrapping tools must not see.
struct vtkCleanScan::Internals {
    vtkCleanScan &filter;
    trocar::CoreRunner runner{};
    trocar::DistributedImage input{};

    trc_status clean(vtkImageData *output, trc_ranks *ranks, trc_error *error);
};

trc_status vtkCleanScan::Internals::clean(vtkImageData *output, trc_ranks *ranks, trc_error *error)
{
    trocar::ArraySelection chosen;
    TRC_TRY(this->input.selectChosen(&this->filter, 0, ranks, &chosen, error));
    output->ShallowCopy(chosen.image);
    if (!this->filter.RemoveTable && !this->filter.LabelTissues)
        return TRC_OK;
    trocar::Volume scan;
    TRC_TRY(trocar::viewVolume(chosen, &scan, error));
    TRC_TRY(trc_volume_check(&scan.view, error));
    trc_scan_profile profile = trc_profile_scan(&scan.view, trocar::statedModality(chosen));
    if (profile.modality != TRC_MODALITY_CT)
        return TRC_OK;
    trc_stretch stages[3];
    for (int i = 0; i < 3; i++)
        stages[i] = {trocar::progressOf(&this->filter), i / 3.0, 1 / 3.0};
    trc_anatomy *made = nullptr;
    TRC_TRY(trc_anatomy_create(&scan.view, &profile, trc_progress_along(&stages[0]), &made, error));
    std::unique_ptr<trc_anatomy, void (*)(trc_anatomy *)> anatomy(made, trc_anatomy_destroy);
    vtkDataSetAttributes *arrays =
        output->GetAttributes(chosen.cellData ? vtkDataObject::CELL : vtkDataObject::POINT);
    if (this->filter.RemoveTable && trc_anatomy_has_table(made)) {
        vtkSmartPointer<vtkDataArray> values;
        TRC_TRY(newArray(chosen.array->GetName(), scan.voxels->GetDataType(), scan.view.components,
                         scan.view, &values, error));
        TRC_TRY(trc_remove_table(made, &scan.view, values->GetVoidPointer(0),
                                 trc_progress_along(&stages[1]), error));
        scan.view.voxels = values->GetVoidPointer(0);
        values->CopyComponentNames(chosen.array);
        // AddArray() replaces the array of the same name, and keeps its attribute roles.
        values->GetName() ? arrays->AddArray(values) : arrays->SetScalars(values);
    }
    if (this->filter.LabelTissues) {
        vtkSmartPointer<vtkDataArray> labels;
        TRC_TRY(newArray(trocar::tissueArrayName, VTK_UNSIGNED_CHAR, 1, scan.view, &labels, error));
        TRC_TRY(trc_label_tissues(made, &scan.view,
                                  static_cast<uint8_t *>(labels->GetVoidPointer(0)),
                                  trc_progress_along(&stages[2]), error));
        arrays->AddArray(labels);
    }
    return TRC_OK;
}

vtkStandardNewMacro(vtkCleanScan);

vtkCleanScan::vtkCleanScan() : Internal(new Internals{*this}) {}

vtkCleanScan::~vtkCleanScan() = default;

int vtkCleanScan::FillInputPortInformation(int /*port*/, vtkInformation *info)
{
    trocar::describeImagePort(info);
    return 1;
}

// The CT table can be found only in the whole scan, so the filter cannot produce a sub-extent.
int vtkCleanScan::RequestInformation(vtkInformation * /*request*/,
                                     vtkInformationVector ** /*inputs*/,
                                     vtkInformationVector *outputs)
{
    outputs->GetInformationObject(0)->Remove(vtkAlgorithm::CAN_PRODUCE_SUB_EXTENT());
    return 1;
}

int vtkCleanScan::RequestUpdateExtent(vtkInformation *request, vtkInformationVector **inputs,
                                      vtkInformationVector *outputs)
{
    trocar::requestWhole(inputs[0], trocar::ranksOf(request, outputs));
    return 1;
}

int vtkCleanScan::RequestData(vtkInformation *request, vtkInformationVector ** /*inputs*/,
                              vtkInformationVector *outputs)
{
    trc_ranks *ranks = trocar::ranksOf(request, outputs);
    this->Internal->runner.run(this, outputs, ranks, [&](trc_error *error) {
        return this->Internal->clean(vtkImageData::GetData(outputs), ranks, error);
    });
    return 1;
}
