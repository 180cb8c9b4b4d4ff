#include "ScanFormats.h"

#include "BlockScan.h"
#include "DicomFolder.h"
#include "NiftiScan.h"

#include <vtksys/SystemTools.hxx>

#include <algorithm>
#include <filesystem>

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

bool looksLikeScan(const std::string &path)
{
    std::error_code ignored;
    if (std::filesystem::is_regular_file(path, ignored))
        return newScanByExtension(path) || hasDicomMagic(path);
    std::vector<std::string> files;
    return std::filesystem::is_directory(path, ignored) &&
           listDicomFiles(path, &files, nullptr) == TRC_OK &&
           std::any_of(files.begin(), files.end(), hasDicomMagic);
}
} // namespace trocar
