#include "tools/viewer/model_list.hpp"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <map>

#include "io/encodings.hpp"
#include "io/input_file.hpp"
#include "io/refusal.hpp"
#include "sinew/survey.hpp"
#include "tools/common/text.hpp"
#include "tools/farm/batch_summary.hpp"
#include "tools/server/routes.hpp"

namespace sinew::viewer {
namespace {

/// As on the batch's own page.
constexpr std::size_t max_items = 5'000;
/// They go in a header, and browsers take no more than some hundred kB of those.
constexpr std::size_t max_warnings = 100;
constexpr std::uint64_t max_fix_bytes = 16'000'000;
constexpr std::string_view item_routes = "/view/";

/// A list of results may come from anyone, so it must not make us serve a file outside its folder.
fs::path file_within(const fs::path& folder, const Json& name) {
    std::error_code missing;
    const fs::path file = fs::canonical(folder / farm::path_in(name), missing);
    return is_inside(file, folder) && fs::is_regular_file(file, missing) ? file : fs::path();
}

/// `part` is "/brief" for the options, or "/brief/KEY" for the file that one of them names.
std::optional<server::Response> brief_answer(const farm::AssetOptions& options, std::string_view part) {
    Json answer;
    answer["files"] = Json::array();
    for (const auto& [key, file] : options.files) {
        if (part == "/brief/" + key) return server::file_response(file, "application/octet-stream");
        answer["files"].push_back(key);
    }
    if (part != "/brief") return {};
    answer["brief"] = options.brief;
    answer["inherited"] = options.inherited;
    answer["stated"] = options.stated;
    answer["others"] = options.others;
    return server::json_response(200, answer);
}

}  // namespace

ModelList::ModelList(const fs::path& input, ConvertOptions options) : options_(std::move(options)) {
    if (std::error_code ignored; fs::is_directory(input, ignored)) {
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
        refuse_input(folder, "it is a folder with no results.jsonl",
                     "Name a model, or the output folder of \"sinew batch\". Shards need --merge first.");
    }
    folder_ = fs::canonical(folder);
    batch_ = farm::PastBatch::in(folder_);
    std::map<std::tuple<std::ptrdiff_t, int, int, std::size_t>, Item> worst;
    std::ifstream stream(list);
    total_ = 0;
    for (std::string line; std::getline(stream, line);) {
        ++total_;
        try {
            const Json result = Json::parse(line);
            Item item = item_of(result);
            const auto rank = std::ranges::find(farm::asset_statuses, item.status) - farm::asset_statuses.begin();
            worst[{rank, -result.value("failures", 0), -result.value("warnings", 0), total_}] = std::move(item);
        } catch (const Json::exception&) {
            refuse_input(list, "line " + std::to_string(total_) + " is no batch result",
                         "Run the batch again, which writes the file anew.");
        }
        if (worst.size() > max_items) worst.erase(std::prev(worst.end()));
    }
    if (worst.empty()) refuse_input(list, "it lists no asset", "Run the batch again.");
    for (auto& [rank, item] : worst) items_.push_back(std::move(item));
}

ModelList::Item ModelList::item_of(const Json& result) const {
    const auto text = [&](const char* key) {
        return tools::printable(farm::path_in(result.value(key, Json(""))).native());
    };
    Item item;
    item.name = tools::printable(farm::path_in(result.at("input")).native());
    item.status = text("status");
    item.reason = text("reason");
    item.route = text("route");
    item.plan = text("plan");
    item.thumbnail = file_within(folder_, result.at("thumbnail"));
    item.asset = batch_ ? batch_->asset_of(result) : nullptr;
    // What crashed a worker or filled its memory must not be read here, unless its brief may be what is wrong.
    if (item.asset != nullptr && item.status == "error" && farm::brief_beside(batch_->input_of(*item.asset)).empty())
        item.asset = nullptr;
    item.model = item.asset != nullptr ? batch_->input_of(*item.asset) : file_within(folder_, result.at("output"));
    if (item.model.empty() && !text("output").empty()) {
        item.reason = "Its output, " + text("output") + ", is not in the folder. Run the batch again.";
    }
    return item;
}

ModelList::Item ModelList::item_at(std::size_t index) const {
    const std::scoped_lock lock(items_mutex_);
    return items_[index];
}

Json ModelList::entry(std::size_t index) const {
    const Item item = item_at(index);
    const std::string address = std::string(item_routes.substr(1)) + std::to_string(index);
    Json entry;
    entry["name"] = item.name;
    entry["status"] = item.status;
    entry["reason"] = item.reason;
    entry["route"] = item.route;
    entry["plan"] = item.plan;
    entry["file"] = tools::printable(item.model.filename().native());
    if (!item.model.empty()) entry["model"] = address + "/model";
    if (!item.thumbnail.empty()) entry["thumbnail"] = address + "/thumbnail";
    if (item.asset != nullptr) entry["brief"] = address + "/brief";
    return entry;
}

Json ModelList::listing() const {
    Json given;
    given["format"] = "sinew-view/1";
    given["batch"] = !folder_.empty();
    given["total"] = total_;
    for (std::size_t index = 0; index < items_.size(); ++index) given["items"].push_back(entry(index));
    return given;
}

server::Response ModelList::converted(const Item& item) const {
    ConvertOptions options = options_;
    if (item.asset != nullptr) {
        for (const Json& folder : batch_->texture_folders(*item.asset))
            options.files.texture_folders.push_back(farm::path_in(folder));
    }
    const ScratchFolder scratch;
    Json warnings = convert(item.model, scratch.path() / "model.glb", options).warnings;
    while (warnings.size() > max_warnings) warnings.erase(max_warnings);
    server::Response response = server::file_response(scratch.path() / "model.glb", "model/gltf-binary");
    response.headers["Sinew-Warnings"] = percent_encoded(server::dumped(warnings));
    return response;
}

server::Response ModelList::redo(std::size_t index, const server::Request& request) {
    std::string body;
    request.read_body(max_fix_bytes, [&](std::string_view piece) { body += piece; });
    const Json files = Json::parse(body, nullptr, false);
    const auto text = [&](const char* key) {
        return files.contains(key) && files[key].is_string() ? files[key].get<std::string>() : "";
    };
    if (!Json::parse(text("brief"), nullptr, false).is_object())
        throw server::Problem(400, "bad_request", "the request holds no brief", "Reload the page, and save again.");
    const std::scoped_lock one_at_a_time(redo_mutex_);
    Item item = item_of(batch_->redo(*item_at(index).asset, text("brief"), text("landmarks")));
    {
        const std::scoped_lock lock(items_mutex_);
        items_[index] = std::move(item);
    }
    return server::json_response(200, entry(index));
}

std::optional<server::Response> ModelList::answer(const server::Request& request) {
    const bool reading = request.method == "GET";
    if (reading && request.path == item_routes) return server::json_response(200, listing());
    if (!request.path.starts_with(item_routes)) return {};
    std::size_t index = items_.size();
    const char* const end = request.path.data() + request.path.size();
    const std::string_view part(std::from_chars(request.path.data() + item_routes.size(), end, index).ptr, end);
    if (index >= items_.size()) return {};
    const Item item = item_at(index);
    if (request.method == "POST" && part == "/brief" && item.asset != nullptr) return redo(index, request);
    if (!reading) return {};
    if (part == "/thumbnail" && !item.thumbnail.empty()) return server::file_response(item.thumbnail, "image/png");
    if (part == "/model" && !item.model.empty()) return converted(item);
    if (!part.starts_with("/brief") || item.asset == nullptr) return {};
    return brief_answer(batch_->options_for(*item.asset), part);
}

}  // namespace sinew::viewer
