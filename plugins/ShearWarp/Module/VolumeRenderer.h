// Keeps a core renderer for as long as its volume stays the same.
#ifndef TROCAR_SHEARWARP_VOLUME_RENDERER_H
#define TROCAR_SHEARWARP_VOLUME_RENDERER_H

#include "Common/Backend.h"
#include "Common/Changes.h"
#include "Common/Tables.h"
#include "Common/Volume.h"
#include "cuda/gpu_volume.h"
#include "shearwarp/presets.h"

#include <memory>
#include <optional>
#include <vector>

namespace trocar
{
// How a view shares a volume among ranks; see trc_sharing_make().
struct ViewSharing {
    trc_matrix placement;
    int count;

    bool operator==(const ViewSharing &other) const;
};

class VolumeRenderer
{
public:
    // Collective. The methods below need this to have succeeded.
    trc_status setVolume(const Selection &selection, const std::optional<ViewSharing> &sharing,
                         trc_error *error);
    [[nodiscard]] trc_shearwarp *renderer() const { return this->core.get(); }
    [[nodiscard]] const trc_volume &volume() const { return this->input.view; }
    // Collective.
    trc_status findProfile(trc_scan_profile *found, trc_error *error);

    trc_status chooseBackend(Backend wanted, trc_shearwarp_view *view, trc_error *error);
    // Call it after a picture. Returns the backend that drew it, and warns if the GPU gave up.
    Backend
    reportBackend() const; // NOLINT(modernize-use-nodiscard): the view only needs the warning

private:
    Volume input;
    Selection source;
    std::optional<ViewSharing> shared;
    std::optional<Change> change;
    std::optional<trc_scan_profile> profile;
    std::unique_ptr<trc_shearwarp, void (*)(trc_shearwarp *)> core{nullptr, trc_shearwarp_destroy};
    std::unique_ptr<trc_gpu_volume, void (*)(trc_gpu_volume *)> copy{nullptr,
                                                                     trc_gpu_volume_destroy};
};

inline trc_map toMap(const std::vector<double> &rows, size_t columns)
{
    return {rows.data(), static_cast<int>(rows.size() / columns)};
}

inline trc_status readMap(Tables &tables, const char *name, size_t columns, trc_map *map,
                          trc_error *error)
{
    return tables.view(name, columns, &map->rows, &map->count, error);
}
} // namespace trocar
#endif
