#include "skinning/methods/back_accessories.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "rig/role.hpp"

namespace sinew {
namespace {

/// In trunk heights above the hips. An accessory starts near the shoulders (hair starts higher) and reaches the lower
/// back.
constexpr float min_top = 0.75F, max_top = 1.35F, max_bottom = 0.5F;

/// The fraction of its area behind the spine. A coat, which wraps around, has much less.
constexpr float min_behind = 0.95F;

/// A frame at a biped's hips with axes left, up and forward, whose unit is the height from hips to shoulders.
struct TrunkFrame {
    Vec3 hips, left, up, forward;
    float height = 0;
    std::uint32_t chest = 0;  ///< The bone.

    [[nodiscard]] Vec3 local(Vec3 point) const {
        return Vec3{dot(point - hips, left), dot(point - hips, up), dot(point - hips, forward)} / height;
    }
};

std::optional<TrunkFrame> trunk_frame(const Skeleton& skeleton, std::span<const Bone> bones) {
    const auto find = [&](BodyPart part, int side = 0) -> const Bone* {
        const auto found = std::ranges::find(bones, find_joint(skeleton, part, side),
                                             [](const Bone& bone) { return static_cast<int>(bone.joint); });
        return found == bones.end() ? nullptr : &*found;
    };
    const Bone *hips = find(BodyPart::hips), *left = find(BodyPart::upper_arm, left_side),
               *right = find(BodyPart::upper_arm, right_side), *foot = find(BodyPart::foot, left_side);
    if (hips == nullptr || left == nullptr || right == nullptr || foot == nullptr) return {};
    const auto at = [&](const Bone* bone) { return skeleton.joints[bone->joint].position; };
    const Vec3 rise = lerp(at(left), at(right), 0.5F) - at(hips), across = at(left) - at(right);
    // Not for quadrupeds, whose legs are perpendicular to the spine.
    if (dot(normalized(at(hips) - at(foot)), normalized(rise)) < 0.7F) return {};
    int chest = left->parent;
    while (chest >= 0 && !role_of(skeleton.joints[bones[chest].joint]).is(BodyPart::spine)) chest = bones[chest].parent;
    if (chest < 0) return {};
    return TrunkFrame{at(hips),         normalized(across),
                      normalized(rise), normalized(cross(across, rise)),
                      length(rise),     static_cast<std::uint32_t>(chest)};
}

}  // namespace

void pin_back_accessories(const Skeleton& skeleton, std::span<const Bone> bones, const SkinGraph& graph,
                          SourceQuery& query) {
    const std::optional<TrunkFrame> trunk = trunk_frame(skeleton, bones);
    if (!trunk) return;
    const Csr<std::uint32_t> members = indices_by_label(query.shell_of, query.shells.size());
    for (std::size_t shell = 0; shell < members.size(); ++shell) {
        Box box;
        float area = 0, behind = 0;
        for (const std::uint32_t node : members[shell]) {
            const Vec3 local = trunk->local(graph.positions[node]);
            box.add(local);
            area += graph.areas[node];
            behind += local.z < 0 ? graph.areas[node] : 0;
        }
        const bool hangs = box.high.y > min_top && box.high.y < max_top && box.low.y < max_bottom;
        const bool spans_spine = box.low.x < 0 && box.high.x > 0;
        if (hangs && spans_spine && behind >= min_behind * area) query.shells[shell].bone = trunk->chest;
    }
}

}  // namespace sinew
