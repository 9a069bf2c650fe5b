#include "io/vrm/avatar.hpp"

#include "io/gltf/clips/clips.hpp"
#include "io/gltf/lenient_json.hpp"
#include "io/gltf/skin/rig_notes.hpp"
#include "io/vrm/humanoid.hpp"
#include "rig/joint_edits.hpp"
#include "rig/role.hpp"

namespace sinew {

bool is_finished_avatar(Context& context, const Asset& asset) {
    const Json& json = asset.document->json;
    if (vrm_version(json) < 0) return false;
    if (list(json, "skins").empty() || !member(json["skins"][0], "extras").contains("sinew")) return true;
    const Skeleton skeleton = stored_skeleton(context, asset).value_or(Skeleton{});
    const int shoulder = find_joint(skeleton, BodyPart::upper_arm, left_side),
              hand = find_joint(skeleton, BodyPart::hand, left_side);
    if (vrm_version(json) == 0 || shoulder < 0 || hand < 0) return false;
    return distance(normalized(skeleton.joints[hand].position - skeleton.joints[shoulder].position), {1, 0, 0}) < 1e-3F;
}

void refuse_unless_humanoid(const Context& context, const Rig& rig) {
    if (rig.plan != Plan::biped) {
        context.refuse("an avatar must be a biped, and its plan is " + name_of(rig.plan),
                       "Write it as .glb, or rig it with --plan biped.");
    }
    for (const StandardBone& bone : vrm_bones()) {
        if (!bone.required || joint_with_role(rig.skeleton, bone.role) >= 0) continue;
        context.refuse("VRM requires the bone \"" + bone.name + "\", which its skeleton lacks",
                       "Give it a new skeleton with \"sinew rig --replace\".");
    }
}

Skeleton in_humanoid_order(const Rig& rig) {
    Skeleton skeleton = rig.skeleton;
    const auto hangs_from = [&](int joint, int above) {
        while (joint >= 0 && joint != above) joint = skeleton.joints[joint].parent;
        return joint >= 0;
    };
    const std::vector<StandardBone>& bones = vrm_bones();
    for (const StandardBone& bone : bones) {
        const int joint = joint_with_role(rig.skeleton, bone.role);
        int above = -1;
        for (int k = bone.parent; k >= 0 && above < 0; k = bones[k].parent)
            above = joint_with_role(rig.skeleton, bones[k].role);
        if (joint >= 0 && above >= 0 && !hangs_from(joint, above) && !hangs_from(above, joint))
            skeleton.joints[joint].parent = above;
    }
    return in_tree_order(skeleton.joints);
}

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
