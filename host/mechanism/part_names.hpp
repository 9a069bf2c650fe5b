// What a machine's parts are, and hints of that from object names.
#pragma once

#include <cstdint>
#include <string>

namespace sinew::mechanism {

/// The last three are for a stated joint of that type whose part fits no other role.
enum class PartRole : std::uint8_t {
    none,
    wheel,
    steer,
    rotor,
    hand,
    lid,
    door,
    ball,
    drawer,
    turret,
    arm,
    piston,
    rod,
    hinge,
    slider,
    fixed
};

/// As joints are named. Empty for `none`.
std::string name_of(PartRole role);

/// The role with this name, or `none`.
PartRole parse_part_role(const std::string& name);

/// The name without Blender's numeric suffix: "Boom" for "Boom.003". Empty for a default name, such as "Cube.001".
std::string family_name(const std::string& name);

/// By the last word that suggests a role.
PartRole role_named(const std::string& name);

}  // namespace sinew::mechanism
