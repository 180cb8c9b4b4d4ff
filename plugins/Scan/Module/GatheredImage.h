// Gathers one array of a filter's input on the root rank.
#ifndef TROCAR_SCAN_GATHERED_IMAGE_H
#define TROCAR_SCAN_GATHERED_IMAGE_H

#include "Common/mpi/DistributedImage.h"
#include "base/buffer.h"

namespace trocar
{
struct GatheredImage {
    GatheredImage() = default;
    GatheredImage(const GatheredImage &) = delete;
    GatheredImage &operator=(const GatheredImage &) = delete;
    ~GatheredImage() { trc_buffer_free(&this->memory); }

    // Collective. Takes the array that the user chose. With `preferLabels` it takes the array
    // Labels instead, if there is one.
    trc_status gather(vtkAlgorithm *filter, bool preferLabels, trc_ranks *ranks, trc_error *error);

    ArraySelection chosen;
    trc_volume whole{}; // only the root has its voxels

private:
    DistributedImage input;
    Volume own;
    trc_buffer memory{};
};
} // namespace trocar
#endif
