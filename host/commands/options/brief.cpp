// A brief: options of `rig` in a file. docs/control.md gives the format.
#include <algorithm>

#include "commands/options/table.hpp"
#include "io/json/json_text.hpp"
#include "io/json/skeleton_file.hpp"

namespace sinew {
namespace {

StatedJoint stated_joint(const nlohmann::json& item, const std::filesystem::path& file, const std::string& place) {
    const JsonObject stated(
        item, file, place,
        {"name", "part", "cut", "type", "parent", "pivot", "axis", "range", "driver", "ratio", "target"});
    const auto word = [&](const char* key) { return stated.text(key).value_or(""); };
    StatedJoint joint{.name = word("name"),
                      .part = word("part"),
                      .type = word("type"),
                      .parent = word("parent"),
                      .pivot = stated.point("pivot"),
                      .axis = stated.point("axis"),
                      .driver = word("driver"),
                      .target = word("target")};
    const std::vector<std::string> types = {"hinge", "wheel", "slider", "ball", "piston", "fixed"};
    if (!joint.type.empty() && std::ranges::count(types, joint.type) == 0) {
        stated.refuse("has the unknown type \"" + joint.type + "\"", suggestion(joint.type, types));
    }
    if (const auto range = stated.numbers("range", 2)) joint.range = {(*range)[0], (*range)[1]};
    const nlohmann::json ratio = item.value("ratio", nlohmann::json(1));
    if (!ratio.is_number()) stated.refuse("has a \"ratio\" that cannot be used", "Make it a number.");
    joint.ratio = ratio.get<float>();
    if (const nlohmann::json* cut = stated.object("cut")) {
        const JsonObject plane(*cut, file, "the cut of " + place, {"point", "normal"});
        joint.cut = {plane.point("point").value_or(Vec3{}), plane.point("normal").value_or(Vec3{})};
    }
    return joint;
}

void take_from_brief(const options::Option& option, const nlohmann::json& value,
                     const std::filesystem::path& file) try {
    for (std::string word : option.words_in(value)) {
        const bool is_name = option.path == options::Path::name_or_json && !is_skeleton_file(word);
        if (option.path != options::Path::none && !is_name && !word.empty()) {
            std::ranges::replace(word, '\\', '/');
            word = file.parent_path() / word;  // So that a brief means the same wherever the job starts.
        }
        option.take(word);
    }
} catch (const Error& error) {
    throw Error(error.kind(), file.string(), error.cause(), error.remedy());
}

}  // namespace

void apply_brief(const std::filesystem::path& file, RigOptions& options) {
    const nlohmann::json json = read_json_file(file, "sinew-brief/1");
    RigOptions briefed = options;  // A refused brief changes nothing.
    options::Options rows = options::options_of(briefed);
    std::erase_if(rows, [](const options::Option& row) { return !row.has(options::in_brief); });
    std::vector<std::string> keys = {"format", "joints"};
    for (const options::Option& row : rows) keys.push_back(row.key());
    const JsonObject brief(json, file, "it", keys);
    for (const options::Option& row : rows) {
        const auto value = json.find(row.key());
        if (value != json.end() && !value->is_null()) take_from_brief(row, *value, file);
    }
    if (const nlohmann::json* joints = brief.array("joints")) {
        for (const nlohmann::json& item : *joints) {
            briefed.joints.push_back(stated_joint(item, file, "joint " + std::to_string(briefed.joints.size() + 1)));
        }
    }
    briefed.control.briefs.push_back(file);
    options = std::move(briefed);
}

}  // namespace sinew
