// Chooses between the CPU and the GPU for a renderer, and falls back to the CPU if the GPU fails.
#ifndef TROCAR_COMMON_VIEW_BACKEND_H
#define TROCAR_COMMON_VIEW_BACKEND_H

#include "base/ranks.h"

class vtkDataObject;

namespace trocar
{
// The values of the Backend property; see BackendDomain.xml.
enum class Backend { Auto, CPU, CUDA };

// The fallback policy of every renderer. CUDA always uses the GPU, and its failures are errors.
// Auto uses the GPU if that passes a self-test. If the GPU then fails, the CPU draws the picture,
// the user is warned, and the CPU draws all later pictures of the same data.
//
// A renderer calls begin() before each picture and finish() after each one that succeeds.
class GpuFallback
{
public:
    // One of the functions in cuda/self_test.h. Each runs at most once in a process.
    using SelfTest = trc_status (*)(trc_error *);

    explicit GpuFallback(SelfTest selfTest) : selfTest(selfTest) {}

    // Returns whether to try the GPU for the next picture.
    bool begin(Backend wanted);

    // Returns whether the CPU has to draw that picture if the GPU fails.
    [[nodiscard]] bool isAllowed() const { return this->allowed; }

    // `gpuFailure` is the reason why the CPU had to take over, or null if it did not.
    void finish(const trc_error *gpuFailure);

    // Returns the backend that drew the last picture.
    [[nodiscard]] Backend used() const { return this->onGpu ? Backend::CUDA : Backend::CPU; }

    // Lets Auto try the GPU again. Call it when the data has been replaced.
    void reset() { this->failed = false; }

private:
    SelfTest selfTest;
    bool allowed = false, onGpu = false, failed = false;
};

// Collective. Adds the field array Backend, which says CUDA if any rank used the GPU.
void addBackend(vtkDataObject *output, Backend used, trc_ranks *ranks);
} // namespace trocar
#endif
