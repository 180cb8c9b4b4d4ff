// Keeps a core renderer for as long as its volume stays the same.
#ifndef TROCAR_SHEARWARP_VOLUME_RENDERER_H
#define TROCAR_SHEARWARP_VOLUME_RENDERER_H

#include "Common/Changes.h"
#include "Common/Tables.h"
#include "Common/Volume.h"
#include "shearwarp/presets.h"

#include <memory>
#include <optional>
#include <vector>

namespace trocar
{
class VolumeRenderer
{
public:
    // The methods below need this to have succeeded.
    trc_status setVolume(const Selection &selection, trc_error *error);
    trc_status render(const trc_shearwarp_view &view, trc_image *image, trc_error *error);
    [[nodiscard]] const trc_volume &volume() const { return this->input.view; }
    trc_value_summary values();

private:
    Volume input;
    Selection source;
    std::optional<Change> change;
    std::optional<trc_value_summary> summary;
    std::unique_ptr<trc_shearwarp, void (*)(trc_shearwarp *)> core{nullptr, trc_shearwarp_destroy};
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
