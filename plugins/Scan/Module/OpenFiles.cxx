#include "OpenFiles.h"

#include "vtkScanReader.h"

#include <filesystem>
#include <set>
#include <vector>

namespace trocar
{
trc_status refuseOwnSource(vtkAlgorithm *writer, const std::string &path, trc_error *error)
{
    std::set<vtkAlgorithm *> seen;
    for (std::vector<vtkAlgorithm *> left = {writer}; !left.empty();) {
        vtkAlgorithm *each = left.back();
        left.pop_back();
        if (!each || !seen.insert(each).second)
            continue;
        std::error_code ignored;
        if (auto *reader = vtkScanReader::SafeDownCast(each);
            reader && std::filesystem::equivalent(reader->GetFileName(), path, ignored))
            return trc_fail(error, TRC_INVALID,
                            "That is the file which the scan is read from. Choose another name.");
        for (int port = 0; port < each->GetNumberOfInputPorts(); port++)
            for (int i = 0; i < each->GetNumberOfInputConnections(port); i++)
                left.push_back(each->GetInputAlgorithm(port, i));
    }
    return TRC_OK;
}
} // namespace trocar
