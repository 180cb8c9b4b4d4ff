// Computes the grids of ChainMail's outputs, which the pipeline has to know before the data.
#ifndef TROCAR_CHAINMAIL_OUTPUT_GRIDS_H
#define TROCAR_CHAINMAIL_OUTPUT_GRIDS_H

#include "Common/pipeline/Volume.h"
#include "chainmail/chainmail.h"

class vtkAlgorithm;
class vtkInformation;

namespace trocar
{
// Sets the grids of the deformed `volume` and the `lattice`. The volume is padded to hold the moved
// tissue, and never shrinks below the extent that it already has.
void shapeOutputs(vtkImageData *input, const Extent &whole, const trc_volume &scan,
                  const trc_chainmail_layout &layout, vtkImageData *volume, vtkImageData *lattice);

// Returns the direction matrix that the input is expected to have. ParaView 5.11 does not pass it
// down the pipeline before the data.
const double *expectedDirection(vtkAlgorithm *filter);

// Copies the extent, origin, spacing and direction of `image` to the pipeline's information.
void publishGeometry(vtkImageData *image, vtkInformation *output);

// A rank's piece of the deformed volume, in the scan's indices.
struct OutputPiece {
    trc_box own, written; // without and with the ghost layers
};

OutputPiece findOutputPiece(const ArraySelection &scan, vtkImageData *padded, int ghostLevels);
} // namespace trocar
#endif
