// One machine's part of a farm: `sinew --worker relay SETTINGS`. remote_pool.hpp gives the lines that it reads and
// writes.
#pragma once

#include <string>

#include "tools/common/request.hpp"

namespace sinew::farm {

/// Runs the tasks from stdin in a pool of workers, and answers on stdout, until stdin ends. `settings` is the batch's
/// first line, with "workers" added, and a "card_address" if other relays may use the same GPU.
tools::Status serve_relay(const std::string& settings);

}  // namespace sinew::farm
