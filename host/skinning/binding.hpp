// From a skeleton to weights for a surface's points. The skeleton is in the body's space.
#pragma once

#include <optional>
#include <string>

#include "skinning/methods/eyes.hpp"
#include "skinning/methods/methods.hpp"
#include "skinning/mirror.hpp"

namespace sinew {

/// What a method gives. A built-in one solves on a coarse level, which may be refined before it is interpolated.
struct WeightSolution {
    CoarseWeights coarse;
    Mirror mirror;
    std::vector<Eyeball> eyeballs;
    std::optional<Weights> direct;  ///< A method from outside gives only these, for the surface's points.
};

WeightSolution run_method(Context& context, const Surface& surface, const Volume& volume, const Skeleton& skeleton,
                          int influences, const std::string& method, const SettingValues& settings);

/// Blends the solution for each of the surface's points, and limits their influences.
Weights surface_weights(Backend& backend, const Surface& surface, const WeightSolution& solution, int influences);

/// Both in one.
Weights bind_surface(Context& context, const Surface& surface, const Volume& volume, const Skeleton& skeleton,
                     int influences, const std::string& method = "auto", const SettingValues& settings = {});

}  // namespace sinew
