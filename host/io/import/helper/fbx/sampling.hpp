// From values that can be had at any time, to the keys of a glTF clip.
#pragma once

#include <functional>

#include "io/gltf/clips/clips.hpp"

namespace sinew::fbx {

struct SampledChannel {
    int node;
    Animated property;
    std::vector<double> rest;  ///< Its value outside the clip.
    bool keyed;                ///< Whether to keep it even if it stays at rest.
};

/// Gathers one clip, which begins at zero.
struct ClipSampler {
    Clip clip;
    double start, end;  ///< In seconds.
    double frame_rate;  ///< Keys are added on whole frames where that is enough.

    /// `values(time)` gives the channels' numbers in a row. They are smooth between `breaks`.
    void add(const std::vector<SampledChannel>& channels, std::vector<double> breaks,
             const std::function<std::vector<double>(double)>& values);
};

}  // namespace sinew::fbx
