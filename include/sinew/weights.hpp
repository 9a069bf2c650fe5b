#pragma once

#include <cstdint>
#include <vector>

namespace sinew {

inline constexpr int max_influences = 8;

/// Skin weights: `influences` slots a vertex, strongest first, summing to 1. An unused slot holds joint 0 and weight 0.
struct Weights {
    int influences = 0;
    std::vector<std::uint16_t> joints;  ///< vertices × influences
    std::vector<float> values;          ///< vertices × influences
};

}  // namespace sinew
