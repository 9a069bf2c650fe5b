// A model posed, stood on the bed and scaled to millimetres, before it is made solid.
#pragma once

#include "io/gltf/machine_notes.hpp"
#include "print/distance_block.hpp"
#include "rig/rig.hpp"
#include "sinew/print.hpp"

namespace sinew::print {

/// All is in the printer's space.
struct Blank {
    Hull mesh;  ///< Not yet closed.
    Grid grid;
    /// An articulated print has a rig and its weights, or else a machine, whose ranges start from the pose.
    Rig rig;
    Weights weights;
    std::optional<Machine> machine;
};

Blank blank_of(Context& context, const Asset& given, const PrintOptions& options, bool articulated);

}  // namespace sinew::print
