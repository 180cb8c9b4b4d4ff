// Keeps ScanReader's list of series out of state files, because it may name other patients' series.
// It also migrates the state files of 0.2.0.
#ifndef TROCAR_SCAN_STATE_FILES_H
#define TROCAR_SCAN_STATE_FILES_H

namespace trocar
{
// Applies to every state that is saved or loaded from now on. Returns false in a server.
bool watchStateFiles() noexcept;
} // namespace trocar
#endif
