// Making a rigged biped a VRM 1.0 avatar.
#pragma once

#include "io/asset.hpp"
#include "rig/rig.hpp"

namespace sinew {

/// An avatar from another tool is taken at its word. One that sinew has rigged is an avatar once it is in the T pose.
bool is_finished_avatar(Context& context, const Asset& asset);

/// Refuses a rig that is no biped, or lacks a bone that VRM requires.
void refuse_unless_humanoid(const Context& context, const Rig& rig);

/// VRM wants each of its bones below the one before it. Rigs that were made for IK hang some on the root.
Skeleton in_humanoid_order(const Rig& rig);

/// The asset with all that VRM 1.0 requires. Its joints have every required role, and it stands as VRM wants. What its
/// extension says already stays.
Asset with_vrm_extension(Context& context, const Asset& asset, const std::string& title);

/// Whether `license` is empty, "cc0", "cc-by" or a web address.
bool is_avatar_license(const std::string& license);

/// A VRM 1.0 asset with this author and licence. An empty one changes nothing.
Asset with_vrm_terms(const Asset& asset, const std::string& author, const std::string& license);

/// A VRM 1.0 asset with every preset expression that its face shapes can make, and a look-at by its eye bones or else
/// by those expressions. What it has already stays.
Asset with_vrm_expressions(Context& context, const Asset& asset);

/// Whether the asset states springs of its own, in either version of VRM.
bool has_vrm_springs(const Asset& asset);

/// The asset with a spring of `VRMC_springBone` for each spring chain that has none, and capsules for them to meet.
Asset with_vrm_springs(Context& context, const Asset& asset);

}  // namespace sinew
