// The avatar profile: a biped in the T pose, facing +Z, on the floor, as VRM 1.0.
#include <algorithm>

#include "commands/profiles/placing.hpp"
#include "commands/profiles/rebuilding.hpp"
#include "commands/profiles/skinned_profiles.hpp"
#include "io/gltf/rig_notes.hpp"
#include "io/vrm/avatar.hpp"
#include "io/vrm/humanoid.hpp"
#include "io/vrm/upgrade.hpp"
#include "rig/joint_edits.hpp"
#include "rig/role.hpp"
#include "skeleton/overrides/rest_pose.hpp"

namespace sinew {
namespace {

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

/// VRM wants each of its bones below the one before it. Rigs that were made for IK hang some on the root.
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

Asset in_t_pose(Context& context, OpenRig skinned, const Stance& stance, Report& report) {
    const RestPoseChange change = change_rest_pose(skinned.mesh, skinned.rig.skeleton, skinned.weights, stance, 0);
    skinned.asset = with_geometry(context, skinned.asset, skinned.mesh, change.edits);
    skinned.mesh = flatten(context, skinned.asset);
    return rebuilt(context, skinned, change.skeleton, report, true);
}

/// An avatar from another tool is taken at its word. One that sinew has rigged is an avatar once it is in the T pose.
bool is_finished_avatar(Context& context, const Asset& asset) {
    const Json& json = asset.document->json;
    if (vrm_version(json) < 0) return false;
    if (!stored_notes(context, asset).up) return true;
    const Skeleton skeleton = stored_skeleton(context, asset).value_or(Skeleton{});
    const int shoulder = find_joint(skeleton, BodyPart::upper_arm, left_side),
              hand = find_joint(skeleton, BodyPart::hand, left_side);
    if (vrm_version(json) == 0 || shoulder < 0 || hand < 0) return false;
    return distance(normalized(skeleton.joints[hand].position - skeleton.joints[shoulder].position), {1, 0, 0}) < 1e-3F;
}

Asset with_stated_terms(const Asset& asset, const DeliveryOptions& options, Report& report) {
    if (!options.author.empty()) report.changes.push_back("Its author is " + options.author + '.');
    if (!options.license.empty()) report.changes.push_back("Its licence is " + options.license + '.');
    return with_vrm_terms(asset, options.author, options.license);
}

}  // namespace

Asset finish_for_avatar(Context& context, const Asset& asset, const Delivery& delivery, Report& report) {
    const int version = vrm_version(asset.document->json);
    const DeliveryOptions& options = delivery.options;
    if (is_finished_avatar(context, asset)) {
        if (version == 1) return with_stated_terms(asset, options, report);
        if (options.profile.empty() && options.author.empty() && options.license.empty()) return asset;
    }
    Document document = *asset.document;
    if (version == 0) {
        upgrade_vrm(document.json, report.dropped);
        report.changes.emplace_back("It went from VRM 0 to VRM 1.0.");
    }
    OpenRig skinned = open_rig(context, {std::make_shared<const Document>(std::move(document))}, report);
    refuse_unless_humanoid(context, skinned.rig);
    cut_to_four(skinned, report);
    const Stance stance = squared_stance(skinned.rig.up, skinned.rig.forward);
    const Asset ordered = rebuilt(context, skinned, in_humanoid_order(skinned.rig), report);
    const Asset posed = in_t_pose(context, open_rig(context, ordered, report), stance, report);

    const Mesh mesh = flatten(context, posed);
    const Quat turn = inverse(stance.turn());
    const Vec3 hips = rotate(turn, report.skeleton.joints[find_joint(report.skeleton, BodyPart::hips)].position);
    const float floor =
        dot(std::ranges::min(mesh.points, {}, [&](Vec3 point) { return dot(point, stance.up); }), stance.up);
    report.changes.emplace_back("It rests in the T pose, faces +Z, and stands on the origin.");
    const Asset standing = placed(context, posed, {.turn = turn, .shift = {-hips.x, -floor, -hips.z}}, report);
    if (options.license.empty() && version < 0) {
        report.changes.emplace_back("Its licence grants others nothing. --author and --license state other terms.");
    }
    return with_stated_terms(with_vrm_extension(context, standing, delivery.output.stem().string()), options, report);
}

}  // namespace sinew
