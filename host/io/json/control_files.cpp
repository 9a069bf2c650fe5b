#include "io/json/control_files.hpp"

#include <algorithm>

#include "io/io_limits.hpp"
#include "io/json/json_text.hpp"
#include "io/json/skeleton_file.hpp"
#include "io/refusal.hpp"
#include "rig/plan.hpp"
#include "rig/role.hpp"

namespace sinew {
namespace {

/// The local axes that run along a bone and through its hinge.
struct AxisChoice {
    Vec3 along{0, 1, 0}, hinge{1, 0, 0};
};

AxisChoice read_axes(const JsonObject& source, AxisChoice axes) {
    const std::vector<std::string> words = {"+x", "+y", "+z", "-x", "-y", "-z"};
    for (const auto& [key, axis] : {std::pair("along", &axes.along), std::pair("hinge", &axes.hinge)}) {
        const std::optional<std::string> word = source.text(key);
        if (!word) continue;
        const auto place =
            std::ranges::find(words, word->size() == 1 ? std::string("+").append(*word) : *word) - words.begin();
        if (place == std::ssize(words))
            source.refuse("has the unknown axis \"" + *word + "\"", suggestion(*word, words));
        const float sign = place < 3 ? 1 : -1;
        *axis = {place % 3 == 0 ? sign : 0, place % 3 == 1 ? sign : 0, place % 3 == 2 ? sign : 0};
    }
    if (dot(axes.along, axes.hinge) != 0) {
        source.refuse("has its hinge on the axis that runs along the bone", R"(Give "along" and "hinge" two axes.)");
    }
    return axes;
}

std::string read_role(const JsonObject& source, const std::string& key) {
    std::string role = source.text(key).value_or("");
    if (!role.empty() && !is_role(role)) {
        source.refuse("has the unknown role \"" + role + "\"", suggestion(role, sample_roles()));
    }
    return role;
}

StandardBone read_bone(const nlohmann::json& json, const std::filesystem::path& file, const Standard& so_far,
                       const AxisChoice& usual) {
    const bool named = json.contains("name") && json["name"].is_string() && json["name"] != "";
    const JsonObject source(json, file,
                            named ? "the bone \"" + json["name"].get<std::string>() + "\""
                                  : "bone " + std::to_string(so_far.bones.size() + 1) + " of the list",
                            {"name", "role", "parent", "required", "at", "at_end", "along", "hinge"});
    if (!named) source.refuse("has no name", R"(Give it one, as in "name": "Pelvis".)");
    const AxisChoice axes = read_axes(source, usual);
    StandardBone bone{.name = *source.text("name"),
                      .role = read_role(source, "role"),
                      .required = source.boolean("required").value_or(false),
                      .at = read_role(source, "at"),
                      .at_end = source.boolean("at_end").value_or(false)};
    if (!bone.role.empty() && !bone.at.empty()) source.refuse(R"(has both "role" and "at")", "Remove one.");
    // A marker is turned like its joint, or like the body, unless it says otherwise.
    if (!bone.role.empty() || json.contains("along") || json.contains("hinge")) {
        bone.relabel = inverse(rotation_to_axes(axes.hinge, axes.along, cross(axes.hinge, axes.along)));
    }

    std::vector<std::string> earlier;
    for (const StandardBone& other : so_far.bones) {
        if (other.name == bone.name) source.refuse("is listed twice", "Give each bone its own name.");
        if (!bone.role.empty() && other.role == bone.role) {
            source.refuse("has the same role as \"" + other.name + "\"", "Give each role to one bone.");
        }
        earlier.push_back(other.name);
    }
    if (const std::optional<std::string> parent = source.text("parent")) {
        bone.parent = static_cast<int>(std::ranges::find(earlier, *parent) - earlier.begin());
        if (bone.parent == std::ssize(earlier)) {
            source.refuse("has the parent \"" + *parent + "\", which is no bone listed before it",
                          suggestion(*parent, earlier));
        }
    }
    return bone;
}

}  // namespace

Landmarks read_landmarks(const std::filesystem::path& file) {
    const nlohmann::json json = read_json_file(file, "sinew-landmarks/1", "sinew-skeleton/1");
    Landmarks landmarks;
    if (json["format"] == "sinew-skeleton/1") {
        landmarks.whole_skeleton = true;
        const Rig stored = read_skeleton_file(file);
        for (const Joint& joint : stored.skeleton.joints) {
            landmarks.pins.emplace_back(joint.role.empty() ? joint.name : joint.role, joint.position);
        }
        return landmarks;
    }
    const JsonObject top(json, file, "it", {"format", "mirror", "joints", "parents"});
    const nlohmann::json* const joints = top.object("joints");
    if (joints == nullptr) top.refuse("has no joints", R"(List them, as in "joints": {"shin_l": [0.1, 0.5, 0]}.)");
    if (joints->size() > limit::joints) top.refuse("has more joints than a skeleton can", "Remove some.");
    landmarks.mirror = top.boolean("mirror");
    std::vector<std::string> names;
    for (const auto& [name, place] : joints->items()) names.push_back(name);
    const JsonObject positions(*joints, file, "its list of joints", names);
    for (const std::string& name : names) {
        if (const std::optional<Vec3> place = positions.point(name)) landmarks.pins.emplace_back(name, *place);
    }
    if (const nlohmann::json* const parents = top.object("parents")) {
        if (parents->size() > limit::joints) top.refuse("has more parents than a skeleton can", "Remove some.");
        names.clear();
        for (const auto& [name, parent] : parents->items()) names.push_back(name);
        const JsonObject links(*parents, file, "its list of parents", names);
        for (const std::string& name : names) landmarks.parents.emplace_back(name, read_role(links, name));
    }
    return landmarks;
}

Standard read_standard(const std::filesystem::path& file) {
    const nlohmann::json json = read_json_file(file, "sinew-names/1");
    const JsonObject top(json, file, "it", {"format", "plan", "along", "hinge", "bones"});
    const std::string plan = top.text("plan").value_or("");
    if (!plan.empty()) check_choice(file.string(), "body plan", plan, plan_names());
    Standard standard{.name = file.filename().string(), .plan = parse_plan(plan)};
    const nlohmann::json* const bones = top.array("bones");
    if (bones == nullptr || bones->empty()) top.refuse("has no bones", R"(List at least one under "bones".)");
    if (bones->size() > limit::joints) top.refuse("has more bones than a skeleton can", "Remove some.");
    const AxisChoice usual = read_axes(top, {});
    for (const nlohmann::json& item : *bones) standard.bones.push_back(read_bone(item, file, standard, usual));
    return standard;
}

void check_choice(const std::string& file, const std::string& what, const std::string& word,
                  const std::vector<std::string>& valid) {
    if (std::ranges::count(valid, word) > 0) return;
    refuse_input(file, "there is no " + what + " \"" + word + "\"", suggestion(word, valid));
}

}  // namespace sinew
