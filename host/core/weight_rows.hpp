// Weights with no limit on the joints of a vertex, as other tools make them and as mixing leaves them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sinew/geometry.hpp"
#include "sinew/weights.hpp"

namespace sinew {

struct JointWeight {
    std::uint32_t joint = 0;
    float weight = 0;
};

/// One vertex's weights: each above zero, by ascending joint.
using ShareRow = std::vector<JointWeight>;
using WeightRows = std::vector<ShareRow>;

/// Adds to the joint's weight. A weight of zero is left out.
void add_weight(ShareRow& row, std::uint32_t joint, float weight);

WeightRows unpack_rows(const Weights& weights);

/// The weights at the point of a triangle that has these shares of its corners.
ShareRow interpolate_rows(std::span<const ShareRow> rows, Triangle triangle, Vec3 shares);

/// The sum of the differences, from 0 to 2.
float row_distance(const ShareRow& a, const ShareRow& b);

/// Keeps the strongest joints of each row, which has at least one. A weight fades out as it nears the strongest that
/// is left out, so there is no step. Unlike `Backend::strongest`, this leaves the rest of an artist's weights alone.
Weights pack_rows(std::span<const ShareRow> rows, int influences);

}  // namespace sinew
