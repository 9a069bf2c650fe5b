// A surface as a backend sees it.
#pragma once

#include <memory>
#include <vector>

#include "kernels/surface_arguments.hpp"
#include "surface/surface.hpp"

namespace sinew {

SurfaceView view_of(const Surface& surface);

std::vector<std::uint32_t> shell_sizes(const Surface& surface);

/// The copy that welding left with this backend. A surface that came otherwise is handed over now.
std::shared_ptr<const StagedMesh> staged_surface(Backend& backend, const Surface& surface);

}  // namespace sinew
