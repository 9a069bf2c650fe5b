#include "animation/blinks.hpp"

#include <algorithm>
#include <cmath>

#include "io/gltf/skin/face_targets.hpp"
#include "io/gltf/skin/rig_additions.hpp"

namespace sinew {
namespace {

/// How far the lids are shut, from 0 to 1. Its keys lie on the frames of any rate that 30 divides.
Channel blink_curve(float duration) {
    constexpr float interval = 3, frame = 1.0F / 30;  // Seconds. Lids shut in two frames, and open in four.
    Channel curve{.property = Animated::morph_weights, .times = {0}, .values = {0}};
    const float count = std::max(std::round(duration / interval), 1.0F);
    for (float blink = 0; blink < count && duration > 20 * frame; ++blink) {
        const float start = std::round((blink + 0.4F) / count * duration / frame);
        for (const float frames : {0.0F, 2.0F, 4.0F, 8.0F}) curve.times.push_back((start + frames) * frame);
        curve.values.insert(curve.values.end(), {0, 1, 1, 0});
    }
    curve.times.push_back(duration);
    curve.values.push_back(0);
    return curve;
}

}  // namespace

void add_blinks(Context& context, const Asset& asset, Clip& clip) {
    FaceTargets targets = face_targets(context, asset);
    std::vector<FaceTarget> lids = targets["eyeBlinkLeft"];
    lids.insert(lids.end(), targets["eyeBlinkRight"].begin(), targets["eyeBlinkRight"].end());
    if (lids.empty()) lids = targets["blink"];
    const Channel curve = blink_curve(clip_duration(clip));
    for (const NodeMorphs& morphs : stored_morphs(context, asset)) {
        if (std::ranges::count(lids, morphs.node, &FaceTarget::node) == 0) continue;
        const auto is_here = [&](const Channel& channel) {
            return channel.node == morphs.node && channel.property == Animated::morph_weights;
        };
        const auto found = std::ranges::find_if(clip.channels, is_here);
        const Channel old =
            found != clip.channels.end()
                ? *found
                : Channel{morphs.node, Animated::morph_weights, Interpolation::linear, {0}, morphs.weights};
        Channel keyed{morphs.node, Animated::morph_weights};
        std::ranges::merge(old.times, curve.times, std::back_inserter(keyed.times));
        const auto twins = std::ranges::unique(keyed.times, [](float a, float b) { return b - a < 1e-4F; });
        keyed.times.erase(twins.begin(), twins.end());
        for (const float time : keyed.times) {
            std::vector<double> weights = channel_value(old, time);
            for (const FaceTarget& lid : lids) {
                if (lid.node == morphs.node)
                    weights[lid.index] = std::lerp(weights[lid.index], 1.0, channel_value(curve, time)[0]);
            }
            keyed.values.insert(keyed.values.end(), weights.begin(), weights.end());
        }
        std::erase_if(clip.channels, is_here);
        clip.channels.push_back(std::move(keyed));
    }
}

}  // namespace sinew
