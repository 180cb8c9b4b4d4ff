#include "Tools/views/ChainMailDisplay.h"

#include "Tools/views/Presets.h"
#include "Tools/views/Views.h"

#include <vtkDataObject.h>

namespace trocar
{
void showMarks(vtkSMSourceProxy *chainMail, vtkSMViewProxy *view)
{
    vtkSMProxy *marks = show(outputNamed(chainMail, "Marks"), view);
    colorByOwnColors(marks, {vtkDataObject::POINT, "MarkColor"});
    setProperties(marks, {{"Representation", "Surface"}, {"Ambient", 0.3}, {"Diffuse", 0.8}});
}

vtkSMProxy *showChainMail(Patient patient, vtkSMViewProxy *view)
{
    vtkSMProxy *before = displayOf(patient, view);
    if (!isVolume(before))
        before = applyPreset(patient, presetOf(patient));
    NamedArray array = patient.array();
    if (!patient.chainMail)
        patient.chainMail =
            addSource("filters", "ChainMail", {{"Input", patient.scan}, {"Scalars", array}}, {});
    vtkSMProxy *display = before;
    if (inputOf(before) == patient.scan) {
        display = show(patient.result(), view);
        Settings appearance = {{"Representation", "Shear-Warp"},
                               {"ColorArrayName", array},
                               {"LookupTable", proxyOf(before, "LookupTable")},
                               {"ScalarOpacityFunction", proxyOf(before, "ScalarOpacityFunction")}};
        copyProperties(
            before,
            {"BlendMode", "ScalarOpacityUnitDistance", "InterpolationType", "UseCropping",
             "CroppingOrigin", "CroppingScale", "ShearWarpShadows", "ShearWarpAmbientOcclusion",
             "ShearWarpOcclusionDistance", "ShearWarpColorByTissue", "ShearWarpTissueColors",
             "ShearWarpTissueOpacities", "ShearWarpLabelColors", "ShearWarpOverlayColors"},
            &appearance);
        copyShading(before, &appearance);
        setProperties(display, appearance);
        hide(patient.scan, view);
    }
    // If the marks already have a display, the user may have hidden it on purpose.
    Port marks = outputNamed(patient.chainMail, "Marks");
    if (!view->FindRepresentation(marks.source, static_cast<int>(marks.index)))
        showMarks(patient.chainMail, view);
    return display;
}
} // namespace trocar
