#include "Tools/mouse/Cut.h"

#include "Tools/mouse/RubberBand.h"
#include "Tools/pipeline/Marks.h"
#include "chainmail/stroke.h"

#include <QLineF>

namespace trocar
{
namespace
{
using Samples = std::vector<trc_stroke_sample>;

Samples castViewRays(const Press &press, const std::vector<QPointF> &pixels)
{
    std::vector<Segment> rays;
    rays.reserve(pixels.size());
    for (QPointF pixel : pixels)
        rays.push_back(rayThrough(press.view, pixel));
    std::vector<std::optional<Hit>> hits = pick(press.display, rays).hits;
    Samples samples(rays.size());
    for (size_t i = 0; i < samples.size(); i++) {
        std::copy_n(rays[i].from.GetData(), 3, samples[i].ray.from);
        std::copy_n(rays[i].to.GetData(), 3, samples[i].ray.to);
        if (const std::optional<Hit> &hit = hits[i]) {
            samples[i].hit = true;
            std::copy_n(hit->seen.GetData(), 3, samples[i].seen);
            std::copy_n(hit->rest.GetData(), 3, samples[i].rest);
        }
    }
    return samples;
}

// Sets `covered` in each of the stroke's samples that hits tissue.
void castProbes(const Press &press, const trc_stroke &stroke, Samples *samples)
{
    std::vector<trc_stroke_ray> probes(stroke.count);
    trc_stroke_probes(&stroke, probes.data());
    std::vector<Segment> rays;
    for (size_t i = 0; i < stroke.count; i++)
        if (stroke.samples[i].hit)
            rays.push_back({vtkVector3d(probes[i].from), vtkVector3d(probes[i].to)});
    std::vector<std::optional<Hit>> hits = pick(press.display, rays, PickTarget::Undeformed).hits;
    size_t next = 0;
    for (trc_stroke_sample &sample : *samples)
        if (sample.hit)
            sample.covered = hits[next++].has_value();
}

class Cut : public Gesture
{
public:
    Cut(Press press, double depth) : press(std::move(press)), depth(depth) {}

    void move(QPointF pixel) override
    {
        constexpr double pixelsPerSample = 2;
        QLineF line(this->pixels.back(), pixel);
        int count = static_cast<int>(line.length() / pixelsPerSample);
        for (int i = 1; i <= count; i++)
            this->pixels.push_back(line.pointAt(static_cast<double>(i) / count));
        this->rubberBand.draw(this->pixels);
    }

    QString finish() override
    {
        Samples samples = castViewRays(this->press, this->pixels);
        trc_stroke stroke = {samples.data(), samples.size(), this->depth, this->press.diagonal};
        castProbes(this->press, stroke, &samples);
        std::vector<trc_incision> blades(stroke.count);
        size_t count = trc_stroke_place_blades(&stroke, blades.data());
        if (count == 0)
            throw Refusal{"Hold the button down, and draw the incision."};
        addMark(this->press.chainMail, incisions, flatten(blades.data(), count));
        return {};
    }

private:
    Press press;
    double depth;
    std::vector<QPointF> pixels = {press.pixel};
    RubberBand rubberBand{press.view, 0.86, 0.08, 0.16}; // red
};
} // namespace

std::unique_ptr<Gesture> beginCut(const Press &press, double depth)
{
    return std::make_unique<Cut>(press, depth);
}
} // namespace trocar
