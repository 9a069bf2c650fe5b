#include "skeleton/overrides/rest_pose.hpp"

#include <algorithm>
#include <cmath>

#include "core/weight_rows.hpp"
#include "kernels/parallel.hpp"
#include "rig/joint_edits.hpp"
#include "rig/role.hpp"
#include "skeleton/overrides/trunk_pose.hpp"

namespace sinew {
namespace {

/// A rotation about the origin, then a translation.
struct JointTransform {
    Quat rotation;
    Vec3 translation;

    [[nodiscard]] Vec3 operator()(Vec3 point) const { return rotate(rotation, point) + translation; }
};

/// Whether a leg crouches or strides. The A pose leaves one that is merely relaxed as it is.
bool leg_is_bent(const Skeleton& skeleton, const Stance& stance, int side) {
    constexpr float most_sine = 0.34F;  // Twenty degrees.
    return std::ranges::any_of(std::array{BodyPart::thigh, BodyPart::shin}, [&](BodyPart part) {
        const int joint = find_joint(skeleton, part, side);
        return joint >= 0 && std::abs(dot(normalized(bone_end(skeleton, joint) - skeleton.joints[joint].position),
                                          stance.forward)) > most_sine;
    });
}

/// The mean of the angles by which the legs stand out to their own sides.
float leg_spread(const Skeleton& skeleton, const Stance& stance) {
    float sine = 0;
    for (const int side : {left_side, right_side}) {
        const int hip = find_joint(skeleton, BodyPart::thigh, side), knee = find_joint(skeleton, BodyPart::shin, side);
        if (hip < 0 || knee < 0) return 0;
        const Vec3 top = skeleton.joints[hip].position, bend = skeleton.joints[knee].position;
        const Vec3 foot = bone_end(skeleton, knee);
        sine += static_cast<float>(side) * dot(foot - top, stance.left()) /
                (2 * (distance(top, bend) + distance(bend, foot)) + 1e-30F);
    }
    return std::asin(std::clamp(sine, 0.0F, 0.7F));
}

/// Whether a foot is off the floor, where it follows its shin.
bool is_raised(const Skeleton& skeleton, const Stance& stance, int side) {
    const int foot = find_joint(skeleton, BodyPart::foot, side), other = find_joint(skeleton, BodyPart::foot, -side);
    if (foot < 0 || other < 0 || skeleton.joints[foot].parent < 0) return false;
    const Vec3 ankle = skeleton.joints[foot].position;
    return dot(ankle - skeleton.joints[other].position, stance.up) >
           0.25F * distance(ankle, skeleton.joints[skeleton.joints[foot].parent].position);
}

/// The angle through which the legs can close before the skin below their knees meets.
float room_between_legs(const Mesh& mesh, const Weights& weights, const Skeleton& skeleton, const Stance& stance) {
    constexpr float gap = radians(1);
    const int left = find_joint(skeleton, BodyPart::thigh, left_side),
              right = find_joint(skeleton, BodyPart::thigh, right_side);
    if (left < 0 || right < 0) return 0;
    const Vec3 middle = lerp(skeleton.joints[left].position, skeleton.joints[right].position, 0.5F);
    float room = 0;
    for (const int side : {left_side, right_side}) {
        float own = pi / 2;
        const int knee = find_joint(skeleton, BodyPart::shin, side);
        if (knee < 0) return 0;
        const std::vector<bool> below = joints_below(skeleton, knee);
        for (std::size_t k = 0; k < mesh.points.size(); ++k) {
            if (!below[weights.joints[k * weights.influences]]) continue;
            const Vec3 offset = mesh.points[k] - middle;
            own = std::min(own,
                           std::atan2(static_cast<float>(side) * dot(offset, stance.left()), -dot(offset, stance.up)));
        }
        room += own / 2;
    }
    return std::max(0.0F, room - gap);
}

/// Legs close by as much as `room`.
std::vector<JointTransform> joint_transforms(const Skeleton& skeleton, const Stance& stance, float droop, float room) {
    // Twist bones that stand in line would hide an elbow from its shoulder.
    std::vector<bool> roleless(skeleton.joints.size());
    for (std::size_t k = 0; k < roleless.size(); ++k) roleless[k] = skeleton.joints[k].role.empty();
    const Skeleton core = without_joints(skeleton, roleless);
    const std::vector<Quat> turns = rotations_from_t_pose(core, stance);
    const bool legs = droop == 0 || is_in_action(core) || leg_is_bent(core, stance, left_side) ||
                      leg_is_bent(core, stance, right_side);

    const TrunkRotations trunk = straightening_rotations(core, stance);
    const float spread = std::max(0.0F, leg_spread(core, stance) - room);

    std::vector<JointTransform> moves;
    for (const Joint& joint : skeleton.joints) {
        const Role role = role_of(joint);
        const JointTransform above = joint.parent < 0 ? JointTransform{} : moves[joint.parent];
        const auto outward_by = [&](float angle) {
            return stance.turn() * rotation_about({0, 0, 1}, role.side == left_side ? angle : -angle) *
                   inverse(turns[joint_with_role(core, joint.role)]);
        };
        Quat rotation = trunk.of(role).value_or(above.rotation);
        if (role.is(BodyPart::upper_arm, BodyPart::forearm, BodyPart::hand)) rotation = outward_by(-droop);
        if (legs && (role.is(BodyPart::thigh, BodyPart::shin))) rotation = outward_by(spread);
        if (role.is(BodyPart::foot) && !is_raised(core, stance, role.side)) rotation = {};
        moves.push_back({rotation, above(joint.position) - rotate(rotation, joint.position)});
    }
    return moves;
}

/// Raises the body by as much as straightening its legs lowered its ankles.
void keep_on_floor(const Skeleton& skeleton, const Stance& stance, std::vector<JointTransform>& moves) {
    const int hips = find_joint(skeleton, BodyPart::hips);
    const int left = find_joint(skeleton, BodyPart::foot, left_side),
              right = find_joint(skeleton, BodyPart::foot, right_side);
    if (hips < 0 || left < 0 || right < 0) return;
    const auto lower = [&](Vec3 a, Vec3 b) { return std::min(dot(a, stance.up), dot(b, stance.up)); };
    const Vec3 a = skeleton.joints[left].position, b = skeleton.joints[right].position;
    const Vec3 lift = stance.up * (lower(a, b) - lower(moves[left](a), moves[right](b)));
    const std::vector<bool> body = joints_below(skeleton, hips);
    for (std::size_t k = 0; k < moves.size(); ++k) {
        if (body[k]) moves[k].translation += lift;
    }
}

/// An IK bone hangs from the root, but belongs on the hand or foot where it stands.
void move_ik_bones(const Skeleton& skeleton, std::vector<JointTransform>& moves) {
    for (std::size_t k = 0; k < moves.size(); ++k) {
        const Joint& marker = skeleton.joints[k];
        if (marker.deforms || !marker.role.empty()) continue;
        for (std::size_t other = 0; other < moves.size(); ++other) {
            const Joint& joint = skeleton.joints[other];
            if (joint.role.empty() || joint.parent < 0) continue;
            const float bone = distance(joint.position, skeleton.joints[joint.parent].position);
            if (distance(joint.position, marker.position) < 0.02F * bone) moves[k] = moves[other];
        }
    }
}

/// An arm that hangs beside the ribs has some weight on them, and raising it would leave them bulging for good. So the
/// faint edge of its weights is taken off, the more the farther it rises.
void clear_arm_weights_on_ribs(const Skeleton& skeleton, const Stance& stance, std::span<const JointTransform> moves,
                               int side, Weights& weights) {
    constexpr float most_taken = 0.4F;  // For a quarter turn.
    const int shoulder = find_joint(skeleton, BodyPart::upper_arm, side);
    if (shoulder < 0) return;
    const Vec3 bone = normalized(bone_end(skeleton, shoulder) - skeleton.joints[shoulder].position);
    const float taken = most_taken * std::min(dot(rotate(moves[shoulder].rotation, bone) - bone, stance.up), 1.0F);
    if (taken <= 0) return;
    const std::vector<bool> arm = joints_below(skeleton, shoulder);
    for (std::size_t point = 0; point < weights.values.size() / weights.influences; ++point) {
        WeightRow row = unpack_row(weights, point);
        float on_arm = 0, off_arm = 0;
        for (const auto& [joint, weight] : row) (arm[joint] ? on_arm : off_arm) += weight;
        if (on_arm == 0 || off_arm == 0) continue;
        const float rise = std::clamp((on_arm - taken) / (1 - taken), 0.0F, 1.0F);
        const float kept = rise + (rise * rise * (3 - 2 * rise) - rise) * taken / most_taken;
        for (auto& [joint, weight] : row) weight *= arm[joint] ? kept / on_arm : (1 - kept) / off_arm;
        pack_row(std::move(row), weights, point);
    }
}

/// Dual quaternions (Kavan et al., 2007) keep a shoulder's volume through a quarter turn, where a linear blend would
/// bake its collapse into the mesh. They are taken about the point itself, so that no precision is lost far from the
/// origin.
Affine blended_transform(std::span<const JointTransform> moves, const Weights& weights, std::size_t point,
                         Vec3 position) {
    const std::size_t first = point * weights.influences;
    const Quat lead = moves[weights.joints[first]].rotation;
    Vec3 real, dual;
    float real_w = 0, dual_w = 0;
    for (std::size_t slot = first; slot < first + weights.influences && weights.values[slot] > 0; ++slot) {
        const JointTransform& move = moves[weights.joints[slot]];
        const Vec3 axis{move.rotation.x, move.rotation.y, move.rotation.z}, translation = move(position) - position;
        const float weight =
            std::copysign(weights.values[slot], dot(axis, {lead.x, lead.y, lead.z}) + move.rotation.w * lead.w);
        real += axis * weight;
        real_w += move.rotation.w * weight;
        dual += (translation * move.rotation.w + cross(translation, axis)) * weight;
        dual_w -= dot(translation, axis) * weight;
    }
    const float squared = squared_length(real) + real_w * real_w, size = std::sqrt(squared);
    const Quat rotation{real.x / size, real.y / size, real.z / size, real_w / size};
    const Vec3 translation = (dual * real_w - real * dual_w + cross(real, dual)) / squared;
    return rigid_transform(rotation, translation + (position - rotate(rotation, position)));
}

}  // namespace

RestPoseChange change_rest_pose(const Mesh& mesh, const Skeleton& skeleton, Weights& weights, const Stance& stance,
                                float droop, bool standard_axes) {
    // Clips that are played by bone name take a T pose's legs to be straight down.
    const float room = droop == 0 ? room_between_legs(mesh, weights, skeleton, stance) : 0;
    std::vector<JointTransform> moves = joint_transforms(skeleton, stance, droop, room);
    keep_on_floor(skeleton, stance, moves);
    move_ik_bones(skeleton, moves);
    for (const int side : {left_side, right_side}) clear_arm_weights_on_ribs(skeleton, stance, moves, side, weights);

    RestPoseChange change{skeleton};
    for (std::size_t k = 0; k < moves.size(); ++k) {
        Joint& joint = change.skeleton.joints[k];
        joint.position = moves[k](joint.position);
        // A standard's clips take the trunk, the collar bones and the feet to rest as they are modelled.
        const bool as_modelled = role_of(joint).is(BodyPart::hips, BodyPart::spine, BodyPart::neck, BodyPart::head,
                                                   BodyPart::clavicle, BodyPart::foot, BodyPart::toe);
        if (!standard_axes || !as_modelled) joint.orientation = moves[k].rotation * joint.orientation;
        if (joint.tip) joint.tip = moves[k](*joint.tip);
    }
    for (std::size_t piece = 0; piece < mesh.pieces.size(); ++piece) {
        std::vector<Affine>& maps = change.edits.emplace_back(PieceEdit{.piece = piece}).moves;
        maps.resize(mesh.pieces[piece].point_count);
        parallel_each(maps.size(), 8192, [&](std::size_t k) {
            const std::size_t point = mesh.pieces[piece].first_point + k;
            maps[k] = blended_transform(moves, weights, point, mesh.points[point]);
        });
    }
    return change;
}

}  // namespace sinew
