#include "OpenFiles.h"

#include "Common/Algorithms.h"
#include "vtkScanReader.h"

#include <filesystem>

namespace trocar
{
trc_status refuseOwnSource(vtkAlgorithm *writer, const std::string &path, trc_error *error)
{
    auto readsIt = [&](vtkAlgorithm *each) {
        std::error_code ignored;
        auto *reader = vtkScanReader::SafeDownCast(each);
        return reader && std::filesystem::equivalent(reader->GetFileName(), path, ignored);
    };
    if (findUpstream(writer, readsIt))
        return trc_fail(error, TRC_INVALID,
                        "That is the file which the scan is read from. Choose another name.");
    return TRC_OK;
}
} // namespace trocar
