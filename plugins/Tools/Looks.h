// How a scan is drawn: presets for its volume, and their windows for its slices.
#ifndef TROCAR_TOOLS_LOOKS_H
#define TROCAR_TOOLS_LOOKS_H

#include "Patient.h"

namespace trocar
{
// Numbered as for ShearWarpImage. Brain is soft tissue, with a narrow window.
enum class Preset { Bone = 1, SoftTissue, Vessels, Lung, MR, Skin = 7, Brain };

// The last that was applied, or else Skin for a CT, Bone or Soft for a masked one, and MR for any
// other scan.
Preset presetOf(const Patient &patient);

// Draws the volume and all its slices with `preset`. Gives the volume's display.
vtkSMProxy *applyPreset(const Patient &patient, Preset preset);

// Gives a slice the window of the last preset.
void applyWindow(const Patient &patient, vtkSMProxy *slice);

// Adds what volume displays and ShearWarpImage name alike.
void copyShading(vtkSMProxy *display, Settings *settings);
} // namespace trocar
#endif
