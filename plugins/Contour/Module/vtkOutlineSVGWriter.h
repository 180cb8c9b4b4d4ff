// Writes the outlines of flat lines or polygons as SVG.
#ifndef vtkOutlineSVGWriter_h
#define vtkOutlineSVGWriter_h

#include "TrocarContourAdaptersModule.h"

#include <vtkWriter.h>

#include <string>

class TROCARCONTOURADAPTERS_EXPORT vtkOutlineSVGWriter : public vtkWriter
{
public:
    static vtkOutlineSVGWriter *New();
    vtkTypeMacro(vtkOutlineSVGWriter, vtkWriter);

    vtkSetStdStringFromCharMacro(FileName);

protected:
    int FillInputPortInformation(int port, vtkInformation *info) override;
    void WriteData() override;

private:
    std::string FileName;
};

#endif
