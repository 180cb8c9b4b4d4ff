// Keeps a core model for as long as its scan stays the same, and wraps what it makes.
#ifndef TROCAR_CHAINMAIL_DEFORMER_H
#define TROCAR_CHAINMAIL_DEFORMER_H

#include "Common/pipeline/BufferPool.h"
#include "Common/pipeline/Volume.h"
#include "base/buffer.h"
#include "chainmail/chainmail.h"

#include <vtkTimeStamp.h>

#include <set>
#include <string>

class vtkPolyData;

namespace trocar
{
class Deformer
{
public:
    // Arrays that are labels, and that are not, whatever their values suggest.
    std::set<std::string> labelArrays, smoothArrays;

    // These go in order, and all but the last are collective. A rank fetches the voxels in
    // `needed`.
    trc_status setScan(const ArraySelection &scan, trc_box needed, trc_error *error);
    trc_status solve(const trc_chainmail_setup &setup, trc_chainmail_solution *solution,
                     trc_error *error);
    // Fills `output` with the arrays of the scan, over its own extent.
    trc_status deform(const ArraySelection &scan, vtkImageData *output, trc_progress progress,
                      trc_error *error);
    trc_status writeLattice(const trc_chainmail_solution &solution, vtkImageData *output,
                            trc_error *error);

    trc_status writeMarkers(const trc_chainmail_setup &setup, vtkPolyData *output,
                            trc_error *error) const;
    [[nodiscard]] const trc_chainmail *model() const { return this->core.get(); }

    // After a failure, when the ranks may have got unequally far.
    void reset() { this->core.reset(); }

private:
    struct Array {
        Volume volume;
        vtkDataArray *original;
        bool labels;
        vtkTimeStamp baseline{};
        std::shared_ptr<trc_buffer> halo{};
    };

    trc_status addArray(const ArraySelection &selection, trc_box needed, trc_error *error);
    std::vector<trc_channel> describeChannels(vtkImageData *output,
                                              std::vector<size_t> *sizes) const;

    std::vector<Array> arrays; // the scan first
    ArraySelection source;
    trc_box held{};
    std::unique_ptr<trc_chainmail, void (*)(trc_chainmail *)> core{nullptr, trc_chainmail_destroy};

    BufferPool volumePool, latticePool;
    Extent extent{};
    int latticeVersion = 0;
};
} // namespace trocar
#endif
