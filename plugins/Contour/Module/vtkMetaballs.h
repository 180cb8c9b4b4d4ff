// A moving 2D field to try contours on. Metaballs.xml describes the properties.
#ifndef vtkMetaballs_h
#define vtkMetaballs_h

#include "TrocarContourAdaptersModule.h"

#include <vtkImageAlgorithm.h>

#include <memory>

class TROCARCONTOURADAPTERS_EXPORT vtkMetaballs : public vtkImageAlgorithm
{
public:
    static vtkMetaballs *New();
    vtkTypeMacro(vtkMetaballs, vtkImageAlgorithm);

    vtkSetVector2Macro(Dimensions, int);
    vtkSetMacro(NumberOfBalls, int);
    vtkSetMacro(Radius, double);
    vtkSetMacro(Seed, int);

protected:
    vtkMetaballs();
    ~vtkMetaballs() override;

    int RequestInformation(vtkInformation *request, vtkInformationVector **inputs,
                           vtkInformationVector *outputs) override;
    int RequestData(vtkInformation *request, vtkInformationVector **inputs,
                    vtkInformationVector *outputs) override;

private:
    struct Internals;
    std::unique_ptr<Internals> Internal;

    int Dimensions[2] = {256, 256}, NumberOfBalls = 12, Seed = 1;
    double Radius = 0.07;
};

#endif
