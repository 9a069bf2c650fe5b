#include "face/head.hpp"

#include <algorithm>
#include <cmath>

#include "core/rotation.hpp"
#include "rig/joint_edits.hpp"
#include "rig/role.hpp"

namespace sinew {

bool Head::is_on_body(Vec3 point) const {
    const float own = (upright() ? 1 : 0.8F) * distance(point, nearest_on_segment(point, {}, tip));
    return std::ranges::any_of(other_bones, [&](const std::pair<Vec3, Vec3>& bone) {
        return distance(point, nearest_on_segment(point, bone.first, bone.second)) < own;
    });
}

FaceMarkers take_face_markers(Landmarks& landmarks) {
    const auto take = [&](const std::string& name) {
        const auto found = std::ranges::find(landmarks.pins, name, &std::pair<std::string, Vec3>::first);
        if (landmarks.whole_skeleton || found == landmarks.pins.end()) return std::optional<Vec3>();
        const std::optional position = found->second;
        landmarks.pins.erase(found);
        return position;
    };
    return {take("mouth"), {take("mouth_l"), take("mouth_r")}, {take("pupil_l"), take("pupil_r")}};
}

std::optional<Head> find_head(const Model& model, const VoxelizedMesh& body, const Skeleton& skeleton, Plan plan,
                              Vec3 up, Vec3 forward, const FaceMarkers& markers) {
    const int joint = find_joint(skeleton, BodyPart::head);
    if (joint < 0) return {};
    Vec3 origin = skeleton.joints[joint].position, left = cross(up, forward);
    const Vec3 bone = bone_end(skeleton, joint) - origin;
    const float unit = std::max(length(bone), 1.6F * body.volume.depth_at(origin + bone / 3));
    if (!(unit > 0)) return {};
    if (is_symmetric(body.surface) && std::abs(left.x) > 0.9F && std::abs(origin.x) < unit / 4) {
        origin.x = 0;
        left = {std::copysign(1.0F, left.x), 0, 0};
    } else if (plan != Plan::biped && length(cross(up, bone)) > length(bone) / 2) {
        left = normalized(cross(up, bone));  // An animal may look aside.
    }
    forward = normalized(cross(left, up));
    up = cross(forward, left);
    const Affine to_body{left * unit, up * unit, forward * unit, origin};
    const float tilt = plan == Plan::biped ? 0 : std::atan2(-dot(bone, up), dot(bone, forward));
    Head head{model, body, joint, plan, to_body, inverse(to_body), std::clamp(tilt, 0.0F, radians(65)), markers};
    head.tip = map_vector(head.from_body, bone);
    head.shell_boxes.resize(body.surface.shells.size());
    for (std::uint32_t point = 0; point < body.surface.points.size(); ++point)
        head.shell_boxes[body.surface.shell_of[point]].add(head.local(point));
    const std::vector<bool> on_head = joints_below(skeleton, joint);
    for (int other = 0; other < std::ssize(on_head); ++other) {
        const Role role = role_of(skeleton.joints[other]);
        if (other == skeleton.joints[joint].parent && plan != Plan::biped) continue;
        if (on_head[other] && !(role.is(BodyPart::trunk) && role.number > 1)) continue;
        // A person's chin lies by the neck, and may lie by a hand.
        if (plan == Plan::biped && !role.is(BodyPart::hips, BodyPart::spine, BodyPart::clavicle)) continue;
        head.other_bones.emplace_back(map_point(head.from_body, skeleton.joints[other].position),
                                      map_point(head.from_body, bone_end(skeleton, other)));
    }

    FaceMarkers& own = head.markers;
    if (own.mouth) own.mouth = map_point(head.from_body, body.surface.frame.to_body(*own.mouth));
    for (auto* pair : {&own.corners, &own.pupils}) {
        for (std::optional<Vec3>& position : *pair) {
            if (position) position = map_point(head.from_body, body.surface.frame.to_body(*position));
        }
        for (std::size_t side = 0; side < 2; ++side) {
            const std::optional<Vec3>& other = (*pair)[1 - side];
            if (!(*pair)[side] && other) (*pair)[side] = Vec3{-other->x, other->y, other->z};
        }
    }
    return head;
}

}  // namespace sinew
