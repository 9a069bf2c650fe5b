#include "tools/viewer/page.hpp"

#include <sys/stat.h>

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
    throw Error(ErrorKind::bad_input, "", "this sinew was built without its page, which needs Node.js and npm packages",
                "In sinew's source folder, run \"tools/setup viewer\" and then \"tools/build\".");
}

std::string page_with(const Json& given) {
    constexpr std::string_view slot = R"(<script type="application/json" id="given">)";
    const std::size_t place = page().find(slot) + slot.size();
    std::string html(page().substr(0, place));
    const std::string text = given.dump(-1, ' ', false, Json::error_handler_t::replace);
    // With no "<" in it, no name can end the script element or open a comment.
    for (std::size_t from = 0, to = 0; to != std::string::npos; from = to + 1) {
        to = text.find('<', from);
        html.append(text, from, to - from).append(to == std::string::npos ? "" : "\\u003c");
    }
    return html.append(page().substr(place));
}

ScratchFolder::ScratchFolder() : Draft(temporary_files()) {
    if (::mkdir(path().c_str(), S_IRWXU) == 0) return;
    throw Error(ErrorKind::bad_input, path().parent_path().string(),
                "no folder can be made there (" + farm::last_system_error().message() + ")",
                "Set TMPDIR to a folder that you can write in.");
}

}  // namespace sinew::viewer
