#include "skinning/skin_bones.hpp"

#include <algorithm>
#include <cmath>

#include "skinning/control_bones.hpp"
#include "skinning/bone_tails.hpp"

namespace sinew {
namespace {

/// How far a twist joint may lie from its parent's line, over that line's length.
constexpr float twist_tolerance = 0.03F;

/// A joint within this share of either end of the line is at that end. Only its name can show it to be a twist joint.
constexpr float end_share = 0.15F;

struct Twist {
    float along = 0;  ///< From 0 to 1.
    std::size_t joint = 0;
};

/// A limb's bone, and the childless joints that lie along it.
struct TwistedLimb {
    std::size_t joint = 0;
    Segment line;
    std::vector<Twist> twists;  ///< From the head on.
};

std::vector<TwistedLimb> find_twists(const Skeleton& skeleton, const Csr<std::uint32_t>& children) {
    const std::vector<Joint>& joints = skeleton.joints;
    std::vector<TwistedLimb> limbs;
    for (std::size_t index = 0; index < joints.size(); ++index) {
        if (!joints[index].deforms || children[index].size() < 2) continue;
        const Vec3 head = joints[index].position;
        const std::uint32_t next = std::ranges::max(
            children[index], {}, [&](std::uint32_t child) { return distance(head, joints[child].position); });
        TwistedLimb limb{index, {head, joints[next].position}};
        const Vec3 axis = normalized(limb.line.tail - head);
        const float tolerance = twist_tolerance * distance(head, limb.line.tail);
        for (const std::uint32_t child : children[index]) {
            const Joint& joint = joints[child];
            if (child == next || !joint.deforms || !children[child].empty()) continue;
            const float along = segment_parameter(joint.position, head, limb.line.tail);
            if (!(distance(joint.position, lerp(head, limb.line.tail, along)) < tolerance)) continue;
            const bool named = name_has_word(joint.name, {"twist", "roll"});
            const bool aligned = !joint.tip || std::abs(dot(normalized(*joint.tip - joint.position), axis)) > 0.98F;
            if (named || (aligned && along > end_share && along < 1 - end_share)) limb.twists.push_back({along, child});
        }
        std::ranges::stable_sort(limb.twists, {}, &Twist::along);
        if (!limb.twists.empty()) limbs.push_back(std::move(limb));
    }
    return limbs;
}

/// Cuts the limb's line into equal lengths, in the joints' order along it. The limb's own joint comes first, unless a
/// twist joint shares its head: that one is there to keep the top of the limb still.
void share_line(const TwistedLimb& limb, std::vector<Bone>& bones) {
    std::vector<std::size_t> order;
    order.reserve(limb.twists.size() + 1);
    for (const Twist& twist : limb.twists) order.push_back(twist.joint);
    order.insert(order.begin() + (limb.twists.front().along < end_share ? 1 : 0), limb.joint);
    const auto at = [&](std::size_t place) {
        return lerp(limb.line.head, limb.line.tail, static_cast<float>(place) / static_cast<float>(order.size()));
    };
    for (std::size_t place = 0; place < order.size(); ++place) {
        Bone& bone = *std::ranges::lower_bound(bones, order[place], {}, &Bone::joint);
        bone.segments = {{at(place), at(place + 1)}};
        bone.length = distance(at(place), at(place + 1));
        bone.ends_limb = false;
    }
}

}  // namespace

std::vector<Bone> skin_bones(Backend& backend, const Skeleton& skeleton, const Surface& surface, const Volume& volume) {
    const Skeleton kept = without_controls(skeleton, surface, volume);
    const std::vector<TwistedLimb> limbs = find_twists(kept, children_of(kept));
    std::vector<Bone> bones = make_bones(kept, volume);
    guess_tails(backend, kept, volume, bones);
    for (const TwistedLimb& limb : limbs) share_line(limb, bones);
    return bones;
}

}  // namespace sinew
