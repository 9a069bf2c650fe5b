#pragma once

#include "mechanism/shell_set.hpp"

namespace sinew::mechanism {

/// The axis about which the shape is a set of blades: flat, mostly empty and rotationally symmetric. `min_blades` is 2
/// or 3.
std::optional<Vec3> blade_axis(const RigidShape& shape, int min_blades);

/// Whether a contact is near the hub of a shape that spins about `axis`.
bool is_at_hub(const RigidShape& shape, Vec3 axis, const PrincipalAxes& tight);

/// Detects clock hands: thin, slender parts that extend from the centre of a dial.
void find_clock_hands(const ShellSet& model, std::span<MachinePart> parts);

/// Whether these shells are the blades of one rotor: slender, and pointing away from a hub that they nearly reach.
bool are_blades(const ShellSet& model, std::span<const int> shells);

/// In a merged mesh: sets of equal shells spaced evenly around an axis, each with its hub.
std::vector<MachinePart> loose_blades(const ShellSet& model, std::vector<bool> assigned);

}  // namespace sinew::mechanism
