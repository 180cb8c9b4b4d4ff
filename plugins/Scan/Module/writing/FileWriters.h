// The formats that vtkScanWriter saves its input in. Each function is collective, and the root
// writes the file whole or not at all.
#ifndef TROCAR_SCAN_FILE_WRITERS_H
#define TROCAR_SCAN_FILE_WRITERS_H

#include "Common/pipeline/LabelTable.h"
#include "GatheredImage.h"

namespace trocar
{
trc_status saveNifti(vtkAlgorithm *writer, const std::string &path, trc_ranks *ranks,
                     trc_error *error);
trc_status saveSlicerSegmentation(vtkAlgorithm *writer, const std::string &path, trc_ranks *ranks,
                                  trc_error *error);
trc_status saveStructureSet(vtkAlgorithm *writer, const std::string &path, trc_ranks *ranks,
                            trc_error *error);

// Collective. Gathers the writer's labels, and fails if its input has none.
trc_status gatherLabels(vtkAlgorithm *writer, trc_ranks *ranks, GatheredImage *image, int *highest,
                        trc_error *error);
} // namespace trocar
#endif
