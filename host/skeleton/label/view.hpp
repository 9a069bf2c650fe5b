// Which way a body stands and faces.
#pragma once

#include <optional>

#include "skeleton/label/labels.hpp"

namespace sinew::skeleton {

/// Up and forward in the body's space: the axes nearest to those that are stated, or else those from which the network
/// sees the body upright and from the front. The way that files usually stand decides close calls.
Pass find_view(Labeller& labeller, const Surface& surface, std::optional<Vec3> up, std::optional<Vec3> forward);

}  // namespace sinew::skeleton
