// The filter MarchingSquares; VTK already has a vtkMarchingSquares. MarchingSquares.xml describes
// the properties.
#ifndef vtkSliceContours_h
#define vtkSliceContours_h

#include "TrocarContourAdaptersModule.h"

#include <vtkPolyDataAlgorithm.h>

#include <memory>
#include <vector>

class TROCARCONTOURADAPTERS_EXPORT vtkSliceContours : public vtkPolyDataAlgorithm
{
public:
    static vtkSliceContours *New();
    vtkTypeMacro(vtkSliceContours, vtkPolyDataAlgorithm);

    void AddValue(double value);
    void ClearValues();
    vtkSetMacro(Component, int);
    vtkSetMacro(Mode, int);
    vtkSetMacro(BackgroundLabel, double);
    vtkSetMacro(SliceAxis, int);
    vtkSetVector3Macro(Slices, int);
    vtkSetVector3Macro(SeedPoint, double);
    vtkSetVector2Macro(Window, double);
    vtkSetMacro(Tolerance, double);
    vtkSetMacro(JoinLines, bool);
    vtkSetMacro(MergeCells, bool);
    vtkSetMacro(Measure, bool);

protected:
    vtkSliceContours();
    ~vtkSliceContours() override;

    int FillInputPortInformation(int port, vtkInformation *info) override;
    int FillOutputPortInformation(int port, vtkInformation *info) override;
    int RequestUpdateExtent(vtkInformation *request, vtkInformationVector **inputs,
                            vtkInformationVector *outputs) override;
    int RequestData(vtkInformation *request, vtkInformationVector **inputs,
                    vtkInformationVector *outputs) override;

private:
    struct Internals;
    std::unique_ptr<Internals> Internal;

    std::vector<double> Values;
    int Component = -1, Mode = 0, SliceAxis = 2, Slices[3] = {0, -1, 1};
    double BackgroundLabel = 0, SeedPoint[3] = {}, Window[2] = {}, Tolerance = 0.25;
    bool JoinLines = true, MergeCells = true, Measure = true;
};

#endif
