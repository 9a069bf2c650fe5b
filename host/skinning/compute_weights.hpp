// From a skeleton in world space to weights for a mesh's points, as the user's options direct.
#pragma once

#include <filesystem>
#include <map>

#include "rig/rig.hpp"
#include "sinew/options.hpp"
#include "skeleton/equipment/held_things.hpp"
#include "skinning/binding.hpp"
#include "surface/voxelized_mesh.hpp"

namespace sinew {

/// Refuses a method or a parameter that does not exist, or is out of range.
void check_options(const WeightOptions& options);

/// A skeleton in other units, or in another place, gives weights that are valid and useless. So this warns or refuses.
void check_fit(Context& context, const VoxelizedMesh& body, const Skeleton& skeleton,
               const std::filesystem::path& file);

/// The joints whose names match a pattern, in which * stands for any text, or else those whose roles do. Refuses a
/// pattern that matches none.
std::vector<std::uint16_t> joints_named(const Context& context, const Skeleton& skeleton, const std::string& pattern);

/// Marks the mesh's points that the options make rigid. It is empty if they name no part.
std::vector<bool> rigid_vertices(const Context& context, const Mesh& mesh, const Surface& surface,
                                 const WeightOptions& options);

/// The surface's points for selectors that have been resolved already.
using FoundParts = std::map<std::string, std::vector<std::uint32_t>>;

/// A row for each point of `mesh`, which `body` was made from.
Weights compute_weights(Context& context, const Mesh& mesh, const VoxelizedMesh& body, const Skeleton& skeleton,
                        const WeightOptions& options);

/// Its two halves: the solve, and then interpolation and rigid parts.
WeightSolution solve_coarse(Context& context, const VoxelizedMesh& body, const Skeleton& skeleton,
                            const WeightOptions& options);
Weights finish_weights(Context& context, const Mesh& mesh, const VoxelizedMesh& body, const Skeleton& skeleton,
                       const WeightOptions& options, const WeightSolution& solution, std::span<const HeldThing> held,
                       const FoundParts& found = {});

}  // namespace sinew
