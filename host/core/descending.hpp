#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "kernels/csr.hpp"

namespace sinew {

/// The items from the greatest `float` key to the least, with ties in their own order. Buckets over the keys'
/// range come first, which is several times faster than comparisons alone for keys that spread over it.
template <typename Item, typename Key>
std::vector<Item> descending(const std::vector<Item>& items, const Key& key) {
    if (items.empty()) return {};
    const auto [least, greatest] = std::ranges::minmax(items, {}, key);
    const double top = std::invoke(key, greatest), range = top - std::invoke(key, least);
    const double count = static_cast<double>(items.size()), per_key = range > 0 ? count / range : 0;
    Csr<Item> buckets(items.size() + 1, [&](const auto& add) {
        for (const Item& item : items) {
            const double place = (top - std::invoke(key, item)) * per_key;
            add(place > 0 ? static_cast<std::size_t>(std::min(place, count)) : 0, item);
        }
    });
    for (std::size_t bucket = 0; bucket < buckets.size(); ++bucket) {
        if (!std::ranges::is_sorted(buckets[bucket], std::greater{}, key))
            std::ranges::stable_sort(buckets[bucket], std::greater{}, key);
    }
    return {buckets.items().begin(), buckets.items().end()};
}

}  // namespace sinew
