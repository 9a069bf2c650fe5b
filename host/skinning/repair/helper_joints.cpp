#include "skinning/repair/helper_joints.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <map>
#include "core/rotation.hpp"
#include "io/gltf/skin/rig_additions.hpp"
#include "io/gltf/skin/rig_notes.hpp"
#include "skinning/repair/weight_repair.hpp"

namespace sinew {
namespace {

/// Marks the points that helpers must leave alone: those of `rigid` that follow one joint, and each shell that does.
std::vector<bool> rigid_places(const SkinnedSurface& skinned, const std::vector<bool>& rigid) {
    const auto only_joint = [&](std::size_t point) {
        const std::size_t slot = point * skinned.rig.weights.influences;
        return skinned.rig.weights.values[slot] == 1 ? skinned.rig.weights.joints[slot] : -1;
    };
    std::map<std::uint32_t, int> shell_joints;
    for (std::size_t point = 0; point < skinned.points.size(); ++point) {
        int& joint = shell_joints.try_emplace(skinned.shells[point], only_joint(point)).first->second;
        if (joint != only_joint(point)) joint = -1;
    }
    std::vector<bool> marked(skinned.points.size());
    for (std::size_t point = 0; point < marked.size(); ++point) {
        marked[point] = shell_joints[skinned.shells[point]] >= 0 || (rigid[point] && only_joint(point) >= 0);
    }
    return marked;
}

/// The helpers to be added. Their indices follow the existing joints'.
struct HelperPlan {
    explicit HelperPlan(const TestModel& source)
        : model(source), weights(source.skinned.rig.weights), drives(source.rig.drives) {}

    /// Adds a helper with this rule, or reuses an existing one, and returns its index.
    int add(int parent, const std::string& suffix, float along, Drive rule) {
        const Rig& rig = model.rig;
        for (const Drive& own : rig.drives) {
            const bool alike = own.swing == rule.swing && (rule.swing != 1 || own.twist == rule.twist);
            if (alike && rig.axes[own.joint].carrier == parent) return own.joint;
        }
        std::string name = rig.skeleton.joints[parent].name + suffix;
        while (std::ranges::count(rig.skeleton.joints, name, &Joint::name) +
                   std::ranges::count(joints, name, &Joint::name) >
               0) {
            name += "_";
        }
        rule.joint = static_cast<int>(rig.size() + joints.size());
        joints.push_back(
            {.name = name, .parent = parent, .position = lerp(rig.position(parent), rig.axes[parent].end, along)});
        drives.push_back(rule);
        return rule.joint;
    }

    [[nodiscard]] bool has(int parent, bool half_angle) const {
        return std::ranges::any_of(model.rig.drives, [&](const Drive& drive) {
            return model.rig.axes[drive.joint].carrier == parent && (drive.swing != 1) == half_angle;
        });
    }

    Asset build(Context& context, int influences) const {
        if (joints.empty())
            return with_weights(context, model.asset, model.mesh, mesh_weights(model, weights, influences));
        std::vector<int> places;
        const Asset jointed = with_joints(context, model.asset, joints, places);
        Weights spread = mesh_weights(model, weights, influences);
        for (std::size_t slot = 0; slot < spread.joints.size(); ++slot) {
            if (spread.values[slot] > 0) spread.joints[slot] = places[spread.joints[slot]];
        }
        Rig notes = stored_notes(context, model.asset);
        notes.drives = drives;
        for (Drive& drive : notes.drives) drive.joint = places[drive.joint];
        for (Corrective& corrective : notes.correctives) corrective.joint = places[corrective.joint];
        return with_notes(context, with_weights(context, jointed, model.mesh, spread), notes);
    }

    const TestModel& model;
    Weights weights;  ///< For each of the welded points.
    std::vector<Drive> drives;
    std::vector<Joint> joints;
};

float take_weight(WeightRow& row, int joint, float fraction = 1) {
    const auto found = std::ranges::find(row, static_cast<std::uint32_t>(joint), &JointWeight::joint);
    if (found == row.end()) return 0;
    const float taken = found->weight * fraction;
    found->weight -= taken;
    return taken;
}

/// Skin between two joints twisted by an angle keeps cos²(angle / 2) of its cross-section. With four steps, 120° keeps
/// 93%.
void add_twist_stations(HelperPlan& plan, int bone, bool forearm, const std::vector<bool>& rigid) {
    constexpr int stations = 4;
    constexpr float first = 0.1F, last = 0.7F;  // Along the bone: clear of the blends at its ends.
    const SkinnedSurface& skinned = plan.model.skinned;
    std::array<int, stations> joints{};
    for (int k = 0; k < stations; ++k) {
        const float fraction = static_cast<float>(k) / (forearm ? stations : stations - 1);
        joints[k] = fraction == 1 ? bone
                                  : plan.add(bone, "_twist_" + std::to_string(k + 1),
                                             std::lerp(first, last, static_cast<float>(k) / (stations - 1)),
                                             {.twist = fraction, .next_twist = forearm ? fraction : 0});
    }
    const JointAxes& axes = skinned.rig.axes[bone];
    for (std::size_t point = 0; point < skinned.points.size(); ++point) {
        if (rigid[point] || skinned.weight(bone, point) == 0) continue;
        WeightRow row = unpack_row(plan.weights, point);
        const float along = segment_parameter(skinned.points[point], skinned.rig.position(bone), axes.end);
        float weight = take_weight(row, bone);
        // Hand weights far up the forearm would still pinch it, so take those too.
        if (forearm && axes.next >= 0)
            weight += take_weight(row, axes.next, std::clamp((0.85F - along) / 0.25F, 0.0F, 1.0F));
        const float place = std::clamp((along - first) / (last - first), 0.0F, 1.0F) * (stations - 1);
        const int below = std::min(static_cast<int>(place), stations - 2);
        add_weight(row, joints[below], weight * (static_cast<float>(below + 1) - place));
        add_weight(row, joints[below + 1], weight * (place - static_cast<float>(below)));
        pack_row(row, plan.weights, point);
    }
}

/// The helper takes the weaker side's weight from each side, which preserves the subtree weight.
bool add_half_angle(HelperPlan& plan, int joint) {
    const SkinnedSurface& skinned = plan.model.skinned;
    const auto count = static_cast<int>(skinned.rig.size());
    const auto follows = [&](int held) {
        return skinned.carries(joint, held < count ? held : plan.joints[held - count].parent);
    };
    int helper = -1;
    for (std::size_t point = 0; point < skinned.points.size(); ++point) {
        const float subtree_weight = skinned.subtree_weight(joint, point);
        if (subtree_weight < 1e-3F || subtree_weight > 1 - 1e-3F) continue;
        if (helper < 0)
            helper = plan.add(joint, "_half", 0, {.swing = 0.5F, .twist = plan.has(joint, false) ? 0 : 0.5F});
        WeightRow row = unpack_row(plan.weights, point);
        float on = 0, off = 0;
        for (const auto entry : row) (follows(entry.joint) ? on : off) += entry.weight;
        const float taken = std::min(on, off);
        for (auto& entry : row) entry.weight *= 1 - taken / (follows(entry.joint) ? on : off);
        add_weight(row, helper, 2 * taken);
        pack_row(row, plan.weights, point);
    }
    return helper >= 0;
}

/// Twice the area that the region's cut at `height` along the bone sweeps about the bone.
float swept_area(const JointRegion& region, std::span<const Vec3> points, Vec3 origin, Vec3 axis, float height) {
    float area = 0;
    for (const Triangle& t : region.triangles) {
        Vec3 enters, leaves;
        for (const auto& [from, to] : {std::pair(t.a, t.b), std::pair(t.b, t.c), std::pair(t.c, t.a)}) {
            const float before = dot(points[from] - origin, axis) - height,
                        after = dot(points[to] - origin, axis) - height;
            if ((before < 0) == (after < 0)) continue;
            (before < 0 ? leaves : enters) = lerp(points[from], points[to], before / (before - after)) - origin;
        }
        area += dot(cross(enters, leaves), axis);
    }
    return area;
}

}  // namespace

std::vector<bool> rigid_points_of(const TestModel& model, std::span<const Vec3> points,
                                  const std::vector<bool>& rigid) {
    const SkinnedSurface& skinned = model.skinned;
    std::vector<bool> marked(skinned.points.size()), known(marked.size());
    if (rigid.empty()) return marked;
    std::map<std::array<float, 3>, bool> by_position;
    for (std::size_t k = 0; k < points.size(); ++k) by_position[{points[k].x, points[k].y, points[k].z}] |= rigid[k];
    std::vector<std::uint32_t> front;
    for (std::size_t k = 0; k < model.welded.size(); ++k) {
        const Vec3 point = model.mesh.points[k];
        const auto found = by_position.find({point.x, point.y, point.z});
        if (found == by_position.end()) continue;
        known[model.welded[k]] = true;
        if (found->second) front.push_back(model.welded[k]);
    }
    while (!front.empty()) {
        const std::uint32_t point = front.back();
        front.pop_back();
        marked[point] = true;
        for (const std::uint32_t next : skinned.neighbours[point]) {
            if (!known[next]) front.push_back(next);
            known[next] = true;
        }
    }
    return marked;
}

Asset with_twist_joints(Context& context, const TestModel& model, const std::vector<bool>& rigid, int influences,
                        std::vector<int>& changed) {
    const SkinnedSurface& skinned = model.skinned;
    const std::vector<bool> kept = rigid_places(skinned, rigid);
    const Csr<std::uint32_t> regions = region_triangles(skinned);
    HelperPlan plan(model);
    for (const int joint : skinned.rig.order) {
        const Role role = skinned.rig.role(joint);
        if (!role.is(BodyPart::upper_arm, BodyPart::forearm, BodyPart::thigh) || plan.has(joint, false)) continue;
        // A rigid part cannot pinch.
        const int next = skinned.rig.axes[joint].next;
        if (regions[joint].empty() && (next < 0 || regions[next].empty())) continue;
        for (Drive& drive : plan.drives) {
            if (drive.swing != 1 && skinned.source_joint(drive.joint) == joint) drive.twist = 0;
        }
        add_twist_stations(plan, joint, role.is(BodyPart::forearm), kept);
        changed.push_back(joint);
    }
    return changed.empty() ? model.asset : plan.build(context, influences);
}

Asset with_half_angle_joints(Context& context, const TestModel& model, int influences, std::vector<int>& changed) {
    HelperPlan plan(model);
    for (const int joint : model.rig.order) {
        const bool wanted =
            model.rig.role(joint).is(BodyPart::upper_arm, BodyPart::forearm, BodyPart::thigh, BodyPart::shin);
        if (wanted && !plan.has(joint, true) && add_half_angle(plan, joint)) changed.push_back(joint);
    }
    return changed.empty() ? model.asset : plan.build(context, influences);
}

Asset with_helpers_weighted(Context& context, const TestModel& model, const std::vector<bool>& rigid, int influences) {
    const std::vector<bool> kept = rigid_places(model.skinned, rigid);
    HelperPlan plan(model);
    for (const int joint : model.rig.order) {
        if (plan.has(joint, false)) add_twist_stations(plan, joint, model.rig.role(joint).is(BodyPart::forearm), kept);
    }
    for (const int joint : model.rig.order) {
        if (plan.has(joint, true)) add_half_angle(plan, joint);
    }
    return plan.build(context, influences);
}

float section_kept(Backend& backend, const SkinnedSurface& skinned, int bone) {
    constexpr int cuts = 20;
    const JointAxes& axes = skinned.rig.axes[bone];
    const bool by_hand = skinned.rig.role(bone).is(BodyPart::forearm) && axes.next >= 0;
    std::vector<std::uint32_t> triangles;
    for (std::uint32_t index = 0; index < skinned.triangles.size(); ++index) {
        const Triangle& t = skinned.triangles[index];
        if (skinned.subtree_weight(bone, t.a) + skinned.subtree_weight(bone, t.b) + skinned.subtree_weight(bone, t.c) >
            0.75F)
            triangles.push_back(index);
    }
    const JointRegion region = make_region(skinned, by_hand ? axes.next : bone, triangles);
    const Quat turn = rotation_about(axes.along, radians(120));
    const std::vector<Vec3> posed = pose_region(backend, skinned, region, {&turn, 1});
    const Vec3 origin = skinned.rig.position(bone);
    float kept = 1;
    for (int cut = 3; cut <= cuts && !posed.empty(); ++cut) {
        const float height = distance(origin, axes.end) * (static_cast<float>(cut) - 0.1F) / cuts;
        const float rest = swept_area(region, region.points, origin, axes.along, height);
        if (rest > 1e-6F) kept = std::min(kept, swept_area(region, posed, origin, axes.along, height) / rest);
    }
    return std::max(kept, 0.0F);
}

}  // namespace sinew
