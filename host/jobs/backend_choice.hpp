#pragma once

#include <memory>

#include "context.hpp"
#include "sinew/options.hpp"

namespace sinew {

/// The backend for a model of this many triangles. Throws if the one that was asked for cannot run.
std::unique_ptr<Backend> choose_backend(Context& context, const RunOptions& run, std::size_t triangles);

}  // namespace sinew
