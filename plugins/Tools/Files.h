// Opens and saves scans.
#ifndef TROCAR_TOOLS_FILES_H
#define TROCAR_TOOLS_FILES_H

#include <QString>

namespace trocar
{
// Asks which series if there are several, and shows it in 3D. `path` is on the server.
void openScan(const QString &path);

// These ask for the file.
void openScan();
// Each saves whole or not at all.
void saveScan();
void savePicture();
void saveWork();
} // namespace trocar
#endif
