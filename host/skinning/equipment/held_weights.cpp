#include <algorithm>
#include <numeric>

#include "core/smoothstep.hpp"
#include "core/weight_rows.hpp"
#include "rig/joint_edits.hpp"
#include "rig/role.hpp"
#include "skeleton/equipment/body_model.hpp"
#include "skinning/equipment/equipment.hpp"

namespace sinew {
namespace {

/// Skin that lies by the thing, or is fused to it, but is not the arm's, loses what the solve gave it of the arm.
void release_body(const Surface& surface, const Skeleton& skeleton, const ArmModel& arm, const std::vector<bool>& held,
                  Weights& weights) {
    const std::vector<bool> on_arm = joints_below(skeleton, arm.forearm.joint);
    const Vec3 elbow = arm.forearm.head;
    const float forearm_length = distance(elbow, arm.forearm.tail);
    const std::size_t width = weights.influences;
    for (std::size_t point = 0; point < held.size(); ++point) {
        const Vec3 at = surface.points[point];
        const auto joints = std::span(weights.joints).subspan(point * width, width);
        if (held[point] || std::ranges::none_of(joints, [&](std::uint16_t joint) { return on_arm[joint]; })) continue;
        const Rod& nearest =
            *std::ranges::min_element(arm.rest, {}, [&](const Rod& rod) { return clearance(rod, at); });
        // The upper arm and its sleeve rightly blend into the forearm.
        if (nearest.limb == arm.forearm.limb) continue;
        const float released = smoothstep(arm.arm_clearance(at), 0, forearm_length / 4) *
                               (clearance(nearest, at) < 2 * arm.arm_clearance(at) ? 1.0F : 0.0F);
        WeightRow row = unpack_row(weights, point);
        for (auto& [joint, weight] : row) weight *= on_arm[joint] ? 1 - released : 1;
        if (total_weight(row) == 0) add_weight(row, nearest.joint, 1);
        if (released > 0) pack_row(std::move(row), weights, point);
    }
}

/// The arm's own skin moves with the carrier where the two are fused, and with nothing that the thing touches.
void firm_grip(const Surface& surface, const Skeleton& skeleton, const HeldThing& thing, const ArmModel& arm,
               const std::vector<bool>& held, Weights& weights) {
    const std::vector<bool> on_hand = joints_below(skeleton, arm.palm.joint);
    const std::vector<bool> on_arm = joints_below(skeleton, skeleton.joints[arm.forearm.joint].parent);
    const Vec3 wrist = arm.palm.head, along = normalized(arm.palm.tail - wrist);
    const bool fist = !thing.on_forearm;
    for (std::size_t point = 0; point < held.size(); ++point) {
        const Vec3 at = surface.points[point];
        if (held[point] || distance(at, arm.grip) > 1.2F * arm.hand_length) continue;
        const float gap = arm.hand_clearance(at);
        if (gap > arm.hand_length / 3 || gap > arm.rest_clearance(at)) continue;
        const float firm = fist ? smoothstep(dot(at - wrist, along), 0, 0.3F * arm.hand_length) : 0;
        WeightRow row;
        for (const auto [joint, weight] : unpack_row(weights, point)) {
            if (on_arm[joint]) add_weight(row, on_hand[joint] ? arm.palm.joint : joint, weight);
        }
        normalise_row(row, 1 - firm);
        if (!row.empty() || fist) add_weight(row, arm.palm.joint, 1 - total_weight(row));
        pack_row(std::move(row), weights, point);
    }
}

}  // namespace

void bind_held_things(const VoxelizedMesh& body, const Skeleton& skeleton, std::span<const HeldThing> things,
                      Weights& weights) {
    if (things.empty()) return;
    std::vector<bool> held(body.surface.points.size());
    const auto give = [&](std::span<const std::uint32_t> points, int joint) {
        for (const std::uint32_t point : joint < 0 ? points.first(0) : points) {
            held[point] = true;
            write_row(WeightRow{{static_cast<std::uint32_t>(joint), 1}}, weights, point);
        }
    };
    for (const HeldThing& thing : things) {
        const int socket = find_joint(skeleton, BodyPart::socket, thing.side);
        const int hand = thing.on_forearm ? -1 : find_joint(skeleton, BodyPart::hand, thing.side);
        const int carrier = hand >= 0 ? hand : find_joint(skeleton, BodyPart::forearm, thing.side);
        give(thing.points, socket >= 0 ? socket : carrier);
        give(thing.fist, carrier);
    }
    const LimbLines lines = limb_lines(skeleton, Plan::biped, body.volume);
    for (const HeldThing& thing : things) {
        const std::optional<ArmModel> arm = arm_model(skeleton, lines, body.volume, thing.side);
        if (arm && !thing.bridges.empty()) release_body(body.surface, skeleton, *arm, held, weights);
        if (arm && thing.fused_to_hand) firm_grip(body.surface, skeleton, thing, *arm, held, weights);
    }
}

}  // namespace sinew
