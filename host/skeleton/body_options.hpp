// Recognising a body and fitting its skeleton, as the user's options direct.
#pragma once

#include "rig/t_pose.hpp"
#include "sinew/options.hpp"
#include "skeleton/anatomy.hpp"
#include "surface/voxelized_mesh.hpp"

namespace sinew {

/// A unit vector for a name such as "+y" or "z", and nothing for any other text.
std::optional<Vec3> parse_axis(const std::string& name);

/// Of the coordinate axis nearest to it.
std::string axis_name(Vec3 direction);

/// The options, which `options::validate` has passed, with their axes in the frame's space.
Hints hints_of(const BodyOptions& options, const BodyFrame& frame);

/// Refuses options that no model could satisfy.
void check_options(const Context& context, const BodyOptions& options);

Anatomy recognise_body(Context& context, const VoxelizedMesh& body, const BodyOptions& options);

/// Throws `ErrorKind::nothing_to_rig` for a thing that is no creature.
[[noreturn]] void refuse_non_creature(const Context& context, const Anatomy& anatomy);

/// In the body's space.
Skeleton fit_body(Context& context, const VoxelizedMesh& body, const Anatomy& anatomy, const BodyOptions& options);

/// How the creature stands in the world; with `on_axes`, along the nearest of the world's axes.
Stance world_stance(const VoxelizedMesh& body, const Anatomy& anatomy, bool on_axes = false);

}  // namespace sinew
