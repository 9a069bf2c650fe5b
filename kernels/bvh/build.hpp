// Building a bounding-volume hierarchy on the CPU.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/bvh_view.hpp"

namespace sinew {

struct BvhArrays {
    std::vector<BvhNode> nodes;
    std::vector<BvhFace> faces;

    [[nodiscard]] BvhView view() const {
        return {nodes.data(), faces.data(), static_cast<std::uint32_t>(nodes.size())};
    }
};

namespace cpu {

/// Each triangle's `MortonCurve::key`, ascending.
std::vector<std::uint64_t> morton_keys(std::span<const Vec3> points, std::span<const Triangle> triangles);

/// `groups` is empty, or labels each point; a triangle is in the group of its first corner.
BvhArrays build_bvh(std::span<const Vec3> points, std::span<const Triangle> triangles,
                    std::span<const std::uint32_t> groups);

}  // namespace cpu
}  // namespace sinew
