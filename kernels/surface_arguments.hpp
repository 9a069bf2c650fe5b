// What the calls of `Backend` that work on a welded surface take and return. docs/architecture.md describes the steps.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "kernels/arguments.hpp"
#include "kernels/handles.hpp"
#include "kernels/link.hpp"
#include "kernels/surface_sample.hpp"
#include "kernels/vec_math.hpp"

namespace sinew {

/// An axis-aligned box.
struct Extent {
    Vec3 low, high;

    SINEW_HD static Extent none() { return {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}; }
    SINEW_HD void add(Vec3 point) { *this = {lowest(low, point), highest(high, point)}; }
    SINEW_HD void add(const Extent& other) { *this = {lowest(low, other.low), highest(high, other.high)}; }
    [[nodiscard]] SINEW_HD Vec3 centre() const { return low * 0.5F + high * 0.5F; }
    [[nodiscard]] SINEW_HD float longest_side() const {
        const Vec3 size = high - low;
        return fmaxf(fmaxf(size.x, size.y), size.z);
    }
};

/// A connected component, in the mesh's own space.
struct ShellMeasure {
    Extent box;
    double area = 0;
    std::uint32_t point_count = 0;
};

struct WeldedShells {
    std::unique_ptr<StagedMesh> mesh;  ///< For `place_body`.
    std::vector<ShellMeasure> shells;  ///< In the order of their first points.
};

struct BodyQuery {
    std::span<const std::uint8_t> strays;  ///< For each shell, 1 if it has no say. At least one has.
    Extent box;                            ///< Of the others.
    float area = 0;                        ///< Theirs, in the box's longest side squared.
};

/// From the box of a `BodyQuery`, centred and with a longest side of 1, to body space.
struct BodyPlacement {
    Affine axes;  ///< Body space's axes and origin. x is the normal of the best mirror plane.
    float unit = 1;
    float symmetry = 0;  ///< The fraction of the area whose reflection lies on the surface.
    std::uint32_t body_triangles = 0;
};

inline constexpr std::uint32_t surface_sample_count = 16'000;

/// The arrays of host/surface/surface.hpp.
struct BodySurface {
    BodyPlacement placement;
    std::vector<Vec3> points;
    std::vector<Triangle> triangles;
    std::vector<std::uint32_t> shell_of, welded;
    std::vector<Extent> shell_boxes;
    std::vector<SurfaceSample> samples;  ///< `surface_sample_count`, which do not depend on the winding.
};

/// Likewise.
struct SurfaceView {
    std::span<const Vec3> points;
    std::span<const Triangle> triangles;
    std::uint32_t body_triangles = 0;
    std::span<const std::uint32_t> shell_of;
    std::span<const SurfaceSample> samples;
};

/// The part of an extremity's path that no earlier branch has, as a range of `PathTree::voxels`.
struct PathBranch {
    std::uint32_t first = 0, end = 0;
    std::uint32_t fork = 0;  ///< The place there of the voxel that it leaves from; all ones for the first branch.
};

/// The paths that lead from one root to the solid's extremities.
struct PathTree {
    std::vector<PathBranch> branches;   ///< At least one, the farthest first.
    std::vector<std::uint32_t> voxels;  ///< Each branch's lead away from the root.
    std::vector<std::uint32_t> flesh;   ///< For each of those, how many voxels of the solid belong to it.
};

struct SegmentEnds {
    Vec3 head, tail;
};

struct CoarseningQuery {
    std::span<const std::uint32_t> shell_sizes;  ///< Each shell's number of points.

    /// A cluster's radius over the distance from its seed to the nearest of `bones`. With 0, each point is a node.
    float radius_ratio = 0;
    std::span<const SegmentEnds> bones;

    /// Empty, or for each shell: all ones if it is clustered, or else a shell that leads itself, whose first point is
    /// then the seed of all this one's.
    std::span<const std::uint32_t> shell_leaders;

    bool mirrored = false;  ///< Whether to match points with their images in x = 0.
};

/// The arrays of host/skinning/skin_graph.hpp.
struct CoarseGraph {
    std::unique_ptr<Upsampling> upsampling;  ///< `blends` and `mirrors`, for `carry_up`.
    std::unique_ptr<StagedMesh> mesh;        ///< The nodes and `triangles`, with the rest for `weight_sources`.
    std::vector<std::uint32_t> points;
    std::vector<Vec3> normals;
    std::vector<float> areas;
    std::vector<std::uint32_t> link_starts;  ///< For each node and one more.
    std::vector<Link> links;
    std::vector<Triangle> triangles;
    std::vector<Blend> blends;
    std::vector<std::uint32_t> mirrors;
};

struct JointTable {
    std::span<const std::uint16_t> of_column;

    /// For each joint up to the highest of those, its mirror or all ones. Empty if no weights are to be mirrored.
    std::span<const std::uint32_t> mirrors;
};

}  // namespace sinew
