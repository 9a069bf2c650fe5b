#include "tools/viewer/model_list.hpp"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <map>

#include "sinew/survey.hpp"
#include "tools/common/text.hpp"
#include "tools/farm/batch_summary.hpp"

namespace sinew::viewer {
namespace {

/// As on the batch's own page.
constexpr std::size_t max_items = 5'000;
constexpr std::string_view item_routes = "/view/";

/// A list of results may come from anyone, so it must not make us serve a file outside its folder.
fs::path file_within(const fs::path& folder, const Json& name) {
    std::error_code missing;
    const fs::path file = fs::canonical(folder / farm::path_in(name), missing);
    const bool within = std::ranges::mismatch(folder, file).in1 == folder.end();
    return within && fs::is_regular_file(file, missing) ? file : fs::path();
}

}  // namespace

ModelList::ModelList(const fs::path& input, ConvertOptions options) : options_(std::move(options)) {
    std::error_code ignored;
    batch_ = fs::is_directory(input, ignored);
    if (batch_) {
        read_results(input);
        return;
    }
    // So that a file that cannot be read is refused here, and not in a browser.
    tools::print_list("Warning ", survey(input, {options_.files.texture_folders, options_.run.threads}).warnings);
    items_.push_back({.name = tools::printable(input.filename().native()), .model = input});
}

void ModelList::read_results(const fs::path& folder) {
    const fs::path list = folder / "results.jsonl";
    std::error_code ignored;
    if (!fs::is_regular_file(list, ignored)) {
        throw Error(ErrorKind::bad_input, folder.string(), "it is a folder with no results.jsonl",
                    "Name a model, or the output folder of \"sinew batch\". Shards need --merge first.");
    }
    const fs::path root = fs::canonical(folder);
    std::map<std::tuple<std::ptrdiff_t, int, int, std::size_t>, Item> worst;
    std::ifstream stream(list);
    total_ = 0;
    for (std::string line; std::getline(stream, line);) {
        ++total_;
        try {
            const Json result = Json::parse(line);
            const auto text = [&](const char* key) { return tools::printable(farm::path_in(result.at(key)).native()); };
            Item item{text("input"), text("status"), text("reason"), file_within(root, result.at("output")),
                      file_within(root, result.at("thumbnail"))};
            if (item.model.empty() && !text("output").empty()) {
                item.reason = "Its output, " + text("output") + ", is not in the folder. Run the batch again.";
            }
            const auto rank = std::ranges::find(farm::asset_statuses, item.status) - farm::asset_statuses.begin();
            worst[{rank, -result.value("failures", 0), -result.value("warnings", 0), total_}] = std::move(item);
        } catch (const Json::exception&) {
            throw Error(ErrorKind::bad_input, list.string(), "line " + std::to_string(total_) + " is no batch result",
                        "Run the batch again, which writes the file anew.");
        }
        if (worst.size() > max_items) worst.erase(std::prev(worst.end()));
    }
    if (worst.empty()) throw Error(ErrorKind::bad_input, list.string(), "it lists no asset", "Run the batch again.");
    for (auto& [rank, item] : worst) items_.push_back(std::move(item));
}

Json ModelList::listing() const {
    Json given;
    given["format"] = "sinew-view/1";
    given["batch"] = batch_;
    given["total"] = total_;
    for (const Item& item : items_) {
        const std::string address = std::string(item_routes.substr(1)) + std::to_string(given["items"].size());
        Json& entry = given["items"].emplace_back();
        entry["name"] = item.name;
        entry["status"] = item.status;
        entry["reason"] = item.reason;
        entry["file"] = tools::printable(item.model.filename().native());
        if (!item.model.empty()) entry["model"] = address + "/model";
        if (!item.thumbnail.empty()) entry["thumbnail"] = address + "/thumbnail";
    }
    return given;
}

std::optional<server::Response> ModelList::answer(const server::Request& request) const {
    if (!request.path.starts_with(item_routes)) return {};
    std::size_t place = items_.size();
    const char* const end = request.path.data() + request.path.size();
    const std::string_view part(std::from_chars(request.path.data() + item_routes.size(), end, place).ptr, end);
    if (place >= items_.size()) return {};
    const Item& item = items_[place];
    if (part == "/thumbnail" && !item.thumbnail.empty()) return server::file_response(item.thumbnail, "image/png");
    if (part != "/model" || item.model.empty()) return {};
    const ScratchFolder scratch;
    convert(item.model, scratch.path() / "model.glb", options_);
    return server::file_response(scratch.path() / "model.glb", "model/gltf-binary");
}

}  // namespace sinew::viewer
