#include "Tools/mouse/Picker.h"

#include <vtkRenderer.h>
#include <vtkSMRenderViewProxy.h>

namespace trocar
{
Segment rayThrough(vtkSMViewProxy *view, QPointF pixel)
{
    vtkRenderer *renderer = vtkSMRenderViewProxy::SafeDownCast(view)->GetRenderer();
    auto atDepth = [&](double depth) {
        renderer->SetDisplayPoint(pixel.x() + 0.5, pixel.y() + 0.5, depth);
        renderer->DisplayToWorld();
        const double *homogeneous = renderer->GetWorldPoint();
        return vtkVector3d(homogeneous) * (1 / homogeneous[3]);
    };
    return {atDepth(0), atDepth(1)};
}

PickResult pick(vtkSMProxy *display, const std::vector<Segment> &rays, PickTarget target)
{
    Numbers ends;
    for (const Segment &ray : rays)
        for (const vtkVector3d &end : {ray.from, ray.to})
            ends.insert(ends.end(), {end[0], end[1], end[2]});
    if (!proxyOf(display, "LookupTable") || !proxyOf(display, "ScalarOpacityFunction"))
        throw Refusal{"The scan is not coloured. Choose a preset."};
    Port volume = target == PickTarget::Undeformed ? Patient::of(display).scan : inputOf(display);
    Settings settings = {{"Input", volume},
                         {"Scalars", arrayOf(display, "ColorArrayName")},
                         {"Component", componentOf(display)},
                         {"Opacity", proxyOf(display, "ScalarOpacityFunction")},
                         {"UnitDistance", numberOf(display, "ScalarOpacityUnitDistance")},
                         {"Rays", ends}};
    if (Numbers crop = cropOf(display); !crop.empty())
        settings.push_back({"Crop", crop});
    vtkSmartPointer<vtkSMProxy> picker = queryServer("TissuePicker", settings);

    // A row of Hits has the fields of a Hit in order. Its points are NaN if the ray missed.
    constexpr size_t columns = 7;
    Numbers hits = numbersOf(picker, "Hits"), moves = numbersOf(picker, "AchievedMoves");
    PickResult result{std::vector<std::optional<Hit>>(rays.size()), {}};
    for (size_t i = 0; i < rays.size() && columns * i < hits.size(); i++)
        if (const double *row = &hits[columns * i]; !std::isnan(row[0]))
            result.hits[i] = Hit{vtkVector3d(row), vtkVector3d(row + 3), row[6] != 0};
    for (size_t i = 0; i + 3 <= moves.size(); i += 3)
        result.achievedMoves.emplace_back(&moves[i]);
    return result;
}
} // namespace trocar
