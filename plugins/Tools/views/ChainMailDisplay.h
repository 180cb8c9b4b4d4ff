// Puts a ChainMail filter between a scan and its view, so that the scan can be cut and pulled.
#ifndef TROCAR_TOOLS_VIEWS_CHAINMAIL_DISPLAY_H
#define TROCAR_TOOLS_VIEWS_CHAINMAIL_DISPLAY_H

#include "Tools/pipeline/Patient.h"

namespace trocar
{
// Shows the filter's Marks output, which draws the cuts, releases, pulls and pins in colour.
void showMarks(vtkSMSourceProxy *chainMail, vtkSMViewProxy *view);

// Shows the patient's ChainMail filter in place of the scan and with the same appearance, and
// returns its display. It adds the filter if the patient has none.
vtkSMProxy *showChainMail(Patient patient, vtkSMViewProxy *view);
} // namespace trocar
#endif
