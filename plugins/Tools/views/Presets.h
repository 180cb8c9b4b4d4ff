// Applies the toolbar's presets: transfer functions for the volume, and a grey window for slices.
#ifndef TROCAR_TOOLS_VIEWS_PRESETS_H
#define TROCAR_TOOLS_VIEWS_PRESETS_H

#include "Tools/pipeline/Patient.h"

namespace trocar
{
// There is one for each button. State files hold these numbers.
enum class Preset {
    Bone = TRC_PRESET_CT_BONE,
    SoftTissue = TRC_PRESET_CT_SOFT_TISSUE,
    Vessels = TRC_PRESET_CT_VESSELS,
    Lung = TRC_PRESET_CT_LUNG,
    MR = TRC_PRESET_MR,
    Skin = TRC_PRESET_CT_WOUND,
    Brain = 8 // not one of the core's presets, but SoftTissue with a narrow window on the slices
};

// Returns the preset that was last applied to the patient. Before any was, it returns Skin for a
// CT, Bone or SoftTissue for a masked CT, and MR for any other scan.
Preset presetOf(const Patient &patient);

// Draws the patient's volume and slices with `preset`, and returns the volume's display.
vtkSMProxy *applyPreset(const Patient &patient, Preset preset);

// Gives a slice display the window of presetOf(patient).
void applyWindow(const Patient &patient, vtkSMProxy *slice);

// Appends the display's shading properties, which ShearWarpImage has under the same names.
void copyShading(vtkSMProxy *display, Settings *settings);
} // namespace trocar
#endif
