#pragma once

#include <string>
#include <vector>

namespace sinew {

/// What a person has vouched for, which counts against the network's opinion.
struct Stated {
    bool plan = false, up = false, forward = false;
    bool joints = false;     ///< The limbs were placed by hand, so the network has no say at all.
    bool omissions = false;  ///< Limbs may have been left out on purpose.
};

/// Those of the members that are true, as a rigged file notes them.
std::vector<std::string> names_of(Stated stated);
Stated parse_stated(const std::vector<std::string>& names);

}  // namespace sinew
