// Opens a scan in patient coordinates. ScanReader.xml describes the properties.
#ifndef vtkScanReader_h
#define vtkScanReader_h

#include "TrocarScanAdaptersModule.h"

#include <vtkImageAlgorithm.h>

#include <memory>
#include <string>

class vtkStringArray;

class TROCARSCANADAPTERS_EXPORT vtkScanReader : public vtkImageAlgorithm
{
public:
    static vtkScanReader *New();
    vtkTypeMacro(vtkScanReader, vtkImageAlgorithm);

    static int CanReadFile(const char *path);

    vtkSetStdStringFromCharMacro(FileName);
    vtkSetStdStringFromCharMacro(Series);
    vtkSetMacro(Modality, int);
    vtkStringArray *GetSeriesNames();
    vtkGetCharFromStdStringMacro(FileName);

protected:
    vtkScanReader();
    ~vtkScanReader() override;

    int RequestInformation(vtkInformation *request, vtkInformationVector **inputs,
                           vtkInformationVector *outputs) override;
    int RequestData(vtkInformation *request, vtkInformationVector **inputs,
                    vtkInformationVector *outputs) override;

private:
    struct Internals;
    std::unique_ptr<Internals> Internal;

    std::string FileName, Series = "Auto";
    int Modality = 0;
};

#endif
