// What artists' names for objects say about them.
#pragma once

#include <string>

namespace sinew::machine {

/// What "Boom.003" shares with "Boom". Empty for a name that a modelling tool made up, such as "Cube.001".
std::string family_name(const std::string& name);

/// "wheel", "rotor", "lid", "door", "turret", "arm" or "drawer", by the last word that suggests one; else empty.
std::string role_named(const std::string& name);

}  // namespace sinew::machine
