#include "skinning/joint_moves.hpp"

#include <algorithm>
#include <limits>

#include "io/json/json_text.hpp"
#include "rig/joint_edits.hpp"

namespace sinew {
namespace {

/// By its name, or else by its role. Some exporters give each mesh a copy of the skeleton, so there may be several.
std::vector<int> pinned_joints(const Rig& rig, const std::string& word, const std::string& file) {
    const std::vector<Joint>& joints = rig.skeleton.joints;
    auto first = std::ranges::find(joints, word, &Joint::name);
    if (first == joints.end() && !word.empty()) first = std::ranges::find(joints, word, &Joint::role);
    if (first == joints.end()) {
        const std::vector<std::string> names = joint_names(rig.skeleton);
        throw Error(ErrorKind::bad_input, file, "the model has no joint \"" + word + '"', suggestion(word, names));
    }
    std::vector<int> found;
    for (int k = 0; k < std::ssize(joints); ++k) {
        if (joints[k].name == first->name && joints[k].position == first->position) found.push_back(k);
    }
    return found;
}

bool is_moved(const Rig& rig, std::span<const Vec3> shifts, int joint) {
    return shifts[joint] != Vec3{} && !rig.axes[joint].driven;
}

}  // namespace

std::vector<Vec3> joint_shifts(const Rig& rig, const Surface& surface, const Landmarks& landmarks,
                               const std::string& file) {
    // In body lengths: from the body's middle, and what a saved position may have been rounded by.
    constexpr float farthest = 2, rounding = 1e-5F;
    if (!landmarks.markers.empty() || !landmarks.ends.empty() || !landmarks.parents.empty()) {
        throw Error(ErrorKind::bad_input, file, "it has markers, bone ends or parents, which are for a new skeleton",
                    "List only joints that the model has, or use \"sinew rig --replace\".");
    }
    std::vector<Vec3> shifts(rig.size());
    const bool mirror = landmarks.mirror.value_or(is_symmetric(surface));
    for (const bool images : {true, false}) {
        for (const auto& [word, place] : landmarks.pins) {
            for (const int joint : pinned_joints(rig, word, file)) {
                const Vec3 shift = place - rig.position(joint);
                const bool moves = length(shift) > rounding * surface.frame.length;
                if (moves && !(length(surface.frame.to_body(place)) < farthest)) {
                    throw Error(ErrorKind::bad_input, file, "the joint \"" + word + "\" is far from the model",
                                "Give its place in the model's own world space and units.");
                }
                const int twin = rig.role(joint).side == 0 ? -1 : rig.find(rig.role(joint).mirrored());
                if (!images) shifts[joint] = moves ? shift : Vec3{};
                if (images && mirror && moves && twin >= 0)
                    shifts[twin] = shift - rig.left() * (2 * dot(shift, rig.left()));
            }
        }
    }
    for (const Drive& drive : rig.drives) {
        const int parent = rig.skeleton.joints[drive.joint].parent;
        const JointAxes& bone = rig.axes[parent];
        const float span = distance(rig.position(parent), bone.end);
        const float share = span > 0 ? distance(rig.position(parent), rig.position(drive.joint)) / span : 0;
        shifts[drive.joint] = lerp(shifts[parent], bone.next < 0 ? Vec3{} : shifts[bone.next], share);
    }
    return shifts;
}

std::vector<std::uint16_t> joints_to_rebind(const Rig& rig, std::span<const Vec3> shifts) {
    std::vector<std::uint16_t> joints;
    for (int joint = 0; joint < std::ssize(shifts); ++joint) {
        if (!is_moved(rig, shifts, joint)) continue;
        for (const int each : {joint, rig.axes[joint].carrier}) {
            if (each >= 0) joints.push_back(static_cast<std::uint16_t>(each));
        }
    }
    return joints;
}

std::vector<std::uint32_t> points_to_rebind(const Rig& rig, const Surface& surface, std::span<const Vec3> shifts) {
    // A blend is about as wide as its limb, whose skin is at least one radius from the joint.
    constexpr float blend_radii = 2.5F;
    std::vector<bool> near(surface.points.size());
    for (int joint = 0; joint < std::ssize(shifts); ++joint) {
        if (!is_moved(rig, shifts, joint)) continue;
        const Vec3 from = surface.frame.to_body(rig.position(joint));
        const Vec3 to = surface.frame.to_body(rig.position(joint) + shifts[joint]);
        const auto depth = [&](Vec3 place) {
            float least = std::numeric_limits<float>::infinity();
            for (const Vec3 point : surface.points) least = std::min(least, distance(point, place));
            return least;
        };
        const float reach = blend_radii * std::max(depth(from), depth(to));
        for (std::size_t k = 0; k < near.size(); ++k) {
            if (distance(surface.points[k], nearest_on_segment(surface.points[k], from, to)) < reach) near[k] = true;
        }
    }
    std::vector<std::uint32_t> points;
    for (std::uint32_t k = 0; k < near.size(); ++k) {
        if (near[k]) points.push_back(k);
    }
    return points;
}

}  // namespace sinew
