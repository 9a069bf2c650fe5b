// How the default method's error on one rig changes with its tuning.
#pragma once

#include "bench/fitting/sample.hpp"

namespace sinew::fitting {

struct Slope {
    float loss = 0;   ///< About the deformation error, before the cut to four influences.
    Tuning gradient;  ///< Of the loss, with a little for the worst skin and for the weights themselves.
};

Slope slope_of(Backend& backend, const Sample& sample, const Tuning& tuning);

}  // namespace sinew::fitting
