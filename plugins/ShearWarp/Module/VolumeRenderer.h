// Keeps a core renderer for as long as its volume stays the same.
#ifndef TROCAR_SHEARWARP_VOLUME_RENDERER_H
#define TROCAR_SHEARWARP_VOLUME_RENDERER_H

#include "Common/Volume.h"
#include "shearwarp/presets.h"

#include <memory>
#include <optional>
#include <tuple>
#include <vector>

namespace trocar
{
class VolumeRenderer
{
public:
    // The arguments are those of viewVolume(). The methods below need this to have succeeded.
    trc_status setVolume(vtkImageData *image, vtkDataArray *array, bool cellData, int component,
                         trc_error *error);
    trc_status render(const trc_shearwarp_view &view, trc_image *image, trc_error *error);
    [[nodiscard]] const trc_volume &volume() const { return this->input.view; }
    trc_value_summary values();

private:
    Volume input;
    std::tuple<vtkMTimeType, vtkDataArray *, int> source;
    std::optional<trc_value_summary> summary;
    std::unique_ptr<trc_shearwarp, void (*)(trc_shearwarp *)> core{nullptr, trc_shearwarp_destroy};
};

inline trc_map toMap(const std::vector<double> &rows, size_t columns)
{
    return {rows.data(), static_cast<int>(rows.size() / columns)};
}
} // namespace trocar
#endif
