// The page, with something to show in it.
#pragma once

#include <string>

#include "tools/farm/farm_files.hpp"
#include "tools/server/data_folder.hpp"

namespace sinew::viewer {

namespace fs = std::filesystem;
using farm::Json;

/// One HTML file that needs no network. It is empty if sinew was built without Node.
std::string_view page();

/// Throws `Error` if this build has no page.
void require_page();

/// page/work/given.ts describes `given`.
std::string page_with(const Json& given);

/// A temporary folder that only this user can read.
struct ScratchFolder : server::Draft {
    ScratchFolder();
};

}  // namespace sinew::viewer
