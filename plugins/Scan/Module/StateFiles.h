// Keeps the choices of ScanReader's Series out of state files, since some may be other patients'.
#ifndef TROCAR_SCAN_STATE_FILES_H
#define TROCAR_SCAN_STATE_FILES_H

namespace trocar
{
// For every state that is saved from now on. False in a process that saves none.
bool keepSeriesOutOfStates() noexcept;
} // namespace trocar
#endif
