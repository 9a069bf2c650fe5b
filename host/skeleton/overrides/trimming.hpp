// Taking joints out of a fitted skeleton, by role. It is in the body's space.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "sinew/skeleton.hpp"
#include "surface/volume.hpp"

namespace sinew {

/// The words by which a joint can be left out: its role, and its limb's name with and without the side, such as
/// "tail", "arm_l", "leg_2" or "fingers".
std::vector<std::string> limb_words(const std::string& role);

/// Without each joint that one of `words` names, and all that hangs from it. The root always stays.
Skeleton without_limbs(const Skeleton& skeleton, std::span<const std::string> words);

/// Takes out the joints that matter least, a mirrored pair at a time, until `fits` or only the root and those with a
/// role in `kept` are left. Chains are numbered again.
Skeleton thinned(Skeleton skeleton, const Volume& volume, std::span<const std::string> kept,
                 const std::function<bool(const Skeleton&)>& fits);

}  // namespace sinew
