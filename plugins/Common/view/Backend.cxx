#include "Common/view/Backend.h"

#include "Common/mpi/Ranks.h"
#include "Common/pipeline/Arrays.h"
#include "cuda/gpu.h"

#include <vtkOutputWindow.h>

#include <map>
#include <set>
#include <string>

namespace trocar
{
namespace
{
void warnOnce(const trc_error &cause)
{
    static std::set<std::string> reported;
    if (reported.insert(cause.message).second)
        vtkOutputWindowDisplayWarningText(
            ("Trocar draws on the CPU instead of the GPU. " + std::string(cause.message) + "\n")
                .c_str());
}

bool runSelfTest(GpuFallback::SelfTest selfTest)
{
    // A machine without a GPU is not faulty, so it gets no warning.
    if (trc_gpu_find(nullptr, nullptr) != TRC_OK)
        return false;
    trc_error error;
    bool passed = selfTest(&error) == TRC_OK;
    if (!passed)
        warnOnce(error);
    return passed;
}

bool hasPassed(GpuFallback::SelfTest selfTest)
{
    static std::map<GpuFallback::SelfTest, bool> results;
    auto [result, isNew] = results.try_emplace(selfTest);
    if (isNew)
        result->second = runSelfTest(selfTest);
    return result->second;
}

// Spreads the ranks of a machine over its GPUs. Only the first call has an effect.
void chooseDevice()
{
    [[maybe_unused]] static const bool chosen = (trc_gpu_choose(localRank()), true);
}
} // namespace

bool GpuFallback::begin(Backend wanted)
{
    this->allowed = wanted == Backend::Auto;
    // A user who chooses another backend and then Auto again gets another try.
    if (!this->allowed)
        this->reset();
    if (wanted != Backend::CPU)
        chooseDevice();
    this->onGpu =
        this->allowed ? !this->failed && hasPassed(this->selfTest) : wanted == Backend::CUDA;
    return this->onGpu;
}

void GpuFallback::finish(const trc_error *gpuFailure)
{
    if (!gpuFailure)
        return;
    this->failed = true;
    this->onGpu = false;
    warnOnce(*gpuFailure);
}

void addBackend(vtkDataObject *output, Backend used, trc_ranks *ranks)
{
    addField(output, "Backend", trc_ranks_any(ranks, used == Backend::CUDA) ? "CUDA" : "CPU");
}
} // namespace trocar
