#include "io/import/bvh_file.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/rotation.hpp"
#include "io/encodings.hpp"
#include "io/gltf/clips/clips.hpp"
#include "io/gltf/hierarchy.hpp"
#include "io/io_limits.hpp"
#include "io/text_file.hpp"

namespace sinew::animation {
namespace {

/// A file's words, however they are spread over its lines.
class BvhWords {
public:
    explicit BvhWords(const std::filesystem::path& file) : text_(file) {}

    bool at_end() {
        while (next_ == words_.size()) {
            const std::optional<std::string_view> line = text_.next_line();
            if (!line) return true;
            words_ = words_of(*line);
            next_ = 0;
        }
        return false;
    }

    std::string_view word() {
        if (at_end()) text_.refuse("is the last, and more should follow", "The file was cut short. Export it again.");
        return words_[next_++];
    }
    std::string keyword() { return lower_case(std::string(word())); }
    float number() { return text_.number(word()); }
    Vec3 point() { return {number(), number(), number()}; }

    /// The rest of the line, up to any brace.
    std::string name() {
        std::string text;
        while (next_ < words_.size() && words_[next_] != "{") text.append(text.empty() ? "" : " ").append(word());
        return text;
    }

    /// Takes the word in any case, and with its colon apart.
    void expect(std::string_view wanted) {
        std::string found = keyword();
        if (wanted.ends_with(':') && !found.ends_with(':')) found += keyword();
        if (found != lower_case(std::string(wanted))) misplaced(wanted);
    }

    /// Refuses the last word.
    [[noreturn]] void misplaced(std::string_view wanted) const {
        text_.refuse(fmt::format("has \"{:.40}\" where {} belongs", words_[next_ - 1], wanted),
                     "Correct it, or export the BVH file again.");
    }

    std::size_t count(std::size_t least, std::size_t most, std::string_view what) {
        const double value = number_in(word()).value_or(-1);
        if (value < static_cast<double>(least) || value > static_cast<double>(most) || value != std::floor(value)) {
            misplaced(fmt::format("a number of {} from {} to {}", what, least, most));
        }
        return static_cast<std::size_t>(value);
    }

private:
    TextFile text_;
    std::vector<std::string_view> words_;
    std::size_t next_ = 0;
};

struct BvhJoint {
    std::string name;
    int parent = -1;
    bool end_site = false;
    Vec3 offset;
    std::vector<int> channels;  ///< 0 to 2 for a position along X, Y or Z, and 3 to 5 for a turn.
};

std::vector<int> bvh_channels(BvhWords& words) {
    constexpr std::array names = {"xposition", "yposition", "zposition", "xrotation", "yrotation", "zrotation"};
    std::vector<int> channels(words.count(0, names.size(), "channels"));
    for (int& channel : channels) {
        channel = static_cast<int>(std::ranges::find(names, words.keyword()) - names.begin());
        if (channel == std::ssize(names)) words.misplaced("a channel such as Xrotation");
    }
    return channels;
}

/// Reads up to and including the word MOTION.
std::vector<BvhJoint> bvh_joints(BvhWords& words) {
    words.expect("HIERARCHY");
    std::vector<BvhJoint> joints;
    int open = -1;
    for (std::size_t depth = 0;;) {
        const std::string word = words.keyword();
        if (word == "motion" && open < 0 && !joints.empty()) return joints;
        if (open < 0 ? word == "root" : (word == "joint" || word == "end") && !joints[open].end_site) {
            if (joints.size() >= limit::joints || ++depth > limit::node_depth) words.misplaced("the skeleton's end");
            BvhJoint joint{.name = as_utf8(words.name()), .parent = open, .end_site = word == "end"};
            if (joint.end_site) joint.name = joints[open].name + "_end";
            open = static_cast<int>(joints.size());
            joints.push_back(std::move(joint));
            words.expect("{");
        } else if (open < 0) {
            words.misplaced(joints.empty() ? "ROOT" : "MOTION");
        } else if (word == "offset") {
            joints[open].offset = words.point();
        } else if (word == "channels") {
            joints[open].channels = bvh_channels(words);
        } else if (word == "}") {
            open = joints[open].parent;
            --depth;
        } else {
            words.misplaced("JOINT, OFFSET, CHANNELS, End Site or }");
        }
    }
}

/// A position takes the place of the joint's offset. The first rotation that is listed is the outermost.
void read_bvh_key(BvhWords& words, const BvhJoint& joint, Channel& translations, Channel& rotations) {
    std::array position{joint.offset.x, joint.offset.y, joint.offset.z};
    Quat rotation;
    for (const int channel : joint.channels) {
        const float value = words.number();
        const Vec3 axis{channel == 3 ? 1.0F : 0, channel == 4 ? 1.0F : 0, channel == 5 ? 1.0F : 0};
        if (channel < 3) position[channel] = value;
        if (channel >= 3) rotation = rotation * rotation_about(axis, radians(value));
    }
    translations.values.insert(translations.values.end(), position.begin(), position.end());
    rotations.values.insert(rotations.values.end(), {rotation.x, rotation.y, rotation.z, rotation.w});
}

Clip bvh_clip(BvhWords& words, const std::vector<BvhJoint>& joints) {
    constexpr std::size_t most_frames = 10'000'000;
    constexpr float shortest_frame = 1e-5F, longest_frame = 3600;  // Seconds.
    words.expect("Frames:");
    constexpr std::size_t key_numbers = 9;  // A place and a turn, each with its time.
    const std::size_t most = std::min(most_frames, limit::clip_numbers / key_numbers / joints.size());
    const std::size_t stated = words.count(0, most, "frames");
    words.expect("Frame");
    words.expect("Time:");
    const float step = words.number();
    if (step < shortest_frame || step > longest_frame) words.misplaced("a frame's time in seconds");
    Clip clip;
    for (int node = 0; node < std::ssize(joints); ++node) {
        if (joints[node].channels.empty()) continue;
        clip.channels.push_back({node, Animated::translation});
        clip.channels.push_back({node, Animated::rotation});
    }
    // Some writers state the number of the last frame, and others count a rest frame that they leave out.
    for (std::size_t frame = 0; frame == 0 || frame + 1 < stated || (frame <= stated && !words.at_end()); ++frame) {
        for (std::size_t k = 0; k < clip.channels.size(); k += 2) {
            read_bvh_key(words, joints[clip.channels[k].node], clip.channels[k], clip.channels[k + 1]);
        }
        for (Channel& channel : clip.channels) channel.times.push_back(static_cast<float>(frame) * step);
    }
    if (!words.at_end()) {
        words.word();
        words.misplaced(fmt::format("the end of the file's {} frames", stated));
    }
    return clip;
}

}  // namespace

Asset read_bvh(Context& context, const std::filesystem::path& file) {
    BvhWords words(file);
    const std::vector<BvhJoint> joints = bvh_joints(words);
    const Clip clip = bvh_clip(words, joints);
    Document document{.sources = {file}};
    Json& json = document.json;
    json["scene"] = 0;
    for (const BvhJoint& joint : joints) {
        const int node = append(json, "nodes", {{"name", joint.name}});
        set_pose(json["nodes"][node], {.translation = {joint.offset.x, joint.offset.y, joint.offset.z}});
        if (joint.parent < 0) append(json["scenes"][0], "nodes", node);
        if (joint.parent >= 0) append(json["nodes"][joint.parent], "children", node);
        if (!joint.end_site) append(json["skins"][0], "joints", node);
    }
    return with_clips(context, {std::make_shared<const Document>(std::move(document))}, {&clip, 1});
}

}  // namespace sinew::animation
