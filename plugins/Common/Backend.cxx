#include "Common/Backend.h"

#include "Common/Ranks.h"
#include "cuda/gpu.h"

#include <vtkOutputWindow.h>

#include <map>
#include <set>
#include <string>

namespace trocar
{
namespace
{
bool passes(GpuSelfTest selfTest)
{
    // Having no GPU is no fault, and gets no warning.
    if (trc_gpu_find(nullptr, nullptr) != TRC_OK)
        return false;
    trc_error error;
    bool passed = selfTest(&error) == TRC_OK;
    if (!passed)
        reportGpuFallback(error);
    return passed;
}
} // namespace

bool triesGpu(Backend wanted, GpuSelfTest selfTest)
{
    if (wanted == Backend::CPU)
        return false;
    [[maybe_unused]] static const bool chosen = (trc_gpu_choose(numberOnMachine()), true);
    if (wanted == Backend::CUDA)
        return true;
    static std::map<GpuSelfTest, bool> results;
    auto [result, isNew] = results.try_emplace(selfTest);
    if (isNew)
        result->second = passes(selfTest);
    return result->second;
}

void reportGpuFallback(const trc_error &cause)
{
    static std::set<std::string> reported;
    if (reported.insert(cause.message).second)
        vtkOutputWindowDisplayWarningText(
            ("Trocar draws on the CPU instead of the GPU. " + std::string(cause.message) + "\n")
                .c_str());
}
} // namespace trocar
