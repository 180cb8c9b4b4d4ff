// Describes the largest region in a table of MarchingSquares, as text for a label in the view.
// RegionLabel.xml describes the filter.
#ifndef vtkRegionLabel_h
#define vtkRegionLabel_h

#include "TrocarContourAdaptersModule.h"

#include <vtkTableAlgorithm.h>

class TROCARCONTOURADAPTERS_EXPORT vtkRegionLabel : public vtkTableAlgorithm
{
public:
    static vtkRegionLabel *New();
    vtkTypeMacro(vtkRegionLabel, vtkTableAlgorithm);

protected:
    vtkRegionLabel() = default;

    int RequestData(vtkInformation *request, vtkInformationVector **inputs,
                    vtkInformationVector *outputs) override;
};

#endif
