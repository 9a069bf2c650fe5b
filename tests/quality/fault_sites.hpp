// A place for a fault, and the faults that lie in the weights, the joints or the mesh.
#pragma once

#include <algorithm>
#include <optional>
#include <random>

#include "quality/pose_test/run_pose_tests.hpp"

namespace sinew::test {

using Planting = std::optional<Asset>;

/// One joint of a good rig. Places are in the body's space.
struct Site {
    Context& context;
    const TestModel& model;
    const SkinnedSurface& skinned;
    const PoseMetrics& metrics;
    std::mt19937& generator;
    int joint, carrier;
    float radius;
    int partner = -1;  ///< Another joint that may be blamed.

    float random() { return static_cast<float>(generator() % 10'001) / 10'000; }
    [[nodiscard]] Vec3 pivot() const { return skinned.rig.position(joint); }
    [[nodiscard]] const JointAxes& axes() const { return skinned.rig.axes[joint]; }
    [[nodiscard]] float bone() const { return distance(pivot(), axes().end); }
    [[nodiscard]] float bone_above() const { return distance(pivot(), skinned.rig.position(carrier)); }
    [[nodiscard]] Role role() const { return skinned.rig.role(joint); }

    /// The point's distance from the joint along the limb: below 0 toward the body.
    [[nodiscard]] float along(std::size_t point) const {
        const Vec3 offset = skinned.points[point] - pivot(),
                   above = normalized(pivot() - skinned.rig.position(carrier));
        return dot(offset, dot(offset, above + axes().along) > 0 ? axes().along : above);
    }

    /// The points that the joint and its carrier mostly hold, within `reach` along the limb.
    [[nodiscard]] std::vector<std::uint32_t> points_within(float reach) const {
        std::vector<std::uint32_t> points;
        for (std::uint32_t point = 0; point < skinned.points.size(); ++point) {
            if (skinned.weight(joint, point) + skinned.weight(carrier, point) > 0.5F &&
                std::abs(along(point)) < reach && distance(skinned.points[point], pivot()) < reach + 1.5F * radius) {
                points.push_back(point);
            }
        }
        return points;
    }

    /// Gives the joint `share` of what it and its carrier have of the point.
    void divide(Weights& weights, std::size_t point, float share) const {
        const float both = skinned.weight(joint, point) + skinned.weight(carrier, point);
        WeightRow row = unpack_row(skinned.rig.weights, point);
        std::erase_if(row, [&](auto entry) {
            return std::cmp_equal(entry.joint, joint) || std::cmp_equal(entry.joint, carrier);
        });
        add_weight(row, joint, both * std::clamp(share, 0.0F, 1.0F));
        add_weight(row, carrier, both * (1 - std::clamp(share, 0.0F, 1.0F)));
        pack_row(row, weights, point);
    }

    [[nodiscard]] Asset weighted(const Weights& welded) const {
        return with_weights(context, model.asset, model.mesh, gather_rows(welded, model.welded));
    }

    /// A point on the joint's own bone that it mostly holds; or -1.
    int own_point() {
        std::vector<int> own;
        for (std::size_t point = 0; point < skinned.points.size(); ++point) {
            if (skinned.weight(joint, point) > 0.7F && metrics.bleeding.nearest_bones[point] == joint)
                own.push_back(point);
        }
        return own.empty() ? -1 : own[generator() % own.size()];
    }

    /// A joint with skin of its own in another limb, or three or more joints away along the same one; or -1.
    int distant_joint(Vec3 place) {
        std::vector<int> found;
        for (const int other : skinned.rig.order) {
            const JointAxes& theirs = skinned.rig.axes[other];
            const float gap = distance(place, nearest_on_segment(place, skinned.rig.position(other), theirs.end));
            const bool kin = other == joint || other == carrier || theirs.carrier == joint || theirs.carrier == carrier;
            if (!kin && metrics.bleeding.held[other].share > 0.003F && gap > std::max(0.15F, 4 * radius)) {
                found.push_back(other);
            }
        }
        return found.empty() ? -1 : found[generator() % found.size()];
    }
};

Planting plant_collapse(Site& site);
Planting plant_candy_wrapper(Site& site);
Planting plant_jitter(Site& site);
Planting plant_wrong_pivot(Site& site);
Planting plant_too_few_loops(Site& site);
Planting plant_webbing(Site& site);
Planting plant_rigid_bind(Site& site);
Planting plant_open_seam(Site& site);

/// A distant joint gets `share` of the `area` of skin that is nearest a point on this one.
Planting give_away(Site& site, float area, float share);

}  // namespace sinew::test
