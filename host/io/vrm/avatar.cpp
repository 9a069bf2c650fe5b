#include "io/vrm/avatar.hpp"

#include "io/gltf/clips.hpp"
#include "io/gltf/lenient_json.hpp"
#include "io/vrm/humanoid.hpp"
#include "rig/role.hpp"

namespace sinew {

Asset with_vrm_extension(Context& context, const Asset& asset, const std::string& title) {
    Document document = *asset.document;
    Json& json = document.json;
    if (vrm_version(json) < 1) {
        const std::vector<int> joints = joint_nodes(context, asset);
        const Skeleton skeleton = stored_skeleton(context, asset).value_or(Skeleton{});
        std::vector<int> nodes;
        for (const StandardBone& bone : vrm_bones()) {
            const int joint = joint_with_role(skeleton, bone.role);
            nodes.push_back(joint < 0 ? -1 : joints[joint]);
        }
        set_humanoid_nodes(json, 1, nodes);
    }
    declare_extension(json, "VRMC_vrm");
    Json& vrm = json["extensions"]["VRMC_vrm"];
    vrm["specVersion"] = "1.0";
    // Whatever is left out has VRM's default, which grants nothing.
    Json& meta = vrm["meta"];
    meta.emplace("name", title);
    meta.emplace("authors", Json::array({"unknown"}));
    meta.emplace("licenseUrl", "https://vrm.dev/licenses/1.0/");
    const std::string copyright = text_member(member(json, "asset"), "copyright");
    if (!copyright.empty()) meta.emplace("copyrightInformation", copyright);
    return {std::make_shared<const Document>(std::move(document))};
}

bool is_avatar_license(const std::string& license) {
    return license.empty() || license == "cc0" || license == "cc-by" || license.starts_with("https://") ||
           license.starts_with("http://");
}

Asset with_vrm_terms(const Asset& asset, const std::string& author, const std::string& license) {
    Document document = *asset.document;
    Json& meta = document.json["extensions"]["VRMC_vrm"]["meta"];
    if (!author.empty()) meta["authors"] = Json::array({author});
    if (!license.empty()) {
        const bool waived = license == "cc0", open = waived || license == "cc-by";
        const char* address = waived ? "https://creativecommons.org/publicdomain/zero/1.0/"
                                     : "https://creativecommons.org/licenses/by/4.0/";
        meta["otherLicenseUrl"] = open ? address : license;
        // Creative Commons licences restrict no field of use. Of other terms nothing is known, so nothing is granted.
        meta["avatarPermission"] = open ? "everyone" : "onlyAuthor";
        meta["commercialUsage"] = open ? "corporation" : "personalNonProfit";
        meta["creditNotation"] = waived ? "unnecessary" : "required";
        meta["modification"] = open ? "allowModificationRedistribution" : "prohibited";
        for (const char* key : {"allowRedistribution", "allowExcessivelyViolentUsage", "allowExcessivelySexualUsage",
                                "allowPoliticalOrReligiousUsage", "allowAntisocialOrHateUsage"}) {
            meta[key] = open;
        }
    }
    return {std::make_shared<const Document>(std::move(document))};
}

}  // namespace sinew
