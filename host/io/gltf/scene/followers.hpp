// A scene's followers move with the nearest point of its body.
#pragma once

#include <optional>

#include "core/bvh.hpp"
#include "io/gltf/scene/scene.hpp"

namespace sinew {

struct FollowerMesh {
    Mesh mesh;                          ///< The body's pieces, and then the followers'.
    std::vector<ClosestPoint> on_body;  ///< For each point of the followers.
};

/// Moves the followers to the end of `scene.placements`. `body` is the scene flattened. Nothing if there are none.
std::optional<FollowerMesh> include_followers(Scene& scene, const Mesh& body);

/// `weights`, which are the body's on `skeleton`, and then the followers'. A follower keeps its stored weights wherever
/// the body keeps its own.
Weights with_follower_weights(const Scene& scene, const FollowerMesh& whole, const Skeleton& skeleton,
                              const Weights& weights);

}  // namespace sinew
