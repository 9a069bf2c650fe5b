#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

namespace sinew {

struct JsonRules {
    std::size_t most_values = 0;  ///< Keys count too.
    std::size_t most_depth = 0;
    bool unique_keys = false;  ///< Otherwise the last value of a key counts.
};

/// Refuses text that is not JSON in UTF-8, and stops as soon as it breaks a rule. The `Error` names no file.
nlohmann::json parse_json(std::string_view text, const JsonRules& rules);

}  // namespace sinew
