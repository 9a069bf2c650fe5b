#include "animation/backbone.hpp"

#include <algorithm>
#include <cmath>

#include "core/smoothstep.hpp"

namespace sinew::animation {

Backbone backbone_of(const NormalizedRig& body) {
    const Rig& rig = body.rig;
    std::vector<int> line{body.hips};
    for (const BodyPart part : {BodyPart::spine, BodyPart::neck})
        std::ranges::copy(rig.chain(part), std::back_inserter(line));
    if (rig.find(BodyPart::head) >= 0) line.push_back(rig.find(BodyPart::head));
    const std::size_t front = line.size();
    std::ranges::reverse(line);
    std::ranges::copy(rig.chain(BodyPart::tail), std::back_inserter(line));
    Backbone backbone;
    for (std::size_t k = 0; k < line.size(); ++k) {
        const JointAxes& axes = rig.axes[line[k]];
        const float span = distance(rig.position(line[k]), axes.end);
        const bool backward = k >= front || (axes.next >= 0 && rig.role(axes.next) == Role{BodyPart::tail, 0, 1});
        backbone.bones.push_back({line[k], backbone.length + span / 2, span, backward ? -axes.along : axes.along});
        backbone.length += span;
    }
    backbone.length = std::max(backbone.length, 1e-6F);
    for (BackboneSegment& bone : backbone.bones) {
        bone.along_body /= backbone.length;
        bone.fraction /= backbone.length;
    }
    std::reverse(backbone.bones.begin(), backbone.bones.begin() + static_cast<std::ptrdiff_t>(front));
    return backbone;
}

Quat straightening(const BackboneSegment& bone, float flatness) {
    // A bone that stands up has no heading to speak of, and is taken to have its belly forward.
    const Vec3 direction = bone.headward;
    const float heading =
        std::atan2(direction.x, direction.z) * smoothstep(std::hypot(direction.x, direction.z), 0.3F, 0.6F);
    const Quat facing = rotation_about({0, 1, 0}, -heading);
    return mix_rotations({}, rotation_between(rotate(facing, direction), {0, 0, 1}), flatness) * facing;
}

Vec3 backbone_centre(const Rig& rig, const Backbone& backbone, const Pose& pose) {
    Vec3 centre;
    for (const BackboneSegment& bone : backbone.bones) {
        const Vec3 middle = lerp(rig.position(bone.joint), rig.axes[bone.joint].end, 0.5F);
        centre += posed_point(rig, pose, bone.joint, middle) * bone.fraction;
    }
    return centre;
}

}  // namespace sinew::animation
