// Neither FBX nor USD has glTF's curves, so clips are sampled.
#include <cmath>

#include "io/export/scene_builder.hpp"
#include "io/gltf/clips/clip_storage.hpp"
#include "io/refusal.hpp"

namespace sinew {
namespace {

/// The usual rate whose frames hold every key, if there is one.
int frame_rate_of(const std::vector<Clip>& clips) {
    for (const int rate : {30, 24, 25, 60}) {
        const auto on_frame = [&](float time) { return std::abs(std::remainder(double{time} * rate, 1)) < 0.01; };
        const auto channel_fits = [&](const Channel& channel) { return std::ranges::all_of(channel.times, on_frame); };
        const auto clip_fits = [&](const Clip& clip) { return std::ranges::all_of(clip.channels, channel_fits); };
        if (std::ranges::all_of(clips, clip_fits)) return rate;
    }
    return 30;
}

void sample_shapes(SceneBuilder& builder, const Channel& channel, const std::vector<float>& times,
                   SampledClip& exported) {
    for (std::size_t mesh = 0; mesh < exported.shapes.size(); ++mesh) {
        const std::size_t count = builder.exported.meshes[mesh].shapes.size();
        if (builder.mesh_source[mesh] != channel.node || count != channel.width()) continue;
        exported.shapes[mesh].clear();
        for (const float time : times) {
            for (const double weight : channel_value(channel, time))
                exported.shapes[mesh].push_back(static_cast<float>(weight));
        }
    }
}

SampledClip sampled_clip(SceneBuilder& builder, const Clip& clip, const std::vector<float>& times) {
    SampledClip exported{.times = {times.begin(), times.end()}};
    exported.poses.resize(builder.exported.nodes.size());
    exported.shapes.resize(builder.exported.meshes.size());
    for (const Channel& channel : clip.channels) {
        const int node = builder.node_indices[channel.node];
        if (channel.property == Animated::morph_weights) sample_shapes(builder, channel, times, exported);
        if (channel.property == Animated::morph_weights || node < 0) continue;
        builder.exported.nodes[node].animated = true;
        std::vector<NodePose>& poses = exported.poses[node];
        poses.resize(times.size(), builder.exported.nodes[node].rest);
        for (std::size_t k = 0; k < times.size(); ++k) {
            const std::vector<double> value = channel_value(channel, times[k]);
            const std::array triple{value[0], value[1], value[2]};
            const NodePose key = builder.unscaled(channel.node, {.translation = triple, .scale = triple});
            if (channel.property == Animated::translation) poses[k].translation = key.translation;
            if (channel.property == Animated::scale) poses[k].scale = key.scale;
            if (channel.property == Animated::rotation) std::ranges::copy(value, poses[k].rotation.begin());
        }
    }
    return exported;
}

}  // namespace

void add_sampled_clips(SceneBuilder& builder, const std::vector<Clip>& clips) {
    constexpr std::size_t most_poses = 20'000'000;  // Of one node at one time: 1.6 GB.
    constexpr float step_frames = 0.03F;  // How long a jump takes. Readers merge keys that are 0.01 frames apart.
    const int rate = builder.exported.frame_rate = frame_rate_of(clips);
    UniqueNames names;
    std::size_t poses = 0;
    for (const Clip& clip : clips) {
        if (clip.channels.empty()) continue;
        const std::vector<float> times =
            with_step_holds(frame_times(clip, rate), clip, step_frames / static_cast<float>(rate));
        check_limit(poses += times.size() * builder.exported.nodes.size(), most_poses, "poses of nodes in its clips");
        SampledClip& exported = builder.exported.clips.emplace_back(sampled_clip(builder, clip, times));
        exported.name = names.claim(name_or(clip.name, "clip"));
        for (double& time : exported.times) {
            if (const double frame = std::round(time * rate); std::abs(time * rate - frame) < 0.01) time = frame / rate;
        }
    }
}

}  // namespace sinew
