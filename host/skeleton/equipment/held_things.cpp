#include "skeleton/equipment/held_things.hpp"

#include <algorithm>
#include <array>

#include "core/rotation.hpp"
#include "rig/joint_edits.hpp"
#include "rig/role.hpp"
#include "rig/roles/skin_bounds.hpp"
#include "skeleton/equipment/arm_span.hpp"
#include "skeleton/equipment/attachments.hpp"
#include "skeleton/equipment/grip_search.hpp"
#include "skeleton/separation/limb_field.hpp"

namespace sinew {
namespace {

/// Whether any solid near the arm lies clear of every capsule. It spares most figures all other work.
bool has_solid_beside(const ArmModel& arm, const Volume& volume) {
    constexpr float nearest = 0.3F, farthest = 0.6F;  // In hand lengths, from the arm.
    Box box;
    box.add(arm.forearm.head);
    box.add(arm.palm.tail);
    box = box.expanded(arm.palm.head_radius + farthest * arm.hand_length);
    const Cell low = cell_holding(volume.grid, box.low), high = cell_holding(volume.grid, box.high);
    for (Cell cell = low; cell.z <= high.z; ++cell.z) {
        for (cell.y = low.y; cell.y <= high.y; ++cell.y) {
            for (cell.x = low.x + ((cell.y + cell.z) & 1); cell.x <= high.x; cell.x += 2) {
                if (!contains(volume.grid, cell) || volume.voxel_of[cell_index(volume.grid, cell)] == no_voxel)
                    continue;
                const Vec3 point = cell_centre(volume.grid, cell);
                if (clearance(arm.forearm, point) < nearest * arm.hand_length) continue;
                const float gap = arm.arm_clearance(point);
                if (gap > nearest * arm.hand_length && gap < farthest * arm.hand_length &&
                    arm.rest_clearance(point) > gap)
                    return true;
            }
        }
    }
    return false;
}

/// Searches one arm after the other, and prepares the surface for that only once an arm has something beside it.
class HandsSearch {
public:
    HandsSearch(const VoxelizedMesh& body, std::span<const skeleton::TokenLabel> tokens)
        : body_(body), tokens_(tokens) {}

    /// `other` is what the other hand holds.
    std::optional<Grip> grip_of(const Skeleton& skeleton, int side, const std::optional<Grip>& other) {
        const std::optional<ArmModel> arm =
            arm_model(skeleton, limb_lines(skeleton, Plan::biped, body_.volume), body_.volume, side);
        if (!arm || !has_solid_beside(*arm, body_.volume)) return {};
        const Surface& surface = body_.surface;
        if (!scene_) {
            scene_.emplace(GripScene{body_});
            scene_->normals = faced_skin(surface, body_.volume).normals;
            scene_->areas = point_areas(surface.points, surface.triangles);
            scene_->attachments = attachment_shares(surface, scene_->areas, tokens_);
            scene_->shells = indices_by_label(surface.shell_of, surface.shells.size());
        }
        std::vector<bool> taken(surface.points.size());
        if (other) {
            for (const std::uint32_t point : other->thing.points) taken[point] = true;
        }
        return search_grip(*scene_, *arm, std::move(taken));
    }

private:
    const VoxelizedMesh& body_;
    std::span<const skeleton::TokenLabel> tokens_;
    std::optional<GripScene> scene_;
};

/// In body lengths, from the wrist.
constexpr float hand_reach = 0.17F;

/// Whether the thing is the end of an arm that was fitted too short: a claw, a blade or a gun in place of a hand. The
/// other arm is then as long, with whatever that seems to hold.
bool is_own_hand(const Skeleton& skeleton, const Grip& grip, const std::optional<Grip>& other) {
    constexpr float in_line = 0.6F;                                // Its spread over its reach.
    constexpr float longer = 1.2F;                                 // Than the other arm.
    constexpr float hardly = 0.1F, sleeved = 0.3F, mostly = 0.5F;  // Shares of its area.
    const std::optional<ArmSpan> arm = arm_span(skeleton, grip.thing.side), twin = arm_span(skeleton, -grip.thing.side);
    if (!arm || !twin) return false;
    const float span = arm->to_wrist() + grip.reach, other_span = other ? twin->to_wrist() + other->reach : 0;
    const bool pair = other && !grip.thing.on_forearm && !other->thing.on_forearm &&
                      std::max(span, other_span) < longer * std::min(span, other_span);
    const float twin_span = pair ? other_span : twin->whole();
    if (other && std::max(grip.reach, other->reach) < hand_reach) return true;
    if (pair && std::max(grip.on_shaft, other->on_shaft) < hardly && std::min(grip.labelled, other->labelled) < mostly)
        return true;
    if (grip.labelled > mostly || (grip.on_shaft > mostly && grip.reach > hand_reach)) return false;
    return grip.on_sleeve > sleeved ||
           (!grip.thing.on_forearm && span < longer * twin_span && grip.spread < in_line * grip.reach);
}

/// With `shorten`, an arm that was fitted on into its thing is shortened in `skeleton`.
std::vector<HeldThing> search_hands(Skeleton& skeleton, const VoxelizedMesh& body,
                                    std::span<const skeleton::TokenLabel> tokens, bool shorten) {
    constexpr float least_shaft = 0.2F, least_labelled = 0.4F;  // Shares of a thing's area.
    constexpr std::array sides{right_side, left_side};
    if (!stands_upright(skeleton)) return {};
    HandsSearch search(body, tokens);
    std::array<std::optional<Grip>, 2> grips;
    for (std::size_t k = 0; k < 2; ++k) grips[k] = search.grip_of(skeleton, sides[k], grips[1 - k]);
    const std::array own{grips[0] && is_own_hand(skeleton, *grips[0], grips[1]),
                         grips[1] && is_own_hand(skeleton, *grips[1], grips[0])};
    // Only an arm that is wholly explained can measure the other.
    for (std::size_t k = 0; shorten && k < 2; ++k) {
        auto shortened = grips[1 - k] || own[k] || (grips[k] && grips[k]->loose)
                             ? std::nullopt
                             : with_arm_shortened(skeleton, body.volume, sides[k]);
        std::optional<Grip> grip = shortened ? search.grip_of(*shortened, sides[k], {}) : std::nullopt;
        if (!grip || grip->reach < hand_reach) continue;
        // An outsize arm is no shaft, no attachment and no shell of its own.
        if (!grips[k] && !grip->loose && grip->on_shaft < least_shaft && grip->labelled < least_labelled) continue;
        grips[k] = std::move(grip);
        skeleton = std::move(*shortened);
    }
    std::vector<HeldThing> things;
    for (std::size_t k = 0; k < 2; ++k) {
        if (grips[k] && !own[k]) things.push_back(std::move(grips[k]->thing));
    }
    return things;
}

}  // namespace

std::vector<HeldThing> find_held_things(const VoxelizedMesh& body, const Skeleton& skeleton,
                                        std::span<const skeleton::TokenLabel> tokens) {
    Skeleton kept = skeleton;
    return search_hands(kept, body, tokens, false);
}

std::vector<HeldThing> find_held_things(Backend& backend, const VoxelizedMesh& body, const Skeleton& skeleton) {
    if (!has_socket(skeleton)) return find_held_things(body, skeleton, {});
    return find_held_things(body, skeleton, tokens_of_figure(backend, body.surface, skeleton));
}

bool has_socket(const Skeleton& skeleton) {
    return std::ranges::any_of(skeleton.joints, [](const Joint& joint) { return role_of(joint).is(BodyPart::socket); });
}

std::vector<HeldThing> add_sockets(Skeleton& skeleton, const VoxelizedMesh& body,
                                   std::span<const skeleton::TokenLabel> tokens, bool keep_arms, bool keep_fingers) {
    std::vector<HeldThing> things = search_hands(skeleton, body, tokens, !keep_arms && !keep_fingers);
    if (things.empty()) return things;
    const LimbLines lines = limb_lines(skeleton, Plan::biped, body.volume);
    std::vector<bool> unwanted;
    unwanted.reserve(skeleton.joints.size());
    for (const Joint& joint : skeleton.joints) {
        const Role role = role_of(joint);
        const auto is_fused = [&](const HeldThing& thing) { return thing.fused_to_hand && thing.side == role.side; };
        unwanted.push_back(!keep_fingers && role.is_finger() && std::ranges::any_of(things, is_fused));
    }
    Skeleton kept = without_joints(skeleton, unwanted);
    for (const HeldThing& thing : things) {
        Joint& hand = kept.joints[find_joint(kept, BodyPart::hand, thing.side)];
        if (const auto arm = arm_model(skeleton, lines, body.volume, thing.side); arm && hand.tip)
            hand.tip = lerp(hand.position, arm->grip, 2);
        const int carrier = find_joint(kept, thing.on_forearm ? BodyPart::forearm : BodyPart::hand, thing.side);
        const Quat turn = kept.joints[carrier].orientation;
        const Quat aim = rotation_between(rotate(turn, {0, 1, 0}), thing.tip - thing.grip);
        const std::string role = Role{BodyPart::socket, thing.side}.text();
        kept.joints.push_back({role, role, carrier, thing.grip, aim * turn, thing.tip});
    }
    skeleton = in_tree_order(kept.joints);
    return things;
}

}  // namespace sinew
