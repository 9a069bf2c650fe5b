#include "io/gltf/clips/step_keys.hpp"

#include <algorithm>
#include <cmath>

namespace sinew {

std::vector<float> with_step_holds(std::vector<float> times, const Clip& clip, float gap) {
    std::vector<float> holds;
    for (const Channel& channel : clip.channels) {
        if (channel.interpolation != Interpolation::step) continue;
        const auto value = [&](std::size_t key) { return channel.values.data() + key * channel.width(); };
        for (std::size_t key = 1; key < channel.times.size(); ++key) {
            if (std::equal(value(key - 1), value(key), value(key))) continue;
            const float hold = std::min(channel.times[key] - gap, std::nextafter(channel.times[key], 0.0F));
            const auto next = std::ranges::lower_bound(times, hold - gap);
            if (hold > 0 && next != times.end() && *next > hold) holds.push_back(hold);
        }
    }
    times.insert(times.end(), holds.begin(), holds.end());
    std::ranges::sort(times);
    const auto repeats = std::ranges::unique(times);
    times.erase(repeats.begin(), repeats.end());
    return times;
}

bool moves_only_in_steps(const Clip& clip) {
    bool jumps = false;
    for (const Channel& channel : clip.channels) {
        const auto second = channel.values.begin() + static_cast<std::ptrdiff_t>(channel.width());
        if (channel.property == Animated::morph_weights ||
            std::equal(second, channel.values.end(), channel.values.begin()))
            continue;
        if (channel.interpolation != Interpolation::step) return false;
        jumps = true;
    }
    return jumps;
}

}  // namespace sinew
