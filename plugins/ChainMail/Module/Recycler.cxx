#include "Recycler.h"

#include "Common/RangedArray.h"
#include "base/buffer.h"

#include <algorithm>
#include <atomic>
#include <new>

namespace trocar
{
namespace
{
// Comes just before a block, as VTK's callback gets nothing but the block's address.
struct alignas(64) Header {
    trc_buffer buffer;
    std::atomic<int> holders{1};
};

Header *headerOf(void *block)
{
    return static_cast<Header *>(block) - 1;
}

void letGo(void *block)
{
    trc_buffer buffer = headerOf(block)->buffer;
    if (--headerOf(block)->holders == 0)
        trc_buffer_free(&buffer);
}

bool isFree(const Recycler::Set &set)
{
    return std::all_of(set.blocks.begin(), set.blocks.end(),
                       [](const auto &block) { return headerOf(block.get())->holders == 1; });
}
} // namespace

trc_status Recycler::take(const std::vector<size_t> &sizes, Set **set, trc_error *error)
{
    // A view holds the last output while the next is made, and its renderer may hold an older one.
    constexpr size_t mostSets = 3;
    auto reusable = std::find_if(this->sets.rbegin(), this->sets.rend(), isFree);
    if (reusable != this->sets.rend()) {
        std::rotate(reusable.base() - 1, reusable.base(), this->sets.end());
    } else {
        constexpr int side = TRC_MAX_VOLUME_SIDE + 1;
        Set made = {{}, {{0, 0, 0}, {side, side, side}}};
        for (size_t size : sizes) {
            trc_buffer buffer = {};
            TRC_TRY(trc_buffer_reserve(&buffer, 1, sizeof(Header) + size, "the output", error));
            made.blocks.emplace_back(new (buffer.data) Header{buffer} + 1, letGo);
        }
        if (this->sets.size() == mostSets)
            this->sets.erase(this->sets.begin());
        this->sets.push_back(std::move(made));
    }
    *set = &this->sets.back();
    return TRC_OK;
}

vtkSmartPointer<vtkDataArray> Recycler::lend(void *block, int type, const trc_volume &shape,
                                             trc_box telling)
{
    vtkSmartPointer<vtkDataArray> array = newRangedArray(type, shape, telling);
    array->SetVoidArray(block,
                        static_cast<vtkIdType>(trc_box_count(trc_box_of_size(shape.size))) *
                            shape.components,
                        0, vtkAbstractArray::VTK_DATA_ARRAY_USER_DEFINED);
    array->SetArrayFreeFunction(letGo);
    headerOf(block)->holders++;
    return array;
}
} // namespace trocar
