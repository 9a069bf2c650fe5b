#include "io/json/skeleton_file.hpp"

#include <strings.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/rotation.hpp"
#include "io/io_limits.hpp"
#include "io/json/json_text.hpp"

namespace sinew {
namespace {

constexpr const char* skeleton_format = "sinew-skeleton/1";

/// A joint as the file has it, with its parent as an index into the file's list.
struct ListedJoint {
    JsonObject source;
    Joint joint;
    bool oriented = false;
};

ListedJoint read_joint(const nlohmann::json& json, const std::filesystem::path& file, std::size_t index) {
    const bool named = json.contains("name") && json["name"].is_string() && json["name"] != "";
    const JsonObject source(json, file,
                            named ? "the joint \"" + json["name"].get<std::string>() + "\""
                                  : "joint " + std::to_string(index + 1) + " of the list",
                            {"name", "parent", "position", "orientation", "tip", "role", "deforms"});
    if (!named) source.refuse("has no name", R"(Give it one, as in "name": "hips".)");
    const std::optional<Vec3> position = source.point("position");
    if (!position) source.refuse("has no position", R"(Give it one, as in "position": [0, 1, 0].)");
    ListedJoint listed{source,
                       {.name = *source.text("name"),
                        .role = source.text("role").value_or(""),
                        .position = *position,
                        .tip = source.point("tip"),
                        .deforms = source.boolean("deforms").value_or(true)}};
    if (const auto q = source.numbers("orientation", 4)) {
        const float size = std::hypot(std::hypot((*q)[0], (*q)[1]), std::hypot((*q)[2], (*q)[3]));
        if (!std::isnormal(size)) source.refuse("has an orientation that is no rotation", "Correct it, or remove it.");
        // Dividing by a length that is 1 apart from rounding would change a saved skeleton's last digits.
        const float scale = std::abs(size - 1) < 1e-6F ? 1 : 1 / size;
        listed.joint.orientation = {(*q)[0] * scale, (*q)[1] * scale, (*q)[2] * scale, (*q)[3] * scale};
        listed.oriented = true;
    }
    return listed;
}

void link_parents(std::vector<ListedJoint>& list) {
    std::map<std::string, int> indices;
    std::vector<std::string> names;
    for (const ListedJoint& listed : list) {
        if (!indices.emplace(listed.joint.name, static_cast<int>(names.size())).second) {
            listed.source.refuse("is listed twice", "Give each joint its own name.");
        }
        names.push_back(listed.joint.name);
    }
    for (ListedJoint& listed : list) {
        const std::optional<std::string> parent = listed.source.text("parent");
        if (!parent) continue;
        if (!indices.contains(*parent)) {
            listed.source.refuse("has the parent \"" + *parent + "\", which is no joint", suggestion(*parent, names));
        }
        listed.joint.parent = indices[*parent];
    }
}

/// Points +Y toward the tip or the first child, or else along the bone that leads here.
void orient_along_bone(std::vector<ListedJoint>& list, int index) {
    Joint& joint = list[index].joint;
    const auto child = std::ranges::find(list, index, [](const ListedJoint& other) { return other.joint.parent; });
    Vec3 along;
    if (joint.tip) {
        along = *joint.tip - joint.position;
    } else if (child != list.end()) {
        along = child->joint.position - joint.position;
    } else if (joint.parent >= 0) {
        along = joint.position - list[joint.parent].joint.position;
    }
    if (std::isnormal(squared_length(along))) joint.orientation = rotation_between({0, 1, 0}, normalized(along));
}

/// Keeps the file's order wherever that already has parents first.
Skeleton parents_first(const std::vector<ListedJoint>& list) {
    Skeleton skeleton;
    std::vector<int> moved_to(list.size(), -1);
    for (int start = 0; start < static_cast<int>(list.size()); ++start) {
        std::vector<int> waiting;
        for (int k = start; k >= 0 && moved_to[k] < 0; k = list[k].joint.parent) {
            if (waiting.size() == list.size()) list[k].source.refuse("is its own ancestor", "Correct its parent.");
            waiting.push_back(k);
        }
        for (; !waiting.empty(); waiting.pop_back()) {
            moved_to[waiting.back()] = static_cast<int>(skeleton.joints.size());
            Joint& joint = skeleton.joints.emplace_back(list[waiting.back()].joint);
            if (joint.parent >= 0) joint.parent = moved_to[joint.parent];
        }
    }
    return skeleton;
}

}  // namespace

bool is_skeleton_file(const std::filesystem::path& file) {
    return ::strcasecmp(file.extension().c_str(), ".json") == 0;
}

std::string skeleton_json(const Rig& stored) {
    nlohmann::json joints = nlohmann::json::array();
    for (const Joint& joint : stored.skeleton.joints) {
        nlohmann::json& item = joints.emplace_back();
        item["name"] = joint.name;
        item["parent"] =
            joint.parent < 0 ? nlohmann::json() : nlohmann::json(stored.skeleton.joints[joint.parent].name);
        item["position"] = json_of(joint.position);
        item["orientation"] = json_of(joint.orientation);
        if (joint.tip) item["tip"] = json_of(*joint.tip);
        if (!joint.role.empty()) item["role"] = joint.role;
        if (!joint.deforms) item["deforms"] = false;
    }
    return json_text({{"format", skeleton_format}, {"plan", name_of(stored.plan)}, {"joints", joints}});
}

Rig read_skeleton_file(const std::filesystem::path& file) {
    const nlohmann::json json = read_json_file(file, skeleton_format);
    const JsonObject top(json, file, "it", {"format", "plan", "joints"});
    const std::string plan = top.text("plan").value_or("other");
    std::vector<std::string> plans = plan_names();
    plans.push_back(name_of(Plan::mechanical));
    if (std::ranges::count(plans, plan) == 0)
        top.refuse("has the unknown plan \"" + plan + "\"", suggestion(plan, plans));
    const nlohmann::json* const joints = top.array("joints");
    if (joints == nullptr || joints->empty()) top.refuse("has no joints", R"(List at least one under "joints".)");
    if (joints->size() > limit::joints) {
        top.refuse("has more than " + std::to_string(limit::joints) + " joints", "Remove some.");
    }

    std::vector<ListedJoint> list;
    list.reserve(joints->size());
    for (const nlohmann::json& item : *joints) list.push_back(read_joint(item, file, list.size()));
    if (std::ranges::none_of(list, [](const ListedJoint& listed) { return listed.joint.deforms; })) {
        top.refuse("has no joint that deforms", R"(Remove "deforms": false from at least one.)");
    }
    link_parents(list);
    for (int k = 0; k < static_cast<int>(list.size()); ++k) {
        if (!list[k].oriented) orient_along_bone(list, k);
    }
    return {parents_first(list), parse_plan(plan).value_or(Plan::other)};
}

}  // namespace sinew
