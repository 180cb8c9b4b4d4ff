// Makes a closed mesh of a bone or a label. ScanSurface.xml describes the properties.
#ifndef vtkScanSurface_h
#define vtkScanSurface_h

#include "TrocarScanAdaptersModule.h"

#include <vtkPolyDataAlgorithm.h>

#include <memory>
#include <vector>

class TROCARSCANADAPTERS_EXPORT vtkScanSurface : public vtkPolyDataAlgorithm
{
public:
    static vtkScanSurface *New();
    vtkTypeMacro(vtkScanSurface, vtkPolyDataAlgorithm);

    void AddValue(double value);
    void ClearValue();
    vtkSetMacro(Label, int);
    vtkSetMacro(Pieces, int);
    vtkSetVector3Macro(SeedPoint, double);
    vtkSetMacro(Smoothing, double);
    vtkSetMacro(FillCavities, bool);
    vtkSetMacro(Reduction, double);

protected:
    vtkScanSurface();
    ~vtkScanSurface() override;

    int FillInputPortInformation(int port, vtkInformation *info) override;
    int RequestUpdateExtent(vtkInformation *request, vtkInformationVector **inputs,
                            vtkInformationVector *outputs) override;
    int RequestData(vtkInformation *request, vtkInformationVector **inputs,
                    vtkInformationVector *outputs) override;

private:
    struct Internals;
    std::unique_ptr<Internals> Internal;

    std::vector<double> Value;
    int Label = 0, Pieces = 0;
    double SeedPoint[3] = {}, Smoothing = 0.5, Reduction = 0;
    bool FillCavities = true;
};

#endif
