#include "io/gltf/scene/followers.hpp"

#include <algorithm>

#include "core/weight_rows.hpp"
#include "kernels/parallel.hpp"

namespace sinew {
namespace {

/// The scene's stored weights on the joints of `skeleton` that have the same name, or else the same position. A row
/// is empty if one of its joints has no such match.
WeightRows stored_rows_on(const Scene& scene, const Mesh& mesh, const Skeleton& skeleton) {
    if (scene.joints.empty()) return WeightRows(mesh.points.size());
    std::vector<std::size_t> matches;
    for (const Joint& old : stored_skeleton(scene).joints) {
        auto found = std::ranges::find(skeleton.joints, old.name, &Joint::name);
        if (found == skeleton.joints.end()) found = std::ranges::find(skeleton.joints, old.position, &Joint::position);
        matches.push_back(found - skeleton.joints.begin());
    }
    WeightRows rows = unpack_rows(stored_weights(scene, mesh));
    for (WeightRow& row : rows) {
        for (const auto& [joint, weight] : std::exchange(row, {})) add_weight(row, matches[joint], weight);
        if (!row.empty() && row.back().joint == skeleton.joints.size()) row.clear();
    }
    return rows;
}

}  // namespace

std::optional<FollowerMesh> include_followers(Scene& scene, const Mesh& body) {
    if (scene.followers.empty()) return std::nullopt;
    for (std::size_t piece = body.pieces.size(); const Placement& follower : std::exchange(scene.followers, {})) {
        scene.placements.emplace_back(follower).first_piece = std::exchange(piece, piece + follower.primitives.size());
    }
    FollowerMesh whole{flatten(scene)};
    whole.on_body.resize(whole.mesh.points.size() - body.points.size());
    const Bvh bvh(body.points, body.triangles);
    parallel_each(whole.on_body.size(), 1024, [&](std::size_t k) {
        const Vec3 point = whole.mesh.points[body.points.size() + k];
        whole.on_body[k] = bvh.nearest(point, Box::far).value_or(ClosestPoint{0, {1, 0, 0}});
    });
    return whole;
}

Weights with_follower_weights(const Scene& scene, const FollowerMesh& whole, const Skeleton& skeleton,
                              const Weights& weights) {
    constexpr float unchanged = 0.1F;  // An L1 distance. Cutting to four influences changes a row by less.
    const WeightRows body = unpack_rows(weights), stored = stored_rows_on(scene, whole.mesh, skeleton);
    WeightRows rows;
    for (const auto& [index, barycentric, position] : whole.on_body) {
        const Triangle triangle = whole.mesh.triangles[index];
        const WeightRow& own = stored[body.size() + rows.size()];
        const bool keeps =
            !own.empty() && std::ranges::all_of(std::array{triangle.a, triangle.b, triangle.c}, [&](auto corner) {
                return row_distance(stored[corner], body[corner]) < unchanged;
            });
        rows.push_back(keeps ? own : interpolate_rows(body, triangle, barycentric));
    }
    Weights all = weights;
    const Weights added = pack_rows(rows, weights.influences);
    all.joints.insert(all.joints.end(), added.joints.begin(), added.joints.end());
    all.values.insert(all.values.end(), added.values.begin(), added.values.end());
    return all;
}

}  // namespace sinew
