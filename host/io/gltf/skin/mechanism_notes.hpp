// Mechanisms in assets: what artists leave in the nodes, and what we keep there. docs/mechanisms.md has the format.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/gltf/clips/clips.hpp"
#include "sinew/mechanism.hpp"

namespace sinew {

/// The object that a piece belonged to in the artist's tool.
struct SceneObject {
    int node = -1;
    std::string name;
    std::optional<Vec3> origin;  ///< In the world, if the node has been moved from its parent's.
};

/// One for each piece of `mesh`, which is the asset flattened.
std::vector<SceneObject> scene_objects(const Asset& asset, const Mesh& mesh);

struct Machine {
    Skeleton skeleton;                    ///< In the world. Each joint's X is its axis.
    std::vector<Articulation> motions;    ///< For each joint.
    std::vector<std::uint16_t> joint_of;  ///< For each point of the mesh.
};

/// A clause that says which joint's type, range, driver or target cannot work; empty if all can.
std::string machine_fault(const Machine& machine);

/// Whether the asset was rigged as a mechanism, with a skin or without.
bool is_mechanism(const Asset& asset);

/// A mechanism without a skin gets a temporary one, so that its joints, weights and clips are read like any others. It
/// is not fit to be written.
Asset with_temporary_skin(const Asset& asset);

/// Refuses an asset that is no mechanism, or whose notes are damaged.
Machine stored_machine(Context& context, const Asset& asset, const Mesh& mesh);

/// The asset, whose joints are those of `machine` already, with their articulations noted.
Asset with_articulations(const Asset& asset, const Mesh& mesh, const Machine& machine);

/// The mechanism with no skin: each part is a mesh under its joint, with its origin at the pivot.
Asset with_rigid_parts(Context& context, const Asset& asset, const Mesh& mesh, const Machine& machine);

}  // namespace sinew
