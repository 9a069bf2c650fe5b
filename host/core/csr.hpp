#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace sinew {

/// Many short lists in one array.
template <typename Item>
class Csr {
public:
    Csr() = default;

    /// Calls `fill(add)` twice, to count and then to store. It must call `add(list, item)` alike both times.
    template <typename Fill>
    Csr(std::size_t count, const Fill& fill) : starts_(count + 2, 0) {
        fill([this](std::size_t list, const Item&) { ++starts_[list + 2]; });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        items_.resize(starts_.back());
        fill([this](std::size_t list, const Item& item) { items_[starts_[list + 1]++] = item; });
        starts_.pop_back();
    }

    [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }

    /// Every list, end to end.
    [[nodiscard]] std::span<const Item> items() const { return items_; }

    /// Reading a list is two trips to memory. Each of these starts one early, and the second needs the first.
    void prefetch_place(std::size_t list) const { __builtin_prefetch(&starts_[list]); }
    void prefetch_items(std::size_t list) const { __builtin_prefetch(items_.data() + starts_[list]); }

    std::span<const Item> operator[](std::size_t list) const {
        return {items_.data() + starts_[list], items_.data() + starts_[list + 1]};
    }
    std::span<Item> operator[](std::size_t list) {
        return {items_.data() + starts_[list], items_.data() + starts_[list + 1]};
    }

private:
    std::vector<std::uint32_t> starts_{0};
    std::vector<Item> items_;
};

}  // namespace sinew
