// Keeps the views on one patient, with each looking at what it shows.
#ifndef TROCAR_TOOLS_STAGE_H
#define TROCAR_TOOLS_STAGE_H

#include "Patient.h"

class QObject;

namespace trocar
{
// Shows it from the front, in place of any other scan.
void present(const Patient &patient);

// Presents what a ScanReader has opened, and a CT without its table.
void presentReader(vtkSMSourceProxy *reader);

// The current patient, who is presented if the views show another or none.
Patient patientOnStage();

// Undo leaves out cameras, and the panel can change a slice. This mends what that breaks, for as
// long as `owner` lasts.
void keepViewsInOrder(QObject *owner);

// From now on, presents the scans and scenes that come through File > Open.
void presentOpenedFiles(QObject *owner);
} // namespace trocar
#endif
