#include "Common/pipeline/BufferPool.h"

#include "base/buffer.h"
#include "base/volume.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <new>

namespace trocar
{
struct BufferPool::FreeList {
    std::mutex mutex;
    std::vector<trc_buffer> buffers;

    FreeList() = default;
    FreeList(const FreeList &) = delete;
    FreeList &operator=(const FreeList &) = delete;
    ~FreeList() { this->clear(); }

    void clear()
    {
        std::lock_guard lock(this->mutex);
        for (trc_buffer &buffer : this->buffers)
            trc_buffer_free(&buffer);
        this->buffers.clear();
    }

    // Removes and returns the best fit for `bytes`, or an empty buffer if none is between one and
    // three times as large.
    trc_buffer take(size_t bytes)
    {
        std::lock_guard lock(this->mutex);
        // The difference wraps around for a buffer that is too small, which rules it out.
        auto waste = [bytes](const trc_buffer &buffer) { return buffer.capacity - bytes; };
        auto best = std::min_element(this->buffers.begin(), this->buffers.end(),
                                     [&](auto &a, auto &b) { return waste(a) < waste(b); });
        if (best == this->buffers.end() || waste(*best) > 2 * bytes)
            return {};
        trc_buffer taken = *best;
        this->buffers.erase(best);
        return taken;
    }
};

namespace
{
// Lies just before an array's values, because VTK's free function gets only their address.
struct alignas(64) Header {
    trc_buffer allocation;
    std::weak_ptr<BufferPool::FreeList> freeList; // empty for a buffer of a set
    std::atomic<int> references;
};

Header *headerOf(void *buffer)
{
    return static_cast<Header *>(buffer) - 1;
}

void release(void *buffer)
{
    Header *header = headerOf(buffer);
    if (--header->references > 0)
        return;
    trc_buffer allocation = header->allocation;
    std::shared_ptr<BufferPool::FreeList> freeList = header->freeList.lock();
    header->~Header();
    if (!freeList) {
        trc_buffer_free(&allocation);
        return;
    }
    std::lock_guard lock(freeList->mutex);
    freeList->buffers.push_back(allocation);
}

// Returns whether the set itself holds the only reference to each of its buffers.
bool isUnused(const BufferPool::Set &set)
{
    return std::all_of(set.buffers.begin(), set.buffers.end(),
                       [](const auto &buffer) { return headerOf(buffer.get())->references == 1; });
}
} // namespace

BufferPool::BufferPool() : freeList(std::make_shared<FreeList>()) {}

vtkSmartPointer<vtkDataArray> BufferPool::newArray(const char *name, int type, int components,
                                                   vtkIdType tuples)
{
    auto array = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(type));
    size_t bytes = sizeof(Header) + size_t{1} * tuples * components * array->GetDataTypeSize();
    trc_buffer allocation = this->freeList->take(bytes);
    // A new buffer gets an eighth to spare, because the next output is often a little larger.
    if (!allocation.data &&
        trc_buffer_reserve(&allocation, 1, bytes + bytes / 8, "", nullptr) != TRC_OK)
        return nullptr;
    array->SetName(name);
    array->SetNumberOfComponents(components);
    attach(new (allocation.data) Header{allocation, this->freeList, {0}} + 1, array, tuples);
    return array;
}

void BufferPool::trim()
{
    this->freeList->clear();
}

trc_status BufferPool::takeSet(const std::vector<size_t> &sizes, Set **set, trc_error *error)
{
    // A view holds the last output while the next is made, and its renderer may hold an older one.
    constexpr size_t maxSets = 3;
    auto reusable = std::find_if(this->sets.rbegin(), this->sets.rend(), isUnused);
    if (reusable != this->sets.rend()) {
        std::rotate(reusable.base() - 1, reusable.base(), this->sets.end());
    } else {
        constexpr int side = TRC_MAX_VOLUME_SIDE + 1;
        Set created = {{}, {{0, 0, 0}, {side, side, side}}};
        for (size_t size : sizes) {
            trc_buffer allocation = {};
            TRC_TRY(trc_buffer_reserve(&allocation, 1, sizeof(Header) + size, "the output", error));
            created.buffers.emplace_back(new (allocation.data) Header{allocation, {}, {1}} + 1,
                                         release);
        }
        if (this->sets.size() == maxSets)
            this->sets.erase(this->sets.begin());
        this->sets.push_back(std::move(created));
    }
    *set = &this->sets.back();
    return TRC_OK;
}

void BufferPool::attach(void *buffer, vtkDataArray *array, vtkIdType tuples)
{
    array->SetVoidArray(buffer, tuples * array->GetNumberOfComponents(), 0,
                        vtkAbstractArray::VTK_DATA_ARRAY_USER_DEFINED);
    array->SetArrayFreeFunction(release);
    headerOf(buffer)->references++;
}
} // namespace trocar
