#include "tools/farm/batch_assets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <unordered_set>

#include "io/encodings.hpp"
#include "io/input_file.hpp"
#include "io/json/json_parser.hpp"
#include "io/posix.hpp"
#include "io/refusal.hpp"
#include "io/text_lines.hpp"
#include "sinew/choices.hpp"
#include "tools/common/request.hpp"

namespace sinew::farm {
namespace {

/// Models and archives that sinew does not read. They get a result too, so that none is left unrigged unnoticed.
constexpr std::array unreadable_extensions{".usd", ".usda", ".usdc", ".usdz", ".zip", ".7z",  ".rar", ".blend",
                                           ".max", ".ma",   ".mb",   ".c4d",  ".abc", ".3ds", ".lwo", ".x3d",
                                           ".wrl", ".off",  ".pmx",  ".pmd",  ".skp", ".stp", ".step"};

constexpr std::size_t max_list = std::size_t{1} << 30, max_line = std::size_t{1} << 20;  // Bytes.
/// Copying or printing a value that is nested very deeply would exhaust the stack.
constexpr JsonRules option_rules{.most_values = limit::own_json_values, .most_depth = 8};

const options::Options& rig_rows() {
    static const options::Options rows = tools::request_options("rig");
    return rows;
}

const std::vector<std::string>& readable_extensions() {
    static const std::vector<std::string> extensions = choices().input_formats;
    return extensions;
}

bool is_readable_name(const fs::path& file) {
    return std::ranges::count(readable_extensions(), lower_case(file.extension())) > 0;
}

bool is_unreadable_name(const fs::path& file) {
    return std::ranges::count(unreadable_extensions, lower_case(file.extension())) > 0 && !is_readable_name(file);
}

bool is_model_name(const fs::path& file) {
    return is_readable_name(file) || is_unreadable_name(file);
}

fs::path resolved(const fs::path& path) {
    std::error_code failure;
    fs::path whole = fs::weakly_canonical(fs::absolute(path), failure);
    if (failure) whole = fs::absolute(path).lexically_normal();
    return whole.has_filename() ? whole : whole.parent_path();
}

void add_folder(const fs::path& folder, const fs::path& left_out, std::vector<BatchAsset>& assets) {
    std::error_code failure, ignored;
    for (fs::directory_iterator entry(folder, failure), end; !failure && entry != end; entry.increment(failure)) {
        const fs::path& path = entry->path();
        // Only root may list the lost+found at the top of a volume.
        if (path.filename().native().starts_with('.') || path.filename() == "lost+found" || path == left_out) continue;
        if (!entry->is_directory(ignored)) {
            if (is_model_name(path)) assets.push_back({path.string()});
        } else if (!entry->is_symlink(ignored)) {
            add_folder(path, left_out, assets);
        }
    }
    if (failure) refuse_input(folder, "it cannot be listed (" + failure.message() + ")", "Check that you may read it.");
}

/// As in Windows, a path may be in quotes, and a backslash separates folders.
std::string listed_file(const fs::path& folder, std::string path) {
    if (path.size() > 2 && path.starts_with('"') && path.ends_with('"')) path = path.substr(1, path.size() - 2);
    std::ranges::replace(path, '\\', '/');
    return (folder / path).lexically_normal();
}

/// What is left in the stream, as UTF-8 with no byte-order mark. A list may come from a pipe.
std::string list_text(const fs::path& list, std::istream& stream) {
    std::error_code ignored;
    const std::size_t stated = fs::is_regular_file(list, ignored) ? fs::file_size(list, ignored) : 0;
    std::string text;
    for (std::array<char, 1 << 16> block; stream;) {
        text.append(block.data(), stream.read(block.data(), block.size()).gcount());
        if (std::max(stated, text.size()) <= max_list) continue;
        refuse_input(list, fmt::format("it has more than {} bytes, which is the limit", max_list), "Split the list.");
    }
    return std::string(without_byte_order_mark({.data = text}).data);
}

BatchAsset asset_in_json(const std::string& line, const fs::path& folder) {
    Json options = Json::accept(line) ? parse_json(line, option_rules) : Json();
    if (!options.is_object() || !options["input"].is_string()) {
        refuse_input("", "it is not a JSON object with an \"input\"",
                     R"(Write it as in {"input": "a.fbx", "plan": "biped"}.)");
    }
    BatchAsset asset{listed_file(folder, path_in(options["input"]))};
    options.erase("input");
    if (options.contains("output") && options["output"].is_string()) {
        const fs::path output = path_in(options["output"]).lexically_normal();
        if (output.is_absolute() || !output.has_extension() || output.native().starts_with('.')) {
            refuse_input("", "its \"output\" is no file in the output folder", "Write it as in heroes/knight.glb.");
        }
        asset.output = output.string();
        options.erase("output");
    }
    for (auto option = options.begin(); option != options.end(); ++option) {
        if (is_batchs_own(option.key())) refuse_input("", "a batch takes no \"" + option.key() + "\"", "Leave it out.");
    }
    anchor_paths(options, folder);
    asset.options = options.dump();
    options["command"] = "rig";
    options["input"] = options["output"] = "model.glb";
    options.erase("brief");  // A fault in a brief costs only its asset.
    tools::check_request(options.dump());
    return asset;
}

void add_list(const fs::path& list, const fs::path& folder, std::vector<BatchAsset>& assets) {
    std::ifstream stream(list);
    if (!stream) refuse_input(list, "it cannot be opened (" + system_message() + ")", "Check its name.");
    if (is_model_name(list)) refuse_input(list, "it is a model", "Give a folder or a list, or use \"sinew rig\".");
    const std::string text = list_text(list, stream);
    if (text.find('\0') != std::string::npos) refuse_input(list, "it is not UTF-8 text", "Save the list as UTF-8.");
    std::error_code ignored;
    for (TextLines lines(text); lines.next();) {
        const std::string line(lines.line());
        if (line.size() > max_line) {
            refuse_input(list, fmt::format("line {} is longer than {} bytes", lines.number(), max_line),
                         "Give each asset a line of its own.");
        }
        if (line[0] == '#') continue;
        try {
            if (!is_utf8(line) && !fs::exists(listed_file(folder, line), ignored)) {
                refuse_input("", "it is not UTF-8 text", "Save the list as UTF-8.");
            }
            assets.push_back(line[0] == '{' ? asset_in_json(line, folder) : BatchAsset{listed_file(folder, line)});
        } catch (const Error& error) {
            refuse_input(list, fmt::format("line {}: {}", lines.number(), error.cause()), error.remedy());
        }
    }
}

/// Two outputs with one claim would share a file. OBJ and USD name the files beside a model after it, with `_` for the
/// marks that they cannot hold.
std::string collision_key(const fs::path& output) {
    fs::path claim = lower_case(output);
    const fs::path extension = claim.extension();
    if (extension != ".obj" && extension != ".usd" && extension != ".usda") return claim;
    std::string stem = claim.stem();
    std::ranges::replace_if(
        stem, [](unsigned char it) { return it < 0x80 && std::isalnum(it) == 0 && it != '-'; }, '_');
    return claim.replace_filename(stem + extension.string());
}

/// Stated names come first, then inputs that are in the output's format already, then the rest that can be read.
void name_outputs(std::vector<BatchAsset>& assets, const std::string& extension) {
    std::unordered_set<std::string> taken;
    for (const BatchAsset& asset : assets) {
        const fs::path path = asset.output.empty() ? asset.name : asset.output;
        for (fs::path up = path.parent_path(); !up.empty() && taken.insert(collision_key(up)).second;)
            up = up.parent_path();
    }
    for (const BatchAsset& asset : assets) {
        if (asset.output.empty() || taken.insert(collision_key(asset.output)).second) continue;
        refuse_input(asset.output, "it is named for two outputs", "Give each its own name.");
    }
    for (const int rank : {0, 1, 2}) {
        for (BatchAsset& asset : assets) {
            if (!asset.output.empty()) continue;
            const bool same_format = lower_case(asset.name).ends_with(extension);
            if (rank != (is_unreadable_name(asset.name) ? 2 : (same_format ? 0 : 1))) continue;
            const std::string stem = fs::path(asset.name).replace_extension().string();
            asset.output = stem + extension;
            for (int attempt = same_format ? 2 : 1; !taken.insert(collision_key(asset.output)).second; ++attempt) {
                asset.output = same_format ? stem : asset.name;
                asset.output.append(attempt > 1 ? "-" + std::to_string(attempt) : "").append(extension);
            }
        }
    }
}

/// A key that a brief states is taken from `options`, where it would win.
void add_brief(Json& options, const Json& brief) {
    Json briefs = options.value("brief", Json::array());
    const Json stated = read_brief(path_in(brief));
    for (auto member = stated.begin(); member != stated.end(); ++member) options.erase(member.key());
    briefs.push_back(brief);
    options["brief"] = briefs;
}

}  // namespace

AssetTree find_assets(const fs::path& input, const fs::path& output_folder, const std::string& extension) {
    const fs::path outputs = resolved(output_folder);
    std::error_code ignored;
    const bool is_folder = fs::is_directory(input, ignored);
    // A list from a pipe has no folder of its own.
    AssetTree tree{
        resolved(is_folder ? input : (fs::is_regular_file(input, ignored) ? resolved(input).parent_path() : "."))};
    if (is_folder) {
        add_folder(tree.root, outputs, tree.assets);
    } else {
        add_list(input, tree.root, tree.assets);
    }
    if (tree.assets.empty()) {
        refuse_input(input, "it holds no model",
                     "Give a folder or a list of glTF, VRM, FBX, OBJ, STL, PLY, DAE or 3MF files.");
    }
    const auto is_outside = [&](const BatchAsset& asset) { return !is_inside(asset.name, tree.root); };
    if (std::ranges::any_of(tree.assets, is_outside)) tree.root = fs::path(tree.assets[0].name).parent_path();
    for (const BatchAsset& asset : tree.assets) {
        if (is_inside(resolved(asset.name), outputs)) {
            refuse_input(asset.name, "it lies in the output folder", "Write to a folder that holds no input.");
        }
        while (!is_inside(fs::path(asset.name).parent_path(), tree.root)) tree.root = tree.root.parent_path();
    }
    for (BatchAsset& asset : tree.assets) asset.name = fs::path(asset.name).lexically_relative(tree.root).string();
    std::ranges::stable_sort(tree.assets, {}, &BatchAsset::name);
    name_outputs(tree.assets, extension);
    return tree;
}

void check_format(const fs::path& input) {
    if (!is_unreadable_name(input)) return;
    refuse_input(input, "sinew does not read " + lower_case(input.extension()) + " files",
                 "Unpack an archive, or export the model as GLB or FBX.");
}

bool has_readable_export(const fs::path& input) {
    return is_unreadable_name(input) && std::ranges::any_of(readable_extensions(), [&](const std::string& extension) {
               std::error_code ignored;
               return fs::exists(fs::path(input).replace_extension(extension), ignored);
           });
}

bool is_batchs_own(const std::string& key) {
    const auto row = std::ranges::find(rig_rows(), key, &options::Option::key);
    if (row == rig_rows().end()) return key == "command";
    return row->has(options::required) || row->path == options::Path::written ||
           (row->has(options::host_setting) && key != "backend");
}

void anchor_paths(Json& options, const fs::path& folder) {
    using options::Path;
    for (const options::Option& row : rig_rows()) {
        const auto value = options.find(row.key());
        if (value == options.end() || value->is_null()) continue;
        if (row.repeats() && value->is_string()) *value = Json::array({*value});
        for (Json& word : *value) {
            if (!word.is_string() || row.path == Path::none) continue;
            const fs::path path = path_in(word);
            std::error_code ignored;
            if (row.path == Path::file || row.path == Path::folder || lower_case(path.extension()) == ".json" ||
                (row.path == Path::name_or_path && fs::exists(folder / path, ignored))) {
                word = text_of((folder / path).lexically_normal());
            }
        }
    }
}

fs::path own_brief(const fs::path& input) {
    return input.string() + ".brief.json";
}

fs::path brief_beside(const fs::path& input) {
    for (const fs::path& file : {own_brief(input), fs::path(input).replace_extension(".brief.json")}) {
        if (std::error_code ignored; fs::is_regular_file(file, ignored)) return file;
    }
    return {};
}

Json read_brief(const fs::path& file) try {
    const Bytes text = without_byte_order_mark(read_file(file, limit::own_json_bytes));
    Json brief = parse_json(tools::text_from_bytes(text.data), option_rules);
    if (!brief.is_object()) return Json::object();
    anchor_paths(brief, file.parent_path());
    return brief;
} catch (const Error&) {
    return Json::object();
}

Json listed_options(const BatchAsset& asset, Json options) {
    if (asset.options.empty()) return options;
    Json own = Json::parse(asset.options);
    for (const Json& brief : own["brief"]) {
        if (brief.is_string()) add_brief(options, brief);
    }
    own.erase("brief");
    options.update(own);
    return options;
}

Json options_of(const AssetTree& tree, const BatchAsset& asset, const Json& shared) {
    const fs::path input = tree.root / asset.name, beside = brief_beside(input);
    const bool wins = beside == own_brief(input);
    Json options = shared;
    if (!beside.empty() && !wins) add_brief(options, text_of(beside));
    options = listed_options(asset, std::move(options));
    if (wins) add_brief(options, text_of(beside));
    return options;
}

}  // namespace sinew::farm
