#include "skinning/overrides.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <queue>

#include "core/smoothstep.hpp"
#include "core/weight_rows.hpp"
#include "surface/winding.hpp"

namespace sinew {
namespace {

/// How far along the surface the effect of a part fades, in body lengths: about half the width of an elbow's blend.
constexpr float fade_length = 0.03F;

/// Where the joints under repair have this much of the fresh weight, the other joints' weights are fresh too.
constexpr float fully_repaired = 0.25F;

/// Removes the weights of `joints` from `row`, and returns them.
WeightRow extract_joints(WeightRow& row, std::span<const std::uint16_t> joints) {
    const auto listed = [&](JointWeight entry) { return std::ranges::count(joints, entry.joint) > 0; };
    WeightRow extracted;
    std::ranges::copy_if(row, std::back_inserter(extracted), listed);
    std::erase_if(row, listed);
    return extracted;
}

struct PartDistance {
    float gap = fade_length;   ///< Along edges, up to `fade_length`.
    std::uint32_t source = 0;  ///< The part's nearest point.

    [[nodiscard]] float falloff() const { return 1 - smoothstep(gap, 0, fade_length); }
};

std::vector<PartDistance> distances_to_part(const Surface& surface, const VertexTriangles& incident,
                                            std::span<const std::uint32_t> part) {
    std::vector<PartDistance> near(surface.points.size());
    using Entry = std::pair<float, std::uint32_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    const auto relax = [&](std::uint32_t point) {
        for (const std::uint32_t index : incident[point]) {
            const Triangle& triangle = surface.triangles[index];
            for (const std::uint32_t next : {triangle.a, triangle.b, triangle.c}) {
                const float gap = near[point].gap + distance(surface.points[point], surface.points[next]);
                if (gap >= near[next].gap) continue;
                near[next] = {gap, near[point].source};
                queue.emplace(gap, next);
            }
        }
    };
    for (const std::uint32_t point : part) near[point] = {0, point};
    for (const std::uint32_t point : part) relax(point);
    while (!queue.empty()) {
        const auto [gap, point] = queue.top();
        queue.pop();
        if (gap == near[point].gap) relax(point);
    }
    return near;
}

/// For each shell that the part touches, the joint with most weight on that area.
std::map<std::uint32_t, std::uint16_t> dominant_joints(const Surface& surface, const VertexTriangles& incident,
                                                       const RigidPoints& part, const Weights& weights) {
    std::map<std::uint32_t, WeightRow> sums;
    for (const std::uint32_t point : part.points) {
        float area = 1e-12F;
        for (const std::uint32_t index : incident[point]) {
            area += length(area_normal(surface.points, surface.triangles[index]));
        }
        add_row(sums[surface.shell_of[point]], weights, point, area);
    }
    std::map<std::uint32_t, std::uint16_t> dominant;
    for (const auto& [shell, sum] : sums) {
        dominant[shell] = part.joint.value_or(sum.empty() ? 0 : std::ranges::max(sum, {}, &JointWeight::weight).joint);
    }
    return dominant;
}

/// The selected joints get their new weights. The others are scaled down, or take up the freed weight in the new
/// proportions. The more weight the selected joints have, the closer the others are to their new weights too.
WeightRow merge_selected_joints(WeightRow old_rest, WeightRow fresh_rest, std::span<const std::uint16_t> only) {
    extract_joints(old_rest, only);
    WeightRow row = extract_joints(fresh_rest, only);
    const float remaining = total_weight(fresh_rest);
    const float kept =
        std::min(total_weight(old_rest), remaining) * (1 - smoothstep(total_weight(row), 0, fully_repaired));
    normalise_row(old_rest, kept);
    normalise_row(fresh_rest, remaining - kept);
    add_row(row, old_rest);
    add_row(row, fresh_rest);
    return row;
}

}  // namespace

void make_rigid(const Surface& surface, std::span<const RigidPoints> parts, Weights& weights) {
    if (parts.empty()) return;
    const VertexTriangles incident = vertex_triangles(surface.points.size(), surface.triangles);
    std::vector<bool> assigned(surface.points.size());
    for (const RigidPoints& part : parts) {
        const auto dominant = dominant_joints(surface, incident, part, weights);
        const std::vector<PartDistance> near = distances_to_part(surface, incident, part.points);
        for (std::size_t point = 0; point < near.size(); ++point) {
            const float falloff = near[point].falloff();
            if (falloff == 0 || (assigned[point] && near[point].gap > 0)) continue;
            assigned[point] = near[point].gap == 0;
            WeightRow row{{dominant.at(surface.shell_of[near[point].source]), falloff}};
            add_row(row, weights, point, 1 - falloff);
            pack_row(std::move(row), weights, point);
        }
    }
}

Weights repair_weights(const Surface& surface, const Weights& old, const Weights& fresh, const Repair& repair) {
    const std::size_t count = surface.welded.size();
    Weights result = zero_weights(count, std::max(old.influences, fresh.influences));
    const auto selected = [&](JointWeight entry) { return std::ranges::count(repair.only, entry.joint) > 0; };
    const std::vector<PartDistance> locks =
        distances_to_part(surface, vertex_triangles(surface.points.size(), surface.triangles), repair.locked_points);
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        WeightRow before = unpack_row(old, vertex);
        const WeightRow target = unpack_row(fresh, vertex);
        write_row(before.empty() ? target : before, result, vertex);
        const float locked = locks[surface.welded[vertex]].falloff();
        const bool affected =
            repair.only.empty() || std::ranges::any_of(before, selected) || std::ranges::any_of(target, selected);
        if (before.empty() || locked == 1 || !affected) continue;

        WeightRow free;
        add_row(free, repair.only.empty() ? target : merge_selected_joints(before, target, repair.only), 1 - locked);
        add_row(free, before, locked);
        extract_joints(free, repair.locked_joints);
        WeightRow row = extract_joints(before, repair.locked_joints);
        if (free.empty() || before.empty()) continue;  // No joint can take the unlocked weight, or there is none.
        limit_influences(free, std::max(fresh.influences - static_cast<int>(row.size()), 1));
        normalise_row(free, 1 - total_weight(row));
        add_row(row, free);
        write_row(std::move(row), result, vertex);
    }
    return result;
}

Weights with_part_renewed(const Surface& surface, const Weights& old, const Weights& fresh,
                          std::span<const std::uint32_t> part) {
    Weights result = zero_weights(surface.welded.size(), std::max(old.influences, fresh.influences));
    const std::vector<PartDistance> near =
        distances_to_part(surface, vertex_triangles(surface.points.size(), surface.triangles), part);
    for (std::size_t vertex = 0; vertex < surface.welded.size(); ++vertex) {
        write_row(unpack_row(old, vertex), result, vertex);
        const float share = near[surface.welded[vertex]].falloff();
        if (share == 0) continue;
        WeightRow row;
        add_row(row, old, vertex, 1 - share);
        add_row(row, fresh, vertex, share);
        pack_row(std::move(row), result, vertex);
    }
    return result;
}

}  // namespace sinew
