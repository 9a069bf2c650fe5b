// What stands between a model and a good rig.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/gltf/inventory.hpp"
#include "rig/t_pose.hpp"
#include "sinew/check.hpp"
#include "skeleton/anatomy.hpp"

namespace sinew {

/// All that is known of a model before it is bound.
struct Dossier {
    const Mesh& mesh;
    const Inventory& inventory;
    std::optional<Skeleton> old_rig;  ///< In the world.
    const Surface& surface;
    const Volume& volume;
    const Anatomy& anatomy;
    const Skeleton& skeleton;  ///< As fitted, in the body's space. Empty for a thing that is no creature.
    Stance stance;             ///< In the world.
    const std::vector<std::string>& warnings;
    std::vector<Finding> company;  ///< Of scenery and other figures, which `surface` leaves out.
};

/// Fills all but the input, the backend and the estimate.
Checkup audit(const Dossier& dossier);

}  // namespace sinew
