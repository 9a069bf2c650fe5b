// From values that can be had at any time, to the keys of a glTF clip.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "io/gltf/document.hpp"

namespace sinew::fbx {

struct SampledChannel {
    int node;
    std::string path;
    std::vector<double> rest;  ///< Its value outside the clip.
    bool keyed;                ///< Whether to keep it even if it stays at rest.
};

/// Gathers one clip, which begins at zero.
class ClipSampler {
public:
    /// Times are in seconds. Keys are added on whole frames where that is enough.
    ClipSampler(Document& document, double start, double end, double frame_rate)
        : document_(document), start_(start), end_(end), frame_rate_(frame_rate) {}

    /// `values(time)` gives the channels' numbers in a row. They are smooth between `breaks`.
    void add(const std::vector<SampledChannel>& channels, std::vector<double> breaks,
             const std::function<std::vector<double>(double)>& values);

    /// Adds the clip to the document, unless it moves nothing.
    void finish(const std::string& name);

private:
    Document& document_;
    double start_, end_, frame_rate_;
    Json clip_;
    std::map<std::vector<float>, int> inputs_;
};

}  // namespace sinew::fbx
