// From a mesh to a mechanism.
#pragma once

#include <optional>
#include <span>

#include "io/gltf/skin/mechanism_notes.hpp"

namespace sinew {

struct MachineHints {
    std::optional<Vec3> up, forward;      ///< Axes of the world, at right angles.
    std::span<const StatedJoint> joints;  ///< What the user states.
    std::span<const int> stated;          ///< From `mark_stated_parts`; empty if no joint states a part.
};

struct FoundMachine : Machine {
    bool evident = false;  ///< Its parts show that it is a mechanism, to one who was not told so.
};

/// Finds the moving parts, their hierarchy, joints and ranges. `objects` has one entry per piece. If nothing moves, the
/// machine has only its root. Refuses stated joints that contradict the model or each other.
FoundMachine find_machine(Context& context, const Mesh& mesh, std::span<const SceneObject> objects,
                          const MachineHints& hints = {});

/// Makes the stated cuts and splits vertices shared by two parts, in `asset` and `mesh`. Returns the stated joint of
/// each point, or -1.
std::vector<int> mark_stated_parts(Context& context, Asset& asset, Mesh& mesh, std::span<const StatedJoint> joints);

}  // namespace sinew
