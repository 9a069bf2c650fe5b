#include "quality/pose_test/weight_bleeding.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "kernels/backend.hpp"
#include "kernels/bleeding/bone_distances.hpp"

namespace sinew {
namespace {

/// Appends each joint's tails to `tails`.
std::vector<JointBone> joint_bones(const SkinnedSurface& skinned, std::vector<Vec3>& tails) {
    const Rig& rig = skinned.rig;
    const Csr<Vec3> ends(rig.size(), [&](const auto& add) {
        for (const int joint : rig.order) {
            const JointAxes& axes = rig.axes[joint];
            if (axes.next < 0) add(joint, axes.end);
            if (axes.carrier >= 0 && !axes.driven) add(axes.carrier, rig.position(joint));
        }
    });
    std::vector<JointBone> bones;
    bones.reserve(rig.size());
    for (int joint = 0; joint < static_cast<int>(rig.size()); ++joint) {
        Box box = bounding_box(ends[joint]);
        box.add(rig.position(joint));
        const auto first = static_cast<std::uint32_t>(tails.size());
        tails.insert(tails.end(), ends[joint].begin(), ends[joint].end());
        bones.push_back({rig.position(joint), first, static_cast<std::uint32_t>(tails.size()), box.centre(),
                         length(box.size()) / 2, rig.axes[joint].carrier, skinned.source_joint(joint),
                         skinned.enter[joint], skinned.leave[joint]});
    }
    return bones;
}

/// Marks the points whose dominant joint is legitimate at any distance: those connected to its bone by skin that it
/// also dominates, such as long hair, and nearby shells that it dominates alone, such as a sword.
std::vector<bool> attached_points(const SkinnedSurface& skinned, const BoneDistanceView& distances,
                                  std::span<const BoneMatch> matches) {
    constexpr float max_held_distance = 0.12F;  // In body lengths.
    const std::size_t count = skinned.points.size();
    constexpr int unseen = -1, mixed = -2;
    std::vector<int> shell_joints(std::ranges::max(skinned.shells) + 1, unseen);
    for (std::size_t point = 0; point < count; ++point) {
        int& dominant_joint = shell_joints[skinned.shells[point]];
        dominant_joint = dominant_joint == unseen || dominant_joint == skinned.dominant_joint(point)
                             ? skinned.dominant_joint(point)
                             : mixed;
    }
    std::vector<bool> attached(count);
    std::vector<std::uint32_t> pending;
    for (std::uint32_t point = 0; point < count; ++point) {
        const int dominant_joint = skinned.dominant_joint(point);
        attached[point] = matches[point].nearest.joint == dominant_joint ||
                          (shell_joints[skinned.shells[point]] == dominant_joint &&
                           distances.closest(dominant_joint, point).gap < max_held_distance);
        if (attached[point]) pending.push_back(point);
    }
    while (!pending.empty()) {
        const std::uint32_t point = pending.back();
        pending.pop_back();
        for (const std::uint32_t other : skinned.neighbours[point]) {
            if (attached[other] || skinned.dominant_joint(other) != skinned.dominant_joint(point)) continue;
            attached[other] = true;
            pending.push_back(other);
        }
    }
    return attached;
}

/// A wing, a fin, a tentacle, hair or cloth, whose skin is meant to continue into the body.
constexpr int membrane = -2;

/// For each joint, the first joint of the limb that it is in; or -1 on the trunk, or `membrane`.
std::vector<int> limb_roots(const Rig& rig) {
    std::vector<int> roots(rig.size(), -1);
    for (const int joint : rig.order) {
        const Role role = rig.role(joint);
        const int carrier = rig.axes[joint].carrier;
        if (carrier >= 0) roots[joint] = roots[carrier];
        // On four legs or more, the upper bones lie within the flank.
        const bool sunk = role.is(BodyPart::clavicle, BodyPart::pelvis) ||
                          (role.is(BodyPart::leg) && role.number == 1) ||
                          (rig.plan != Plan::biped && role.is(BodyPart::upper_arm, BodyPart::thigh));
        if (role.is(BodyPart::wing, BodyPart::hindwing, BodyPart::feather, BodyPart::fin, BodyPart::fluke,
                    BodyPart::tentacle) ||
            role.is_spring())
            roots[joint] = membrane;
        if (roots[joint] == -1 && !sunk && (role.side != 0 || role.pair != 0)) roots[joint] = joint;
    }
    return roots;
}

std::vector<Webbing> find_webs(const SkinnedSurface& skinned, const BoneDistanceView& distances,
                               std::span<const BoneMatch> matches, std::span<const SkinPatch> carried) {
    constexpr float min_path_length = 0.2F;  // In body lengths: more than between two fingers.
    constexpr float detour = 3;              // More than round an armpit or a crotch.
    const std::vector<int> limbs = limb_roots(skinned.rig);
    std::vector<Role> roles(skinned.rig.size());
    for (const int joint : skinned.rig.order) roles[joint] = skinned.rig.role(joint);
    std::map<std::pair<int, int>, Webbing> webs;
    for (const Triangle& t : skinned.triangles) {
        const int first = matches[t.a].anchor.joint;
        if (matches[t.b].anchor.joint == first && matches[t.c].anchor.joint == first) continue;
        for (const auto& [from, to, third] :
             {std::tuple(t.a, t.b, t.c), std::tuple(t.b, t.c, t.a), std::tuple(t.c, t.a, t.b)}) {
            const BonePoint &one = matches[from].anchor, &other = matches[to].anchor;
            if (one.joint < 0 || other.joint < 0 || limbs[one.joint] == limbs[other.joint]) continue;
            if (limbs[one.joint] == membrane || limbs[other.joint] == membrane) continue;
            const float direct = one.gap + other.gap + distance(skinned.points[from], skinned.points[to]) / 2;
            // Against a wide trunk every path is relatively short, so compare with the limb's thickness.
            const BonePoint& limb = limbs[one.joint] < 0 ? other : one;
            const bool upright = skinned.rig.plan == Plan::biped;
            const bool at_trunk = std::min(limbs[one.joint], limbs[other.joint]) < 0;
            // On four legs, the flank comes down to the elbows and knees.
            if (at_trunk && !upright && roles[limb.joint].is(BodyPart::forearm, BodyPart::shin)) continue;
            const bool along_flank = upright && at_trunk && !roles[limb.joint].is(BodyPart::thigh) &&
                                     distance(limb.position, skinned.rig.position(limbs[limb.joint])) >
                                         std::max(min_path_length / 3, detour * limb.gap);
            if (!along_flank && distances.path_length(one, other) < std::max(min_path_length, detour * direct))
                continue;
            const auto [joint, trunk] = std::ranges::minmax(
                {one.joint, other.joint}, {}, [&](int k) { return std::tuple(limbs[k] < 0, carried[k].share, k); });
            Webbing& web = webs.try_emplace({joint, trunk}, Webbing{joint, trunk}).first->second;
            const Vec3 middle = lerp(skinned.points[from], skinned.points[to], 0.5F);
            const float piece = distance(middle, skinned.points[third]) / 3;
            web.length += piece;
            if (web.length > 0) web.centre = lerp(web.centre, middle, piece / web.length);
            web.points.insert(web.points.end(), {from, to});
        }
    }
    std::vector<Webbing> found;
    found.reserve(webs.size());
    for (auto& entry : webs) found.push_back(std::move(entry.second));
    return found;
}

void find_far_weights(const SkinnedSurface& skinned, const BoneDistanceView& distances,
                      std::span<const BoneMatch> matches, WeightBleeding& bleeding) {
    constexpr float web_radius = 0.12F;  // Bleeding this near a web is attributed to the web.
    const Weights& weights = skinned.rig.weights;
    if (std::ranges::none_of(matches, &BoneMatch::far_slots)) return;
    const std::vector<bool> attached = attached_points(skinned, distances, matches);
    // Hair, cloth and a held thing lie over other bones than those that they hang from.
    std::vector<bool> loose(skinned.rig.size());
    for (const int joint : skinned.rig.order)
        loose[joint] = skinned.rig.role(joint).is_spring() || skinned.rig.role(joint).is(BodyPart::socket);
    for (std::uint32_t point = 0; point < matches.size(); ++point) {
        const BonePoint& nearest_bone = matches[point].nearest;
        if (matches[point].far_slots == 0 || skinned.areas[point] == 0 || loose[skinned.dominant_joint(point)] ||
            loose[nearest_bone.joint])
            continue;
        for (std::uint32_t left = matches[point].far_slots; left != 0; left &= left - 1) {
            const std::size_t first = std::size_t{point} * weights.influences, slot = first + std::countr_zero(left);
            const int joint = skinned.source_joint(weights.joints[slot]);
            if (loose[joint] || (slot == first && attached[point])) continue;
            const BonePoint closest = distances.closest(joint, point);
            // For attached skin, measure from its dominant joint instead of the nearest bone.
            if (attached[point] && skinned.dominant_joint(point) != nearest_bone.joint &&
                !distances.lie_apart(distances.closest(skinned.dominant_joint(point), point), closest,
                                     nearest_bone.gap)) {
                continue;
            }
            const auto explains = [&](const Webbing& web) {
                const auto near = [&](int end) {
                    return distances.chain_length({end, skinned.rig.position(end)}, closest) == 0;
                };
                return distance(web.centre, skinned.points[point]) < web_radius && (near(web.joint) || near(web.other));
            };
            if (std::ranges::any_of(bleeding.webs, explains)) continue;
            const auto has_weight = [&](std::uint32_t other) {
                return skinned.weight(joint, other) > min_bleeding_weight;
            };
            const bool isolated =
                weights.values[slot] > 0.5F && std::ranges::none_of(skinned.neighbours[point], has_weight);
            bleeding.far_weights.push_back(
                {point, joint, weights.values[slot], closest.gap, nearest_bone.joint, isolated});
        }
    }
}

}  // namespace

float drag_of(const SkinnedSurface& skinned, const FarWeight& far) {
    constexpr float usual_gap = 0.2F;  // In body lengths.
    return far.weight * skinned.areas[far.point] * std::clamp(far.gap, usual_gap, 1.0F) / usual_gap;
}

WeightBleeding find_weight_bleeding(Backend& backend, const StagedMesh& mesh, const SkinnedSurface& skinned) {
    const Rig& rig = skinned.rig;
    const std::size_t count = skinned.points.size(), width = skinned.rig.weights.influences;
    SkinBounds bounds{.own = std::vector<SkinPatch>(rig.size())};
    for (std::size_t slot = 0; slot < count * width; ++slot) {
        bounds.own[skinned.source_joint(skinned.rig.weights.joints[slot])].add(
            {skinned.areas[slot / width] * skinned.rig.weights.values[slot], skinned.points[slot / width]});
    }
    gather_skin_bounds(rig, bounds);
    std::vector<std::uint16_t> weighted, unweighted;
    for (const int joint : rig.order) {
        if (rig.axes[joint].driven || !rig.skeleton.joints[joint].deforms) continue;
        if (bounds.own[joint].share > 0) weighted.push_back(joint);
        if (bounds.carried[joint].share == 0) unweighted.push_back(joint);
    }
    std::vector<Vec3> tails;
    const std::vector<JointBone> bones = joint_bones(skinned, tails);
    const std::vector<BoneMatch> matches =
        backend.match_bones(mesh, rig.weights, {bones, tails, skinned.normals, weighted, unweighted});
    const BoneDistanceView distances{bones.data(), tails.data(), skinned.points.data(), skinned.normals.data()};

    WeightBleeding bleeding{.held = bounds.own, .unmoved = std::vector<SkinPatch>(rig.size())};
    bleeding.nearest_bones.reserve(count);
    for (std::size_t point = 0; point < count; ++point) {
        bleeding.nearest_bones.push_back(matches[point].nearest.joint);
        int top = matches[point].unweighted;
        if (top < 0) continue;
        while (rig.axes[top].carrier >= 0 && bounds.carried[rig.axes[top].carrier].share == 0) {
            top = rig.axes[top].carrier;
        }
        bleeding.unmoved[top].add({skinned.areas[point], skinned.points[point]});
    }
    bleeding.webs = find_webs(skinned, distances, matches, bounds.carried);
    find_far_weights(skinned, distances, matches, bleeding);
    return bleeding;
}

}  // namespace sinew
