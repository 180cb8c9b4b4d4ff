#include "vtkTissuePicker.h"

#include "Common/mpi/DistributedImage.h"
#include "Common/mpi/Ranks.h"
#include "Common/pipeline/CoreRunner.h"
#include "Common/pipeline/Requests.h"
#include "base/sight.h"
#include "vtkChainMail.h"

#include <vtkFieldData.h>
#include <vtkObjectFactory.h>

#include <algorithm>
#include <cmath>

vtkStandardNewMacro(vtkTissuePicker);

void vtkTissuePicker::AddRayNumber(double number)
{
    this->Rays.push_back(number);
    this->Modified();
}

void vtkTissuePicker::ClearRays()
{
    this->Rays.clear();
    this->Modified();
}

void vtkTissuePicker::SetOpacity(vtkPiecewiseFunction *opacity)
{
    this->Opacity = opacity;
    this->Modified();
}

int vtkTissuePicker::FillInputPortInformation(int /*port*/, vtkInformation *info)
{
    trocar::describeImagePort(info);
    return 1;
}

int vtkTissuePicker::RequestUpdateExtent(vtkInformation *request, vtkInformationVector **inputs,
                                         vtkInformationVector *outputs)
{
    trocar::requestWhole(inputs[0], trocar::ranksOf(request, outputs));
    return 1;
}

int vtkTissuePicker::RequestData(vtkInformation *request, vtkInformationVector ** /*inputs*/,
                                 vtkInformationVector *outputs)
{
    trc_ranks *ranks = trocar::ranksOf(request, outputs);
    vtkChainMail *deformer = vtkChainMail::SafeDownCast(trocar::originalSource(this));
    const double *crop = this->Crop;
    auto opacity = [](void *function, double value) {
        return static_cast<vtkPiecewiseFunction *>(function)->GetValue(value);
    };
    trc_look look = {opacity,
                     this->Opacity,
                     this->UnitDistance,
                     {{crop[0], crop[2], crop[4]}, {crop[1], crop[3], crop[5]}}};
    this->Hits->Initialize();
    trocar::CoreRunner().run(this, outputs, ranks, [&](trc_error *error) {
        if (!this->Opacity)
            return trc_fail(error, TRC_INVALID, "Picking needs an opacity map.");
        trocar::DistributedImage input;
        trocar::ArraySelection chosen;
        trocar::Volume volume;
        TRC_TRY(input.selectChosen(this, this->Component, ranks, &chosen, error));
        TRC_TRY(trocar::viewVolume(chosen, &volume, error));
        if (vtkDataArray *moves = chosen.image->GetFieldData()->GetArray("AchievedMoves"))
            this->AchievedMoves->DeepCopy(moves);
        this->AchievedMoves->SetNumberOfComponents(1);
        for (size_t ray = 0; ray + 6 <= this->Rays.size(); ray += 6) {
            // A hit is the visible point, its rest position, and whether it is pinned.
            double hit[7] = {NAN, NAN, NAN, NAN, NAN, NAN, 0};
            bool seen =
                trc_volume_sight(&volume.view, &look, &this->Rays[ray], &this->Rays[ray + 3], hit);
            std::copy_n(hit, 3, hit + 3);
            if (seen && deformer)
                hit[6] = deformer->TraceBack(hit, hit + 3);
            for (double number : hit)
                this->Hits->InsertNextValue(number);
        }
        return TRC_OK;
    });
    return 1;
}
