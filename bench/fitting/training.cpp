#include "bench/fitting/training.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "bench/fitting/gradient.hpp"

namespace sinew::fitting {
namespace {

constexpr int step_count = 1000;
constexpr float first_rate = 0.12F;

/// A painted rig counts this many times as much as one that automatic weights already match.
constexpr float painted_say = 2.2F;

/// An author's say grows with this power of their count of rigs.
constexpr float author_power = 0.6F;

/// A rig's gradient is divided by its error plus this, so that a few bad ones do not drown the rest.
constexpr float small_error = 0.15F;

/// A number that is fitted. Its bounds keep its physical sense, and what the method promises.
struct Parameter {
    const char* name;
    float& (*in)(Tuning&);
    float start, least, most;
    float scale;  ///< Of its steps.
};

#define PARAMETER(member, start, least, most, scale)                                               \
    Parameter {                                                                                    \
        #member, [](Tuning& tuning) -> float& { return tuning.member; }, start, least, most, scale \
    }

const std::array parameters = {
    PARAMETER(choice[feature_distance], -7, -20, -3, 1),
    PARAMETER(choice[feature_facing], 4, 0, 20, 1),
    PARAMETER(choice[feature_slant], 0, -20, 0, 1),
    PARAMETER(choice[feature_detour], -7, -20, -5, 1),
    PARAMETER(choice[feature_runner_up], -1, -20, 0, 1),
    PARAMETER(choice[feature_past_end], 0, -20, 0, 1),
    PARAMETER(choice[feature_tip], 0, -1.5F, 0, 1),  // Any more, and a short head bone would lose the top of its skull.
    PARAMETER(choice[feature_outlier], 0, -20, 0, 1),
    PARAMETER(choice[feature_enclosed], 2, 0, 8, 1),
    PARAMETER(heat[feature_bias], 1, -5, 5, 0.4F),
    PARAMETER(heat[feature_distance], -2, -3, -1, 0.2F),
    PARAMETER(heat[feature_facing], 2, 0, 5, 0.4F),
    PARAMETER(heat[feature_beyond], 0, -5, 0, 0.4F),
    PARAMETER(heat[feature_narrowing], 0, -5, 0, 0.6F),
    PARAMETER(heat[feature_depth], 0, -2, 2, 0.2F),
    PARAMETER(heat[feature_shell_fraction], 0, 0, 5, 0.6F),
    PARAMETER(heat[feature_occluded], 0, -5, 0, 0.6F),
    PARAMETER(spring[contact_bias], 4.5F, 4.5F, 6, 1),
    PARAMETER(spring[contact_gap], -5, -8, -4, 1.5F),
    PARAMETER(spring[contact_slant], -5, -15, -4, 1.5F),
    PARAMETER(spring[contact_disagreement], -2, -15, 0, 1.5F),
    PARAMETER(floor, 0.02F, 0.01F, 0.05F, 0.01F),
    PARAMETER(rigid_threshold, 0.75F, 0.65F, 0.82F, 0.05F),
    PARAMETER(rigid_need, 0.3F, 0.1F, 1, 0.1F),
};

#undef PARAMETER

/// One pass over the samples in a random order, with each drawn about as often as its say deserves.
std::vector<const Sample*> draw_samples(std::span<const Sample> samples, const std::string& left_out,
                                        std::mt19937& dice) {
    std::vector<const Sample*> drawn;
    for (const Sample& sample : samples) {
        if (sample.author == left_out) continue;
        const auto rigs = static_cast<float>(std::ranges::count(samples, sample.author, &Sample::author));
        const float say = (sample.painted ? painted_say : 1) * std::pow(rigs, author_power - 1);
        const float luck = static_cast<float>(dice() % 1000) / 1000;
        drawn.insert(drawn.end(), static_cast<std::size_t>(say + luck), &sample);
    }
    for (std::size_t k = drawn.size(); k > 1; --k) std::swap(drawn[k - 1], drawn[dice() % k]);
    return drawn;
}

}  // namespace

// Kingma and Ba's Adam, on one rig at a time, with steps that shrink to nothing.
Tuning fit_tuning(Backend& backend, std::span<const Sample> samples, const std::string& left_out) {
    constexpr float mean_memory = 0.95F, square_memory = 0.995F;
    Tuning tuning;
    for (const Parameter& parameter : parameters) parameter.in(tuning) = parameter.start;
    std::array<float, parameters.size()> means{}, squares{};
    std::mt19937 dice(1);
    std::vector<const Sample*> waiting;
    for (int step = 1; step <= step_count; ++step) {
        while (waiting.empty()) waiting = draw_samples(samples, left_out, dice);
        const Sample& sample = *waiting.back();
        waiting.pop_back();
        Slope slope = slope_of(backend, sample, tuning);
        const auto done = static_cast<float>(step);
        const float rate = first_rate * std::min(1.0F, done / 20) * (1 - done / step_count);
        for (std::size_t k = 0; k < parameters.size(); ++k) {
            const auto& [name, in, start, least, most, scale] = parameters[k];
            const float gradient = in(slope.gradient) / (std::max(slope.loss, sample.heat_error) + small_error);
            means[k] = std::lerp(gradient, means[k], mean_memory);
            squares[k] = std::lerp(gradient * gradient, squares[k], square_memory);
            const float mean = means[k] / (1 - std::pow(mean_memory, done));
            const float spread = std::sqrt(squares[k] / (1 - std::pow(square_memory, done))) + 1e-4F;
            in(tuning) = std::clamp(in(tuning)-rate * scale * mean / spread, least, most);
        }
    }
    return tuning;
}

std::string source_of(Tuning tuning) {
    std::string source;
    for (const Parameter& parameter : parameters) {
        source += fmt::format("    tuning.{} = {:.3f}F;\n", parameter.name, parameter.in(tuning));
    }
    return source;
}

}  // namespace sinew::fitting
