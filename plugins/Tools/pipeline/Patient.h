// Finds the scan that the tools work on, and the displays that show it.
#ifndef TROCAR_TOOLS_PIPELINE_PATIENT_H
#define TROCAR_TOOLS_PIPELINE_PATIENT_H

#include "Tools/pipeline/Pipeline.h"
#include "shearwarp/presets.h"

namespace trocar
{
// A scan, and the ChainMail filter that deforms it.
struct Patient {
    Port scan;                             // undeformed
    vtkSMSourceProxy *chainMail = nullptr; // null until a tool adds one

    // Returns the patient of the active source if a view shows that patient, or if the views show
    // none. Otherwise returns the first one shown. Refuses if there is no scan.
    static Patient current();

    // Returns the patient upstream of a display or filter. Its `scan` is empty if there is none.
    static Patient of(vtkSMProxy *consumer);

    // Returns the deformed volume, or the scan itself if there is no ChainMail filter.
    [[nodiscard]] Port result() const
    {
        return this->chainMail ? Port{this->chainMail, 0} : this->scan;
    }

    // Returns the array that a view colours the scan by, or else its scalars or first array.
    [[nodiscard]] NamedArray array() const;

    // Returns the length of the diagonal of the scan's bounds, about 400 mm for a head.
    [[nodiscard]] double diagonal() const;

    // Runs ScanSurvey on the server. Its properties give the scan's modality and grid, and the
    // transfer functions and slice window of `preset`.
    [[nodiscard]] vtkSmartPointer<vtkSMProxy> survey(trc_preset preset = TRC_PRESET_AUTO) const;
};

// Returns the component of its array that a display shows, or -1 for the magnitude.
double componentOf(vtkSMProxy *display);

// These say whether a display shows a patient as a volume rendering, or as a slice.
bool isVolume(vtkSMProxy *display);
bool isSlice(vtkSMProxy *display);

// Returns the view's newest visible display that passes `test`, or null.
vtkSMProxy *findDisplay(vtkSMViewProxy *view, bool (*test)(vtkSMProxy *));

// Refuses a display that is translated, rotated or scaled, where the tools would miss the data.
void requireUntransformed(vtkSMProxy *display);

// Returns the six bounds that a volume display is cropped to, or nothing if it is not cropped.
Numbers cropOf(vtkSMProxy *display);
} // namespace trocar
#endif
