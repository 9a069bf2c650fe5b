// Contact regions between parts.
#pragma once

#include <map>

#include "mechanism/shell_set.hpp"

namespace sinew::mechanism {

/// The sample of `a` that is closest to `b`, and its distance.
std::pair<AreaSample, float> closest_sample(const RigidShape& a, const RigidShape& b);

/// For each part, its contact area with each part that it touches.
std::vector<std::map<int, float>> contact_areas(const ShellSet& model, std::span<const MachinePart> parts);

/// The samples of either part that touch the other, or the closest sample if none does.
std::vector<AreaSample> contact_between(const ShellSet& model, const MachinePart& a, const MachinePart& b);

/// The principal axes of the contact samples within `tight_distance`, or of all if those are too few.
PrincipalAxes tight_contact(const ShellSet& model, const MachinePart& a, const MachinePart& b);

/// The shells of `a` that touch `b`.
std::vector<int> shells_touching(const ShellSet& model, const MachinePart& a, const MachinePart& b);

}  // namespace sinew::mechanism
