// Runs of stages that several jobs share.
#pragma once

#include <functional>

#include "commands/job.hpp"
#include "sinew/method.hpp"
#include "sinew/weights.hpp"
#include "surface/surface.hpp"
#include "surface/volume.hpp"

namespace sinew {

/// A mesh, ready for fitting and binding.
struct Body {
    Surface surface;
    Volume volume;
};

/// Refuses options that no model could satisfy.
void check_options(const WeightOptions& options);

/// Refuses an asset that has a skin, which a new rig would discard.
void refuse_skinned(Job& job, const Asset& asset);

/// Of the chosen points alone, if there is a choice.
Body make_body(Job& job, const Mesh& mesh, const std::vector<bool>& chosen = {});

/// A skeleton in other units, or in another place, gives weights that are valid and useless. So this warns or refuses.
void check_fit(Job& job, const Body& body, const Skeleton& skeleton, const std::filesystem::path& file);

/// The voxels along a body that a caller from outside may ask for.
inline constexpr int coarsest_resolution = 8, finest_resolution = 400;

/// What `MethodContext` gives as `voxelize` and as `geodesics`, in the body's space.
VoxelBody voxel_body(const Volume& volume);
std::vector<float> joint_distances(Context& context, const Volume& volume, const Skeleton& skeleton,
                                   std::span<const std::uint32_t> voxels);

/// The joints whose names match a pattern, in which * stands for any text, or else those whose roles do. Refuses a
/// pattern that matches none.
std::vector<std::uint16_t> joints_named(const Job& job, const Skeleton& skeleton, const std::string& pattern);

/// The points of a body's surface that a selector names.
using PartFinder = std::function<std::vector<std::uint32_t>(const std::string& part)>;

/// Weights for each point of `mesh`, which `body` was made from. The skeleton is in world space, and goes in the
/// report.
Weights weigh(Job& job, const Mesh& mesh, const Body& body, const Skeleton& skeleton, const WeightOptions& options);
Weights weigh(Job& job, const PartFinder& find_part, const Body& body, const Skeleton& skeleton,
              const WeightOptions& options);

/// Marks the mesh's points that the options make rigid. It is empty if they name no part.
std::vector<bool> rigid_vertices(const Context& context, const Mesh& mesh, const Surface& surface,
                                 const WeightOptions& options);

}  // namespace sinew
