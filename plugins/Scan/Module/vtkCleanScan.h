// Replaces the table in a CT scan with air, and labels its tissues. CleanScan.xml describes the
// properties.
#ifndef vtkCleanScan_h
#define vtkCleanScan_h

#include "TrocarScanAdaptersModule.h"

#include <vtkImageAlgorithm.h>

#include <memory>

class TROCARSCANADAPTERS_EXPORT vtkCleanScan : public vtkImageAlgorithm
{
public:
    static vtkCleanScan *New();
    vtkTypeMacro(vtkCleanScan, vtkImageAlgorithm);

    vtkSetMacro(RemoveTable, bool);
    vtkSetMacro(LabelTissues, bool);

protected:
    vtkCleanScan();
    ~vtkCleanScan() override;

    int FillInputPortInformation(int port, vtkInformation *info) override;
    int RequestInformation(vtkInformation *request, vtkInformationVector **inputs,
                           vtkInformationVector *outputs) override;
    int RequestUpdateExtent(vtkInformation *request, vtkInformationVector **inputs,
                            vtkInformationVector *outputs) override;
    int RequestData(vtkInformation *request, vtkInformationVector **inputs,
                    vtkInformationVector *outputs) override;

private:
    struct Internals;
    std::unique_ptr<Internals> Internal;

    bool RemoveTable = true, LabelTissues = false;
};

#endif
