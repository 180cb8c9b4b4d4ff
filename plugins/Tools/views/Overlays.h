// Puts labels or a PET on a patient's scan, and shows and hides the labels.
#ifndef TROCAR_TOOLS_VIEWS_OVERLAYS_H
#define TROCAR_TOOLS_VIEWS_OVERLAYS_H

#include "Tools/pipeline/Patient.h"

#include <QColor>

namespace trocar
{
// Returns false if AddOverlay refuses `source`. It has then reported why.
bool addOverlay(Patient patient, vtkSMSourceProxy *source);

struct LegendEntry {
    double label;
    QString name;
    QColor color;
    double millilitres;
    bool isShown;
};

// Returns the labels on the patient's scan. The patient may be empty.
std::vector<LegendEntry> legendOf(const Patient &patient);

// Shows or hides labels in the volume.
void showLabels(const Patient &patient, const std::vector<LegendEntry> &entries, bool shown);
} // namespace trocar
#endif
