#include <cmath>
#include <set>

#include "io/gltf/accessors.hpp"
#include "io/gltf/clips/clip_storage.hpp"
#include "io/import/helper/conversion.hpp"

namespace sinew {
namespace {

/// Gathers one clip's channels.
class ClipBuilder {
public:
    explicit ClipBuilder(const aiAnimation& source) : clip{text_of(source.mName)} {
        constexpr double usual_rate = 25;  // Ticks a second, which Assimp assumes when the file does not say.
        rate_ = source.mTicksPerSecond > 0 ? source.mTicksPerSecond : usual_rate;
        for (const aiNodeAnim* track : std::span(source.mChannels, source.mNumChannels)) {
            if (track->mNumPositionKeys > 0) start_ = std::min(start_, track->mPositionKeys[0].mTime);
            if (track->mNumRotationKeys > 0) start_ = std::min(start_, track->mRotationKeys[0].mTime);
            if (track->mNumScalingKeys > 0) start_ = std::min(start_, track->mScalingKeys[0].mTime);
        }
    }

    /// `numbers(key)` gives a key's value. Keys out of order or not finite, which glTF forbids, are left out.
    template <typename Key, typename Numbers>
    void add(int node, Animated property, std::span<Key> keys, const Numbers& numbers) {
        std::vector<float> times, values;
        for (const Key& key : keys) {
            const auto time = static_cast<float>((key.mTime - start_) / rate_);
            const auto value = numbers(key);
            const auto finite = [](float number) { return std::isfinite(number); };
            const bool in_order = times.empty() ? time >= 0 : time > times.back();
            if (!in_order || !finite(time) || !std::ranges::all_of(value, finite)) continue;
            times.push_back(time);
            values.insert(values.end(), value.begin(), value.end());
        }
        if (times.empty() || !animated_.emplace(node, property).second) return;
        clip.channels.push_back({node, property, Interpolation::linear, std::move(times), std::move(values)});
    }

    Clip clip;

private:
    double rate_ = 0, start_ = 0;  ///< glTF has no time before zero, so an earlier start is moved there.
    std::set<std::pair<int, Animated>> animated_;
};

void add_node_track(ClipBuilder& builder, int node, const aiNodeAnim& track) {
    const auto vector = [](const aiVectorKey& key) { return std::array{key.mValue.x, key.mValue.y, key.mValue.z}; };
    builder.add(node, Animated::translation, std::span(track.mPositionKeys, track.mNumPositionKeys), vector);
    builder.add(node, Animated::scale, std::span(track.mScalingKeys, track.mNumScalingKeys), vector);
    builder.add(node, Animated::rotation, std::span(track.mRotationKeys, track.mNumRotationKeys),
                [](const aiQuatKey& key) {
                    const aiQuaternion& q = key.mValue;
                    const float size = std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
                    return std::array{q.x / size, q.y / size, q.z / size, q.w / size};
                });
}

void add_morph_track(const Conversion& conversion, ClipBuilder& builder, const aiMeshMorphAnim& track) {
    const auto found = conversion.nodes.find(track.mName.C_Str());
    if (found == conversion.nodes.end()) return;
    const Json& json = conversion.document.json;
    const int mesh = index_member(json["nodes"][found->second], "mesh");
    const std::size_t targets = mesh < 0 ? 0 : list(json["meshes"][mesh]["primitives"][0], "targets").size();
    if (targets == 0) return;
    builder.add(found->second, Animated::morph_weights, std::span(track.mKeys, track.mNumKeys),
                [&](const aiMeshMorphKey& key) {
                    std::vector<float> weights(targets);
                    for (unsigned k = 0; k < key.mNumValuesAndWeights; ++k) {
                        if (key.mValues[k] < targets) weights[key.mValues[k]] = static_cast<float>(key.mWeights[k]);
                    }
                    return weights;
                });
}

}  // namespace

void convert_clips(Conversion& conversion) {
    for (const aiAnimation* source : std::span(conversion.scene.mAnimations, conversion.scene.mNumAnimations)) {
        ClipBuilder builder(*source);
        for (const aiNodeAnim* track : std::span(source->mChannels, source->mNumChannels)) {
            const auto node = conversion.nodes.find(track->mNodeName.C_Str());
            if (node != conversion.nodes.end()) add_node_track(builder, node->second, *track);
        }
        for (const aiMeshMorphAnim* track : std::span(source->mMorphMeshChannels, source->mNumMorphMeshChannels)) {
            add_morph_track(conversion, builder, *track);
        }
        add_clip(conversion.document, builder.clip);
    }
}

}  // namespace sinew
