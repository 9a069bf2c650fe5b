// The grammar of roles, which docs/skeletons.md lists.
#pragma once

#include <string>
#include <vector>

#include "sinew/skeleton.hpp"

namespace sinew {

/// "leg_2_3_l" has the stem "leg", the numbers 2 and 3, and the side "_l".
struct RoleParts {
    std::string stem;
    std::vector<int> numbers;
    std::string side;  ///< "_l", "_r" or empty.

    [[nodiscard]] std::string text() const;
    /// The role less its last number, which all the joints of one numbered chain share: "leg_2_l".
    [[nodiscard]] std::string chain() const;
    [[nodiscard]] bool is_finger() const;
};

RoleParts split_role(const std::string& role);

/// Whether some skeleton could have a joint with this role.
bool is_role(const std::string& role);

/// Every role, with 1 for each number and on both sides: for suggesting one.
std::vector<std::string> sample_roles();

/// The same role on the other side. One with no side is its own mirror image.
std::string mirrored_role(const std::string& role);

/// The first joint with this role, or -1. No joint has the empty role.
int joint_with_role(const Skeleton& skeleton, const std::string& role);

}  // namespace sinew
