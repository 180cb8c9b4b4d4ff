// Reads an NFF scene as polygonal data. NFFReader.xml describes the properties.
#ifndef vtkNFFReader_h
#define vtkNFFReader_h

#include "TrocarRayTraceAdaptersModule.h"

#include <vtkPolyDataAlgorithm.h>

#include <memory>
#include <string>

class TROCARRAYTRACEADAPTERS_EXPORT vtkNFFReader : public vtkPolyDataAlgorithm
{
public:
    static vtkNFFReader *New();
    vtkTypeMacro(vtkNFFReader, vtkPolyDataAlgorithm);

    vtkSetStdStringFromCharMacro(FileName);

    // Returns the file's camera as of the last update: position, focal point, view up and view
    // angle.
    vtkGetVectorMacro(SceneCamera, double, 10);

protected:
    vtkNFFReader();
    ~vtkNFFReader() override;

    int RequestInformation(vtkInformation *request, vtkInformationVector **inputs,
                           vtkInformationVector *outputs) override;
    int RequestData(vtkInformation *request, vtkInformationVector **inputs,
                    vtkInformationVector *outputs) override;

private:
    struct Internals;
    std::unique_ptr<Internals> Internal;

    std::string FileName;
    double SceneCamera[10] = {};
};

#endif
