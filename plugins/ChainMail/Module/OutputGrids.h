// The grids of ChainMail's outputs, which the pipeline has to know ahead of the data.
#ifndef TROCAR_CHAINMAIL_OUTPUT_GRIDS_H
#define TROCAR_CHAINMAIL_OUTPUT_GRIDS_H

#include "Common/pipeline/Volume.h"
#include "chainmail/chainmail.h"

class vtkAlgorithm;
class vtkInformation;

namespace trocar
{
// Gives `volume` and `lattice` their grids. `volume` covers its extent as it is, too.
void shapeOutputs(vtkImageData *input, const Extent &whole, const trc_volume &scan,
                  const trc_chainmail_layout &layout, vtkImageData *volume, vtkImageData *lattice);

// Of the input. ParaView 5.11 does not pass the direction down the pipeline ahead of the data.
const double *expectedDirection(vtkAlgorithm *filter);

void publishGeometry(vtkImageData *image, vtkInformation *output);

// A rank's piece of the deformed volume, in the scan's indices.
struct OutputPiece {
    trc_box own, written; // without and with the ghosts
};

OutputPiece findOutputPiece(const ArraySelection &scan, vtkImageData *padded, int ghostLevels);
} // namespace trocar
#endif
