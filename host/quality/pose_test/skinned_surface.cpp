#include "quality/pose_test/skinned_surface.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "core/rotation.hpp"
#include "kernels/backend.hpp"
#include "kernels/keys.hpp"
#include "surface/winding.hpp"

namespace sinew {
namespace {

/// In the order in which the triangles first name them.
Csr<std::uint32_t> point_neighbours(std::size_t count, std::span<const Triangle> triangles) {
    using Edge = std::array<std::uint32_t, 2>;
    const Csr<Edge> opposite(count, [&](const auto& add) {
        for (const Triangle& t : triangles) {
            add(t.a, Edge{t.b, t.c});
            add(t.b, Edge{t.a, t.c});
            add(t.c, Edge{t.b, t.a});
        }
    });
    // Whether a neighbour is new cannot be predicted, so it is always written, and kept only if it is.
    std::vector<std::uint32_t> starts(count + 1), neighbours(2 * opposite.items().size()), seen_from(count, no_index);
    std::uint32_t kept = 0;
    for (std::uint32_t point = 0; point < count; ++point) {
        for (const Edge& edge : opposite[point]) {
            for (const std::uint32_t other : edge) {
                neighbours[kept] = other;
                kept += std::exchange(seen_from[other], point) != point ? 1 : 0;
            }
        }
        starts[point + 1] = kept;
    }
    neighbours.resize(kept);
    neighbours.shrink_to_fit();
    return {std::move(starts), std::move(neighbours)};
}

}  // namespace

float SkinnedSurface::weight(int joint, std::size_t point) const {
    float sum = 0;
    for (std::size_t slot = point * rig.weights.influences, end = slot + rig.weights.influences; slot < end; ++slot) {
        if (source_joint(rig.weights.joints[slot]) == joint) sum += rig.weights.values[slot];
    }
    return sum;
}

void prepare_surface(SkinnedSurface& skinned) {
    const Rig& rig = skinned.rig;
    skinned.staged.reset();
    skinned.areas.assign(skinned.points.size(), 0);
    skinned.normals.assign(skinned.points.size(), {});
    skinned.triangle_areas.resize(skinned.triangles.size());
    for (std::size_t k = 0; k < skinned.triangles.size(); ++k) {
        const Triangle& t = skinned.triangles[k];
        const Vec3 normal = area_normal(skinned.points, t);
        const float area = skinned.triangle_areas[k] = length(normal) / 2;
        for (const std::uint32_t corner : {t.a, t.b, t.c}) {
            skinned.areas[corner] += area;
            skinned.normals[corner] += normal;
        }
    }
    for (Vec3& normal : skinned.normals) normal = normalized(normal);
    const auto total = static_cast<float>(std::accumulate(skinned.areas.begin(), skinned.areas.end(), 1e-30));
    for (float& area : skinned.areas) area /= total;
    skinned.neighbours = point_neighbours(skinned.points.size(), skinned.triangles);

    std::vector<int> counts(rig.size(), 1), vacant(rig.size());
    for (std::size_t k = rig.size(); k-- > 0;) {
        const int joint = rig.order[k], carrier = rig.axes[joint].carrier;
        if (carrier >= 0) counts[carrier] += counts[joint];
    }
    skinned.enter = skinned.leave = counts;
    int vacant_root = 0;
    for (const int joint : rig.order) {
        int& place = rig.axes[joint].carrier < 0 ? vacant_root : vacant[rig.axes[joint].carrier];
        skinned.enter[joint] = place;
        skinned.leave[joint] = place += counts[joint];
        vacant[joint] = skinned.enter[joint] + 1;
    }
    skinned.swings.assign(rig.size(), 1);
    for (const Drive& drive : rig.drives) skinned.swings[drive.joint] = drive.swing;
}

std::vector<bool> points_moved_by(const SkinnedSurface& skinned, std::initializer_list<BodyPart> parts) {
    const Rig& rig = skinned.rig;
    std::vector<bool> chosen(rig.size()), moved(skinned.points.size());
    for (const int joint : rig.order)
        chosen[joint] = std::ranges::any_of(parts, [role = rig.role(joint)](BodyPart part) { return role.is(part); });
    if (std::ranges::count(chosen, true) == 0) return moved;
    const Weights& weights = rig.weights;
    for (std::size_t slot = 0; slot < weights.joints.size(); ++slot) {
        if (chosen[weights.joints[slot]] && weights.values[slot] > 0) moved[slot / weights.influences] = true;
    }
    return moved;
}

std::shared_ptr<const StagedMesh> staged_mesh(Backend& backend, const SkinnedSurface& skinned) {
    return skinned.staged ? skinned.staged : backend.stage(skinned.points, skinned.triangles);
}

Rig to_body(const BodyFrame& frame, Rig rig) {
    const Quat turn = inverse(frame.orientation);
    rig.skeleton = frame.to_body(std::move(rig.skeleton));
    rig.up = rotate(turn, rig.up);
    rig.forward = rotate(turn, rig.forward);
    for (JointAxes& axes : rig.axes) {
        axes.end = frame.to_body(axes.end);
        axes.along = rotate(turn, axes.along);
        axes.hinge = rotate(turn, axes.hinge);
    }
    return rig;
}

SkinnedSurface skinned_surface(const Surface& surface, const Volume& volume, const Rig& rig) {
    std::vector<std::uint32_t> firsts(surface.points.size());
    for (std::size_t point = surface.welded.size(); point-- > 0;) firsts[surface.welded[point]] = point;
    SkinnedSurface skinned{to_body(surface.frame, rig), surface.frame, surface.points, surface.triangles,
                           surface.shell_of};
    skinned.rig.weights = gather_rows(rig.weights, firsts);
    const std::vector<std::int8_t> signs = outward_signs(surface, volume);
    for (std::size_t k = 0; k < signs.size(); ++k) {
        if (signs[k] < 0) std::swap(skinned.triangles[k].b, skinned.triangles[k].c);
    }
    prepare_surface(skinned);
    return skinned;
}

bool same_row(const Weights& a, const Weights& b, std::size_t point) {
    for (std::size_t slot = point * a.influences, end = slot + a.influences; slot < end; ++slot) {
        if (a.values[slot] != b.values[slot] || a.joints[slot] != b.joints[slot]) return false;
    }
    return true;
}

}  // namespace sinew
