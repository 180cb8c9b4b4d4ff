#include "vtkScanSurvey.h"

#include "Common/mpi/DistributedImage.h"
#include "Common/mpi/Ranks.h"
#include "Common/pipeline/CoreRunner.h"
#include "Common/pipeline/Modality.h"
#include "Common/pipeline/Requests.h"
#include "shearwarp/presets.h"

#include <vtkFieldData.h>
#include <vtkObjectFactory.h>

#include <algorithm>
#include <cstring>

vtkStandardNewMacro(vtkScanSurvey);

int vtkScanSurvey::FillInputPortInformation(int /*port*/, vtkInformation *info)
{
    trocar::describeImagePort(info);
    return 1;
}

int vtkScanSurvey::RequestUpdateExtent(vtkInformation *request, vtkInformationVector **inputs,
                                       vtkInformationVector *outputs)
{
    trocar::requestWhole(inputs[0], trocar::ranksOf(request, outputs));
    return 1;
}

int vtkScanSurvey::RequestData(vtkInformation *request, vtkInformationVector ** /*inputs*/,
                               vtkInformationVector *outputs)
{
    trc_ranks *ranks = trocar::ranksOf(request, outputs);
    trc_preset_maps maps{};
    trocar::CoreRunner().run(this, outputs, ranks, [&](trc_error *error) {
        trocar::DistributedImage input;
        trocar::ArraySelection chosen;
        trocar::Volume volume;
        TRC_TRY(input.selectChosen(this, 0, ranks, &chosen, error));
        TRC_TRY(trocar::viewVolume(chosen, &volume, error));
        std::memcpy(this->IndexToWorld, &volume.view.index_to_world, sizeof this->IndexToWorld);
        trc_scan_profile profile = trc_profile_scan(&volume.view, trocar::statedModality(chosen));
        this->Modality = trc_modality_name(profile.modality);
        this->Masked = profile.masked;
        this->Inverted =
            trc_ranks_any(ranks, chosen.image->GetFieldData()->HasArray("ShownInverted"));
        return trc_preset_for_scan(static_cast<trc_preset>(this->Preset), TRC_BLEND_COMPOSITE,
                                   &profile, &maps, error);
    });
    this->OpacityPoints->SetNumberOfValues(2 * maps.opacity_count);
    this->ColorPoints->SetNumberOfValues(4 * maps.color_count);
    std::copy_n(maps.opacity[0], 2 * maps.opacity_count, this->OpacityPoints->Begin());
    std::copy_n(maps.color[0], 4 * maps.color_count, this->ColorPoints->Begin());
    std::copy_n(maps.slice_window, 2, this->Window);
    this->Nearest = maps.nearest;
    return 1;
}
