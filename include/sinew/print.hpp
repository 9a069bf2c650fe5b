// Solids for a 3D printer. docs/print.md describes them. Lengths are in millimetres.
#pragma once

#include <string>
#include <vector>

#include "sinew/geometry.hpp"

namespace sinew {

struct PrintOptions {
    double size = 100;       ///< Of the longest side.
    double wall = 0.8;       ///< The thinnest that the printer makes well.
    double clearance = 0.4;  ///< Between the solids of an articulated print.
    std::string pose;        ///< A test pose's name, or "CLIP@SECONDS". If empty, the model is at rest.

    bool operator==(const PrintOptions&) const = default;
};

/// One joint of an articulated print, as measured on the finished solids.
struct PrintedJoint {
    std::string name;
    std::string type;  ///< "ball" or "hinge".
    float range = 0;   ///< Degrees either way.
    float gap = 0;     ///< The least between its two solids, through that range.
};

struct PrintMeasures {
    Vec3 size;
    int solids = 0;
    float volume = 0;
    float thin = 0;  ///< The share of the surface that lies on walls thinner than `PrintOptions::wall`.
    float gap = 0;   ///< The least between any two solids at rest; 0 if there is only one.
    std::vector<PrintedJoint> joints;
};

}  // namespace sinew
