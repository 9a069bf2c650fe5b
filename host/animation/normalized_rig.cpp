#include "animation/normalized_rig.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/box.hpp"
#include "rig/figure_joints.hpp"

namespace sinew::animation {
namespace {

/// Each joint's farthest points along the 26 directions of a cube's faces, edges and corners.
class ExtremePoints {
public:
    void add(const SkinPoint& point) {
        const auto joint = static_cast<std::size_t>(point.joints[0]);
        if (joint >= joints_.size()) joints_.resize(joint + 1);
        for (int k = 0; k < directions; ++k) {
            const int x = k % 3 - 1, y = k / 3 % 3 - 1, z = k / 9 - 1;
            const float reach = dot(point.at, {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
            if (reach > joints_[joint][k].reach) joints_[joint][k] = {reach, point};
        }
    }

    void append_to(std::vector<SkinPoint>& samples) const {
        for (const auto& extremes : joints_) {
            const auto first = std::ssize(samples);
            for (const Extreme& extreme : extremes) {
                const auto same = [&](const SkinPoint& other) { return other.at == extreme.point.at; };
                if (extreme.reach > -Box::far && std::none_of(samples.begin() + first, samples.end(), same))
                    samples.push_back(extreme.point);
            }
        }
    }

private:
    static constexpr int directions = 27;  // The middle one is zero, and keeps the first point.
    struct Extreme {
        float reach = -Box::far;
        SkinPoint point;
    };
    std::vector<std::array<Extreme, directions>> joints_;
};

/// The lowest point of each joint in each cell of a grid, and those that are lowest when the joint lies any other way.
std::vector<SkinPoint> sampled_skin(const SkinView& skin, const std::vector<bool>& used, const Affine& to_body) {
    constexpr float cells = 48;  // Along the longest side.
    const Weights& weights = *skin.weights;
    std::vector<SkinPoint> samples;
    std::unordered_map<std::uint64_t, std::size_t> cells_seen;
    ExtremePoints extremes;
    for (std::size_t k = 0; k < skin.points.size(); ++k) {
        if (!used[k]) continue;
        SkinPoint point{.at = map_point(to_body, skin.points[k])};
        float sum = 0;
        for (int slot = 0; slot < std::min(4, weights.influences); ++slot) {
            point.joints[slot] = weights.joints[k * weights.influences + slot];
            sum += point.weights[slot] = weights.values[k * weights.influences + slot];
        }
        for (float& weight : point.weights) weight /= sum;
        std::uint64_t key = point.joints[0];
        for (const float part : {point.at.x, point.at.y, point.at.z}) {
            key = key << 8U | static_cast<std::uint8_t>(cells * (part + 1));
        }
        const auto [entry, fresh] = cells_seen.try_emplace(key, samples.size());
        if (fresh) samples.push_back(point);
        if (point.at.y < samples[entry->second].at.y) samples[entry->second] = point;
        extremes.add(point);
    }
    extremes.append_to(samples);
    return samples;
}

std::vector<SkinPoint> skin_of_joints(const Rig& rig) {
    std::vector<SkinPoint> samples;
    for (const int joint : rig.order) {
        const Vec3 at = rig.position(joint), end = rig.axes[joint].end;
        for (const Vec3 point : {at, end}) samples.push_back({point, {joint}});
        const bool flat = rig.plan == Plan::biped && rig.role(joint).is(BodyPart::foot);
        if (flat) samples.push_back({{at.x, std::min(at.y, end.y), at.z}, {joint}});
    }
    return samples;
}

/// `joints` runs from the thigh to the toe, with -1 for any that is missing.
Leg jointed_leg(const Rig& rig, const std::array<int, 4>& joints) {
    Leg leg{.upper = joints[0]};
    const auto below = [&](int above, int joint) { return above >= 0 && rig.carries(above, joint) ? joint : -1; };
    leg.lower = below(leg.upper, joints[1]);
    leg.foot = below(leg.lower, joints[2]);
    leg.toe = below(leg.foot, joints[3]);
    const int last = leg.lower < 0 ? leg.upper : leg.lower;
    leg.ankle = leg.foot < 0 ? Effector{last, rig.axes[last].end} : Effector{leg.foot, rig.position(leg.foot)};
    leg.on_toes = leg.foot >= 0 && rig.plan != Plan::biped && rig.axes[leg.foot].along.y < -0.6F;
    return leg;
}

/// An arthropod's leg works as two bones, which meet at the joint that lies farthest from both ends.
Leg segmented_leg(const Rig& rig, const std::vector<int>& chain) {
    Leg leg{.upper = chain.front(), .ankle = {chain.back(), rig.axes[chain.back()].end}};
    float best = 0;
    for (const int joint : chain) {
        const Vec3 at = rig.position(joint);
        const float spread = distance(at, rig.position(leg.upper)) * distance(at, leg.ankle.point);
        if (spread <= best || !rig.carries(leg.upper, joint)) continue;
        best = spread;
        leg.lower = joint;
    }
    return leg;
}

/// A body that follows no template stands on those of its limbs that reach down to the floor.
std::vector<Leg> standing_limbs(const Rig& rig, int side) {
    constexpr float highest_tip = 0.35F;  // Of the height of the limb's first joint.
    std::vector<Leg> legs;
    for (const int joint : rig.order) {
        const Role role = rig.role(joint);
        if (!role.is(BodyPart::limb) || role.side != side || role.number != 1) continue;
        Leg leg = segmented_leg(rig, rig.chain(BodyPart::limb, side, role.pair));
        if (leg.ankle.point.y < highest_tip * rig.position(joint).y) legs.push_back(std::move(leg));
    }
    std::ranges::stable_sort(legs, {}, [](const Leg& leg) { return -leg.ankle.point.z; });
    return legs;
}

std::vector<Leg> legs_of(const Rig& rig) {
    std::vector<Leg> legs;
    for (const int side : {1, -1}) {
        const auto find = [&](BodyPart part) { return rig.find(part, side); };
        const auto add = [&](Leg leg, int pair) {
            leg.side = side;
            leg.pair = pair;
            legs.push_back(std::move(leg));
        };
        const bool on_fours = rig.plan == Plan::quadruped;
        if (on_fours && find(BodyPart::upper_arm) >= 0) {
            add(jointed_leg(rig, {find(BodyPart::upper_arm), find(BodyPart::forearm), find(BodyPart::hand),
                                  find(BodyPart::paw)}),
                0);
            legs.back().scapula = find(BodyPart::clavicle);
        }
        if (find(BodyPart::thigh) >= 0) {
            add(jointed_leg(rig,
                            {find(BodyPart::thigh), find(BodyPart::shin), find(BodyPart::foot), find(BodyPart::toe)}),
                on_fours ? 1 : 0);
        }
        for (const int joint : rig.order) {
            const Role role = rig.role(joint);
            if (!role.is(BodyPart::leg) || role.side != side || role.number != 1 || role.pair < 1) continue;
            const std::vector<int> chain = rig.chain(BodyPart::leg, side, role.pair);
            if (!chain.empty()) add(segmented_leg(rig, chain), role.pair - 1);
        }
        if (rig.plan != Plan::other || (!legs.empty() && legs.back().side == side)) continue;
        for (int pair = 0; const Leg& leg : standing_limbs(rig, side)) add(leg, pair++);
    }
    return legs;
}

void measure_leg(const NormalizedRig& body, Leg& leg) {
    const Rig& rig = body.rig;
    const int last = leg.lower < 0 ? leg.upper : leg.lower;
    const Vec3 hip = rig.position(leg.upper), knee = rig.position(last);
    leg.reach = distance(hip, knee) + distance(knee, leg.ankle.point);
    leg.skin = skin_below(body, last);
    if (leg.skin.empty()) leg.skin.push_back({leg.ankle.point, {leg.ankle.joint}});
    Box whole, sole;
    for (const SkinPoint& point : leg.skin) whole.add(point.at);
    for (const SkinPoint& point : leg.skin) {
        if (point.at.y <= whole.low.y + 0.04F * leg.reach) sole.add(point.at);
    }
    leg.heel = {sole.centre().x, sole.low.y, sole.low.z};
    leg.tip = {sole.centre().x, sole.low.y, sole.high.z};

    const Vec3 out{leg.ankle.point.x - hip.x, 0, leg.ankle.point.z - hip.z};
    if (rig.plan == Plan::biped) {
        // Under the hip, but clear of the other foot.
        const float middle = rig.position(body.hips).x, side = static_cast<float>(leg.side);
        const float wanted = std::max(side * (hip.x - middle), 0.6F * sole.size().x);
        leg.stance_offset = {side * std::min(0.0F, wanted - side * (leg.ankle.point.x - middle)), 0, -out.z};
    } else if (leg.foot >= 0) {
        leg.stance_offset = {0, 0, 0.8F * (hip.z - (leg.on_toes ? sole.centre().z : leg.ankle.point.z))};
    } else {
        leg.stance_offset = normalized(out) * std::min(0.0F, 0.72F * leg.reach - length(out));
    }
}

void find_legs(NormalizedRig& body) {
    const Rig& rig = body.rig;
    body.legs = legs_of(rig);
    body.trunk_skin = body.skin;
    for (Leg& leg : body.legs) {
        measure_leg(body, leg);
        const float below_ankle = std::max(0.0F, leg.ankle.point.y - leg.heel.y);
        body.leg_length += (leg.reach + below_ankle) / static_cast<float>(body.legs.size());
        std::erase_if(body.trunk_skin, [&](const SkinPoint& point) {
            return rig.carries(leg.lower < 0 ? leg.upper : leg.lower, point.joints[0]);
        });
    }
    if (!(body.leg_length > 0)) body.leg_length = 0.3F;
}

int common_carrier(const NormalizedRig& body) {
    const Rig& rig = body.rig;
    std::vector<int> carried{rig.find(BodyPart::head)};
    for (const Leg& leg : body.legs) carried.push_back(leg.upper);
    int root = body.hips;
    for (const int joint : carried) {
        while (joint >= 0 && !rig.carries(root, joint) && rig.axes[root].carrier >= 0) root = rig.axes[root].carrier;
    }
    return root;
}

/// For each joint, whether a body with legs can lift it off the floor.
std::vector<bool> liftable_joints(const Rig& rig) {
    std::vector<bool> liftable(rig.size());
    const auto is_leg = [](const Joint& joint) { return role_of(joint).is(BodyPart::thigh, BodyPart::leg); };
    if (std::ranges::none_of(rig.skeleton.joints, is_leg)) return liftable;
    for (const int joint : rig.order) {
        const int carrier = rig.axes[joint].carrier;
        liftable[joint] = !is_leg(rig.skeleton.joints[joint]) &&
                          ((carrier >= 0 && liftable[carrier]) ||
                           rig.role(joint).is(BodyPart::tail, BodyPart::wing, BodyPart::hindwing, BodyPart::socket));
    }
    return liftable;
}

/// Each marker outside the body, such as Unreal's ik_foot_l, with the joint that it stands on; or with -1.
std::vector<std::pair<int, int>> marker_targets(const NormalizedRig& body) {
    constexpr float same_position = 1e-4F;
    const Rig& rig = body.rig;
    std::vector<std::pair<int, int>> hosts;
    for (const int marker : rig.order) {
        if (rig.skeleton.joints[marker].deforms || rig.carries(body.hips, marker)) continue;
        if (rig.carries(marker, body.hips)) continue;
        const auto host = std::ranges::find_if(rig.order, [&](int joint) {
            return !rig.role(joint).empty() && distance(rig.position(joint), rig.position(marker)) < same_position;
        });
        hosts.emplace_back(marker, host == rig.order.end() ? -1 : *host);
    }
    return hosts;
}

}  // namespace

NormalizedRig normalize_rig(Rig rig, const SkinView& skin) {
    const Quat facing = rotation_to_axes(rig.left(), rig.up, rig.forward), back = inverse(facing);
    const bool has_skin = skin.weights != nullptr && !skin.triangles.empty();
    std::vector<bool> used(skin.points.size());
    for (const Triangle& corners : skin.triangles) used[corners.a] = used[corners.b] = used[corners.c] = true;
    const std::vector<Owner> owners = has_skin ? point_owners(rig.skeleton, *skin.weights) : std::vector<Owner>{};
    if (std::ranges::count(owners, lead_owner) > 0) {
        for (std::size_t k = 0; k < owners.size(); ++k) used[k] = used[k] && owners[k] == lead_owner;
    }
    Box box;
    float floor = Box::far;
    const std::vector<bool> liftable = liftable_joints(rig);
    for (std::size_t k = 0; k < used.size(); ++k) {
        if (!used[k]) continue;
        const Vec3 point = rotate(back, skin.points[k]);
        box.add(point);
        if (has_skin && !liftable[skin.weights->joints[k * skin.weights->influences]]) floor = std::min(floor, point.y);
    }
    for (int joint = 0; !has_skin && joint < std::ssize(rig.axes); ++joint) {
        box.add(rotate(back, rig.position(joint)));
        box.add(rotate(back, rig.axes[joint].end));
    }
    const float size = box.longest_side() > 0 ? box.longest_side() : 1;
    const Vec3 origin{box.centre().x, floor < Box::far ? floor : box.low.y, box.centre().z};
    const Affine scaling{{size, 0, 0}, {0, size, 0}, {0, 0, size}, origin};
    const Affine shrinking{{1 / size, 0, 0}, {0, 1 / size, 0}, {0, 0, 1 / size}, origin / -size};
    const Affine to_body = shrinking * rigid_transform(back, {});

    for (Joint& joint : rig.skeleton.joints) {
        joint.position = map_point(to_body, joint.position);
        joint.orientation = back * joint.orientation;
        if (joint.tip) joint.tip = map_point(to_body, *joint.tip);
    }
    for (JointAxes& joint_axes : rig.axes) {
        joint_axes.end = map_point(to_body, joint_axes.end);
        joint_axes.along = rotate(back, joint_axes.along);
        joint_axes.hinge = rotate(back, joint_axes.hinge);
    }
    rig.up = {0, 1, 0};
    rig.forward = {0, 0, 1};

    NormalizedRig body{.rig = std::move(rig), .to_world = rigid_transform(facing, {}) * scaling};
    // Feet at a height of 0 stand on the modeller's floor. Otherwise an engine will put the lowest point on its own.
    constexpr float on_floor = 0.02F;
    if (std::abs(origin.y) > on_floor * size) body.floor_gap = (origin.y - box.low.y) / size;
    body.hips = body.rig.find(BodyPart::hips) < 0 ? body.rig.order.front() : body.rig.find(BodyPart::hips);
    body.skin = has_skin ? sampled_skin(skin, used, to_body) : skin_of_joints(body.rig);
    std::vector<bool> swings(body.rig.size());
    for (const int joint : body.rig.order) swings[joint] = body.rig.role(joint).is_spring();
    const auto is_loose = [&](const SkinPoint& point) { return swings[point.joints[0]]; };
    if (!std::ranges::all_of(body.skin, is_loose)) {
        std::ranges::copy_if(body.skin, std::back_inserter(body.loose_skin), is_loose);
        std::erase_if(body.skin, is_loose);
    }
    find_legs(body);
    body.root = common_carrier(body);
    return body;
}

std::vector<SkinPoint> skin_below(const NormalizedRig& body, int joint) {
    std::vector<SkinPoint> points;
    for (const SkinPoint& point : body.skin) {
        if (body.rig.carries(joint, point.joints[0])) points.push_back(point);
    }
    return points;
}

Vec3 skinned_point(const SkinPoint& point, std::span<const Affine> matrices) {
    Vec3 sum;
    for (std::size_t slot = 0; slot < point.joints.size() && point.weights[slot] > 0; ++slot) {
        sum += map_point(matrices[point.joints[slot]], point.at) * point.weights[slot];
    }
    return sum;
}

float lowest_height(std::span<const SkinPoint> skin, std::span<const Affine> matrices) {
    float least = Box::far;
    for (const SkinPoint& point : skin) least = std::min(least, skinned_point(point, matrices).y);
    return least;
}

std::vector<Affine> world_skinning_matrices(const NormalizedRig& body, const PoseSequence& sequence) {
    const Rig& rig = body.rig;
    std::vector<bool> holds_skin(rig.size());
    for (const SkinPoint& point : body.skin) holds_skin[point.joints[0]] = true;
    const Affine to_body = inverse(body.to_world);
    const std::vector<std::pair<int, int>> hosts = marker_targets(body);
    std::vector<Affine> all;
    for (std::size_t frame = 0; frame < sequence.poses.size(); ++frame) {
        std::vector<Affine> matrices = skinning_matrices_of(rig, sequence.poses[frame]);
        for (Affine& matrix : matrices) matrix.origin.y -= body.floor_gap;
        for (int root = rig.axes[body.hips].carrier; root >= 0; root = rig.axes[root].carrier) {
            if (!holds_skin[root]) matrices[root] = {};
        }
        for (const auto& [marker, host] : hosts) matrices[marker] = host < 0 ? Affine{} : matrices[host];
        for (Affine& matrix : matrices) {
            if (!sequence.path.empty()) matrix.origin += sequence.path[frame];
            all.push_back(body.to_world * matrix * to_body);
        }
    }
    return all;
}

}  // namespace sinew::animation
