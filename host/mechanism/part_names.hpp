// Hints from object names.
#pragma once

#include <string>

namespace sinew::machine {

/// The name without Blender's numeric suffix: "Boom" for "Boom.003". Empty for a default name, such as "Cube.001".
std::string family_name(const std::string& name);

/// "wheel", "rotor", "lid", "door", "turret", "arm" or "drawer", by the last word that suggests one; else empty.
std::string role_named(const std::string& name);

}  // namespace sinew::machine
