// A rig's choices in one file. docs/control.md gives the format.
#include <algorithm>

#include "commands/control_files.hpp"
#include "io/io_limits.hpp"
#include "io/json/json_text.hpp"
#include "io/json/skeleton_file.hpp"
#include "sinew/rig.hpp"
#include "sinew/weights.hpp"
#include "skeleton/anatomy.hpp"

namespace sinew {
namespace {

/// One key of a brief that has it. Each function stores its value in an option.
struct BriefEntry {
    const JsonObject& brief;
    const std::filesystem::path& file;
    std::string key;

    void text(std::string& option) const { option = *brief.text(key); }
    void truth(bool& option) const { option = *brief.truth(key); }

    void choice(std::string& option, const std::vector<std::string>& valid) const {
        text(option);
        check_choice(file.string(), key, option, valid);
    }

    template <typename Option>
    void number(Option& option, int least, int most) const {
        const int value = *brief.whole_number(key, least, most);
        option = value;
    }

    void list(std::vector<std::string>& option) const {
        std::ranges::move(brief.texts(key), std::back_inserter(option));
    }

    /// From the brief's own folder, so that it means the same wherever the job starts.
    void path(std::filesystem::path& option) const {
        std::string written = *brief.text(key);
        std::ranges::replace(written, '\\', '/');
        option = written.empty() ? std::filesystem::path() : file.parent_path() / written;
    }

    void axis(std::string& option) const { choice(option, {"+x", "-x", "+y", "-y", "+z", "-z", "x", "y", "z"}); }

    void plan(std::string& option) const {
        std::vector<std::string> plans = plan_names();
        plans.emplace_back("mechanical");
        choice(option, plans);
    }

    void joints(std::vector<StatedJoint>& option) const {
        for (const nlohmann::json& item : *brief.array(key)) {
            const std::string place = "joint " + std::to_string(option.size() + 1);
            const JsonObject stated(
                item, file, place,
                {"name", "part", "cut", "type", "parent", "pivot", "axis", "range", "driver", "ratio", "target"});
            const auto word = [&](const char* name) { return stated.text(name).value_or(""); };
            StatedJoint& joint = option.emplace_back(StatedJoint{word("name"),
                                                                 word("part"),
                                                                 {},
                                                                 word("type"),
                                                                 word("parent"),
                                                                 stated.point("pivot"),
                                                                 stated.point("axis"),
                                                                 {},
                                                                 word("driver"),
                                                                 word("target")});
            if (!joint.type.empty()) {
                check_choice(file.string(), "type", joint.type,
                             {"hinge", "wheel", "slider", "ball", "piston", "fixed"});
            }
            if (const auto range = stated.numbers("range", 2)) joint.range = {(*range)[0], (*range)[1]};
            const nlohmann::json ratio = item.value("ratio", nlohmann::json(1));
            if (!ratio.is_number()) stated.refuse("has a \"ratio\" that cannot be used", "Make it a number.");
            joint.ratio = ratio.get<float>();
            if (const nlohmann::json* cut = stated.object("cut")) {
                const JsonObject plane(*cut, file, "the cut of " + place, {"point", "normal"});
                joint.cut = {plane.point("point").value_or(Vec3{}), plane.point("normal").value_or(Vec3{})};
            }
        }
    }

    void rigid(std::vector<RigidPart>& option) const {
        for (const std::string& word : brief.texts(key)) {
            const std::size_t sign = word.rfind('=');
            option.push_back({word.substr(0, sign), sign == std::string::npos ? "" : word.substr(sign + 1)});
        }
    }

    void numbers(std::map<std::string, double>& option) const {
        for (const auto& [name, value] : brief.object(key)->items()) {
            if (!value.is_number()) brief.refuse("has a \"" + name + "\" that cannot be used", "Make it a number.");
            option[name] = value.get<double>();
        }
    }

    void names(std::string& option) const {
        text(option);
        check_names(file.string(), option);
        std::filesystem::path map;
        path(map);
        if (is_skeleton_file(map)) option = map.string();
    }
};

struct BriefKey {
    const char* name;
    void (*take)(const BriefEntry&, RigOptions&);
};

constexpr BriefKey brief_keys[] = {
    {"plan", [](auto& entry, auto& options) { entry.plan(options.body.plan); }},
    {"up", [](auto& entry, auto& options) { entry.axis(options.body.up); }},
    {"forward", [](auto& entry, auto& options) { entry.axis(options.body.forward); }},
    {"fingers", [](auto& entry, auto& options) { entry.number(options.body.fingers, 0, 5); }},
    {"names", [](auto& entry, auto& options) { entry.names(options.control.names); }},
    {"skeleton", [](auto& entry, auto& options) { entry.path(options.control.skeleton); }},
    {"landmarks", [](auto& entry, auto& options) { entry.path(options.control.landmarks); }},
    {"max_joints", [](auto& entry, auto& options) { entry.number(options.control.max_joints, 1, limit::joints); }},
    {"leave_out", [](auto& entry, auto& options) { entry.list(options.control.leave_out); }},
    {"chain", [](auto& entry, auto& options) { entry.list(options.control.chains); }},
    {"rest_pose", [](auto& entry, auto& options) { entry.choice(options.control.rest_pose, {"t", "a"}); }},
    {"separate", [](auto& entry, auto& options) { entry.truth(options.control.separate); }},
    {"repair", [](auto& entry, auto& options) { entry.list(options.proof.repairs); }},
    {"test_clip", [](auto& entry, auto& options) { entry.truth(options.proof.test_clip); }},
    {"method", [](auto& entry, auto& options) { entry.text(options.weights.method); }},
    {"influences", [](auto& entry, auto& options) { entry.number(options.weights.influences, 1, max_influences); }},
    {"param", [](auto& entry, auto& options) { entry.numbers(options.weights.parameters); }},
    {"rigid", [](auto& entry, auto& options) { entry.rigid(options.weights.rigid); }},
    {"joints", [](auto& entry, auto& options) { entry.joints(options.joints); }},
    {"controls", [](auto& entry, auto& options) { entry.truth(options.controls); }},
    {"force", [](auto& entry, auto& options) { entry.truth(options.force); }},
    {"replace", [](auto& entry, auto& options) { entry.truth(options.replace); }},
};

}  // namespace

void apply_brief(const std::filesystem::path& file, RigOptions& options) {
    const nlohmann::json json = read_json_file(file, "sinew-brief/1");
    std::vector<std::string> keys = {"format"};
    for (const BriefKey& key : brief_keys) keys.emplace_back(key.name);
    const JsonObject brief(json, file, "it", keys);
    RigOptions briefed = options;  // A refused brief changes nothing.
    for (const BriefKey& key : brief_keys) {
        if (json.contains(key.name) && !json[key.name].is_null()) key.take({brief, file, key.name}, briefed);
    }
    briefed.control.briefs.push_back(file);
    options = std::move(briefed);
}

}  // namespace sinew
