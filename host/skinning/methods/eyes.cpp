#include "skinning/methods/eyes.hpp"

#include <algorithm>

#include "core/weight_rows.hpp"
#include "rig/role.hpp"
#include "skinning/control_bones.hpp"

namespace sinew {
namespace {

/// An eyeball is at most this wide, in body lengths. A cartoon's may be a tenth of its height.
constexpr float widest_eyeball = 0.15F;

/// How far from the centre of its ball an eye joint may be, and how far an iris may stand out, over the ball's width.
constexpr float off_centre = 0.25F, off_centre_by_role = 0.75F, iris_margin = 0.15F;

bool has_eye_role(const Joint& joint) {
    return role_of(joint).is(BodyPart::eye);
}

}  // namespace

std::vector<Eyeball> find_eyeballs(const Skeleton& skeleton, const Surface& surface) {
    std::vector<Eyeball> eyeballs;
    for (std::size_t index = 0; index < skeleton.joints.size(); ++index) {
        const Joint& joint = skeleton.joints[index];
        if (!joint.deforms || joint.parent < 0 || !(has_eye_role(joint) || name_has_word(joint.name, {"eye"})))
            continue;
        const Box* ball = nullptr;
        float least = has_eye_role(joint) ? off_centre_by_role : off_centre;
        for (const Shell& shell : surface.shells) {
            const float width = shell.box.longest_side(), gap = distance(joint.position, shell.box.centre());
            if (width > widest_eyeball || !(gap < least * width)) continue;
            least = gap / width;
            ball = &shell.box;
        }
        if (ball == nullptr) continue;
        const float reach = (0.5F + iris_margin) * ball->longest_side();
        const Vec3 low = ball->centre() - Vec3{reach, reach, reach}, high = ball->centre() + Vec3{reach, reach, reach};
        for (std::uint32_t shell = 0; shell < surface.shells.size(); ++shell) {
            const Box& box = surface.shells[shell].box;
            const bool within = lowest(box.low, low) == low && highest(box.high, high) == high;
            if (within && box.longest_side() <= ball->longest_side()) {
                eyeballs.push_back({static_cast<std::uint16_t>(index), shell});
            }
        }
    }
    return eyeballs;
}

Skeleton without_eyes(Skeleton skeleton, std::span<const Eyeball> eyeballs) {
    for (Joint& joint : skeleton.joints) joint.deforms = joint.deforms && !has_eye_role(joint);
    for (const Eyeball eyeball : eyeballs) skeleton.joints[eyeball.joint].deforms = false;
    return skeleton;
}

void hold_eyeballs(const Surface& surface, std::span<const Eyeball> eyeballs, Weights& weights) {
    if (eyeballs.empty()) return;
    std::vector<int> holders(surface.shells.size(), -1);
    for (const Eyeball eyeball : eyeballs) holders[eyeball.shell] = eyeball.joint;
    for (std::size_t point = 0; point < surface.points.size(); ++point) {
        const int holder = holders[surface.shell_of[point]];
        if (holder >= 0) write_row({{static_cast<std::uint32_t>(holder), 1}}, weights, point);
    }
}

}  // namespace sinew
