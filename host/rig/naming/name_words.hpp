#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sinew {

/// The words and numbers of a name, in lower case: "Bip01_LUpperArm.2" has bip, 01, l, upper, arm and 2.
std::vector<std::string> name_words(std::string_view name);

}  // namespace sinew
