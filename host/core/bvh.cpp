#include "core/bvh.hpp"

namespace sinew {

Bvh::Bvh(std::span<const Vec3> points, std::span<const Triangle> triangles, std::span<const std::uint32_t> groups)
    : tree_(cpu::build_bvh(points, triangles, groups)) {}

std::optional<ClosestPoint> Bvh::nearest(Vec3 point, float max_distance, std::uint32_t excluded_group) const {
    const ClosestPoint best = tree_.view().nearest(point, max_distance, excluded_group);
    if (best.triangle == no_triangle) return {};
    return best;
}

bool Bvh::blocks(Vec3 from, Vec3 to, std::uint32_t only_group) const {
    return tree_.view().trace(
        {from, to}, [only_group](std::uint32_t group) { return only_group == no_group || group == only_group; },
        [](std::uint32_t /*group*/) { return true; });
}

}  // namespace sinew
