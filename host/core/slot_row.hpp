// One vertex's weights, as a list that can be edited.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "sinew/weights.hpp"

namespace sinew {

/// Weights and their joints, each joint once. Some weight is above 0.
using SlotRow = std::vector<std::pair<float, std::uint16_t>>;

/// Writes the strongest of `row`, scaled to sum to 1, to the slots from `first` on.
inline void store_row(SlotRow& row, std::size_t first, Weights& weights) {
    std::ranges::stable_sort(row, {}, [](const auto& entry) { return -entry.first; });
    row.resize(weights.influences);
    float total = 0;
    for (const auto& [weight, joint] : row) total += weight;
    for (std::size_t k = 0; k < row.size(); ++k) {
        weights.values[first + k] = row[k].first / total;
        weights.joints[first + k] = row[k].first > 0 ? row[k].second : 0;
    }
}

}  // namespace sinew
