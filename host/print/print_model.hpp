// A model posed, placed on the bed and scaled to millimetres, before it is made solid.
#pragma once

#include "io/gltf/skin/mechanism_notes.hpp"
#include "print/distance_grid.hpp"
#include "rig/rig.hpp"
#include "sinew/print.hpp"

namespace sinew::print {

/// All is in the printer's space.
struct PrintModel {
    SolidMesh mesh;  ///< Not yet closed.
    Grid grid;
    std::optional<Box> base;  ///< The plate that it stands on, before its corners are rounded.
    /// An articulated print has a rig and its weights, or else a machine, whose ranges start from the pose.
    Rig rig;
    std::optional<Machine> machine;
};

PrintModel prepare_print(Context& context, const Asset& given, const PrintOptions& options, bool articulated);

/// Unites the plate with the body.
void add_base(const Box& base, DistanceGrid& body);

}  // namespace sinew::print
