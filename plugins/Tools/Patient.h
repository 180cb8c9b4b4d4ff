// The scan that the tools work on, and where it is shown.
#ifndef TROCAR_TOOLS_PATIENT_H
#define TROCAR_TOOLS_PATIENT_H

#include "Pipeline.h"

namespace trocar
{
struct Patient {
    Port scan;                             // undeformed
    vtkSMSourceProxy *chainMail = nullptr; // of that scan

    // The one that the views show; if they show several or none, that of the active source. Refuses
    // if there is none.
    static Patient current();
    // That of what `display` shows. Its scan is empty if it has none.
    static Patient of(vtkSMProxy *display);

    [[nodiscard]] Port result() const
    {
        return this->chainMail ? Port{this->chainMail, 0} : this->scan;
    }
    // What a view colours it by, or else its first array.
    [[nodiscard]] Array array() const;
    // The length of its diagonal.
    [[nodiscard]] double size() const;
    // Its ScanSurvey, with a preset that is numbered as for ShearWarpImage.
    [[nodiscard]] vtkSmartPointer<vtkSMProxy> survey(int preset) const;
};

// The view for slices has this annotation.
inline constexpr const char *forSlices = "TrocarSlices";

// That of the display's array which it shows, or -1 for the magnitude.
double componentOf(vtkSMProxy *display);

bool isVolume(vtkSMProxy *display);
bool isSlice(vtkSMProxy *display);

// The first visible one for which `test` holds, or null.
vtkSMProxy *findDisplay(vtkSMViewProxy *view, bool (*test)(vtkSMProxy *));

// Refuses if the display is not where its data is.
void checkUnmoved(vtkSMProxy *display);

// Of a cropped volume; empty for any other.
Numbers cropOf(vtkSMProxy *display);
} // namespace trocar
#endif
