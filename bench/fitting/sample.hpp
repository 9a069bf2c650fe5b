// An artist's rig, made ready for fitting.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "skinning/methods/auto.hpp"

namespace sinew::fitting {

struct Sample {
    std::string author, name;
    CoarseWeights artist;  ///< On the default method's own bones and graph.
    SkinFeatures measured;
    std::vector<float> shares;  ///< For each node, its share of the area.
    std::vector<Affine> poses;  ///< poses × bones, in the body's space.
    float heat_error = 0;       ///< The `deformation_error` of the method `heat`.
    bool painted = false;       ///< Its weights are far from those of `heat`, so a person is likely to have made them.

    [[nodiscard]] std::size_t pose_count() const { return poses.size() / artist.bones.size(); }
};

/// The poses are ten from the file's first clip, or seeded random ones if it has none.
Sample load_sample(Backend& backend, const std::filesystem::path& file);

/// The mean distance between the artist's skin and that of `values`, cut to four influences, in percent of the body.
float deformation_error(Backend& backend, const Sample& sample, std::span<const float> values);

}  // namespace sinew::fitting
