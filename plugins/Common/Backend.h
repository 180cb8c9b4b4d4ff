// Where a picture is drawn.
#ifndef TROCAR_COMMON_BACKEND_H
#define TROCAR_COMMON_BACKEND_H

#include "Common/Algorithms.h"

namespace trocar
{
enum class Backend { Auto, CPU, CUDA };

// Collective. Says CUDA if that ran on any rank.
inline void addBackend(vtkDataObject *output, Backend ran, trc_ranks *ranks)
{
    addField(output, "Backend", trc_ranks_any(ranks, ran == Backend::CUDA) ? "CUDA" : "CPU");
}
} // namespace trocar
#endif
