#include "skinning/methods/back_gear.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>
#include "rig/role.hpp"

namespace sinew {
namespace {

/// In heights of the shoulders over the hips: gear starts near the shoulders, where hair starts above them, and it
/// reaches the small of the back.
constexpr float lowest_top = 0.75F, highest_top = 1.35F, highest_hem = 0.5F;

/// Of its area, behind the spine. A coat, which goes round, has far less.
constexpr float least_behind = 0.95F;

/// A biped's trunk. Places in it are across, up and forward from the hips, in its heights to the shoulders.
struct UprightTrunk {
    Vec3 hips, left, up, forward;
    float height = 0;
    std::uint32_t chest = 0;  ///< The bone.

    [[nodiscard]] Vec3 place(Vec3 point) const {
        return Vec3{dot(point - hips, left), dot(point - hips, up), dot(point - hips, forward)} / height;
    }
};

std::optional<UprightTrunk> upright_trunk(const Skeleton& skeleton, std::span<const Bone> bones) {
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
    // The legs of a beast stand across its spine, and its "back" is no place for a cape to hang.
    if (dot(normalized(at(hips) - at(foot)), normalized(rise)) < 0.7F) return {};
    int chest = left->parent;
    while (chest >= 0 && !role_of(skeleton.joints[bones[chest].joint]).is(BodyPart::spine)) chest = bones[chest].parent;
    if (chest < 0) return {};
    return UprightTrunk{at(hips),         normalized(across),
                        normalized(rise), normalized(cross(across, rise)),
                        length(rise),     static_cast<std::uint32_t>(chest)};
}

}  // namespace

void hang_back_gear(const Skeleton& skeleton, const Surface& surface, CoarseWeights& coarse) {
    const std::optional<UprightTrunk> trunk = upright_trunk(skeleton, coarse.bones);
    if (!trunk) return;
    const SkinGraph& graph = coarse.graph;
    const std::size_t count = coarse.bones.size();
    const Csr<std::uint32_t> members = nodes_by_shell(graph, surface.shells.size());
    for (std::size_t shell = 0; shell < members.size(); ++shell) {
        Box box;
        float area = 0, behind = 0;
        for (const std::uint32_t node : members[shell]) {
            const Vec3 place = trunk->place(graph.positions[node]);
            box.add(place);
            area += graph.areas[node];
            behind += place.z < 0 ? graph.areas[node] : 0;
        }
        const bool hangs = box.high.y > lowest_top && box.high.y < highest_top && box.low.y < highest_hem;
        const bool spans_spine = box.low.x < 0 && box.high.x > 0;
        if (!hangs || !spans_spine || behind < least_behind * area) continue;
        for (const std::uint32_t node : members[shell]) {
            std::fill_n(&coarse.values[node * count], count, 0.0F);
            coarse.values[node * count + trunk->chest] = 1;
        }
    }
}

}  // namespace sinew
