#include "io/gltf/clips/clip_channels.hpp"

#include <fmt/core.h>

#include <charconv>

#include "io/gltf/lenient_json.hpp"

namespace sinew {
namespace {

constexpr std::string_view pointer_extension = "KHR_animation_pointer", node_pointer = "/nodes/";

std::string pointer_of(const Json& channel) {
    return text_member(extension_of(member(channel, "target"), pointer_extension), "pointer");
}

/// What follows the node's number in a pointer, such as "/rotation".
std::string after_node(const std::string& pointer) {
    return pointer.substr(std::min(pointer.find('/', node_pointer.size()), pointer.size()));
}

std::string property_of(const Json& channel) {
    const std::string pointer = pointer_of(channel);
    return pointer.starts_with(node_pointer) ? after_node(pointer)
                                             : '/' + text_member(member(channel, "target"), "path");
}

}  // namespace

void remove_idle_samplers(Json& clip) {
    Json samplers = Json::array();
    std::vector<int> new_indices(list(clip, "samplers").size(), -1);
    visit(clip, "channels/*/sampler", [&](Json& sampler) {
        const int old = sampler.get<int>();
        if (new_indices[old] < 0) {
            new_indices[old] = static_cast<int>(samplers.size());
            samplers.push_back(std::move(clip["samplers"][old]));
        }
        sampler = new_indices[old];
    });
    clip["samplers"] = std::move(samplers);
}

int channel_node(const Json& channel) {
    int node = index_member(member(channel, "target"), "node");
    if (const std::string pointer = pointer_of(channel); pointer.starts_with(node_pointer)) {
        std::from_chars(pointer.data() + node_pointer.size(), pointer.data() + pointer.size(), node);
    }
    return std::max(node, -1);
}

void set_channel_node(Json& channel, int node) {
    Json& target = channel["target"];
    if (const std::string pointer = pointer_of(channel); pointer.starts_with(node_pointer)) {
        target["extensions"][pointer_extension]["pointer"] =
            fmt::format("{}{}{}", node_pointer, node, after_node(pointer));
    } else {
        target["node"] = node;
    }
}

bool moves_node(const Json& channel) {
    const std::string property = property_of(channel);
    return property == "/translation" || property == "/rotation" || property == "/scale";
}

std::function<bool(const Json&)> moves_one_of(const std::vector<bool>& marked) {
    return [&marked](const Json& channel) {
        const auto node = static_cast<std::size_t>(channel_node(channel));
        return node < marked.size() && marked[node] && moves_node(channel);
    };
}

void move_channels(Json& json, const std::vector<bool>& frozen, const std::vector<int>& targets) {
    const auto is_frozen = moves_one_of(frozen);
    visit(json, "animations/*/channels", [&](Json& channels) {
        const auto has_no_target = [&](const Json& channel) {
            return is_frozen(channel) && targets[channel_node(channel)] < 0;
        };
        if (std::ranges::any_of(channels, has_no_target)) return;
        for (Json& channel : channels) {
            if (is_frozen(channel)) set_channel_node(channel, targets[channel_node(channel)]);
        }
    });
}

std::vector<std::string> remove_motion(Json& json, const std::vector<bool>& frozen, const std::vector<bool>& unseen) {
    std::vector<std::string> losses;
    int number = 0;
    visit(json, "animations/*", [&](Json& clip) {
        const std::string name = text_member(clip, "name");
        const std::string title = name.empty() ? fmt::format("clip {}", number) : fmt::format("clip \"{}\"", name);
        ++number;
        const std::size_t total = list(clip, "channels").size();
        std::size_t removed = remove_items(clip, "channels", moves_one_of(frozen));
        if (removed == 0) return;
        if (std::ranges::all_of(list(clip, "channels"), moves_one_of(unseen))) {
            removed = total;
            clip.erase("channels");
        }
        remove_idle_samplers(clip);
        losses.push_back(removed == total ? title : fmt::format("{} of the {} channels of {}", removed, total, title));
    });
    remove_items(json, "animations", [](const Json& clip) { return !clip.contains("channels"); });
    return losses;
}

void share_morph_channels(Json& json, int from, int to) {
    visit(json, "animations/*/channels", [&](Json& channels) {
        for (std::size_t k = 0, count = channels.size(); k < count; ++k) {
            if (channel_node(channels[k]) != from || property_of(channels[k]) != "/weights") continue;
            Json copy = channels[k];
            set_channel_node(copy, to);
            channels.push_back(std::move(copy));
        }
    });
}

}  // namespace sinew
