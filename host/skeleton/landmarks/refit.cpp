#include "skeleton/landmarks/refit.hpp"

#include <algorithm>

#include "rig/joint_edits.hpp"
#include "skeleton/landmarks/markers.hpp"
#include "skeleton/landmarks/pins.hpp"
#include "skeleton/landmarks/stated_labels.hpp"
#include "skeleton/trace/bends.hpp"

namespace sinew {
namespace {

using namespace skeleton;

/// A pin this far from its joint, in body lengths, is on another part of the body. A nearer one adjusts the joint.
constexpr float far_pin = 0.1F;
/// This many pins on limbs describe the body, however near they are.
constexpr int whole_body_pins = 6;

/// The role that a pin's word stands for, as a role or as a final name.
Role role_named(const SkeletonOverrides& overrides, const std::string& word) {
    if (overrides.standard) {
        const auto bone = std::ranges::find(overrides.standard->bones, word, &StandardBone::name);
        if (bone != overrides.standard->bones.end()) return parse_role(bone->role);
    }
    if (overrides.reference) {
        const auto joint = std::ranges::find(overrides.reference->joints, word, &Joint::name);
        if (joint != overrides.reference->joints.end()) return role_of(*joint);
    }
    return is_role(word) ? parse_role(word) : Role{};
}

/// A tail that does not end at `tip` is laid anew along the way there.
void pin_tail(const Figure& figure, const Skeleton& skeleton, Vec3 tip, const BodyFrame& frame, Landmarks& landmarks) {
    constexpr float usual_bone = 0.07F;  // Body lengths.
    const auto to_world = [&](Vec3 point) { return frame.to_world(map_point(figure.space.to_body, point)); };
    const auto seen = [&](Vec3 point) { return map_point(figure.space.from_body(), point); };
    int last = find_joint(skeleton, BodyPart::tail, 0, 1);
    while (last >= 0 && next_in_line(skeleton, last) >= 0) last = next_in_line(skeleton, last);
    const auto on_tail = [](const auto& pin) { return parse_role(pin.first).is(BodyPart::tail); };
    if (std::ranges::any_of(landmarks.pins, on_tail)) return;
    if (last >= 0 && distance(seen(bone_end(skeleton, last)), tip) < usual_bone) return;
    const Vec3 hips = seen(skeleton.joints[0].position);
    const Path way = way_between(figure, hips, tip);
    const Path tail = way.between(std::min(0.8F * figure.space.depth(hips), way.length() / 2), way.length());
    const std::vector<Vec3> corners = cut_evenly(tail, bones_in(tail.length(), usual_bone, 16));
    for (int k = 1; k < std::ssize(corners); ++k)
        landmarks.pins.emplace_back(Role{BodyPart::tail, 0, k}.text(), to_world(corners[k - 1]));
    landmarks.ends.emplace_back(landmarks.pins.back().first, to_world(tip));
}

}  // namespace

SkeletonOverrides refit_to_landmarks(Context& context, SceneSegmentation& scene, const BodyOptions& options,
                                     SkeletonOverrides overrides, Skeleton& skeleton) {
    Landmarks& landmarks = overrides.landmarks;
    if (landmarks.whole_skeleton || (landmarks.pins.empty() && landmarks.markers.empty())) return overrides;
    const Surface& surface = scene.body.surface;
    Anatomy& anatomy = scene.anatomy;
    const Figure figure = view_body(surface, scene.body.volume, *anatomy.body, anatomy.up, anatomy.forward);
    const auto seen = [&](const std::string& word, Vec3 place) {
        return map_point(figure.space.from_body(), landmark_in_body(surface, overrides.options.landmarks, word, place));
    };
    StatedBody stated;
    const auto slot = [&](const LimbPoint& point) -> std::optional<Vec3>& {
        return stated.limbs[2 * static_cast<std::size_t>(point.kind) + (point.side == left_side ? 0 : 1)][point.index];
    };
    const auto state = [&](const LimbPoint& point, Vec3 at) {
        slot(point) = point.side == left_side ? at : mirrored(at);
    };

    int limb_pins = 0;
    bool astray = false;
    for (const auto& [word, place] : landmarks.pins) {
        const std::optional<LimbPoint> point = limb_point_of_role(role_named(overrides, word));
        if (!point) continue;
        state(*point, seen(word, place));
        const int joint = find_joint(skeleton, point->role);
        astray |= joint < 0 || distance(skeleton.joints[joint].position, surface.frame.to_body(place)) > far_pin;
        ++limb_pins;
    }
    if (landmarks.markers.empty() && !astray && limb_pins < whole_body_pins) return overrides;

    std::optional<Vec3> tail_tip;
    for (const auto& [name, place] : landmarks.markers) {
        const Vec3 at = seen(name, place);
        if (name == "chin") stated.chin = at;
        if (name == "groin") stated.groin = at;
        if (name == "snout") stated.snout = at;
        if (name == "tail_tip") tail_tip = at;
        const std::optional<LimbPoint> point = limb_point_of_marker(name);
        if (!point || slot(*point)) continue;
        const Vec3 middle = centred_marker(figure.space, at);
        state(*point, middle);
        if (point->role.empty()) continue;
        landmarks.pins.emplace_back(point->role.text(),
                                    surface.frame.to_world(map_point(figure.space.to_body, middle)));
    }
    if (landmarks.mirror.value_or(is_symmetric(surface))) {
        for (std::size_t limb = 0; limb < stated.limbs.size(); ++limb) {
            for (std::size_t k = 0; k < 4; ++k) {
                if (!stated.limbs[limb][k]) stated.limbs[limb][k] = stated.limbs[limb ^ 1U][k];
            }
        }
    }
    anatomy.labels = std::make_shared<const Labels>(with_stated_body(*anatomy.labels, figure, anatomy.plan, stated));
    skeleton = fit_body(context, scene.body, anatomy, options);
    if (tail_tip) pin_tail(figure, skeleton, *tail_tip, surface.frame, landmarks);
    return overrides;
}

}  // namespace sinew
