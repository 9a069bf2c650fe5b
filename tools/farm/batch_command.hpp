// What the program's main needs of this folder.
#pragma once

#include <string>

#include "tools/cli/arguments.hpp"

namespace sinew::farm {

cli::Action batch_command(cli::Arguments& arguments);

/// The life of a pool's worker. `trade` is "jobs" for JSON requests, or "assets" for a batch.
cli::Status work_for_pool(const std::string& trade, const std::string& slot);

}  // namespace sinew::farm
