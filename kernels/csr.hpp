#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace sinew {

/// Compressed sparse rows: many short lists in one array.
template <typename Item>
class Csr {
public:
    Csr() = default;

    /// `starts` has an entry for each row and one more.
    Csr(std::vector<std::uint32_t> starts, std::vector<Item> items)
        : starts_(std::move(starts)), items_(std::move(items)) {}

    /// Calls `fill(add)` twice, to count and then to store. Both passes must make the same calls of `add(row, item)`.
    template <typename Fill>
    Csr(std::size_t count, const Fill& fill) : starts_(count + 2, 0) {
        fill([this](std::size_t row, const Item&) { ++starts_[row + 2]; });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        items_.resize(starts_.back());
        fill([this](std::size_t row, const Item& item) { items_[starts_[row + 1]++] = item; });
        starts_.pop_back();
    }

    [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }

    /// All rows, concatenated.
    [[nodiscard]] std::span<const Item> items() const { return items_; }

    /// Reading a row takes two dependent loads. Prefetch the offset first, and the items later.
    void prefetch_offset(std::size_t row) const { __builtin_prefetch(&starts_[row]); }
    void prefetch_items(std::size_t row) const { __builtin_prefetch(items_.data() + starts_[row]); }

    std::span<const Item> operator[](std::size_t row) const {
        return {items_.data() + starts_[row], items_.data() + starts_[row + 1]};
    }
    std::span<Item> operator[](std::size_t row) {
        return {items_.data() + starts_[row], items_.data() + starts_[row + 1]};
    }

private:
    std::vector<std::uint32_t> starts_{0};
    std::vector<Item> items_;
};

/// For each label below `label_count`, the indices that have it, ascending.
inline Csr<std::uint32_t> indices_by_label(std::span<const std::uint32_t> labels, std::size_t label_count) {
    return {label_count, [&](const auto& add) {
                for (std::uint32_t index = 0; index < labels.size(); ++index) add(labels[index], index);
            }};
}

}  // namespace sinew
