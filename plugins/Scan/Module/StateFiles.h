// Keeps ScanReader's list of series out of state files, because it may name other patients' series.
#ifndef TROCAR_SCAN_STATE_FILES_H
#define TROCAR_SCAN_STATE_FILES_H

namespace trocar
{
// Applies to every state that is saved from now on. Returns false in a server.
bool keepSeriesOutOfStates() noexcept;
} // namespace trocar
#endif
