#include "OverlayColors.h"

#include "Common/mpi/Ranks.h"
#include "Common/pipeline/LabelTable.h"

#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>

namespace trocar
{
trc_status OverlayColors::read(const ArraySelection &scan, Tables &tables,
                               const std::string &prefix, trc_error *error)
{
    TRC_TRY(tables.read((prefix + "LabelColors").c_str(), &this->chosenLabels, error));
    TRC_TRY(tables.read((prefix + "OverlayColors").c_str(), &this->chosenScale, error));
    vtkDataSetAttributes *arrays =
        scan.image->GetAttributes(scan.cellData ? vtkDataObject::CELL : vtkDataObject::POINT);
    const bool hasLabels = arrays->HasArray(labelArrayName),
               hasValues = arrays->HasArray(overlayArrayName);
    if (!hasLabels && !hasValues)
        return TRC_OK;
    for (const auto &[number, label] : hasLabels ? readLabelTable(scan.image) : LabelTable{})
        this->labels.push_back({static_cast<double>(number),
                                {label.color[0], label.color[1], label.color[2]},
                                label.opacity});
    if (vtkDataArray *ends = scan.image->GetFieldData()->GetArray("OverlayRange");
        hasValues && ends && ends->GetNumberOfTuples() == 2) {
        const double range[2] = {ends->GetComponent(0, 0), ends->GetComponent(1, 0)};
        this->scale.resize(TRC_GLOW_POINTS);
        trc_make_glow_scale(range, this->scale.data());
    }
    // A rank without a piece has no field data.
    if (int root = lowestRankWith(scan.ranks, this->labels.size() + this->scale.size() > 0);
        scan.ranks && root < scan.ranks->count) {
        TRC_TRY(broadcastFrom(scan.ranks, root, &this->labels, error));
        TRC_TRY(broadcastFrom(scan.ranks, root, &this->scale, error));
    }
    this->automaticArray = !this->labels.empty()  ? labelArrayName
                           : !this->scale.empty() ? overlayArrayName
                                                  : "";
    return TRC_OK;
}

trc_status OverlayColors::describe(const std::string &name, const trc_volume &volume,
                                   trc_shearwarp_overlay *overlay, trc_error *error)
{
    if (name != labelArrayName)
        this->labels.clear();
    if (name != overlayArrayName)
        this->scale.clear();
    // An array that is not AddOverlay's gets its colours from its values.
    if (this->labels.empty() && this->scale.empty()) {
        TRC_TRY(trc_volume_check(&volume, error));
        const trc_scan_profile profile = trc_profile_scan(&volume, TRC_MODALITY_AUTO);
        double range[2];
        trc_find_glow_range(&profile, range);
        this->scale.resize(TRC_GLOW_POINTS);
        trc_make_glow_scale(range, this->scale.data());
        for (int label = 1; profile.modality == TRC_MODALITY_LABELS &&
                            label <= std::min<double>(profile.values.highest, TRC_MAX_LABEL);
             label++) {
            this->labels.push_back({static_cast<double>(label), {}, 1});
            trc_label_color(label, this->labels.back().color);
        }
    }
    const bool isLabels = !this->labels.empty();
    this->labels.insert(this->labels.end(), this->chosenLabels.begin(), this->chosenLabels.end());
    const auto &rows = isLabels                    ? this->labels
                       : this->chosenScale.empty() ? this->scale
                                                   : this->chosenScale;
    *overlay = {volume, isLabels, rows.data(), static_cast<int>(rows.size())};
    return TRC_OK;
}
} // namespace trocar
