// Where a picture is drawn.
#ifndef TROCAR_COMMON_BACKEND_H
#define TROCAR_COMMON_BACKEND_H

#include "Common/Algorithms.h"

namespace trocar
{
enum class Backend { Auto, CPU, CUDA };

// One of those in cuda/self_test.h.
using GpuSelfTest = trc_status (*)(trc_error *);

// Whether to draw on the GPU. Auto does so only if `selfTest`, which runs once in a process,
// passes.
bool triesGpu(Backend wanted, GpuSelfTest selfTest);

// Warns that Auto has left a GPU for the CPU, once for each cause.
void reportGpuFallback(const trc_error &cause);

// Collective. Says CUDA if that ran on any rank.
inline void addBackend(vtkDataObject *output, Backend ran, trc_ranks *ranks)
{
    addField(output, "Backend", trc_ranks_any(ranks, ran == Backend::CUDA) ? "CUDA" : "CPU");
}
} // namespace trocar
#endif
