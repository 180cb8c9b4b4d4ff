// Keeps a writer from overwriting the file that its scan is read from.
#ifndef TROCAR_SCAN_OVERWRITE_GUARD_H
#define TROCAR_SCAN_OVERWRITE_GUARD_H

#include "base/status.h"

#include <string>

class vtkAlgorithm;

namespace trocar
{
// Fails if a ScanReader that feeds `writer` reads `path`. Writing it would destroy the original,
// and a state file would then apply the operation to its own result.
trc_status checkNotSourceFile(vtkAlgorithm *writer, const std::string &path, trc_error *error);
} // namespace trocar
#endif
