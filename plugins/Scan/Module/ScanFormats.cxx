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
    if (is(".nii") || is(".nii.gz") || !findPairHeader(path).empty())
        return newNiftiScan();
    if (is(".nrrd") || is(".nhdr"))
        return newNrrdScan();
    if (is(".mha") || is(".mhd"))
        return newMetaScan();
    return nullptr;
}
} // namespace trocar
