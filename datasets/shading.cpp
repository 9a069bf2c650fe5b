#include "datasets/shading.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace sinew::datasets {
namespace {

/// A joint whose shapes lie this much farther off than the nearest has no share. In body lengths: about a limb's
/// radius.
constexpr float blend_gap = 0.02F;

/// 1 well inside, 0 well outside.
float coverage(float signed_gap, float spacing) {
    return std::clamp(0.5F - signed_gap / spacing, 0.0F, 1.0F);
}

}  // namespace

Vec3 colour_at(std::span<const Shape> shapes, Vec3 point, float spacing) {
    Vec3 colour;
    float nearest = Box::far;
    for (const Shape& shape : shapes) {
        const float gap = signed_distance(shape, point);
        if (shape.style.effect == Effect::paint) {
            colour = lerp(colour, shape.style.colour, coverage(gap, spacing + shape.style.blend));
        } else if (shape.style.effect == Effect::add) {
            colour = lerp(colour, shape.style.colour, coverage(gap - nearest, spacing));
            nearest = std::min(nearest, gap);
        }
    }
    return colour;
}

void compute_point_weights(std::span<const Shape> shapes, Vec3 point, Weights& weights, std::size_t row) {
    // The nearest joints, and one more whose gap is where every share ends.
    std::array<std::pair<float, int>, known_influences + 1> nearest;
    nearest.fill({Box::far, -1});
    for (const Shape& shape : shapes) {
        if (shape.style.effect != Effect::add) continue;
        const int joint = std::max(shape.joint, 0);
        auto* slot = std::ranges::find(nearest, joint, &std::pair<float, int>::second);
        if (slot == nearest.end()) --slot;
        *slot = std::min(*slot, {signed_distance(shape, point), joint});
        for (; slot != nearest.begin() && slot[0] < slot[-1]; --slot) std::swap(slot[0], slot[-1]);
    }
    const float limit = std::min(nearest.front().first + blend_gap, nearest.back().first);
    std::array<float, known_influences> falloffs{};
    float sum = 0;
    for (int k = 0; k < known_influences; ++k) {
        const float lead = std::max(limit - nearest[k].first, k == 0 ? 1e-6F : 0.0F);
        sum += falloffs[k] = lead * lead;
    }
    for (int k = 0; k < known_influences && falloffs[k] > 0; ++k) {
        weights.joints[row * known_influences + k] = static_cast<std::uint16_t>(nearest[k].second);
        weights.values[row * known_influences + k] = falloffs[k] / sum;
    }
}

}  // namespace sinew::datasets
