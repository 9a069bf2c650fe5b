// The export profiles: the defaults that each gives `rig`, and how it finishes any model. See `Profile`.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "commands/profiles/delivery.hpp"
#include "core/weight_rows.hpp"
#include "io/export/game_skeleton.hpp"
#include "io/export/model_transform.hpp"
#include "io/gltf/skin/mechanism_notes.hpp"
#include "io/vrm/avatar.hpp"
#include "io/vrm/humanoid.hpp"
#include "io/vrm/upgrade.hpp"
#include "rig/role.hpp"
#include "sinew/rig.hpp"
#include "skeleton/overrides/rest_pose.hpp"

namespace sinew {
namespace {

/// As many joints as a phone's browser skins with ease, and enough for every body plan without its fingers.
constexpr int light_skeleton = 48;
constexpr int real_time_influences = 4;

void default_to_face(RigOptions& options, Sentences& changes) {
    if (options.face) return;
    options.face = true;
    changes.emplace_back("It gets a jaw, and face shapes if it is a figure.");
}

void defaults_for_film(const Context& /*context*/, RigOptions& options, Sentences& changes) {
    default_to_face(options, changes);
    if (!options.weights.influences) {
        options.weights.influences = max_influences;
        changes.emplace_back("A vertex may follow 8 joints in place of 4.");
    }
    if (options.proof.repairs.empty() && options.control.max_joints > 0) {
        options.proof.repairs = {"correctives", "muscles"};
        changes.emplace_back("It gets correctives and muscles, but no joints beyond the limit.");
    } else if (options.proof.repairs.empty()) {
        options.proof.repairs = {"twist", "helpers", "correctives", "muscles"};
        changes.emplace_back("It gets twist joints, helper joints, correctives and muscles.");
    }
    if (!std::exchange(options.controls, true)) changes.emplace_back("It gets IK targets and poles.");
}

void defaults_for_web(const Context& /*context*/, RigOptions& options, Sentences& changes) {
    if (options.control.max_joints > 0 || !options.control.skeleton.empty()) return;
    options.control.max_joints = light_skeleton;
    changes.push_back(fmt::format("The skeleton is held to {} joints.", light_skeleton));
}

void defaults_for_avatar(const Context& context, RigOptions& options, Sentences& changes) {
    if (options.control.rest_pose == "a") context.refuse("an avatar rests in the T pose", "Leave out --rest-pose.");
    default_to_face(options, changes);
    if (!options.control.names.empty() || !options.control.skeleton.empty()) return;
    options.control.names = "vrm";
    changes.emplace_back("Its bones have VRM's names.");
}

/// The model with its rig. Refuses one that has no skin.
SkinnedModel open_skin(Context& context, const Delivery& delivery, Export& model) {
    if (list(model.asset.document->json, "skins").empty()) {
        context.refuse(fmt::format("it has no skin, and the {} profile is for skinned models", delivery.profile->name),
                       "Use \"sinew rig\" to give it one, or choose another profile or format.");
    }
    SkinnedModel skinned = open_rig(context, model.asset);
    if (model.plan == Plan::other) model.plan = skinned.rig.plan;
    return skinned;
}

/// Returns whether there were too many.
bool cut_influences(Weights& weights, Export& model) {
    model.influences = std::min(model.influences, real_time_influences);
    if (weights.influences <= real_time_influences) return false;
    weights = pack_rows(unpack_rows(weights), real_time_influences);
    model.changes.emplace_back("Each vertex keeps its four strongest joints.");
    return true;
}

/// Engines take +Y for up and +Z for a model's front. A direction that is only guessed from a nameless skeleton is left
/// alone. Returns whether it was turned.
bool face_forward(Context& context, SkinnedModel& skinned, Export& model) {
    const Rig& rig = skinned.rig;
    if (rig.source == RoleSource::structure || !is_creature(rig.plan) || rig.plan == Plan::other) return false;
    const Stance stance = squared_stance(rig.up, rig.forward);
    if (stance.up == Vec3{0, 1, 0} && stance.forward == Vec3{0, 0, 1}) return false;
    model.changes.emplace_back(stance.up == Vec3{0, 1, 0}
                                   ? "It was turned to face +Z, as engines expect."
                                   : "It was turned to have +Y up and face +Z, as engines expect.");
    const Similarity turn{.rotation = inverse(stance.turn())};
    model.skeleton = transformed(model.skeleton, turn);
    const Weights weights = rig.weights;
    skinned = open_rig(context, transformed(context, skinned.asset, turn));
    skinned.rig.weights = weights;
    return true;
}

Skeleton used_joints(const SkinnedModel& skinned, Export& model) {
    if (model.stated_joints) return skinned.rig.skeleton;
    Skeleton skeleton = without_unused_joints(skinned);
    if (const std::size_t count = skinned.rig.size() - skeleton.joints.size(); count > 0) {
        model.changes.push_back(
            fmt::format("{} {} no skin went.", count, count == 1 ? "bone that moves" : "bones that move"));
    }
    return skeleton;
}

void finish_for_game(Context& context, const Delivery& delivery, Export& model) {
    SkinnedModel skinned = open_skin(context, delivery, model);
    const bool cut = cut_influences(skinned.rig.weights, model);
    const bool turned = face_forward(context, skinned, model);
    Skeleton skeleton = used_joints(skinned, model);
    const bool pruned = skeleton.joints.size() != skinned.rig.size(), rooted = add_root(skinned, skeleton);
    const bool scaled = has_scaled_nodes(model.asset);
    if (rooted) model.changes.push_back("It gained the root bone \"" + skeleton.joints[0].name + "\", on the floor.");
    if (scaled) model.changes.emplace_back("The scales of its bones and meshes were applied, and are now 1.");
    if (pruned || rooted || scaled || turned) {
        model.asset = with_skeleton(context, skinned, model.skeleton = skeleton, model.dropped);
    } else {
        model.asset = cut ? with_weights(context, skinned.asset, skinned.mesh, skinned.rig.weights) : skinned.asset;
    }
}

void finish_for_web(Context& context, const Delivery& delivery, Export& model) {
    if (delivery.format->extension == ".glb")
        model.changes.emplace_back("Its data is quantized, and compressed with meshopt.");
    if (list(model.asset.document->json, "skins").empty()) return;
    SkinnedModel skinned = open_skin(context, delivery, model);
    const bool cut = cut_influences(skinned.rig.weights, model);
    face_forward(context, skinned, model);
    // A new skeleton has scales of 1, which may not be able to play the clips.
    const Skeleton skeleton = has_uneven_scales(model.asset) ? skinned.rig.skeleton : used_joints(skinned, model);
    if (!model.new_rig && std::ssize(skeleton.joints) > light_skeleton) {
        context.warnings.push_back(
            fmt::format("It needs {} joints. \"sinew rig --replace --profile web\" would give it at most {}.",
                        skeleton.joints.size(), light_skeleton));
    }
    if (skeleton.joints.size() != skinned.rig.size()) {
        model.asset = with_skeleton(context, skinned, model.skeleton = skeleton, model.dropped);
    } else {
        model.asset = cut ? with_weights(context, skinned.asset, skinned.mesh, skinned.rig.weights) : skinned.asset;
    }
}

/// Avatars are worn at their own size, in metres.
float avatar_scale(float height, Export& model) {
    constexpr float shortest = 1.2F, usual = 1.7F, tallest = 2.4F;
    if (!(height > 0) || (height >= shortest && height <= tallest)) return 1;
    model.changes.push_back(
        fmt::format("Its height went from {:.4g} m to a person's {} m. --height gives another.", height, usual));
    return usual / height;
}

/// Puts the biped in the T pose, facing +Z, on the origin.
void take_avatar_pose(Context& context, const Delivery& delivery, bool keep_size, Export& model) {
    SkinnedModel given = open_skin(context, delivery, model);
    cut_influences(given.rig.weights, model);
    refuse_unless_humanoid(context, given.rig);
    const Stance stance = squared_stance(given.rig.up, given.rig.forward);
    SkinnedModel ordered =
        open_rig(context, with_skeleton(context, given, in_humanoid_order(given.rig), model.dropped));
    const RestPoseChange change = change_rest_pose(ordered.mesh, ordered.rig.skeleton, ordered.rig.weights, stance, 0);
    edit_geometry(context, ordered, change.edits);
    const Asset posed = with_skeleton(context, ordered, change.skeleton, model.dropped, true);

    const Quat rotation = inverse(stance.turn());
    const Vec3 hips = rotate(rotation, change.skeleton.joints[find_joint(change.skeleton, BodyPart::hips)].position);
    const auto [low, high] =
        std::ranges::minmax(flatten(context, posed).points, {}, [&](Vec3 point) { return dot(point, stance.up); });
    const float scale = keep_size ? 1 : avatar_scale(dot(high - low, stance.up), model);
    const Similarity to_origin{scale, rotation, Vec3{hips.x, dot(low, stance.up), hips.z} * -scale};
    model.changes.emplace_back("It rests in the T pose, faces +Z, and stands on the origin.");
    model.skeleton = transformed(change.skeleton, to_origin);
    model.asset = transformed(context, posed, to_origin);
}

void finish_for_avatar(Context& context, const Delivery& delivery, Export& model) {
    const DeliveryOptions& options = delivery.options;
    Asset& avatar = model.asset;
    const int version = vrm_version(avatar.document->json);
    const bool finished = is_finished_avatar(context, avatar);
    if (finished && options.profile.empty() && options.author.empty() && options.license.empty()) {
        if (model.new_rig && version == 1) avatar = with_vrm_expressions(context, avatar);
        return;
    }
    if (version == 0) {
        avatar = upgraded_vrm(avatar, model.dropped);
        model.changes.emplace_back("It went from VRM 0 to VRM 1.0.");
    }
    if (version == 0 || !finished) {
        const bool keep_size = options.height > 0 || version >= 0;
        take_avatar_pose(context, delivery, keep_size, model);
        avatar = with_vrm_extension(context, avatar, delivery.output.stem().string());
    }
    avatar = with_vrm_springs(context, avatar);
    if (version < 0 && options.license.empty()) {
        model.changes.emplace_back("Its licence grants others nothing. --author and --license state other terms.");
    }
    if (!options.author.empty()) model.changes.push_back("Its author is " + options.author + '.');
    if (!options.license.empty()) model.changes.push_back("Its licence is " + options.license + '.');
    avatar = with_vrm_terms(with_vrm_expressions(context, avatar), options.author, options.license);
}

void finish_for_mechanism(Context& context, const Delivery& /*delivery*/, Export& model) {
    const Mesh mesh = flatten(context, model.asset);
    const Machine machine = stored_machine(context, model.asset, mesh);
    model.changes.emplace_back("Each part is a rigid mesh under its joint, and there is no skin.");
    // The notes are written again, since the model may have been resized.
    model.asset = with_rigid_parts(context, with_articulations(model.asset, mesh, machine), mesh, machine);
}

}  // namespace

std::span<const Profile> export_profiles() {
    static const std::vector<Profile> profiles = {
        {"game", {".glb", ".gltf", ".fbx"}, finish_for_game, nullptr, real_time_influences},
        {"film", {".fbx", ".usd", ".usda", ".usdz", ".glb", ".gltf"}, nullptr, defaults_for_film},
        {"web", {".glb", ".usdz"}, finish_for_web, defaults_for_web, real_time_influences},
        {"avatar", {".vrm"}, finish_for_avatar, defaults_for_avatar, real_time_influences},
        {"mechanism", {".glb", ".gltf", ".fbx", ".usd", ".usda", ".usdz", ".obj"}, finish_for_mechanism},
        {"print", {".stl", ".3mf"}},
        {"print-articulated", {".3mf", ".stl"}},
    };
    return profiles;
}

}  // namespace sinew
