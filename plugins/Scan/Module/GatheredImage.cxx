#include "GatheredImage.h"

#include "Common/mpi/Ranks.h"
#include "Common/pipeline/LabelTable.h"
#include "base/mpi/halo_exchange.h"

#include <vtkDataSetAttributes.h>

namespace trocar
{
trc_status GatheredImage::gather(vtkAlgorithm *filter, bool preferLabels, trc_ranks *ranks,
                                 trc_error *error)
{
    TRC_TRY(this->input.selectChosen(filter, 0, ranks, &this->chosen, error));
    for (bool cells : {false, true})
        if (vtkDataArray *labels =
                this->chosen.image
                    ->GetAttributes(cells ? vtkDataObject::CELL : vtkDataObject::POINT)
                    ->GetArray(labelArrayName);
            labels && preferLabels)
            this->chosen = this->input.select(labels, cells, 0);
    TRC_TRY(viewVolume(this->chosen, &this->own, error));
    const trc_volume &piece = this->own.view;
    TRC_TRY(trc_volume_check(&piece, error));
    TRC_TRY(trc_exchange_halo(&piece, isRoot(ranks) ? trc_box_of_size(piece.size) : trc_box{},
                              &this->memory, &this->whole, error));
    this->whole.ranks = nullptr;
    return TRC_OK;
}
} // namespace trocar
