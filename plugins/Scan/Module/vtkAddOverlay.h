// Puts labels, structures or a PET on a scan's grid. AddOverlay.xml describes the properties.
#ifndef vtkAddOverlay_h
#define vtkAddOverlay_h

#include "TrocarScanAdaptersModule.h"

#include <vtkImageAlgorithm.h>

#include <memory>

class vtkDoubleArray;
class vtkStringArray;

class TROCARSCANADAPTERS_EXPORT vtkAddOverlay : public vtkImageAlgorithm
{
public:
    static vtkAddOverlay *New();
    vtkTypeMacro(vtkAddOverlay, vtkImageAlgorithm);

    vtkSetMacro(IgnoreFrameOfReference, bool);

    // These give the client the labels of the last update.
    vtkStringArray *GetLegendNames();
    vtkDoubleArray *GetLegendRows();

protected:
    vtkAddOverlay();
    ~vtkAddOverlay() override;

    int FillInputPortInformation(int port, vtkInformation *info) override;
    int FillOutputPortInformation(int port, vtkInformation *info) override;
    int RequestInformation(vtkInformation *request, vtkInformationVector **inputs,
                           vtkInformationVector *outputs) override;
    int RequestUpdateExtent(vtkInformation *request, vtkInformationVector **inputs,
                            vtkInformationVector *outputs) override;
    int RequestData(vtkInformation *request, vtkInformationVector **inputs,
                    vtkInformationVector *outputs) override;

private:
    struct Internals;
    std::unique_ptr<Internals> Internal;

    bool IgnoreFrameOfReference = false;
};

#endif
