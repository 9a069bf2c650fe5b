#include "io/export/vrm_extension.hpp"

#include <algorithm>

#include "io/gltf/clips.hpp"
#include "io/gltf/document.hpp"
#include "rig/role.hpp"

namespace sinew {
namespace {

/// VRM 0's expressions, and their names in VRM 1.0.
constexpr std::pair<std::string_view, const char*> vrm_presets[] = {{"a", "aa"},
                                                                    {"i", "ih"},
                                                                    {"u", "ou"},
                                                                    {"e", "ee"},
                                                                    {"o", "oh"},
                                                                    {"joy", "happy"},
                                                                    {"angry", "angry"},
                                                                    {"sorrow", "sad"},
                                                                    {"fun", "relaxed"},
                                                                    {"neutral", "neutral"},
                                                                    {"blink", "blink"},
                                                                    {"blink_l", "blinkLeft"},
                                                                    {"blink_r", "blinkRight"},
                                                                    {"lookup", "lookUp"},
                                                                    {"lookdown", "lookDown"},
                                                                    {"lookleft", "lookLeft"},
                                                                    {"lookright", "lookRight"}};

/// Whatever is left out has VRM's default, which grants nothing.
Json vrm_meta(const Json& json, const Json& old, const std::string& title) {
    const auto text_or = [&](const char* key, const std::string& otherwise) {
        return text_member(old, key).empty() ? otherwise : text_member(old, key);
    };
    Json meta;
    meta["name"] = text_or("title", title);
    append(meta, "authors", text_or("author", "unknown"));
    meta["licenseUrl"] = "https://vrm.dev/licenses/1.0/";
    for (const char* key : {"version", "contactInformation", "otherLicenseUrl"}) {
        if (!text_member(old, key).empty()) meta[key] = old[key];
    }
    std::string copyright = text_member(member(json, "asset"), "copyright");
    if (!text_member(old, "licenseName").empty())
        copyright += (copyright.empty() ? "" : "; ") + text_member(old, "licenseName");
    if (!copyright.empty()) meta["copyrightInformation"] = copyright;
    return meta;
}

void carry_expressions(const Json& json, const Json& old, Json& vrm) {
    const Json& nodes = list(json, "nodes");
    for (const Json& group : list(member(old, "blendShapeMaster"), "blendShapeGroups")) {
        Json expression;
        for (const Json& bind : list(group, "binds")) {
            for (std::size_t node = 0; node < nodes.size(); ++node) {
                if (!nodes[node].contains("mesh") || nodes[node]["mesh"] != member(bind, "mesh")) continue;
                Json& entry = expression["morphTargetBinds"].emplace_back();
                entry["node"] = node;
                entry["index"] = size_member(bind, "index");
                entry["weight"] = bind.value("weight", 100.0) / 100;
            }
        }
        if (expression.is_null()) continue;
        expression["isBinary"] = member(group, "isBinary") == Json(true);
        const std::string name = text_member(group, "presetName");
        const auto* preset = std::ranges::find_if(vrm_presets, [&](const auto& pair) { return pair.first == name; });
        const bool known = preset != std::end(vrm_presets);
        vrm["expressions"][known ? "preset" : "custom"][known ? preset->second : text_member(group, "name")] =
            std::move(expression);
    }
}

}  // namespace

const std::vector<StandardBone>& vrm_bones() {
    return std::ranges::find(built_in_standards(), "vrm", &Standard::name)->bones;
}

int vrm_version(const Asset& asset) {
    const Json& extensions = member(asset.document->json, "extensions");
    if (member(extensions, "VRMC_vrm").contains("humanoid")) return 1;
    return member(extensions, "VRM").contains("humanoid") ? 0 : -1;
}

bool is_avatar_license(const std::string& license) {
    return license.empty() || license == "cc0" || license == "cc-by" || license.starts_with("https://") ||
           license.starts_with("http://");
}

Asset with_vrm_terms(const Asset& asset, const DeliveryOptions& options, Report& report) {
    if (options.author.empty() && options.license.empty()) return asset;
    Document document = *asset.document;
    Json& meta = document.json["extensions"]["VRMC_vrm"]["meta"];
    if (!options.author.empty()) {
        meta["authors"] = Json::array({options.author});
        report.changes.push_back("Its author is " + options.author + '.');
    }
    if (!options.license.empty()) {
        const bool waived = options.license == "cc0", open = waived || options.license == "cc-by";
        const char* address = waived ? "https://creativecommons.org/publicdomain/zero/1.0/"
                                     : "https://creativecommons.org/licenses/by/4.0/";
        meta["otherLicenseUrl"] = open ? address : options.license;
        // Creative Commons licences restrict no field of use. Of other terms nothing is known, so nothing is granted.
        meta["avatarPermission"] = open ? "everyone" : "onlyAuthor";
        meta["commercialUsage"] = open ? "corporation" : "personalNonProfit";
        meta["creditNotation"] = waived ? "unnecessary" : "required";
        meta["modification"] = open ? "allowModificationRedistribution" : "prohibited";
        for (const char* key : {"allowRedistribution", "allowExcessivelyViolentUsage", "allowExcessivelySexualUsage",
                                "allowPoliticalOrReligiousUsage", "allowAntisocialOrHateUsage"}) {
            meta[key] = open;
        }
        report.changes.push_back("Its licence is " + options.license + '.');
    }
    return {std::make_shared<const Document>(std::move(document))};
}

Asset with_vrm_extension(Context& context, const Asset& asset, const std::string& title, Report& report) {
    const Json &source = asset.document->json, &old = member(member(source, "extensions"), "VRM");
    Document document = *asset.document;
    Json& json = document.json;
    remove_extension(json, "VRM");
    for (const char* name : {"VRM", "VRMC_vrm"}) undeclare_extension(json, name);
    append(json, "extensionsUsed", "VRMC_vrm");
    Json& vrm = json["extensions"]["VRMC_vrm"];
    vrm["specVersion"] = "1.0";
    if (!vrm.contains("meta")) vrm["meta"] = vrm_meta(source, member(old, "meta"), title);
    if (!old.is_null()) {
        carry_expressions(source, old, vrm);
        report.dropped.emplace_back("VRM 0's toon materials, look-at and first-person settings");
    }
    const std::vector<int> nodes = joint_nodes(context, asset);
    const Skeleton skeleton = stored_skeleton(context, asset).value_or(Skeleton{});
    for (const StandardBone& bone : vrm_bones()) {
        const int joint = joint_with_role(skeleton, bone.role);
        if (joint >= 0) vrm["humanoid"]["humanBones"][bone.name]["node"] = nodes[joint];
    }
    return {std::make_shared<const Document>(std::move(document))};
}

}  // namespace sinew
