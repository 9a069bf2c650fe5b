#include "core/weight_rows.hpp"

#include <algorithm>
#include <cmath>

namespace sinew {

void add_weight(ShareRow& row, std::uint32_t joint, float weight) {
    if (weight == 0) return;
    auto place = std::ranges::lower_bound(row, joint, {}, &JointWeight::joint);
    if (place == row.end() || place->joint != joint) place = row.insert(place, {joint, 0});
    place->weight += weight;
}

WeightRows unpack_rows(const Weights& weights) {
    WeightRows rows(weights.values.size() / weights.influences);
    for (std::size_t slot = 0; slot < weights.values.size(); ++slot) {
        add_weight(rows[slot / weights.influences], weights.joints[slot], weights.values[slot]);
    }
    return rows;
}

ShareRow interpolate_rows(std::span<const ShareRow> rows, Triangle triangle, Vec3 shares) {
    constexpr float rounding = 1e-4F;  // A corner with a smaller share would only leave specks of weight.
    ShareRow row;
    for (const auto& [corner, share] :
         {std::pair(triangle.a, shares.x), std::pair(triangle.b, shares.y), std::pair(triangle.c, shares.z)}) {
        if (share < rounding) continue;
        for (const auto& [joint, weight] : rows[corner]) add_weight(row, joint, share * weight);
    }
    float sum = 0;
    for (const JointWeight& share : row) sum += share.weight;
    for (JointWeight& share : row) share.weight /= sum;
    return row;
}

float row_distance(const ShareRow& a, const ShareRow& b) {
    float sum = 0;
    for (std::size_t i = 0, k = 0; i < a.size() || k < b.size();) {
        const bool in_a = i < a.size() && (k == b.size() || a[i].joint <= b[k].joint);
        const bool in_b = k < b.size() && (i == a.size() || b[k].joint <= a[i].joint);
        sum += std::abs((in_a ? a[i].weight : 0) - (in_b ? b[k].weight : 0));
        i += in_a ? 1 : 0;
        k += in_b ? 1 : 0;
    }
    return sum;
}

Weights pack_rows(std::span<const ShareRow> rows, int influences) {
    Weights weights{influences, std::vector<std::uint16_t>(rows.size() * influences),
                    std::vector<float>(rows.size() * influences)};
    const auto slots = static_cast<std::size_t>(influences);
    ShareRow row;
    for (std::size_t vertex = 0; vertex < rows.size(); ++vertex) {
        row = rows[vertex];
        std::ranges::sort(row, {}, [](JointWeight share) { return std::pair(-share.weight, share.joint); });
        const float bar = row.size() > slots ? row[slots].weight : 0;
        row.resize(std::min(row.size(), slots));
        float sum = 0;
        for (JointWeight& share : row) {
            const float ratio = bar / share.weight, squared = ratio * ratio;
            sum += share.weight *= 1 - squared * squared * squared * squared;
        }
        if (sum == 0) sum = row.at(0).weight = 1;
        for (std::size_t k = 0; k < row.size() && row[k].weight > 0; ++k) {
            weights.joints[vertex * slots + k] = static_cast<std::uint16_t>(row[k].joint);
            weights.values[vertex * slots + k] = row[k].weight / sum;
        }
    }
    return weights;
}

}  // namespace sinew
