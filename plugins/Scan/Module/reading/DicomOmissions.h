// Tells the user which DICOM slices were left out, and why.
#ifndef TROCAR_SCAN_DICOM_OMISSIONS_H
#define TROCAR_SCAN_DICOM_OMISSIONS_H

#include "DicomFolder.h"

namespace trocar
{
// Returns a warning for each kind of file that opening `series` leaves out. `automatic` says that
// the user did not choose the series.
std::vector<std::string> listOmissions(const DicomFolder &folder, const trc_series_listing &listing,
                                       const trc_series &series, bool automatic);
} // namespace trocar
#endif
