// Joints that the user has placed.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "sinew/skeleton.hpp"
#include "surface/volume.hpp"

namespace sinew {

/// A landmark's place in the body's space. Refuses one that is far from the model.
Vec3 landmark_in_body(const Surface& surface, const std::filesystem::path& file, const std::string& word, Vec3 place);

/// Turns the joint by the least that points its +Y at `target`.
void aim_joint(Joint& joint, Vec3 target);

/// A point of a limb that has left the solid goes back to the middle of the nearest cross-section across `along`.
Vec3 back_in_solid(const Volume& volume, Vec3 point, Vec3 along);

/// Moves each joint that has a pin exactly there, and fits the others around them. Elbows, knees and the joints along
/// a chain keep their spacing between their neighbours. Any other joint was found from the mesh and stays, unless its
/// parent moved so far that it cannot be right either. All is in the body's space; `pins` is indexed by joint.
Skeleton with_pins(const Skeleton& skeleton, std::span<const std::optional<Vec3>> pins, const Volume& volume);

}  // namespace sinew
