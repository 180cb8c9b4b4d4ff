// Saves a scan, labels or outlines, in the format that the file's name asks for. Writers.xml
// describes the properties.
#ifndef vtkScanWriter_h
#define vtkScanWriter_h

#include "TrocarScanAdaptersModule.h"

#include <vtkWriter.h>

#include <string>

class TROCARSCANADAPTERS_EXPORT vtkScanWriter : public vtkWriter
{
public:
    static vtkScanWriter *New();
    vtkTypeMacro(vtkScanWriter, vtkWriter);

    vtkSetStdStringFromCharMacro(FileName);

protected:
    vtkScanWriter() = default;

    int FillInputPortInformation(int port, vtkInformation *info) override;
    vtkTypeBool ProcessRequest(vtkInformation *request, vtkInformationVector **inputs,
                               vtkInformationVector *outputs) override;
    void WriteData() override;

private:
    std::string FileName;
};

#endif
