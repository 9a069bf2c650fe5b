#include "kernels/bleeding/bone_distances.hpp"
#include "kernels/cpu_kernels.hpp"
#include "kernels/parallel.hpp"

namespace sinew::cpu {

std::vector<BoneMatch> match_bones(std::span<const Vec3> points, const Weights& weights, const BoneQuery& query) {
    constexpr std::size_t points_per_task = 2048;
    std::vector<BoneMatch> matches(points.size());
    parallel_each(points.size(), points_per_task,
                  bone_matcher(points.data(), {weights.influences, weights.joints.data(), weights.values.data()}, query,
                               matches.data(), [](auto array) { return array.data(); }));
    return matches;
}

}  // namespace sinew::cpu
