// The mesh and rig on which the pose tests run.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

#include "core/weight_rows.hpp"
#include "kernels/csr.hpp"
#include "rig/rig.hpp"
#include "surface/surface.hpp"
#include "surface/volume.hpp"

namespace sinew {

/// A welded mesh, or a coarse level of one, with its rig. Everything is in body space.
struct SkinnedSurface {
    Rig rig;  ///< Its weights are for `points`.
    BodyFrame frame;
    std::vector<Vec3> points;
    std::vector<Triangle> triangles;        ///< Anticlockwise from outside.
    std::vector<std::uint32_t> shells;      ///< For each point.
    std::vector<std::vector<Vec3>> shapes;  ///< For each of the rig's correctives, the offset of each point.

    // Derived by `prepare_surface`.
    std::vector<float> areas;  ///< For each point. They sum to 1.
    std::vector<float> triangle_areas;
    std::vector<Vec3> normals;  ///< For each point.
    Csr<std::uint32_t> neighbours;
    std::vector<int> enter, leave;  ///< For each joint, the range of its subtree in depth-first order.
    std::vector<float> swings;      ///< For each joint, the fraction of its carrier's swing that it takes.

    /// Null, or the backend's copy of `points` and `triangles`. `prepare_surface` drops it.
    std::shared_ptr<const StagedMesh> staged;

    [[nodiscard]] bool carries(int above, int joint) const {
        return enter[above] <= enter[joint] && enter[joint] < leave[above];
    }

    /// The joint itself, or for a helper the joint that drives it.
    [[nodiscard]] int source_joint(int joint) const { return rig.axes[joint].driven ? rig.axes[joint].carrier : joint; }

    /// How much of a bend of `joint` the skin on `held` takes.
    [[nodiscard]] float follows(int joint, int held) const {
        if (!carries(joint, held)) return 0;
        return rig.axes[held].carrier == joint ? swings[held] : 1;
    }

    /// The point's total weight on the joint and its descendants: how much of it follows a bend of the joint.
    [[nodiscard]] float subtree_weight(int joint, std::size_t point) const {
        float sum = 0;
        for (std::size_t slot = point * rig.weights.influences, end = slot + rig.weights.influences; slot < end; ++slot)
            sum += rig.weights.values[slot] * follows(joint, rig.weights.joints[slot]);
        return sum;
    }

    /// The point's weight on the joint and on its helpers.
    [[nodiscard]] float weight(int joint, std::size_t point) const;

    /// The joint with the most weight on the point, counting a helper as its source joint.
    [[nodiscard]] int dominant_joint(std::size_t point) const {
        return source_joint(rig.weights.joints[point * rig.weights.influences]);
    }
};

/// Computes the derived members. Weights may be changed afterward.
void prepare_surface(SkinnedSurface& skinned);

/// Its `staged` mesh, or else a new one that must not outlive it.
std::shared_ptr<const StagedMesh> staged_mesh(Backend& backend, const SkinnedSurface& skinned);

/// For each point, whether a joint of one of these parts has any weight on it.
std::vector<bool> points_moved_by(const SkinnedSurface& skinned, std::initializer_list<BodyPart> parts);

Rig to_body(const BodyFrame& frame, Rig rig);

/// `rig` is in world space, with weights for the unwelded mesh. Coincident points take the first one's weights.
SkinnedSurface skinned_surface(const Surface& surface, const Volume& volume, const Rig& rig);

/// Whether two weight tables of equal width have identical rows for the point.
bool same_row(const Weights& a, const Weights& b, std::size_t point);

}  // namespace sinew
