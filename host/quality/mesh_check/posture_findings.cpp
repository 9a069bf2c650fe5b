#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "quality/mesh_check/examiner.hpp"
#include "rig/role.hpp"

namespace sinew {
namespace {

/// As in "+Z", or its numbers if it lies along no axis.
std::string axis_in_words(Vec3 axis) {
    for (const auto& [letter, part] : {std::pair('X', axis.x), std::pair('Y', axis.y), std::pair('Z', axis.z)}) {
        if (std::abs(part) > 0.9999F) return {part > 0 ? '+' : '-', letter};
    }
    return fmt::format("({:.2f}, {:.2f}, {:.2f})", axis.x, axis.y, axis.z);
}

/// In the world's units, along the creature's left, up and forward.
Box own_box(const Dossier& dossier) {
    const Surface& surface = dossier.surface;
    const Quat to_own = inverse(dossier.stance.turn());
    const Affine map = rigid_transform(to_own * surface.frame.orientation, {});
    Box box;
    for (std::size_t k = 0; k < surface.points.size(); ++k) {
        if (!surface.shells[surface.shell_of[k]].stray) box.add(map_vector(map, surface.points[k]));
    }
    const Vec3 origin = rotate(to_own, surface.frame.origin);
    return {origin + box.low * surface.frame.length, origin + box.high * surface.frame.length};
}

void check_scale(const Examiner& examiner, float size) {
    constexpr float least = 0.02F, most = 30;  // Metres: from a bee to a whale.
    if (size >= least && size <= most) return;
    const char* const guess = size < least ? "scaled down twice" : (size > 500 ? "in millimetres" : "in centimetres");
    examiner.note({.kind = "scale",
                   .severity = Severity::warning,
                   .message = fmt::format("Its longest side is {:.4g} metres, so it may be {}.", size, guess),
                   .remedy = "The rig does not depend on scale, but an engine's physics does. Export it in metres."});
}

/// The pose that one arm suggests, or nothing if there is no such arm.
std::string arm_pose(const Dossier& dossier, int side) {
    const Skeleton& skeleton = dossier.skeleton;
    const int shoulder = find_joint(skeleton, BodyPart::upper_arm, side),
              wrist = find_joint(skeleton, BodyPart::hand, side);
    if (shoulder < 0 || wrist < 0) return {};
    const Vec3 along = normalized(skeleton.joints[wrist].position - skeleton.joints[shoulder].position);
    const Vec3 own = rotate(inverse(dossier.stance.turn()) * dossier.surface.frame.orientation, along);
    const float droop = std::atan2(-own.y, side == left_side ? own.x : -own.x);
    if (std::abs(own.z) > 0.6F || droop < radians(-20) || droop > radians(110)) return "other";
    return droop < radians(20) ? "t" : (droop < radians(62) ? "a" : "arms_down");
}

void check_pose(const Examiner& examiner) {
    const Dossier& dossier = examiner.dossier;
    const std::string left = arm_pose(dossier, left_side), right = arm_pose(dossier, right_side);
    std::string& pose = examiner.checkup.pose;
    if (left.empty() && right.empty()) return;
    pose = left.empty() || right.empty() ? left + right : (left == right ? left : "other");
    if (pose == "t" || pose == "a") return;
    const int shoulder = find_joint(dossier.skeleton, BodyPart::upper_arm, left.empty() ? right_side : left_side);
    examiner.note_at(
        dossier.skeleton.joints[shoulder].position,
        {.kind = "pose",
         .place = "arms",
         .message = pose == "other" ? "It is in neither a T pose nor an A pose."
                                    : "Its arms hang down, so its armpits will stretch when they rise.",
         .remedy = "Model it in an A pose if you can. For an engine that needs one, add --rest-pose t or a."});
}

}  // namespace

void examine_posture(const Examiner& examiner) {
    const Dossier& dossier = examiner.dossier;
    const Stance& stance = dossier.stance;
    const Box box = own_box(dossier);
    examiner.checkup.size = box.size();
    examiner.checkup.pose = "other";
    check_scale(examiner, box.longest_side());
    if (dossier.anatomy.plan == Plan::none) return;

    if (dossier.anatomy.plan == Plan::biped) check_pose(examiner);
    if (stance.up != Vec3{0, 1, 0} || stance.forward != Vec3{0, 0, 1}) {
        examiner.note({.kind = "orientation",
                       .severity = stance.up != Vec3{0, 1, 0} ? Severity::warning : Severity::note,
                       .message = fmt::format("Its up is {} and it faces {}, where engines expect +Y and +Z.",
                                              axis_in_words(stance.up), axis_in_words(stance.forward)),
                       .remedy = "If that is wrong, give --up and --forward. If it is right, the rig will suit the "
                                 "model as it lies; turn it before you export it."});
    }
    if (!is_symmetric(dossier.surface)) {
        examiner.note({.kind = "symmetry",
                       .message = fmt::format("Only {:.0f}% of its skin mirrors the other side, so each side may get "
                                              "joints of its own.",
                                              100 * dossier.surface.symmetry),
                       .remedy = "For a mirrored rig, model it in a mirrored pose, with held things in another file."});
    }
    // A swimmer or a flier has its origin in its middle, and anything else at its feet.
    constexpr float slack = 0.1F;  // Of its longest side.
    const float outside = length(highest(box.low, lowest(box.high, {})));
    const bool sunk = dossier.anatomy.plan == Plan::biped && box.low.y < -slack * box.longest_side();
    if (outside > slack * box.longest_side() || sunk) {
        examiner.note_at(
            dossier.surface.frame.to_body(Vec3{}),
            {.kind = "pivot",
             .place = "the origin",
             .message = sunk && outside == 0 ? "The origin lies above its feet."
                                             : fmt::format("It stands {:.3g} metres from the origin.", outside),
             .remedy = "Engines turn and place a character by its origin. Move it to stand there."});
    }
}

}  // namespace sinew
