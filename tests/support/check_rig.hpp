// What must be true of every rig. Whatever rig a test makes goes through `check_rig`.
#pragma once

#include <filesystem>
#include <span>

#include "core/mesh.hpp"
#include "sinew/skeleton.hpp"
#include "sinew/weights.hpp"

namespace sinew::test {

/// Fails the current test unless the joints are named apart, finite, and one tree with parents first; and each point
/// has at most `influences` weights, strongest first, summing to 1, on distinct joints that deform, and the same as
/// those of any point in the same place. `points` and `skeleton` may be in any space.
void check_rig(std::span<const Vec3> points, const Skeleton& skeleton, const Weights& weights, int influences = 4);

/// A skinned file, in world space.
struct StoredRig {
    Mesh mesh;
    Skeleton skeleton;
    Weights weights;
};

/// Likewise for a glTF file, with its weights as they are stored. Given a `source`, the rest pose must also be that
/// model's, vertex for vertex.
StoredRig check_rig(const std::filesystem::path& file, const std::filesystem::path& source = {}, int influences = 4);

}  // namespace sinew::test
