// As argument_checks.hpp, for the calls that work on a welded surface.
#pragma once

#include "kernels/network/network.hpp"
#include "kernels/surface_arguments.hpp"

namespace sinew {

/// `shells` are those of a mesh that has been welded and not yet placed.
void check_body(std::span<const ShellMeasure> shells, const BodyQuery& query);

/// Returns the number of shells.
std::uint32_t check_surface(const SurfaceView& surface);

void check_inference(const PointNetwork& network, std::size_t samples);
void check_root(std::size_t voxels, std::uint32_t root);
void check_coarsening(std::uint32_t shells, const CoarseningQuery& query);
void check_carrying(std::uint32_t rows, std::uint32_t columns, std::uint32_t nodes, int influences,
                    const JointTable& joints);

}  // namespace sinew
