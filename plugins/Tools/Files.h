// The Open and Save buttons.
#ifndef TROCAR_TOOLS_FILES_H
#define TROCAR_TOOLS_FILES_H

#include <QString>

namespace trocar
{
// Opens a scan and shows it in 3D. `path` is on the server. If it has several series, the user is
// asked to choose one.
void openScan(const QString &path);

// Asks the user for the path first.
void openScan();

// Asks for labels, structures or a PET, and puts them on the current patient's scan.
void openOverlay();

// Each of these asks for a path, and writes the file whole or not at all. The deformed scan is
// saved on the server, and the picture and the state file on the client.
void saveScan();
void savePicture();
void saveState();
} // namespace trocar
#endif
