#include "animation/clip_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "animation/blinks.hpp"
#include "animation/driven_clip.hpp"
#include "animation/generate/body_form.hpp"
#include "animation/generate/clip_table.hpp"
#include "animation/generate/floor_contact.hpp"
#include "animation/springs/spring_baking.hpp"
#include "core/box.hpp"
#include "io/gltf/clips/morph_keys.hpp"
#include "io/gltf/skin/skeleton_copies.hpp"
#include "io/json/json_text.hpp"

namespace sinew {
namespace {

void warn_of_shortfalls(Context& context, const Rig& rig, std::span<const animation::IkLimb> limbs,
                        std::span<const animation::PoseKey> keys, bool limits) {
    Box box;
    for (const JointAxes& axes : rig.axes) box.add(axes.end);
    for (std::size_t number = 1; number <= keys.size(); ++number) {
        const animation::PoseKey& key = keys[number - 1];
        const auto warn = [&](const std::string& name, const char* what) {
            context.warnings.push_back("In key " + std::to_string(number).append(", ").append(name).append(what));
        };
        for (const int joint : rig.order) {
            const Quat rotation = animation::rotation_from_angles(rig, joint, key.angles[joint]);
            const float held_back =
                animation::angle_of(animation::clamped_rotation(rig, joint, rotation) * inverse(rotation));
            if (limits && held_back > radians(1)) warn(rig.skeleton.joints[joint].name, " stops at its limit.");
        }
        const Pose solved = animation::solve_key(rig, limbs, key, limits);
        for (std::size_t k = 0; k < key.goals.size(); ++k) {
            const animation::IkLimb& limb = limbs[k];
            if (!key.goals[k] || key.goals[k]->blend < 1 || limb.solver == animation::Solver::look) continue;
            const Vec3 reached = animation::posed_point(rig, solved, limb.effector.joint, limb.effector.point);
            const float miss = distance(reached, key.goals[k]->target);
            if (miss > 0.01F * box.longest_side()) warn(limb.name, " cannot reach its target.");
        }
    }
}

/// The clip's morph keys on another model, stretched to last `seconds`.
Clip morph_clip(const Clip& clip, float seconds, std::span<const NodeMorphs> from, std::span<const NodeMorphs> to) {
    Clip morphs;
    for (const Channel& channel : clip.channels) add_missing_channels(morphs, morph_keys_by_name(channel, from, to));
    const float duration = clip_duration(clip), stretch = duration > 0 ? seconds / duration : 1;
    for (Channel& channel : morphs.channels) {
        for (float& time : channel.times) time *= stretch;
    }
    return morphs;
}

}  // namespace

ClipBuilder::ClipBuilder(Context& context, const Model& model, const ClipOptions& options, double height)
    : context_(context),
      asset_(model.asset),
      bind_pose_(animation::in_bind_pose(with_one_skeleton(model.asset))),
      options_(options),
      timing_{static_cast<float>(options.speed), static_cast<float>(options.frame_rate)} {
    const Model bound = bind_pose_.asset.document == model.asset.document ? model : model_of(context, bind_pose_.asset);
    rig_ = read_rig(context, bound);
    body_ = animation::normalize_rig(rig_, skin_of(bound.mesh, rig_));
    pace_ = animation::pace_of(body_, static_cast<float>(height));
    roles_ = read_bone_map(options.map, body_.rig);
}

std::vector<std::string> ClipBuilder::names() const {
    std::vector<std::string> names(clips_.size());
    std::ranges::transform(clips_, names.begin(), &Clip::name);
    return names;
}

std::vector<std::string> ClipBuilder::one_shots() const {
    std::vector<std::string> names;
    for (const Clip& clip : clips_) {
        if (clip.loops == false) names.push_back(clip.name);
    }
    return names;
}

std::vector<std::string> ClipBuilder::fitting_clips() const {
    return animation::clips_of_body(body_);
}

void ClipBuilder::generate(const std::string& name) {
    for (const std::string& one : name == animation::all_clips ? fitting_clips() : std::vector{name}) {
        if (std::ranges::count(clips_, one, &Clip::name) == 0) context_.stage("clips", [&] { generate_one(one); });
    }
}

void ClipBuilder::generate_one(const std::string& name) {
    std::optional<animation::PoseSequence> sequence =
        animation::generate_clip(body_, name, {timing_.speed / pace_, timing_.frame_rate});
    if (!sequence) {
        context_.refuse(
            "there is no clip \"" + name + "\" for its body, of plan " + name_of(rig_.plan),
            fmt::format("These fit: {}. Or name a BVH, glTF or FBX file.", fmt::join(fitting_clips(), ", ")));
    }
    if (options_.springs) {
        animation::bake_springs(body_, *sequence, timing_.speed / pace_);
        animation::lift_trapped_cloth(body_, *sequence);
    }
    add(name, std::move(*sequence));
    if (name == "idle") add_blinks(context_, asset_, clips_.back());
}

void ClipBuilder::retarget(const Asset& source) {
    const animation::MotionSource read = animation::read_motion(context_, source, roles_);
    const std::vector<animation::JointMatch> matches = animation::match_joints(read.body, body_);
    check_matches(read.body.rig, matches);
    const std::vector<NodeMorphs> from = stored_morphs(context_, source), to = stored_morphs(context_, asset_);
    for (const Clip& clip : read.clips) {
        // A file's only clip takes the file's name, since tools call all of theirs "Take 001" or "mixamo.com".
        const bool unnamed = read.clips.size() == 1 || clip.name.empty();
        const std::string name = unnamed ? std::filesystem::path(context_.file).stem().string() : clip.name;
        const auto wanted = [&](const std::string& take) { return take == name || take == clip.name; };
        offered_.push_back(name);
        if (name != clip.name && !clip.name.empty()) offered_.push_back(clip.name);
        if (!options_.takes.empty() && std::ranges::none_of(options_.takes, wanted)) continue;
        animation::PoseSequence sequence = animation::retarget(context_, read, clip, body_, matches, timing_);
        if (options_.springs) animation::bake_springs(body_, sequence, timing_.speed / pace_);
        add(name, std::move(sequence));
        Clip& made = clips_.back();
        if (Clip merged = morph_clip(clip, clip_duration(made), from, to); !merged.channels.empty()) {
            // One channel holds all of a mesh's targets, so the correctives are keyed again on top of these.
            merged.name = made.name;
            merged.loops = made.loops;
            add_missing_channels(merged, made.channels);
            made = with_driven_keys(context_, bind_pose_.asset, rig_, std::move(merged));
        }
        made.retargeted = true;
    }
}

void ClipBuilder::pose(const std::filesystem::path& file) {
    const std::vector<animation::IkLimb> limbs = animation::ik_limbs(rig_);
    const PoseFile stated = read_pose_file(file, rig_, limbs);
    warn_of_shortfalls(context_, rig_, limbs, stated.keys, stated.limits);
    const long last = std::lround(std::ceil(stated.keys.back().time * options_.frame_rate - 1e-3));
    std::vector<float> times;
    std::vector<Affine> matrices;
    // A lone pose is held for a frame, since some players pass over a clip that has no length.
    for (long frame = 0; frame <= std::max(last, 1L); ++frame) {
        times.push_back(static_cast<float>(static_cast<double>(frame) / options_.frame_rate));
        const Pose solved =
            animation::solve_key(rig_, limbs, animation::key_at(stated.keys, times.back()), stated.limits);
        std::ranges::copy(skinning_matrices_of(rig_, solved), std::back_inserter(matrices));
    }
    bake(stated.name, times, matrices);
}

Asset ClipBuilder::finish() {
    for (const std::string& take : options_.takes) {
        if (std::ranges::count(offered_, take) > 0) continue;
        context_.refuse("no file of motion has the clip \"" + take + "\"",
                        offered_.empty() ? "Name such a file with --clip." : suggestion(take, offered_));
    }
    for (const auto& [bone, role] : roles_) {
        if (!bones_.contains(bone)) context_.warnings.push_back("No file has the map's bone \"" + bone + "\".");
    }
    return with_added_clips(context_, asset_, clips_);
}

void ClipBuilder::check_matches(const Rig& source, std::span<const animation::JointMatch> matches) {
    for (const Joint& joint : source.skeleton.joints) bones_.insert(joint.name);
    std::vector<std::string> still;
    std::size_t matched = 0;
    for (const int joint : rig_.order) {
        const bool main = rig_.role(joint).is(BodyPart::head, BodyPart::upper_arm, BodyPart::forearm, BodyPart::thigh,
                                              BodyPart::shin);
        if (matches[joint].first >= 0) ++matched;
        if (matches[joint].first < 0 && main) still.push_back(rig_.role(joint).text());
    }
    if (matched < std::min<std::size_t>(2, rig_.size())) {
        context_.refuse("none of its bones matches the model's", "Say which is which with --map.");
    }
    std::vector<std::string>& warnings = context_.warnings;
    const std::string& file = context_.file;
    if (source.plan != rig_.plan) {
        warnings.push_back(
            fmt::format("{} seems made for the plan {}, not {}.", file, name_of(source.plan), name_of(rig_.plan)));
    }
    if (!still.empty())
        warnings.push_back(fmt::format("{} has no bone for {}. --map can name one.", file, fmt::join(still, ", ")));
}

void ClipBuilder::add(const std::string& name, animation::PoseSequence sequence) {
    std::string unique = name;
    for (int count = 2; std::ranges::count(clips_, unique, &Clip::name) > 0; ++count) {
        unique = name + "_" + std::to_string(count);
    }
    if (!options_.root_motion) sequence.path.clear();
    bake(unique, sequence.times, animation::world_skinning_matrices(body_, sequence));
    clips_.back().loops = sequence.loops;
}

void ClipBuilder::bake(const std::string& name, std::span<const float> times, std::span<const Affine> matrices) {
    const Asset& bound = bind_pose_.asset;
    clips_.push_back(with_driven_keys(context_, bound, rig_, clip_from_poses(context_, bound, name, times, matrices)));
    add_missing_channels(clips_.back(), bind_pose_.bound);
}

}  // namespace sinew
