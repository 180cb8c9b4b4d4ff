// A line segment in world coordinates, such as a view ray or the top edge of an incision.
#ifndef TROCAR_TOOLS_PIPELINE_SEGMENT_H
#define TROCAR_TOOLS_PIPELINE_SEGMENT_H

#include <vtkVector.h>
#include <vtkVersionMacros.h>
// From VTK 9.4 on, the operators are in vtkVector.h and this header is deprecated.
#if VTK_VERSION_NUMBER < VTK_VERSION_CHECK(9, 4, 0)
#include <vtkVectorOperators.h>
#endif

#include <algorithm>

namespace trocar
{
struct Segment {
    vtkVector3d from, to;

    [[nodiscard]] vtkVector3d direction() const { return (this->to - this->from).Normalized(); }

    [[nodiscard]] double distanceTo(const vtkVector3d &point) const
    {
        vtkVector3d span = this->to - this->from, offset = point - this->from;
        double squaredLength = span.SquaredNorm();
        double fraction =
            squaredLength > 0 ? std::clamp(offset.Dot(span) / squaredLength, 0.0, 1.0) : 0;
        return (offset - span * fraction).Norm();
    }

    // Returns where the segment's line, extended if need be, meets the plane through `point`.
    [[nodiscard]] vtkVector3d intersectPlane(const vtkVector3d &point,
                                             const vtkVector3d &normal) const
    {
        vtkVector3d span = this->to - this->from;
        return this->from + span * ((point - this->from).Dot(normal) / span.Dot(normal));
    }
};
} // namespace trocar
#endif
