// Keeps the views on one patient at a time, so that nobody's slices appear beside another's volume.
#ifndef TROCAR_TOOLS_VIEWS_SHOWN_PATIENT_H
#define TROCAR_TOOLS_VIEWS_SHOWN_PATIENT_H

#include "Tools/pipeline/Patient.h"

class QObject;

namespace trocar
{
// Shows the scan that a ScanReader has opened, in place of any other. A CT gets a CleanScan filter,
// which removes its table.
void showOpenedScan(vtkSMSourceProxy *reader);

// Returns Patient::current(), after making sure that the views show that patient and no other.
Patient showCurrentPatient();

// Makes scans from File > Open appear as the toolbar's own do, and NFF scenes without a legend, for
// as long as `owner` lives.
void watchOpenedFiles(QObject *owner);

// Shows the patient from the front, and hides all others. If another patient's slices were shown,
// this one's take their place.
void showPatient(const Patient &patient);
} // namespace trocar
#endif
