#include "Common/Pool.h"

#include "base/buffer.h"

#include <algorithm>
#include <mutex>
#include <new>
#include <vector>

namespace trocar
{
struct Pool::Shelf {
    std::mutex mutex;
    std::vector<trc_buffer> buffers;

    Shelf() = default;
    Shelf(const Shelf &) = delete;
    Shelf &operator=(const Shelf &) = delete;
    ~Shelf() { this->clear(); }

    void clear()
    {
        std::lock_guard lock(this->mutex);
        for (trc_buffer &buffer : this->buffers)
            trc_buffer_free(&buffer);
        this->buffers.clear();
    }

    // The smallest that is large enough and not far too large, or none.
    trc_buffer take(size_t bytes)
    {
        std::lock_guard lock(this->mutex);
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
// Comes just before an array's numbers, as VTK's callback gets nothing but their address.
struct alignas(64) Label {
    trc_buffer buffer;
    std::weak_ptr<Pool::Shelf> home;
};

void giveBack(void *numbers)
{
    Label *label = static_cast<Label *>(numbers) - 1;
    trc_buffer buffer = label->buffer;
    std::shared_ptr<Pool::Shelf> shelf = label->home.lock();
    label->~Label();
    if (!shelf) {
        trc_buffer_free(&buffer);
        return;
    }
    std::lock_guard lock(shelf->mutex);
    shelf->buffers.push_back(buffer);
}
} // namespace

Pool::Pool() : shelf(std::make_shared<Shelf>()) {}

vtkSmartPointer<vtkDataArray> Pool::newArray(const char *name, int type, int components,
                                             vtkIdType tuples)
{
    auto array = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(type));
    size_t bytes = sizeof(Label) + size_t{1} * tuples * components * array->GetDataTypeSize();
    trc_buffer buffer = this->shelf->take(bytes);
    // With room to spare, as the next output is often a little larger.
    if (!buffer.data && trc_buffer_reserve(&buffer, 1, bytes + bytes / 8, "", nullptr) != TRC_OK)
        return nullptr;
    array->SetName(name);
    array->SetNumberOfComponents(components);
    array->SetVoidArray(new (buffer.data) Label{buffer, this->shelf} + 1, tuples * components, 0,
                        vtkAbstractArray::VTK_DATA_ARRAY_USER_DEFINED);
    array->SetArrayFreeFunction(giveBack);
    return array;
}

void Pool::trim()
{
    this->shelf->clear();
}
} // namespace trocar
