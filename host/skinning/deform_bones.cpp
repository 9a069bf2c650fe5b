#include "skinning/deform_bones.hpp"

#include <algorithm>
#include <cmath>

#include "core/name_words.hpp"

namespace sinew {
namespace {

/// How far a twist joint may lie from its parent's line, over that line's length.
constexpr float twist_tolerance = 0.03F;

/// Within this fraction of either end of the bone, only its name can identify a twist joint.
constexpr float end_fraction = 0.15F;

struct Twist {
    float along = 0;  ///< From 0 to 1.
    std::size_t joint = 0;
};

/// A limb's bone, and the childless joints that lie along it.
struct TwistedLimb {
    std::size_t joint = 0;
    Segment line;
    std::vector<Twist> twists;  ///< From head to tail.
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
            if (named || (aligned && along > end_fraction && along < 1 - end_fraction))
                limb.twists.push_back({along, child});
        }
        std::ranges::stable_sort(limb.twists, {}, &Twist::along);
        if (!limb.twists.empty()) limbs.push_back(std::move(limb));
    }
    return limbs;
}

/// Divides the bone into equal sections, in the order of the joints along it. The limb's own joint is first, unless a
/// twist joint is at its head to counter the twist there.
void divide_bone(const TwistedLimb& limb, std::vector<Bone>& bones) {
    std::vector<std::size_t> order;
    order.reserve(limb.twists.size() + 1);
    for (const Twist& twist : limb.twists) order.push_back(twist.joint);
    order.insert(order.begin() + (limb.twists.front().along < end_fraction ? 1 : 0), limb.joint);
    const auto at = [&](std::size_t slot) {
        return lerp(limb.line.head, limb.line.tail, static_cast<float>(slot) / static_cast<float>(order.size()));
    };
    for (std::size_t slot = 0; slot < order.size(); ++slot) {
        Bone& bone = *std::ranges::lower_bound(bones, order[slot], {}, &Bone::joint);
        bone.segments = {{at(slot), at(slot + 1)}};
        bone.length = distance(at(slot), at(slot + 1));
        bone.ends_limb = false;
    }
}

}  // namespace

std::vector<Bone> deform_bones(Backend& backend, const Skeleton& skeleton, const Surface& surface,
                               const Volume& volume) {
    const Skeleton kept = without_controls(skeleton, surface, volume);
    const std::vector<TwistedLimb> limbs = find_twists(kept, children_of(kept));
    std::vector<Bone> bones = make_bones(kept, volume);
    guess_tails(backend, kept, volume, bones);
    for (const TwistedLimb& limb : limbs) divide_bone(limb, bones);
    return bones;
}

}  // namespace sinew
