// What the program's main needs of this folder.
#pragma once

#include <string_view>

#include "tools/cli/arguments.hpp"

namespace sinew::viewer {

/// One HTML file that needs no network. It is empty if sinew was built without Node.
std::string_view page();

cli::Action view_command(cli::Arguments& arguments);

}  // namespace sinew::viewer
