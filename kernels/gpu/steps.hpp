// For work that is written once for host and device, as steps over items.
#pragma once

#include <cstddef>

#include "kernels/gpu/launch.hpp"

namespace sinew::gpu {

template <typename Step>
__device__ void step_through(std::size_t count, Step step) {
    for (std::size_t item = first_item(); item < count; item += item_stride()) step(item);
}

/// Queues `step(item)` for every item below `count`.
template <typename Step>
void launch_steps(Session& session, std::size_t count, const Step& step) {
    launch_each<step_through<Step>>(session, count, step);
}

}  // namespace sinew::gpu
