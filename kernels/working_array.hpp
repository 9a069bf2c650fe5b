// Working memory for the CPU kernels.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>

namespace sinew::cpu {

/// An array that starts unwritten and is aligned for any vector. A large one asks for huge pages, because taking a
/// fault for every 4 kB can cost more than the kernel that fills it.
template <typename Value>
class WorkingArray {
public:
    explicit WorkingArray(std::size_t count) : alignment_(count * sizeof(Value) >= huge_page ? huge_page : cache_line) {
        const std::size_t bytes = (count * sizeof(Value) + alignment_ - 1) / alignment_ * alignment_;
        data_ = static_cast<Value*>(::operator new(bytes, std::align_val_t{alignment_}));
#ifdef MADV_HUGEPAGE
        if (alignment_ == huge_page) madvise(data_, bytes, MADV_HUGEPAGE);  // A refusal only costs time.
#endif
    }
    ~WorkingArray() { ::operator delete(data_, std::align_val_t{alignment_}); }
    WorkingArray(const WorkingArray&) = delete;
    WorkingArray& operator=(const WorkingArray&) = delete;

    [[nodiscard]] Value* data() const { return data_; }

private:
    static constexpr std::size_t cache_line = 64, huge_page = std::size_t{2} << 20;

    std::size_t alignment_;
    Value* data_;
};

}  // namespace sinew::cpu
