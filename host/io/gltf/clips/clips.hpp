// Animation clips: read from an asset, sampled into poses, made from poses, and added to an asset.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/asset.hpp"
#include "kernels/vec_math.hpp"

namespace sinew {

enum class Animated { translation, rotation, scale, morph_weights };
enum class Interpolation { step, linear, cubic };

/// The keys of one property of one node, relative to the node's parent, as glTF holds them.
struct Channel {
    int node = -1;  ///< In the document: see `joint_nodes` and `Piece::node`.
    Animated property = Animated::rotation;
    Interpolation interpolation = Interpolation::linear;
    std::vector<float> times;   ///< Seconds, never falling. At least one.
    std::vector<float> values;  ///< `width` a key. A cubic key has three times that: tangent in, value, tangent out.

    /// 3, 4 for a rotation, or the number of morph targets.
    [[nodiscard]] std::size_t width() const {
        return values.size() / (times.size() * (interpolation == Interpolation::cubic ? 3 : 1));
    }
};

struct Clip {
    std::string name;
    std::vector<Channel> channels;
    bool retargeted = false;    ///< Its motion is from the user's file, so sinew cannot generate it again.
    std::optional<bool> loops;  ///< Whether it ends as it begins, and is meant to repeat. Unset if that is not known.
};

/// The time of the clip's last key.
float clip_duration(const Clip& clip);

/// `count` times from 0 to the clip's duration, evenly spaced.
std::vector<float> even_times(const Clip& clip, std::size_t count);

/// Every frame from 0 to the clip's duration, and the keys that lie between frames: straight lines between samples at
/// these times follow the clip closely. Refuses a clip of more than a million frames.
std::vector<float> frame_times(const Clip& clip, int rate);

/// The channel's `width` numbers at any time. It holds still before its first key and after its last.
std::vector<double> channel_value(const Channel& channel, float time);

/// Adds each of `channels` whose node and property the clip leaves alone.
void add_missing_channels(Clip& clip, std::span<const Channel> channels);

/// The node of each joint of `stored_skeleton`.
std::vector<int> joint_nodes(Context& context, const Asset& asset);

/// All the asset's clips, in order. Channels that animate anything else, such as a material, are left out.
std::vector<Clip> read_clips(Context& context, const Asset& asset);

/// The poses of `stored_skeleton`, as times × joints. Each takes the world at rest to the posed world, which is what
/// `Backend::skin` wants for the points of `flatten`.
std::vector<Affine> sample_clip(Context& context, const Asset& asset, const Clip& clip, std::span<const float> times);

/// The inverse of `sample_clip`: linear keys at `times`, whatever scales and other nodes lie between the joints. Every
/// joint gets a rotation channel, so that no other clip's pose lingers, and a translation or scale channel only if it
/// leaves its rest. Successive rotations keep to one hemisphere.
Clip clip_from_poses(Context& context, const Asset& asset, const std::string& name, std::span<const float> times,
                     std::span<const Affine> poses);

/// The asset with these clips too. One that has the name of a clip that the asset had before takes its place.
Asset with_clips(Context& context, const Asset& asset, std::span<const Clip> clips);

/// Likewise, but an old clip of the same name is renamed, with a warning, unless sinew generated it and it is unedited.
/// Copies of the skeleton get keys too.
Asset with_added_clips(Context& context, const Asset& asset, std::span<const Clip> clips);

}  // namespace sinew
