#include "io/gltf/clips/morph_keys.hpp"

#include <algorithm>

#include "core/name_words.hpp"

namespace sinew {
namespace {

bool is_default_target_name(const std::string& name) {
    return std::ranges::all_of(name_words(name),
                               [](const std::string& word) {
                                   return word[0] <= '9' || word == "key" || word == "target" || word == "morph" ||
                                          word == "shape";
                               }) &&
           std::ranges::all_of(name, [](unsigned char letter) { return letter < 0x80; });
}

}  // namespace

std::vector<Channel> morph_keys_by_name(const Channel& channel, std::span<const NodeMorphs> from,
                                        std::span<const NodeMorphs> to) {
    const auto source = std::ranges::find(from, channel.node, &NodeMorphs::node);
    if (channel.property != Animated::morph_weights || source == from.end()) return {};
    const std::size_t width = channel.width(), none = std::min(width, source->names.size());
    std::vector<Channel> channels;
    for (const NodeMorphs& target : to) {
        std::vector<std::size_t> slots(target.names.size());
        std::ranges::transform(target.names, slots.begin(), [&](const std::string& name) {
            const std::size_t slot = std::ranges::find(source->names, name) - source->names.begin();
            return is_default_target_name(name) ? none : std::min(slot, none);
        });
        if (std::ranges::count(slots, none) == std::ssize(slots)) continue;
        Channel& made =
            channels.emplace_back(Channel{target.node, channel.property, channel.interpolation, channel.times});
        for (std::size_t row = 0; row < channel.values.size() / width; ++row) {
            const bool tangent = channel.interpolation == Interpolation::cubic && row % 3 != 1;
            for (std::size_t k = 0; k < slots.size(); ++k) {
                made.values.push_back(slots[k] < none ? channel.values[row * width + slots[k]]
                                                      : (tangent ? 0 : target.weights[k]));
            }
        }
    }
    return channels;
}

}  // namespace sinew
