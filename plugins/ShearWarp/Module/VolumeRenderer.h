// Drives the shear-warp core for both the ShearWarpImage filter and the Shear-Warp representation.
// It keeps the core's renderer for as long as the volume stays the same.
#ifndef TROCAR_SHEARWARP_VOLUME_RENDERER_H
#define TROCAR_SHEARWARP_VOLUME_RENDERER_H

#include "Common/pipeline/DirtyExtent.h"
#include "Common/pipeline/Tables.h"
#include "Common/pipeline/Volume.h"
#include "Common/view/Backend.h"
#include "cuda/gpu_volume.h"
#include "cuda/self_test.h"
#include "shearwarp/presets.h"

#include <memory>
#include <optional>
#include <vector>

namespace trocar
{
// The arguments of the k-d partition by which a view divides a volume among ranks; see
// trc_sharing_make().
struct ViewPartition {
    trc_matrix placement;
    int count;

    bool operator==(const ViewPartition &other) const;
};

// Remembers which array the core has a copy of, so that only what has changed is copied again.
class CopiedArray
{
public:
    // Collective. Takes the place of the last array, and returns the box in which they may differ.
    trc_box replace(const ArraySelection &now);

private:
    ArraySelection last;
    std::optional<DirtyExtent> dirty;
};

class VolumeRenderer
{
public:
    // Collective. Sets the volume, and refreshes only its dirty extent if it has one. The other
    // methods need this to have succeeded.
    trc_status setVolume(const ArraySelection &selection,
                         const std::optional<ViewPartition> &newPartition, trc_error *error);
    [[nodiscard]] trc_shearwarp *renderer() const { return this->core.get(); }
    [[nodiscard]] const trc_volume &volume() const { return this->input.view; }
    // Collective. Finds what kind of scan the volume is, for the presets. The result is cached.
    trc_status findProfile(trc_scan_profile *found, trc_error *error);

    // Collective. Gives `view` the tissues' colours and opacities, from the tables whose names
    // start with `prefix`. It gives the core the image's tissue labels if those need them.
    trc_status styleTissues(bool colorByTissue, Tables &tables, const std::string &prefix,
                            trc_shearwarp_view *view, trc_error *error);

    // Collective. Gives the core the image's array `name` as its overlay, with the colours of the
    // image's field data and of the tables whose names start with `prefix`.
    trc_status chooseOverlay(const std::string &name, Tables &tables, const std::string &prefix,
                             trc_error *error);

    // Call it before each picture. It sets the compositor of `view` if the GPU is to be used.
    trc_status chooseBackend(Backend wanted, trc_shearwarp_view *view, trc_error *error);
    // Call it after each picture. It warns if the GPU failed and the CPU took over.
    void finishPicture();
    [[nodiscard]] Backend usedBackend() const { return this->fallback.used(); }

private:
    trc_status updateLabels(bool wanted, trc_error *error);

    Volume input;
    ArraySelection source;
    CopiedArray tissues, overlay;
    std::optional<ViewPartition> partition;
    std::optional<DirtyExtent> dirty;
    std::optional<trc_scan_profile> profile;
    std::unique_ptr<trc_shearwarp, void (*)(trc_shearwarp *)> core{nullptr, trc_shearwarp_destroy};
    std::unique_ptr<trc_gpu_volume, void (*)(trc_gpu_volume *)> gpuVolume{nullptr,
                                                                          trc_gpu_volume_destroy};
    GpuFallback fallback{trc_gpu_test_shearwarp};
};

inline trc_map viewTransferFunction(const std::vector<double> &rows, size_t columns)
{
    return {rows.data(), static_cast<int>(rows.size() / columns)};
}

inline trc_status readTransferFunction(Tables &tables, const char *name, size_t columns,
                                       trc_map *map, trc_error *error)
{
    return tables.view(name, columns, &map->rows, &map->count, error);
}
} // namespace trocar
#endif
