#include "io/gltf/clips/clips.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <map>

#include "io/gltf/accessors.hpp"
#include "io/gltf/clips/clip_channels.hpp"
#include "io/gltf/clips/clip_storage.hpp"
#include "io/gltf/hierarchy.hpp"
#include "io/gltf/lenient_json.hpp"
#include "io/gltf/pruning.hpp"
#include "io/naming_file.hpp"

namespace sinew {
namespace {

// glTF's words, in the order of the enumerations.
constexpr std::array<std::string_view, 4> animated_names{"translation", "rotation", "scale", "weights"};
constexpr std::array<std::string_view, 3> interpolation_names{"STEP", "LINEAR", "CUBICSPLINE"};

/// Empty if the channel can be sampled and stored.
std::string channel_fault(const Channel& channel) {
    const auto finite = [](float number) { return std::isfinite(number); };
    if (channel.times.empty()) return "no keys";
    if (!std::ranges::all_of(channel.times, finite) || !std::ranges::all_of(channel.values, finite)) {
        return "a key that is NaN or infinite";
    }
    if (!std::ranges::is_sorted(channel.times)) return "keys that are out of order";
    const std::size_t rows = channel.times.size() * (channel.interpolation == Interpolation::cubic ? 3 : 1);
    std::size_t width = channel.property == Animated::rotation ? 4 : 3;
    if (channel.property == Animated::morph_weights) width = std::max<std::size_t>(channel.width(), 1);
    return channel.values.size() == rows * width ? "" : "more or fewer values than its keys need";
}

std::string_view animated_name(const Json& target) {
    const Json& pointer = member(extension_of(target, "KHR_animation_pointer"), "pointer");
    const Json& path = pointer.is_string() ? pointer : member(target, "path");
    if (!path.is_string()) return {};
    const std::string_view text = path.get_ref<const std::string&>();
    return std::ranges::count(text, '/') > 3 ? text : text.substr(text.rfind('/') + 1);
}

}  // namespace

Clip read_clip(const Document& document, const Json& animation, const std::function<bool(int, Animated)>& wanted) {
    Clip clip{.name = text_member(animation, "name")};
    const Json& loop = member(sinew_extras(animation), "loop");
    if (loop.is_boolean()) clip.loops = loop.get<bool>();
    for (const Json& entry : list(animation, "channels")) {
        const int node = channel_node(entry);
        const auto* const property = std::ranges::find(animated_names, animated_name(member(entry, "target")));
        if (node < 0 || node >= std::ssize(list(document.json, "nodes")) || property == animated_names.end()) continue;
        if (wanted && !wanted(node, static_cast<Animated>(property - animated_names.begin()))) continue;
        const Json& sampler = list(animation, "samplers")[index_member(entry, "sampler")];
        const int input = index_member(sampler, "input"), output = index_member(sampler, "output");
        const std::string curve = text_member(sampler, "interpolation");
        const auto* const known = std::ranges::find(interpolation_names, curve.empty() ? "LINEAR" : curve);
        if (input < 0 || output < 0 || known == interpolation_names.end()) {
            refuse_damaged(fmt::format("clip \"{}\" has a sampler with no keys or an unknown curve", clip.name));
        }
        clip.channels.push_back({node, static_cast<Animated>(property - animated_names.begin()),
                                 static_cast<Interpolation>(known - interpolation_names.begin()),
                                 read_floats(document, input), read_floats(document, output)});
        if (const std::string fault = channel_fault(clip.channels.back()); !fault.empty()) {
            refuse_damaged(fmt::format("clip \"{}\" has a channel with {}", clip.name, fault));
        }
    }
    return clip;
}

Json channel_target(const Channel& channel) {
    return {{"node", channel.node}, {"path", animated_names[static_cast<int>(channel.property)]}};
}

void add_channels(Document& document, Json& animation, std::span<const Channel> channels) {
    std::map<std::vector<float>, int> inputs;
    for (const Channel& channel : channels) {
        const bool known_node = channel.node >= 0 && channel.node < std::ssize(list(document.json, "nodes"));
        if (const std::string fault = known_node ? channel_fault(channel) : "no node"; !fault.empty()) {
            throw Error(ErrorKind::internal, "", "a new clip has a channel with " + fault,
                        "This is a fault in sinew; please report it.");
        }
        const bool morph = channel.property == Animated::morph_weights;
        Json& node = document.json["nodes"][channel.node];
        // glTF animates no node that has a matrix.
        if (node.contains("matrix")) set_pose(node, stored_pose(node));
        const auto [input, fresh] = inputs.try_emplace(channel.times);
        if (fresh) input->second = add_bounded_floats(document, channel.times, 1, ViewTarget::none);
        Json sampler, entry;
        sampler["input"] = input->second;
        sampler["output"] = add_accessor(document, bytes_of(channel.values), Component::f32,
                                         morph ? 1 : channel.width(), ViewTarget::none);
        sampler["interpolation"] = interpolation_names[static_cast<int>(channel.interpolation)];
        entry["sampler"] = append(animation, "samplers", std::move(sampler));
        entry["target"] = channel_target(channel);
        append(animation, "channels", std::move(entry));
    }
}

void add_clip(Document& document, const Clip& clip) {
    Json animation{{"name", clip.name}};
    add_channels(document, animation, clip.channels);
    visit(animation, "samplers/*", [](Json& sampler) {
        if (sampler["interpolation"] == "LINEAR") sampler.erase("interpolation");
    });
    if (!clip.channels.empty()) append(document.json, "animations", std::move(animation));
}

void add_missing_channels(Clip& clip, std::span<const Channel> channels) {
    for (const Channel& added : channels) {
        const auto same = [&](const Channel& own) { return own.node == added.node && own.property == added.property; };
        if (std::ranges::none_of(clip.channels, same)) clip.channels.push_back(added);
    }
}

std::vector<Clip> read_clips(Context& context, const Asset& asset) {
    return naming_file(context.file, [&] {
        std::vector<Clip> clips;
        for (const Json& animation : list(asset.document->json, "animations")) {
            clips.push_back(read_clip(*asset.document, animation));
        }
        return clips;
    });
}

Asset with_clips(Context& context, const Asset& asset, std::span<const Clip> clips) {
    return naming_file(context.file, [&] {
        Document document = *asset.document;
        std::map<std::string, std::size_t> old_indices;
        const Json& old = list(asset.document->json, "animations");
        for (std::size_t k = 0; k < old.size(); ++k) old_indices.try_emplace(text_member(old[k], "name"), k);
        old_indices.erase("");
        bool replaced = false;
        for (const Clip& clip : clips) {
            if (clip.channels.empty()) continue;
            Json animation = Json::object();
            if (!clip.name.empty()) animation["name"] = clip.name;
            if (clip.loops) animation["extras"]["sinew"]["loop"] = *clip.loops;
            add_channels(document, animation, clip.channels);
            if (const auto entry = old_indices.extract(clip.name)) {
                document.json["animations"][entry.mapped()] = std::move(animation);
                replaced = true;
            } else {
                append(document.json, "animations", std::move(animation));
            }
        }
        if (replaced) remove_unused_data(document);
        return Asset{std::make_shared<const Document>(std::move(document))};
    });
}

}  // namespace sinew
