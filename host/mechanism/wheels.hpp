#pragma once

#include "mechanism/shell_set.hpp"

namespace sinew::mechanism {

/// The wheels that the model stands on, each with the shells inside it, regardless of the file's grouping.
std::vector<MachinePart> road_wheels(const ShellSet& model);

/// Adds a steering joint above each front wheel, unless there are over eight wheels or they run in tracks or on rails.
void add_steering(const ShellSet& model, std::vector<MachinePart>& parts);

/// Where the rims of two rotors mesh, makes the larger drive the smaller.
void mesh_gears(std::vector<MachinePart>& parts);

}  // namespace sinew::mechanism
