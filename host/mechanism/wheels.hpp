#pragma once

#include "mechanism/workshop.hpp"

namespace sinew::machine {

/// The wheels that the model stands on, each with the shells inside it, however the file groups them.
std::vector<Component> road_wheels(const Workshop& workshop);

/// Puts a steering joint above each wheel of the front axle, unless they are as many as a tank's or run in tracks.
void add_steering(const Workshop& workshop, std::vector<Component>& parts);

/// Lets the larger of two wheels whose rims meet drive the smaller.
void mesh_gears(std::vector<Component>& parts);

}  // namespace sinew::machine
