#include "ScanFormats.h"

#include "BlockScan.h"
#include "NiftiScan.h"

#include <vtksys/SystemTools.hxx>

namespace trocar
{
std::unique_ptr<Scan> newScanByExtension(const std::string &path)
{
    std::string name = vtksys::SystemTools::LowerCase(path);
    auto is = [&](const char *end) { return vtksys::SystemTools::StringEndsWith(name, end); };
    return is(".nii") || is(".nii.gz") || !findPairHeader(path).empty() ? newNiftiScan()
           : is(".nrrd") || is(".nhdr")                                 ? newNrrdScan()
           : is(".mha") || is(".mhd")                                   ? newMetaScan()
                                                                        : nullptr;
}
} // namespace trocar
