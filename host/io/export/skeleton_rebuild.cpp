#include "io/export/skeleton_rebuild.hpp"

#include <algorithm>

#include <fmt/core.h>
#include "core/box.hpp"
#include "core/rotation.hpp"
#include "io/export/unique_names.hpp"
#include "io/gltf/clips/clip_storage.hpp"
#include "io/gltf/clips/clips.hpp"
#include "io/gltf/document.hpp"
#include "io/gltf/hierarchy.hpp"
#include "io/gltf/skin/rig_notes.hpp"
#include "io/gltf/skin/skin_data.hpp"
#include "io/model.hpp"

namespace sinew {
namespace {

/// A clip is replaced by its name, so each needs one of its own.
Asset with_named_clips(const Asset& asset) {
    Document document = *asset.document;
    UniqueNames names;
    visit(document.json, "animations/*",
          [&](Json& clip) { clip["name"] = names.claim(name_or(text_member(clip, "name"), "clip")); });
    return {std::make_shared<const Document>(std::move(document))};
}

/// The asset with its joints resting as in `skeleton`, which has the same ones, and its one skin bound there. The mesh
/// stays as it is, and whatever hangs on a joint goes with it.
Asset with_rest_joints(const Asset& asset, const Skeleton& skeleton) {
    Document document = *asset.document;
    Json& json = document.json;
    Hierarchy tree = hierarchy_of(json);
    const std::vector<int> nodes = skin_joints(json, tree);
    std::vector<NodeMatrix> inverse_binds;
    for (std::size_t k = 0; k < nodes.size(); ++k) {
        const NodeMatrix& world = tree.world[nodes[k]] =
            frame_at(skeleton.joints[k].position, skeleton.joints[k].orientation);
        set_pose(json["nodes"][nodes[k]], pose_of(inverse(tree.world[tree.parent[nodes[k]]]) * world));
        inverse_binds.push_back(inverse(world));
    }
    set_inverse_binds(document, 0, inverse_binds);
    return {std::make_shared<const Document>(std::move(document))};
}

/// Nodes cannot hold shear, which a bone gets from rotating under an uneven scale. So a clip that moves the skin by
/// more than this fraction of the model's size from where it should be is refused.
void refuse_drift(Context& context, const Mesh& mesh, const Weights& weights, const std::string& clip,
                  std::size_t joints, std::span<const Affine> wanted, std::span<const Affine> played) {
    constexpr float most_drift = 0.005F;
    constexpr std::size_t samples = 500;
    const Box box = bounding_box(mesh.points);
    float drift = 0;
    for (std::size_t first = 0; first < wanted.size(); first += joints) {
        for (std::size_t point = 0; point < mesh.points.size(); point += mesh.points.size() / samples + 1) {
            const std::size_t joint = first + weights.joints[point * weights.influences];
            drift = std::max(drift, distance(map_point(wanted[joint], mesh.points[point]),
                                             map_point(played[joint], mesh.points[point])));
        }
    }
    if (drift <= most_drift * box.longest_side()) return;
    context.refuse(fmt::format("its bones rotate under an uneven scale, and with scales of 1 the clip \"{}\" would "
                               "move the skin by {:.1f}% of its size",
                               clip, 100 * drift / box.longest_side()),
                   "Apply the armature's scale in the tool that made it, or write it as .glb with no profile.");
}

/// `sources` has the old joint for each of `skeleton`, or -1.
Asset with_old_motion(Context& context, const SkinnedModel& skinned, const Asset& fresh, const Skeleton& skeleton,
                      const Weights& weights, const std::vector<int>& sources) {
    constexpr int frame_rate = 30;
    constexpr float jump_seconds = 1e-5F;
    std::vector<Affine> to_old_rest(sources.size());
    for (std::size_t k = 0; k < sources.size(); ++k) {
        if (sources[k] < 0) continue;
        const Joint &old = skinned.rig.skeleton.joints[sources[k]], &now = skeleton.joints[k];
        to_old_rest[k] =
            rigid_transform(old.orientation, old.position) * inverse(rigid_transform(now.orientation, now.position));
    }
    const std::vector<Clip> remains = read_clips(context, fresh);
    std::vector<Clip> clips;
    for (const Clip& old : read_clips(context, skinned.asset)) {
        const auto is_morph = [](const Channel& channel) { return channel.property == Animated::morph_weights; };
        if (std::ranges::all_of(old.channels, is_morph)) continue;
        const bool stepped = moves_only_in_steps(old);
        std::vector<float> times = frame_times(old, frame_rate);
        if (!stepped) times = with_step_holds(std::move(times), old, jump_seconds);
        const std::vector<Affine> before = sample_clip(context, skinned.asset, old, times);
        std::vector<Affine> poses(times.size() * sources.size());
        for (std::size_t at = 0; at < poses.size(); ++at) {
            const std::size_t key = at / sources.size(), k = at % sources.size();
            if (sources[k] >= 0) poses[at] = before[key * skinned.rig.size() + sources[k]] * to_old_rest[k];
        }
        Clip& clip = clips.emplace_back(clip_from_poses(context, fresh, old.name, times, poses));
        refuse_drift(context, skinned.mesh, weights, old.name, sources.size(), poses,
                     sample_clip(context, fresh, clip, times));
        for (Channel& channel : clip.channels)
            channel.interpolation = stepped ? Interpolation::step : Interpolation::linear;
        if (const auto rest = std::ranges::find(remains, old.name, &Clip::name); rest != remains.end()) {
            add_missing_channels(clip, rest->channels);
        }
    }
    return with_clips(context, fresh, clips);
}

/// What else the old joints said of themselves, such as a hinge's range or the user's own properties.
Asset with_old_extras(Context& context, const Asset& old, const Asset& fresh, const std::vector<int>& sources) {
    const std::vector<int> before = joint_nodes(context, old), after = joint_nodes(context, fresh);
    Document document = *fresh.document;
    for (std::size_t k = 0; k < sources.size(); ++k) {
        if (sources[k] < 0) continue;
        Json extras = member(list(old.document->json, "nodes")[before[sources[k]]], "extras");
        if (!extras.is_object()) continue;
        Json& node = document.json["nodes"][after[k]];
        if (node.contains("extras")) extras.merge_patch(node["extras"]);
        node["extras"] = std::move(extras);
    }
    return {std::make_shared<const Document>(std::move(document))};
}

template <typename Driver>
std::vector<Driver> renumbered_drivers(std::vector<Driver> drivers, const std::vector<int>& new_indices) {
    for (Driver& driver : drivers) driver.joint = new_indices[driver.joint];
    std::erase_if(drivers, [](const Driver& driver) { return driver.joint < 0; });
    return drivers;
}

}  // namespace

SkinnedModel open_rig(Context& context, const Asset& asset) {
    SkinnedModel skinned{model_of(context, with_named_clips(asset))};
    skinned.rig = read_rig(context, skinned);
    UniqueNames names;
    for (Joint& joint : skinned.rig.skeleton.joints) joint.name = names.claim(joint.name);
    return skinned;
}

Asset with_skeleton(Context& context, const SkinnedModel& skinned, const Skeleton& skeleton,
                    std::vector<std::string>& dropped, bool reposed) {
    const Rig& rig = skinned.rig;
    std::vector<int> sources(skeleton.joints.size(), -1), new_indices(rig.size(), -1);
    for (int k = 0; k < std::ssize(sources); ++k) {
        const auto old = std::ranges::find(rig.skeleton.joints, skeleton.joints[k].name, &Joint::name);
        if (old != rig.skeleton.joints.end())
            new_indices[sources[k] = static_cast<int>(old - rig.skeleton.joints.begin())] = k;
    }
    Weights weights = skinned.rig.weights;
    for (std::uint16_t& joint : weights.joints) joint = static_cast<std::uint16_t>(std::max(new_indices[joint], 0));

    // The skin and the clips come back, so only other losses are reported.
    std::vector<std::string> removed;
    const Asset bound = with_skin(context, reposed ? with_rest_joints(skinned.asset, skeleton) : skinned.asset,
                                  skinned.mesh, skeleton, weights, removed);
    std::ranges::copy_if(removed, std::back_inserter(dropped),
                         [](const std::string& line) { return line.find(" VRM ") != std::string::npos; });
    const Rig notes{.plan = rig.plan,
                    .up = rig.up,
                    .forward = rig.forward,
                    .oriented = true,
                    .drives = renumbered_drivers(rig.drives, new_indices),
                    .correctives = renumbered_drivers(rig.correctives, new_indices)};
    const Asset moving = with_old_motion(context, skinned, bound, skeleton, weights, sources);
    return with_notes(context, with_old_extras(context, skinned.asset, moving, sources), notes);
}

}  // namespace sinew
