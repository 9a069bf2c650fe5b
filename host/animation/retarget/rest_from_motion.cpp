#include "animation/retarget/rest_from_motion.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/rotation.hpp"
#include "io/gltf/clips/clip_storage.hpp"
#include "io/gltf/hierarchy.hpp"

namespace sinew::animation {
namespace {

/// The nodes of one hierarchy, in some pose.
struct NodePoses {
    const Hierarchy* tree = nullptr;
    std::vector<NodePose> local;

    [[nodiscard]] NodeMatrix world(int node) const {
        NodeMatrix matrix;
        for (; node >= 0; node = tree->parent[node]) matrix = matrix_of(local[node]) * matrix;
        return matrix;
    }
    [[nodiscard]] Vec3 position(int node) const { return world(node).point({}); }
    [[nodiscard]] Vec3 direction(int from, int to) const { return normalized(position(to) - position(from)); }

    void set_orientation(int node, const NodeMatrix& wanted) {
        local[node].rotation = pose_of(inverse(world(tree->parent[node])) * wanted).rotation;
    }
    void rotate_in_world(int node, Quat rotation) {
        set_orientation(node, matrix_of(rigid_transform(rotation, {})) * world(node));
    }
};

/// The turning of a root averages out to one heading.
NodePoses mean_pose(std::span<const NodePoses> frames) {
    NodePoses mean = frames[0];
    for (std::size_t node = 0; node < mean.local.size(); ++node) {
        auto& [translation, rotation, scale] = mean.local[node];
        translation = {};
        for (const NodePoses& frame : frames) {
            const NodePose& pose = frame.local[node];
            const double sign =
                std::inner_product(rotation.begin(), rotation.end(), pose.rotation.begin(), 0.0) < 0 ? -1 : 1;
            for (int k = 0; k < 3; ++k) translation[k] += pose.translation[k] / static_cast<double>(frames.size());
            for (int k = 0; k < 4; ++k) rotation[k] += sign * pose.rotation[k];
        }
        const double size = std::sqrt(std::inner_product(rotation.begin(), rotation.end(), rotation.begin(), 0.0));
        for (double& part : rotation) part = size > 0 ? part / size : 0;
    }
    return mean;
}

/// Whether the bones of a branching skeleton nearly all run along one axis, either way.
bool is_collinear(const NodePoses& pose, std::span<const int> joints) {
    constexpr int least_leaves = 4;
    constexpr float most = 0.9F;  // Of the length of the bones that do not branch.
    std::vector<int> children(pose.local.size());
    for (const int node : joints) {
        if (pose.tree->parent[node] >= 0) ++children[pose.tree->parent[node]];
    }
    Vec3 along;
    float total = 0;
    int leaves = 0;
    for (const int node : joints) {
        const int parent = pose.tree->parent[node];
        leaves += children[node] == 0 ? 1 : 0;
        if (parent < 0 || children[parent] != 1 || pose.tree->parent[parent] < 0) continue;
        const Vec3 bone = pose.position(node) - pose.position(parent);
        along += Vec3{std::abs(bone.x), std::abs(bone.y), std::abs(bone.z)};
        total += length(bone);
    }
    return leaves >= least_leaves && std::max({along.x, along.y, along.z}) >= most * total;
}

/// The nodes of a body with two arms and two legs. The left side is first.
struct LimbNodes {
    std::array<int, 2> upper_arm{}, forearm{}, thigh{}, shin{}, foot{};  ///< A foot may be -1.

    [[nodiscard]] Vec3 left(const NodePoses& pose) const { return pose.direction(thigh[1], thigh[0]); }
    [[nodiscard]] Vec3 trunk(const NodePoses& pose) const {
        return normalized(pose.position(upper_arm[0]) + pose.position(upper_arm[1]) - pose.position(thigh[0]) -
                          pose.position(thigh[1]));
    }
    [[nodiscard]] int ankle(int side) const { return foot[side] < 0 ? shin[side] : foot[side]; }

    /// Whether the legs point away from the trunk, and each limb is on its own side.
    [[nodiscard]] bool is_standing(const NodePoses& pose) const {
        const Vec3 across = left(pose), up = trunk(pose);
        const auto side_stands = [&](int side) {
            const float outward =
                dot(pose.direction(upper_arm[side], forearm[side]), across) * (side == 0 ? 1.0F : -1.0F);
            return outward > -0.4F && dot(pose.direction(thigh[side], ankle(side)), up) < -0.6F;
        };
        return dot(pose.direction(upper_arm[1], upper_arm[0]), across) > 0.7F && side_stands(0) && side_stands(1);
    }
};

std::optional<LimbNodes> limb_nodes(const Rig& rig, std::span<const int> joints) {
    const auto pair_of = [&](BodyPart part) {
        const int left = rig.find(part, left_side), right = rig.find(part, right_side);
        return left < 0 || right < 0 ? std::array{-1, -1} : std::array{joints[left], joints[right]};
    };
    const LimbNodes limbs{pair_of(BodyPart::upper_arm), pair_of(BodyPart::forearm), pair_of(BodyPart::thigh),
                          pair_of(BodyPart::shin), pair_of(BodyPart::foot)};
    if (std::min({limbs.upper_arm[0], limbs.forearm[0], limbs.thigh[0], limbs.shin[0]}) < 0) return std::nullopt;
    return limbs;
}

/// +Y, unless the body stands along +Z with its feet at z = 0.
Vec3 up_of_motion(const LimbNodes& limbs, const NodePoses& mean) {
    const Vec3 ankle = mean.position(limbs.ankle(0));
    const bool on_floor = std::abs(ankle.z) < 0.7F * distance(ankle, mean.position(limbs.thigh[0]));
    return limbs.trunk(mean).z > 0.8F && on_floor ? Vec3{0, 0, 1} : Vec3{0, 1, 0};
}

/// Rotates the whole body upright, to face along the axis that is nearest to its heading in the `first` frame.
void stand_upright(NodePoses& pose, const LimbNodes& limbs, Vec3 up, const NodePoses& first) {
    constexpr float natural_lean = radians(10);  // Less than this is taken for the body's build.
    const int root = pose.tree->root[limbs.thigh[0]];
    if (dot(limbs.trunk(pose), up) < std::cos(natural_lean))
        pose.rotate_in_world(root, rotation_between(limbs.trunk(pose), up));
    const Vec3 x{1, 0, 0}, left = limbs.left(pose);
    const Vec3 wanted = std::max({x, -x, cross(x, up), cross(up, x)},
                                 [&](Vec3 a, Vec3 b) { return dot(a - b, limbs.left(first)) < 0; });
    pose.rotate_in_world(root, rotation_about(up, std::atan2(dot(cross(left, wanted), up), dot(left, wanted))));
}

/// Each leg is taken from the frame in which it reaches lowest, where its foot is flat, and is then made straight.
void straighten_legs(NodePoses& pose, const LimbNodes& limbs, Vec3 up, std::span<const NodePoses> frames) {
    for (const int side : {0, 1}) {
        const int thigh = limbs.thigh[side], shin = limbs.shin[side], foot = limbs.foot[side];
        const NodePoses& lowest = *std::ranges::min_element(frames, {}, [&](const NodePoses& frame) {
            return dot(frame.position(limbs.ankle(side)) - frame.position(thigh), up);
        });
        const std::vector<int> in_leg = nearest_marked(*pose.tree, {thigh});
        for (const int node : pose.tree->order) {
            if (in_leg[node] == 0) pose.local[node] = lowest.local[node];
        }
        const NodeMatrix flat = pose.world(foot);
        pose.rotate_in_world(thigh, rotation_between(pose.direction(thigh, shin), -up));
        if (foot < 0 || in_leg[foot] < 0) continue;
        pose.rotate_in_world(shin, rotation_between(pose.direction(shin, foot), -up));
        pose.set_orientation(foot, flat);
    }
}

}  // namespace

BindPose in_rest_pose_from_motion(const Asset& asset, const Clip& clip,
                                  const std::function<Rig(const Asset&)>& rig_of) {
    constexpr std::size_t samples = 48;
    const Json& json = asset.document->json;
    const Hierarchy tree = hierarchy_of(json);
    const std::vector<int> joints = skin_joints(json, tree);
    const NodePoses zero{&tree, local_poses(json, {}, 0)};
    std::vector<NodePoses> frames;
    for (const float time : even_times(clip, samples)) frames.push_back({&tree, local_poses(json, clip, time)});
    NodePoses pose = mean_pose(frames);
    const Rig rig = rig_of(in_pose(asset, pose.local).asset);
    const std::optional<LimbNodes> limbs = limb_nodes(rig, joints);
    const bool collinear = is_collinear(zero, joints);

    if (limbs && limbs->is_standing(zero)) {
        const bool only_rest_lies = limbs->trunk(zero).y < 0.7F && limbs->trunk(pose).y > 0.7F;
        if (!only_rest_lies) return {asset};
        pose = zero;
        stand_upright(pose, *limbs, {0, 1, 0}, frames[0]);
    } else if (limbs && (rig.plan == Plan::biped || limbs->is_standing(pose)) &&
               (collinear || rig.source != RoleSource::structure)) {
        const Vec3 up = up_of_motion(*limbs, pose);
        stand_upright(pose, *limbs, up, frames[0]);
        straighten_legs(pose, *limbs, up, frames);
    } else if (!collinear) {
        return {asset};
    }
    return in_pose(asset, pose.local);
}

}  // namespace sinew::animation
