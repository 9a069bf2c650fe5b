// A rig as the pose tests see it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/csr.hpp"
#include "core/weight_rows.hpp"
#include "rig/rig.hpp"
#include "surface/surface.hpp"
#include "surface/volume.hpp"

namespace sinew {

/// A welded mesh or a coarse level of one, and what moves it. All is in the body's space.
struct Subject {
    Rig rig;  ///< Its weights are for `points`.
    BodyFrame frame;
    std::vector<Vec3> points;
    std::vector<Triangle> triangles;        ///< Anticlockwise from outside.
    std::vector<std::uint32_t> shells;      ///< For each point.
    std::vector<std::vector<Vec3>> shapes;  ///< For each of the rig's correctives, the offset of each point.

    // What follows from those; see `prepare_subject`.
    std::vector<float> areas;  ///< For each point. They sum to 1.
    Csr<std::uint32_t> neighbours;
    std::vector<int> enter, leave;  ///< For each joint, its place in a depth-first walk, and the first place past it.
    std::vector<float> swings;      ///< For each joint, the share of its carrier's swing that it takes.

    [[nodiscard]] bool carries(int above, int joint) const {
        return enter[above] <= enter[joint] && enter[joint] < leave[above];
    }

    /// The joint itself; or for a helper, the joint that it helps.
    [[nodiscard]] int helped(int joint) const { return rig.axes[joint].driven ? rig.axes[joint].carrier : joint; }

    /// How much of the point follows a bend of the joint: its weights on the joint and on all that it carries.
    [[nodiscard]] float grip(int joint, std::size_t point) const {
        float sum = 0;
        for (std::size_t slot = point * rig.weights.influences, end = slot + rig.weights.influences; slot < end;
             ++slot) {
            const int held = rig.weights.joints[slot];
            if (!carries(joint, held)) continue;
            sum += rig.weights.values[slot] * (rig.axes[held].carrier == joint ? swings[held] : 1);
        }
        return sum;
    }

    /// The point's weight on the joint and on its helpers.
    [[nodiscard]] float weight(int joint, std::size_t point) const;

    /// The joint with the most weight on the point, with helpers counted as what they help.
    [[nodiscard]] int holder(std::size_t point) const {
        return helped(rig.weights.joints[point * rig.weights.influences]);
    }
};

/// Fills the members that follow from the others. Weights may be changed afterward.
void prepare_subject(Subject& subject);

Rig to_body(const BodyFrame& frame, Rig rig);

/// A whole mesh. `rig` is in world space, with a row of weights for each point of the mesh that was welded.
/// Where points in one place disagree, the first has its way.
Subject full_subject(const Surface& surface, const Volume& volume, const Rig& rig);

/// Whether two sets of weights, of one width, have the very same row for the point.
bool same_row(const Weights& a, const Weights& b, std::size_t point);

}  // namespace sinew
