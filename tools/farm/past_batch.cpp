#include "tools/farm/past_batch.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "tools/common/request.hpp"

namespace sinew::farm {
namespace {

/// As `rig` takes them: briefs in order and then the rest, each overriding values and adding to lists.
Json merged_options(Json options) {
    std::vector<Json> layers;
    for (const Json& file : options.value("brief", Json::array())) layers.push_back(read_brief(path_in(file)));
    options.erase("brief");
    layers.push_back(std::move(options));
    const options::Options rows = tools::request_options("rig");
    Json merged = Json::object();
    for (const Json& layer : layers) {
        for (const Json& joint : layer.value("joints", Json::array())) merged["joints"].push_back(joint);
        for (const options::Option& row : rows) {
            const Json value = layer.value(row.key(), Json());
            if (value.is_null()) continue;
            if (!row.repeats()) {
                merged[row.key()] = value;
                continue;
            }
            for (const std::string& word : row.words_in(value)) merged[row.key()].push_back(text_of(word));
        }
    }
    return merged;
}

AssetOptions sorted_options(const Json& merged, const fs::path& folder) {
    AssetOptions sorted;
    sorted.brief = merged;
    sorted.others = Json::object();
    for (const options::Option& row : tools::request_options("rig")) {
        const std::string key = row.key();
        if (!merged.contains(key)) continue;
        const Json& value = merged[key];
        if (!row.has(options::in_brief)) {
            sorted.others[key] = value;
            sorted.brief.erase(key);
        } else if (row.path != options::Path::none && value.is_string() && path_in(value).is_absolute()) {
            sorted.files[key] = path_in(value);
            sorted.brief[key] = text_of(path_in(value).lexically_relative(folder));
        }
    }
    return sorted;
}

void write_beside_input(const fs::path& file, const std::string& text) {
    const fs::path draft = file.parent_path() / (".sinew-" + std::to_string(::getpid()) + ".json");
    write_whole(file, draft, [&](std::ostream& stream) { stream << text; });
}

}  // namespace

std::optional<PastBatch> PastBatch::in(const fs::path& folder) try {
    const Json run = Json::parse(std::ifstream(folder / state_folder / run_file));
    PastBatch batch;
    BatchOptions& options = batch.options_;
    options.input = path_in(run.at("input"));
    options.output = path_in(run.at("output"));
    options.format = run.at("format");
    options.seconds = run.at("seconds");
    options.shared = Json::parse(std::ifstream(folder / state_folder / options_file));
    std::error_code ignored;
    if (!fs::equivalent(options.output, folder, ignored) || !options.shared.is_object()) return {};
    if (!fs::is_directory(options.input, ignored) && !fs::is_regular_file(options.input, ignored)) return {};
    for (auto option = options.shared.begin(); option != options.shared.end(); ++option) {
        if (is_batchs_own(option.key())) return {};
    }
    batch.tree_ = find_assets(options.input, options.output, "." + options.format);
    return batch;
} catch (const Json::exception&) {
    return {};
} catch (const Error&) {
    return {};
}

const BatchAsset* PastBatch::asset_of(const Json& result) const {
    const std::string name = path_in(result.at("input")), output = path_in(result.at("output"));
    // A list may name one input twice.
    for (const BatchAsset& asset : std::ranges::equal_range(tree_.assets, name, {}, &BatchAsset::name)) {
        if (output.empty() || asset.output == output) return &asset;
    }
    return nullptr;
}

AssetOptions PastBatch::options_for(const BatchAsset& asset) const {
    const fs::path input = input_of(asset), beside = brief_beside(input);
    AssetOptions found = sorted_options(merged_options(options_of(tree_, asset, options_.shared)), input.parent_path());
    found.inherited = sorted_options(merged_options(listed_options(asset, options_.shared)), input.parent_path()).brief;
    if (fs::path(asset.output).extension() == ".vrm") found.others["profile"] = "avatar";
    found.stated = Json::array();
    const Json own = beside.empty() ? Json::object() : read_brief(beside);
    for (auto member = own.begin(); member != own.end(); ++member) found.stated.push_back(member.key());
    return found;
}

Json PastBatch::redo(const BatchAsset& asset, const std::string& brief, const std::string& landmarks) const {
    const fs::path input = input_of(asset);
    if (!landmarks.empty()) write_beside_input(input.string() + ".landmarks.json", landmarks);
    write_beside_input(own_brief(input), brief);
    BatchOptions options = options_;
    options.only = asset.output;
    options.retry = true;
    run_batch(options);
    return Journal(options.output / state_folder, "").find(asset.output).at("result");
}

}  // namespace sinew::farm
