#include "io/gltf/skin/rig_notes.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/gltf/hierarchy.hpp"
#include "io/gltf/lenient_json.hpp"
#include "io/naming_file.hpp"
#include "kernels/vec_math.hpp"

namespace sinew {
namespace {

constexpr int notes_format = 1;

/// Extras may be any JSON. What is no object is kept under "value".
Json& notes_in(Json& holder) {
    Json& extras = holder["extras"];
    if (!extras.is_object() && !extras.is_null()) extras = {{"value", extras}};
    if (!extras["sinew"].is_object()) extras["sinew"] = Json::object();
    return extras["sinew"];
}

float noted_number(const Json& value, std::string_view key) {
    constexpr double largest = 1e3;
    if (!value.is_number() || !(std::abs(value.get<double>()) <= largest)) {
        refuse_damaged(fmt::format(R"("{}" in its "sinew" extras is not a number between -1000 and 1000)", key));
    }
    return value.get<float>();
}

Vec3 noted_direction(const Json& notes, std::string_view key) {
    const Json& numbers = list(notes, key);
    Vec3 v;
    if (numbers.size() == 3) {
        v = {noted_number(numbers[0], key), noted_number(numbers[1], key), noted_number(numbers[2], key)};
    }
    if (length(v) < 1e-3F) refuse_damaged(fmt::format(R"("{}" in its "sinew" extras is not a direction)", key));
    return normalized(v);
}

void read_joint_notes(const Json& stored, int joint, Rig& notes) {
    const auto number = [](const Json& rule, const char* key) { return noted_number(member(rule, key), key); };
    if (const Json& rule = member(stored, "drive"); !rule.is_null()) {
        notes.drives.push_back({joint, number(rule, "swing"), number(rule, "twist"), number(rule, "next_twist")});
    }
    for (const Json& rule : list(stored, "correctives")) {
        notes.correctives.push_back({joint, text_member(rule, "target"), noted_direction(rule, "axis"),
                                     number(rule, "from"), number(rule, "peak"), number(rule, "to")});
    }
}

}  // namespace

Rig stored_notes(Context& context, const Asset& asset) {
    return naming_file(context.file, [&] {
        const Json& json = asset.document->json;
        Rig notes;
        if (list(json, "skins").empty()) return notes;
        const Json& stored = sinew_extras(list(json, "skins")[0]);
        if (const Json& format = member(stored, "format"); format.is_number() && format > notes_format) {
            const std::string warning = "A later version of sinew rigged this file, so its notes were not read.";
            if (std::ranges::count(context.warnings, warning) == 0) context.warnings.push_back(warning);
            return notes;
        }
        notes.plan = parse_plan(text_member(stored, "plan")).value_or(Plan::none);
        if (stored.contains("up") || stored.contains("forward")) {
            const Vec3 up = noted_direction(stored, "up"), forward = noted_direction(stored, "forward");
            if (length(cross(up, forward)) < 0.1F) refuse_damaged(R"(its "sinew" extras give "up" along "forward")");
            notes.oriented = true;
            notes.up = up;
            notes.forward = normalized(forward - up * dot(up, forward));
        }
        const std::vector<int> nodes = skin_joints(json, hierarchy_of(json));
        for (std::size_t joint = 0; joint < nodes.size(); ++joint) {
            read_joint_notes(sinew_extras(list(json, "nodes")[nodes[joint]]), static_cast<int>(joint), notes);
        }
        return notes;
    });
}

Asset with_notes(Context& context, const Asset& asset, const Rig& notes) {
    return naming_file(context.file, [&] {
        Document document = *asset.document;
        Json& json = document.json;
        const auto triple = [](Vec3 v) { return Json::array({v.x + 0.0F, v.y + 0.0F, v.z + 0.0F}); };
        visit(json, "skins/*", [&](Json& skin) {
            Json& stored = notes_in(skin);
            for (const char* key : {"plan", "up", "forward"}) stored.erase(key);
            stored["format"] = notes_format;
            if (notes.plan != Plan::none) stored["plan"] = name_of(notes.plan);
            if (!notes.oriented) return;
            stored["up"] = triple(notes.up);
            stored["forward"] = triple(notes.forward);
        });
        visit(json, "nodes/*/extras/sinew", [](Json& stored) {
            if (!stored.is_object()) return;
            stored.erase("drive");
            stored.erase("correctives");
        });
        const Hierarchy tree = hierarchy_of(json);
        const std::vector<int> nodes = skin_joints(json, tree);
        for (const Drive& rule : notes.drives) {
            notes_in(json["nodes"][nodes.at(rule.joint)])["drive"] = {
                {"swing", rule.swing}, {"twist", rule.twist}, {"next_twist", rule.next_twist}};
        }
        for (const Corrective& rule : notes.correctives) {
            // Importers give bones other axes, so the axis is also stated in the space that holds the skeleton.
            const int holder = tree.parent[nodes[0]];
            const NodeMatrix to_skeleton =
                (holder < 0 ? NodeMatrix{} : inverse(tree.world[holder])) * tree.world[nodes.at(rule.joint)];
            append(notes_in(json["nodes"][nodes.at(rule.joint)]), "correctives",
                   {{"target", rule.target},
                    {"axis", triple(rule.axis)},
                    {"skeleton_axis", triple(normalized(to_skeleton.vector(rule.axis)))},
                    {"from", rule.from},
                    {"peak", rule.peak},
                    {"to", rule.to}});
        }
        return Asset{std::make_shared<const Document>(std::move(document))};
    });
}

std::vector<std::string> noted_statements(const Asset& asset) {
    std::vector<std::string> names;
    const Json& skins = list(asset.document->json, "skins");
    if (skins.empty()) return names;
    for (const Json& name : member(sinew_extras(skins[0]), "stated")) {
        if (name.is_string()) names.push_back(name.get<std::string>());
    }
    return names;
}

Asset with_noted_statements(const Asset& asset, const std::vector<std::string>& names) {
    if (names.empty()) return asset;
    Document document = *asset.document;
    visit(document.json, "skins/*", [&](Json& skin) { notes_in(skin)["stated"] = names; });
    return Asset{std::make_shared<const Document>(std::move(document))};
}

}  // namespace sinew
