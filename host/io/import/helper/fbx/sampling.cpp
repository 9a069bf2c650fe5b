#include "io/import/helper/fbx/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "io/import/helper/fbx/curves.hpp"
#include "io/refusal.hpp"

namespace sinew::fbx {
namespace {

using Numbers = std::span<const double>;

struct Sample {
    double time;
    std::vector<double> numbers;
};

/// One channel's place among a sample's numbers.
struct ChannelSlice {
    std::size_t first, size;
    bool rotation;

    [[nodiscard]] Numbers of(const Sample& sample) const { return Numbers(sample.numbers).subspan(first, size); }

    /// -1 if a quaternion must be negated to lie near another.
    [[nodiscard]] double sign(Numbers a, Numbers b) const {
        return rotation && std::inner_product(a.begin(), a.end(), b.begin(), 0.0) < 0 ? -1 : 1;
    }

    [[nodiscard]] double gap(Numbers a, Numbers b) const {
        double most = 0;
        for (std::size_t k = 0; k < size; ++k) most = std::max(most, std::abs(a[k] - sign(a, b) * b[k]));
        return most;
    }

    /// The gap that rounding to floats may leave.
    [[nodiscard]] static double noise(Numbers a) {
        return 1e-9 + 3e-7 * std::sqrt(std::inner_product(a.begin(), a.end(), a.begin(), 0.0));
    }

    /// How far `between` is from what a player makes of keys at `a` and `b`.
    [[nodiscard]] double error(const Sample& a, const Sample& between, const Sample& b) const {
        const double fraction = (between.time - a.time) / (b.time - a.time), flip = sign(of(a), of(b));
        double from = 1 - fraction, to = fraction;
        const double cosine = flip * std::inner_product(of(a).begin(), of(a).end(), of(b).begin(), 0.0);
        if (const double angle = rotation && cosine < 1 ? std::acos(cosine) : 0; angle > 0) {
            from = std::sin(from * angle) / std::sin(angle);
            to = std::sin(to * angle) / std::sin(angle);
        }
        std::vector<double> played(size);
        for (std::size_t k = 0; k < size; ++k) played[k] = from * of(a)[k] + flip * to * of(b)[k];
        return gap(played, of(between));
    }
};

struct Refinement {
    const std::function<std::vector<double>(double)>& values;
    double frame_rate;
    std::vector<ChannelSlice> slices;
    std::vector<Sample> samples;

    /// Adds samples up to `end` until straight lines between them are close enough. `travel` is how far each channel
    /// goes between the two keys of the file that lie around them.
    void reach(const Sample& end, std::vector<double> travel = {}) {
        constexpr double tolerance = 1e-3;        // Of the travel, or in radians.
        constexpr double subframe_tolerance = 4;  // Times that, since keys off the frames are a nuisance to edit.
        constexpr double shortest = 1.0 / 500;    // Seconds.
        const Sample start = samples.back();
        const double span = end.time - start.time;
        const double frame = std::round((start.time + span / 2) * frame_rate) / frame_rate;
        const bool on_frame = frame > start.time + shortest && frame < end.time - shortest;
        bool close = true;
        travel.resize(slices.size());
        // Uneven fractions, so that neither an S-curve nor whole turns can pass for a straight line.
        for (const double fraction : {0.21, 0.53, 0.82}) {
            if (span < 2 * shortest) break;
            const Sample probe{start.time + fraction * span, values(start.time + fraction * span)};
            for (std::size_t k = 0; k < slices.size(); ++k) {
                const ChannelSlice& slice = slices[k];
                travel[k] = std::max({travel[k], slice.gap(slice.of(start), slice.of(probe)),
                                      slice.gap(slice.of(start), slice.of(end))});
                const double allowed =
                    tolerance * (on_frame ? 1 : subframe_tolerance) * (slice.rotation ? 0.5 : travel[k]);
                close = close && !(slice.error(start, probe, end) > allowed + ChannelSlice::noise(slice.of(probe)));
            }
        }
        if (close) return samples.push_back(end);
        const double middle = on_frame ? frame : start.time + span / 2;
        reach({middle, values(middle)}, travel);
        reach(end, travel);
    }
};

/// Keys on every frame are samples of a motion, and their Euler angles may flip between two of them.
bool is_baked(const std::vector<double>& times, std::size_t later) {
    constexpr double longest_frame = 1.0 / 23;  // Seconds.
    const auto is_frame = [&](std::size_t k) {
        return k > 0 && k < times.size() && times[k] - times[k - 1] < longest_frame;
    };
    return is_frame(later) && (is_frame(later - 1) || is_frame(later + 1));
}

struct ChannelKeys {
    std::vector<float> times, values;
    bool moves = false, stepped = true;
};

ChannelKeys channel_keys(const std::vector<Sample>& samples, const ChannelSlice& slice, double start) {
    ChannelKeys keys;
    std::vector<bool> changes(samples.size() + 1);
    for (std::size_t k = 1; k < samples.size(); ++k) {
        changes[k] = slice.gap(slice.of(samples[k - 1]), slice.of(samples[k])) > 1e-12;
        keys.moves = keys.moves || changes[k];
        keys.stepped = keys.stepped && (!changes[k] || samples[k].time - samples[k - 1].time < 1.5 * jump_time);
    }
    keys.stepped = keys.stepped && keys.moves;
    double sign = 1;
    for (std::size_t k = 0; k < samples.size(); ++k) {
        if (k > 0) sign *= slice.sign(slice.of(samples[k - 1]), slice.of(samples[k]));
        if (k > 0 && k + 1 < samples.size() && !changes[k] && (keys.stepped || !changes[k + 1])) continue;
        auto time = static_cast<float>(samples[k].time - start);
        if (keys.stepped && time > samples[k].time - start) time = std::nextafter(time, 0.0F);  // Not a frame late.
        keys.times.push_back(k == 0 ? time : std::max(time, std::nextafter(keys.times.back(), HUGE_VALF)));
        for (const double number : slice.of(samples[k])) keys.values.push_back(static_cast<float>(sign * number));
    }
    return keys;
}

}  // namespace

void ClipSampler::add(const std::vector<SampledChannel>& channels, std::vector<double> breaks,
                      const std::function<std::vector<double>(double)>& values) {
    breaks.insert(breaks.end(), {start, end});
    std::ranges::sort(breaks);
    breaks.erase(std::unique(breaks.begin(), breaks.end(), [](double a, double b) { return b - a < 1e-9; }),
                 breaks.end());
    Refinement refinement{values, frame_rate, {}, {{start, values(start)}}};
    for (std::size_t first = 0; const SampledChannel& channel : channels) {
        refinement.slices.push_back({first, channel.rest.size(), channel.property == Animated::rotation});
        first += channel.rest.size();
    }
    for (std::size_t k = 1; k < breaks.size(); ++k) {
        const Sample sample{breaks[k], values(breaks[k])};
        is_baked(breaks, k) ? refinement.samples.push_back(sample) : refinement.reach(sample);
    }
    for (std::size_t k = 0; k < channels.size(); ++k) {
        const SampledChannel& channel = channels[k];
        const ChannelSlice& slice = refinement.slices[k];
        ChannelKeys keys = channel_keys(refinement.samples, slice, start);
        const bool at_rest =
            slice.gap(channel.rest, slice.of(refinement.samples[0])) <= ChannelSlice::noise(channel.rest);
        if (!keys.moves && at_rest && !channel.keyed) continue;
        if (!std::ranges::all_of(keys.values, [](float value) { return std::isfinite(value); })) {
            refuse_damaged("a clip in it has a transform that is NaN or infinite");
        }
        clip.channels.push_back({channel.node, channel.property,
                                 keys.stepped ? Interpolation::step : Interpolation::linear, std::move(keys.times),
                                 std::move(keys.values)});
    }
}

}  // namespace sinew::fbx
