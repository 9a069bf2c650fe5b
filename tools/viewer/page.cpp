#include "tools/viewer/page.hpp"

#include <sys/stat.h>
#include <boost/algorithm/string/replace.hpp>

#include "io/refusal.hpp"
#include "tools/server/documents.hpp"

extern "C" const char sinew_page_text[];

namespace sinew::viewer {
namespace {

fs::path temporary_files() {
    std::error_code unusable;
    const fs::path folder = fs::temp_directory_path(unusable);
    return unusable ? "/tmp" : folder;
}

}  // namespace

std::string_view page() {
    return sinew_page_text;
}

void require_page() {
    if (!page().empty()) return;
    refuse_input("", "this sinew was built without its page, which needs Node.js and npm packages",
                 "In sinew's source folder, run \"tools/setup viewer\" and then \"tools/build\".");
}

std::string page_with(const Json& given) {
    constexpr std::string_view slot = R"(<script type="application/json" id="given">)";
    const std::size_t offset = page().find(slot) + slot.size();
    // With no "<" in it, no name can end the script element or open a comment.
    return std::string(page()).insert(offset, boost::replace_all_copy(server::dumped(given), "<", "\\u003c"));
}

ScratchFolder::ScratchFolder() : Draft(temporary_files()) {
    if (::mkdir(path().c_str(), S_IRWXU) == 0) return;
    refuse_input(path().parent_path().string(),
                 "no folder can be made there (" + farm::last_system_error().message() + ")",
                 "Set TMPDIR to a folder that you can write in.");
}

}  // namespace sinew::viewer
