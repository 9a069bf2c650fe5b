#include <fmt/core.h>

#include <cmath>

#include "quality/mesh_check/findings.hpp"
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
Box oriented_box(const ModelCheck& check) {
    const Surface& surface = check.surface;
    const Quat to_own = inverse(check.stance.turn());
    const Affine map = rigid_transform(to_own * surface.frame.orientation, {});
    Box box;
    for (std::size_t k = 0; k < surface.points.size(); ++k) {
        if (!surface.shells[surface.shell_of[k]].stray) box.add(map_vector(map, surface.points[k]));
    }
    const Vec3 origin = rotate(to_own, surface.frame.origin);
    return {origin + box.low * surface.frame.length, origin + box.high * surface.frame.length};
}

void check_scale(const ModelCheck& check, float size) {
    constexpr float least = 0.02F, most = 30;  // Metres: from a bee to a whale.
    if (size >= least && size <= most) return;
    const char* const guess = size < least ? "scaled down twice" : (size > 500 ? "in millimetres" : "in centimetres");
    check.add({.kind = "scale",
               .severity = Severity::warning,
               .message = fmt::format("Its longest side is {:.4g} metres, so it may be {}.", size, guess),
               .remedy = "The rig does not depend on scale, but an engine's physics does. Export it in metres."});
}

/// The pose that one arm suggests, or nothing if there is no such arm.
std::string arm_pose(const ModelCheck& check, int side) {
    const Skeleton& skeleton = check.skeleton;
    const int shoulder = find_joint(skeleton, BodyPart::upper_arm, side),
              wrist = find_joint(skeleton, BodyPart::hand, side);
    if (shoulder < 0 || wrist < 0) return {};
    const Vec3 along = normalized(skeleton.joints[wrist].position - skeleton.joints[shoulder].position);
    const Vec3 own = rotate(inverse(check.stance.turn()) * check.surface.frame.orientation, along);
    const float droop = std::atan2(-own.y, side == left_side ? own.x : -own.x);
    if (std::abs(own.z) > 0.6F || droop < radians(-20) || droop > radians(110)) return "other";
    return droop < radians(20) ? "t" : (droop < radians(62) ? "a" : "arms_down");
}

void check_pose(const ModelCheck& check) {
    const std::string left = arm_pose(check, left_side), right = arm_pose(check, right_side);
    std::string& pose = check.result.pose;
    if (left.empty() && right.empty()) return;
    pose = left.empty() || right.empty() ? left + right : (left == right ? left : "other");
    if (pose == "t" || pose == "a") return;
    const int shoulder = find_joint(check.skeleton, BodyPart::upper_arm, left.empty() ? right_side : left_side);
    check.add_at(check.skeleton.joints[shoulder].position,
                 {.kind = "pose",
                  .place = "arms",
                  .message = pose == "other" ? "It is in neither a T pose nor an A pose."
                                             : "Its arms hang down, so its armpits will stretch when they rise.",
                  .remedy = "Model it in an A pose if you can. For an engine that needs one, add --rest-pose t or a."});
}

}  // namespace

void check_placement(const ModelCheck& check) {
    const Stance& stance = check.stance;
    const Box box = oriented_box(check);
    check.result.size = box.size();
    check.result.pose = "other";
    check_scale(check, box.longest_side());
    if (check.anatomy.plan == Plan::none) return;

    if (check.anatomy.plan == Plan::biped) check_pose(check);
    if (stance.up != Vec3{0, 1, 0} || stance.forward != Vec3{0, 0, 1}) {
        check.add({.kind = "orientation",
                   .severity = stance.up != Vec3{0, 1, 0} ? Severity::warning : Severity::note,
                   .message = fmt::format("Its up is {} and it faces {}, where engines expect +Y and +Z.",
                                          axis_in_words(stance.up), axis_in_words(stance.forward)),
                   .remedy = "If that is wrong, give --up and --forward. If it is right, the rig will suit the "
                             "model as it lies; turn it before you export it."});
    }
    if (!is_symmetric(check.surface)) {
        check.add({.kind = "symmetry",
                   .message = fmt::format("Only {:.0f}% of its skin mirrors the other side, so each side may get "
                                          "joints of its own.",
                                          100 * check.surface.symmetry),
                   .remedy = "For a mirrored rig, model it in a mirrored pose, with held things in another file."});
    }
    // Swimming and flying creatures have their origin at their centre, and others at their feet.
    constexpr float tolerance = 0.1F;  // Of its longest side.
    const float outside = length(box.closest_point({}));
    const bool sunk = check.anatomy.plan == Plan::biped && box.low.y < -tolerance * box.longest_side();
    if (outside > tolerance * box.longest_side() || sunk) {
        check.add_at(
            check.surface.frame.to_body(Vec3{}),
            {.kind = "pivot",
             .place = "the origin",
             .message = sunk && outside == 0 ? "The origin lies above its feet."
                                             : fmt::format("It stands {:.3g} metres from the origin.", outside),
             .remedy = "Engines turn and place a character by its origin. Move it to stand there."});
    }
}

}  // namespace sinew
