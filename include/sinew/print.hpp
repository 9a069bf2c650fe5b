// Solids for a 3D printer. docs/print.md describes them. Lengths are in millimetres.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "sinew/geometry.hpp"

namespace sinew {

struct PrintOptions {
    double size = 100;       ///< Of the longest side.
    double wall = 0.8;       ///< The thinnest that the printer makes well.
    double clearance = 0.4;  ///< Between the solids of an articulated print.
    std::string pose;        ///< A test pose's name, or "CLIP@SECONDS". If empty, the model is at rest.
    double base = 0;         ///< The thickness of a plate for it to stand on; 0 for none.

    bool operator==(const PrintOptions&) const = default;
};

/// One joint of an articulated print, as measured on the finished solids.
struct PrintedJoint {
    std::string name;
    std::string type;             ///< "ball", "hinge" or "wheel".
    float range = 0;              ///< Degrees that it goes every way: 180 for a wheel that turns freely.
    float gap = 0;                ///< The least between its two solids, through `range` and `bend`.
    Vec3 pivot, axis;             ///< In the print's space. Turns are anticlockwise as seen from the axis's tip.
    std::array<float, 2> bend{};  ///< The least and the most that it turns about the axis, in degrees.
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
