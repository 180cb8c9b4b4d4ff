// Opens a scan in patient coordinates. ScanReader.xml describes the properties.
#ifndef vtkScanReader_h
#define vtkScanReader_h

#include "TrocarScanAdaptersModule.h"

#include <vtkImageAlgorithm.h>

#include <memory>
#include <string>

class vtkStringArray;
namespace trocar
{
class Scan;
}

class TROCARSCANADAPTERS_EXPORT vtkScanReader : public vtkImageAlgorithm
{
public:
    static vtkScanReader *New();
    vtkTypeMacro(vtkScanReader, vtkImageAlgorithm);

    static int CanReadFile(const char *path);

    vtkSetStdStringFromCharMacro(FileName);
    vtkSetStdStringFromCharMacro(Series);
    vtkSetStdStringFromCharMacro(LabelTable);
    vtkSetMacro(Modality, int);
    vtkSetMacro(ConvertToSUV, bool);
    vtkStringArray *GetSeriesNames();
    vtkGetCharFromStdStringMacro(FileName);

#ifndef __VTK_WRAP__
    // Returns the reader that `algorithm` is, or that feeds it through first inputs. It may be
    // null.
    static vtkScanReader *Behind(vtkAlgorithm *algorithm);
    // Returns null unless an image is open.
    [[nodiscard]] const trocar::Scan *GetScan() const;
    // Returns a hash of DICOM's Frame of Reference UID, or 0 if there is none.
    [[nodiscard]] uint64_t GetFrameOfReference() const;
#endif

protected:
    vtkScanReader();
    ~vtkScanReader() override;

    int FillOutputPortInformation(int port, vtkInformation *info) override;
    vtkTypeBool ProcessRequest(vtkInformation *request, vtkInformationVector **inputs,
                               vtkInformationVector *outputs) override;
    int RequestInformation(vtkInformation *request, vtkInformationVector **inputs,
                           vtkInformationVector *outputs) override;
    int RequestData(vtkInformation *request, vtkInformationVector **inputs,
                    vtkInformationVector *outputs) override;

private:
    struct Internals;
    std::unique_ptr<Internals> Internal;

    std::string FileName, Series = "Auto", LabelTable;
    int Modality = 0;
    bool ConvertToSUV = true;
};

#endif
