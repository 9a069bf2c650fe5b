// Test-time augmentation of the anatomy network.
#pragma once

#include "skeleton/label/labels.hpp"

namespace sinew::skeleton {

/// What the network says from `count` views near `view`, in one call of the backend. Each is tilted and stretched a
/// little and has a sampling of its own, and every second one is mirrored. All results are in the space of `view`.
std::vector<Labels> varied_labels(Labeller& labeller, Pass view, std::uint32_t count);

}  // namespace sinew::skeleton
