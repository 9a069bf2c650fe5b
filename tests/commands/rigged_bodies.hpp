// Meshes that tests put together from generated bodies, and what the rigs made from them say.
#pragma once

#include "core/rotation.hpp"
#include "sinew/sinew.hpp"
#include "tests/commands/workbench.hpp"

namespace sinew::test {

using datasets::make_creature;

/// Returns where its points begin.
inline std::uint32_t add_mesh(Mesh& mesh, const Mesh& more, Vec3 shift = {}) {
    const auto first = static_cast<std::uint32_t>(mesh.points.size());
    for (const Vec3 point : more.points) mesh.points.push_back(point + shift);
    for (const Triangle& t : more.triangles) mesh.triangles.push_back({first + t.a, first + t.b, first + t.c});
    return first;
}

/// Eight vertices.
inline Mesh cuboid(Vec3 low, Vec3 high) {
    Mesh mesh;
    for (const float z : {low.z, high.z}) {
        for (const float y : {low.y, high.y}) mesh.points.insert(mesh.points.end(), {{low.x, y, z}, {high.x, y, z}});
    }
    mesh.triangles = {{0, 2, 1}, {1, 2, 3}, {4, 5, 6}, {5, 7, 6}, {0, 1, 4}, {1, 5, 4},
                      {2, 6, 3}, {3, 6, 7}, {0, 4, 2}, {2, 4, 6}, {1, 3, 5}, {3, 7, 5}};
    return mesh;
}

inline const Joint& joint_named(const Skeleton& skeleton, const std::string& name) {
    const auto found = std::ranges::find(skeleton.joints, name, &Joint::name);
    if (found == skeleton.joints.end()) throw std::runtime_error("no joint is named " + name);
    return *found;
}

/// The share of a point that follows the joints whose names hold `word`.
inline float share_of(const StoredRig& rig, std::size_t point, const std::string& word) {
    float sum = 0;
    for (std::size_t slot = point * rig.weights.influences; slot < (point + 1) * rig.weights.influences; ++slot) {
        const std::string& name = rig.skeleton.joints[rig.weights.joints[slot]].name;
        if (name.find(word) != std::string::npos) sum += rig.weights.values[slot];
    }
    return sum;
}

/// The farthest that a joint of `wanted`, once moved, lies from its namesake in `found`.
inline float worst_miss(const Skeleton& wanted, const Skeleton& found, const Affine& move = rigid_transform({}, {}),
                        const std::string& prefix = "") {
    float worst = 0;
    for (const Joint& joint : wanted.joints) {
        const Vec3 place = joint_named(found, prefix + joint.name).position;
        worst = std::max(worst, distance(map_point(move, joint.position), place));
    }
    return worst;
}

class RiggedBodies : public Workbench {
protected:
    void write_input(const Mesh& mesh) const {
        const std::vector<Vec3> upward(mesh.points.size(), {0, 1, 0});
        write_glb(datasets::Creature{.plan = "none", .mesh = mesh, .normals = upward, .colours = upward}, input);
    }

    StoredRig rigged(const Mesh& mesh, const RigOptions& options = {}) {
        write_input(mesh);
        last = rig(input, output, options);
        return check_rig(output, input);
    }

    Report last;
};

}  // namespace sinew::test
