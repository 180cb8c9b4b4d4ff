#include "OverwriteGuard.h"

#include "Common/pipeline/Requests.h"
#include "vtkScanReader.h"

#include <vtkFileSeriesReader.h>
#include <vtkImageReader2.h>

#include <filesystem>

namespace trocar
{
namespace
{
const char *fileReadBy(vtkAlgorithm *algorithm)
{
    if (auto *series = vtkFileSeriesReader::SafeDownCast(algorithm))
        return series->GetCurrentFileName();
    if (auto *stock = vtkImageReader2::SafeDownCast(algorithm))
        return stock->GetFileName();
    return nullptr;
}
} // namespace

// A file that one of ParaView's own readers has open is protected only if ChainMail or CleanScan is
// in the pipeline. Other pipelines behave as they do without Trocar.
trc_status checkNotSourceFile(vtkAlgorithm *writer, const std::string &path, trc_error *error)
{
    bool operated = findUpstream(writer, [](vtkAlgorithm *each) {
        return each->IsA("vtkChainMail") || each->IsA("vtkCleanScan");
    });
    auto readsIt = [&](vtkAlgorithm *each) {
        std::error_code ignored;
        if (auto *reader = vtkScanReader::SafeDownCast(each))
            return std::filesystem::equivalent(reader->GetFileName(), path, ignored);
        const char *file = operated ? fileReadBy(each) : nullptr;
        return file && std::filesystem::equivalent(file, path, ignored);
    };
    if (findUpstream(writer, readsIt))
        return trc_fail(error, TRC_INVALID,
                        "That is the file which the scan is read from. Choose another name.");
    return TRC_OK;
}
} // namespace trocar
