// From a mesh to a mechanism.
#pragma once

#include <optional>
#include <span>

#include "io/gltf/machine_notes.hpp"

namespace sinew {

struct MachineHints {
    std::optional<Vec3> up, forward;      ///< Axes of the world, at right angles.
    std::span<const StatedJoint> joints;  ///< What the user states.
    std::span<const int> stated;          ///< From `mark_stated_parts`; empty if no joint states a part.
};

/// Finds the moving parts, their tree, their joints and their ranges. `objects` has an item for each piece. If nothing
/// moves, the machine has only its root. Refuses stated joints that contradict the model or each other.
Machine find_machine(Context& context, const Mesh& mesh, std::span<const SceneObject> objects,
                     const MachineHints& hints = {});

/// Makes the cuts that the joints ask for, and parts the vertices that two parts share, in `asset` and `mesh`. Returns,
/// for each point, the joint whose part it is in, or -1.
std::vector<int> mark_stated_parts(Context& context, Asset& asset, Mesh& mesh, std::span<const StatedJoint> joints);

}  // namespace sinew
