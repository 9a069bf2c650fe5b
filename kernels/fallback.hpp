#pragma once

#include <functional>
#include <memory>

#include "kernels/backend.hpp"
#include "sinew/error.hpp"

namespace sinew {

/// A backend that uses `first` until that throws `ErrorKind::backend`. It then calls `on_failure` once, and gives that
/// call and all later ones to the CPU. Its handles stay good, and its name is that of the backend now in use.
std::unique_ptr<Backend> with_cpu_fallback(std::unique_ptr<Backend> first,
                                           std::function<void(const Error&)> on_failure);

}  // namespace sinew
