// New positions for the joints of a stored skeleton, with its nodes, axes and clips kept.
#pragma once

#include <span>

#include "io/asset.hpp"

namespace sinew {

/// The asset with each joint of `stored_skeleton` moved by its entry of `translations`, in world space. The mesh and
/// all other nodes stay where they are, except an end marker that stood on a moved joint. Keys of translation move with
/// the rest pose.
Asset with_moved_joints(Context& context, const Asset& asset, std::span<const Vec3> translations);

}  // namespace sinew
