#include "skinning/methods/eyes.hpp"

#include <algorithm>

#include "core/name_words.hpp"
#include "core/weight_rows.hpp"
#include "rig/role.hpp"

namespace sinew {
namespace {

/// An eyeball is at most this wide, in body lengths. A cartoon's may be a tenth of its height.
constexpr float max_eyeball_size = 0.15F;

/// Relative to the eyeball's width: how far off centre its joint may be, and how far an iris may protrude.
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
        float min_offset = has_eye_role(joint) ? off_centre_by_role : off_centre;
        for (const Shell& shell : surface.shells) {
            const float width = shell.box.longest_side(), gap = distance(joint.position, shell.box.centre());
            if (width > max_eyeball_size || !(gap < min_offset * width)) continue;
            min_offset = gap / width;
            ball = &shell.box;
        }
        if (ball == nullptr) continue;
        const float reach = (0.5F + iris_margin) * ball->longest_side();
        const Box bounds = Box{ball->centre(), ball->centre()}.expanded(reach);
        for (std::uint32_t shell = 0; shell < surface.shells.size(); ++shell) {
            const Box& box = surface.shells[shell].box;
            const bool within = bounds.contains(box.low) && bounds.contains(box.high);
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

void bind_eyeballs(const Surface& surface, std::span<const Eyeball> eyeballs, Weights& weights) {
    if (eyeballs.empty()) return;
    std::vector<int> shell_joints(surface.shells.size(), -1);
    for (const Eyeball eyeball : eyeballs) shell_joints[eyeball.shell] = eyeball.joint;
    for (std::size_t point = 0; point < surface.points.size(); ++point) {
        const int joint = shell_joints[surface.shell_of[point]];
        if (joint >= 0) write_row({{static_cast<std::uint32_t>(joint), 1}}, weights, point);
    }
}

}  // namespace sinew
