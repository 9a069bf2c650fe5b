// Each clip is a stack. It has keys for whatever any clip moves, so that no other clip's pose lingers.
#include <algorithm>
#include <cmath>

#include "io/export/euler_keys.hpp"
#include "io/export/fbx_parts.hpp"

namespace sinew {
namespace {

std::int64_t fbx_ticks(double seconds) {
    constexpr double ticks_a_second = 46'186'158'000;
    return std::llround(seconds * ticks_a_second);
}

struct FbxCurve {
    const char* name;
    std::vector<std::int64_t> times;
    std::vector<float> values;

    /// Of three keys in a row with one value, the middle one is redundant.
    void key(double time, double value) {
        const auto narrow = static_cast<float>(value);
        if (values.size() >= 2 && values.back() == narrow && values[values.size() - 2] == narrow) {
            times.back() = fbx_ticks(time);
            return;
        }
        times.push_back(fbx_ticks(time));
        values.push_back(narrow);
    }
};

void add_curves(FbxFile& file, FbxFile::Id layer, FbxFile::Id target, const char* name, const char* property,
                const std::vector<FbxCurve>& curves) {
    constexpr std::int32_t linear = 4;
    const FbxFile::Object group = file.object("AnimationCurveNode", name, "AnimCurveNode", "");
    FbxRecord& properties = group.record.add("Properties70");
    file.connect(group.id, layer);
    file.connect(group.id, target, property);
    for (const FbxCurve& curve : curves) {
        properties.property(curve.name, "Number", "", "A", {double{curve.values[0]}});
        const auto [id, record] = file.object("AnimationCurve", "", "AnimCurve", "");
        record.add("Default", {double{curve.values[0]}});
        record.add("KeyVer", {4008});
        record.add("KeyTime", {curve.times});
        record.add("KeyValueFloat", {curve.values});
        record.add("KeyAttrFlags", {std::vector{linear}});
        record.add("KeyAttrDataFloat", {std::vector<float>(4)});
        record.add("KeyAttrRefCount", {std::vector{static_cast<std::int32_t>(curve.times.size())}});
        file.connect(id, group.id, curve.name);
    }
}

void add_node_curves(FbxScene& fbx, FbxFile::Id layer, const SampledClip& clip, std::size_t node) {
    const NodePose& rest = fbx.scene.nodes[node].rest;
    std::vector<FbxCurve> translations{{"d|X"}, {"d|Y"}, {"d|Z"}}, angles = translations, scales = translations;
    std::vector<std::array<double, 4>> rotations;
    for (std::size_t k = 0; k < clip.times.size(); ++k) {
        const NodePose& pose = clip.poses[node].empty() ? rest : clip.poses[node][k];
        rotations.push_back(pose.rotation);
        for (int axis = 0; axis < 3; ++axis) {
            translations[axis].key(clip.times[k], pose.translation[axis]);
            scales[axis].key(clip.times[k], pose.scale[axis]);
        }
    }
    for (const EulerKey& key : euler_keys(rest.rotation, clip.times, rotations)) {
        for (int axis = 0; axis < 3; ++axis) angles[axis].key(key.time, key.angles[axis]);
    }
    add_curves(fbx.file, layer, fbx.nodes[node], "T", "Lcl Translation", translations);
    add_curves(fbx.file, layer, fbx.nodes[node], "R", "Lcl Rotation", angles);
    add_curves(fbx.file, layer, fbx.nodes[node], "S", "Lcl Scaling", scales);
}

void add_shape_curves(FbxScene& fbx, FbxFile::Id layer, const SampledClip& clip, std::size_t mesh) {
    const std::vector<ExportShape>& shapes = fbx.scene.meshes[mesh].shapes;
    const std::vector<float>& weights = clip.shapes[mesh];
    for (std::size_t shape = 0; shape < shapes.size(); ++shape) {
        FbxCurve curve{"d|DeformPercent"};
        for (std::size_t k = 0; k < clip.times.size(); ++k) {
            curve.key(clip.times[k],
                      100.0 * (weights.empty() ? shapes[shape].weight : weights[k * shapes.size() + shape]));
        }
        add_curves(fbx.file, layer, fbx.shapes[mesh][shape], "DeformPercent", "DeformPercent", {curve});
    }
}

void add_stack(FbxScene& fbx, const SampledClip& clip) {
    const ExportScene& scene = fbx.scene;
    const std::int64_t start = 0, stop = fbx_ticks(clip.times.back());
    const FbxFile::Object stack = fbx.file.object("AnimationStack", clip.name, "AnimStack", "");
    FbxRecord &span = stack.record.add("Properties70"), &take = fbx.file.takes.add("Take", {clip.name});
    take.add("FileName", {clip.name + ".tak"});
    for (const std::string kind : {"Local", "Reference"}) {
        span.property(kind + "Start", "KTime", "Time", "", {start});
        span.property(kind + "Stop", "KTime", "Time", "", {stop});
        take.add((kind + "Time").c_str(), {start, stop});
    }
    const FbxFile::Id layer = fbx.file.object("AnimationLayer", clip.name, "AnimLayer", "").id;
    fbx.file.connect(layer, stack.id);
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        if (scene.nodes[node].animated && fbx.nodes[node] != FbxFile::root) add_node_curves(fbx, layer, clip, node);
    }
    for (std::size_t mesh = 0; mesh < scene.meshes.size(); ++mesh) {
        const auto moves_it = [&](const SampledClip& any) { return !any.shapes[mesh].empty(); };
        if (std::ranges::any_of(scene.clips, moves_it)) add_shape_curves(fbx, layer, clip, mesh);
    }
}

}  // namespace

void add_fbx_clips(FbxScene& fbx, FbxRecord& settings) {
    const std::map<int, std::int32_t> time_modes{{24, 11}, {25, 10}, {30, 6}, {60, 3}};
    const std::vector<SampledClip>& clips = fbx.scene.clips;
    settings.property("TimeMode", "enum", "", "", {time_modes.at(fbx.scene.frame_rate)});
    settings.property("CustomFrameRate", "double", "Number", "", {static_cast<double>(fbx.scene.frame_rate)});
    settings.property("TimeSpanStart", "KTime", "Time", "", {fbx_ticks(0)});
    settings.property("TimeSpanStop", "KTime", "Time", "", {fbx_ticks(clips.empty() ? 1 : clips[0].times.back())});
    if (!clips.empty()) fbx.file.active_clip = clips[0].name;
    fbx.file.takes.add("Current", {fbx.file.active_clip});
    for (const SampledClip& clip : clips) add_stack(fbx, clip);
}

}  // namespace sinew
