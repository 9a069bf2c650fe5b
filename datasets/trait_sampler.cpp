#include "datasets/trait_sampler.hpp"

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace sinew::datasets {
namespace {

/// The finaliser of SplitMix64 (Steele, Lea and Flood, 2014). Unlike <random>'s distributions, it is the same in every
/// standard library.
std::uint64_t scramble(std::uint64_t bits) {
    bits += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
}

}  // namespace

float TraitSampler::draw(const std::string& stream, std::uint64_t index) const {
    std::uint64_t bits = scramble(recipe_.seed);
    for (const char letter : stream) bits = scramble(bits ^ static_cast<unsigned char>(letter));
    return static_cast<float>(scramble(bits ^ index) >> 40) * 0x1p-24F;
}

std::string TraitSampler::pick(const std::string& trait, std::initializer_list<const char*> words) {
    if (const auto fixed = recipe_.traits.find(trait); fixed != recipe_.traits.end()) {
        if (std::ranges::find(words, fixed->second) == words.end()) {
            throw std::invalid_argument(trait + " cannot be \"" + fixed->second + "\"");
        }
        return chosen_[trait] = fixed->second;
    }
    const float index = recipe_.seed == 0 ? 0 : draw(trait) * static_cast<float>(words.size());
    return chosen_[trait] = words.begin()[static_cast<std::size_t>(index)];
}

bool TraitSampler::chance(const std::string& trait, float likelihood) {
    if (recipe_.traits.contains(trait)) return pick(trait, {"no", "yes"}) == "yes";
    const bool yes = recipe_.seed != 0 && draw(trait) < likelihood;
    chosen_[trait] = yes ? "yes" : "no";
    return yes;
}

float TraitSampler::range(const std::string& trait, float least, float most) {
    float value = least + (most - least) * (recipe_.seed == 0 ? 0.5F : draw(trait));
    if (const auto fixed = recipe_.traits.find(trait); fixed != recipe_.traits.end()) {
        const char* const end = fixed->second.data() + fixed->second.size();
        const auto [stop, failure] = std::from_chars(fixed->second.data(), end, value);
        if (failure != std::errc() || stop != end || !(value >= least && value <= most)) {
            throw std::invalid_argument(trait + " must be a number from " + std::to_string(least) + " to " +
                                        std::to_string(most));
        }
    }
    chosen_[trait] = std::to_string(value);
    return value;
}

Traits TraitSampler::traits() const {
    for (const auto& [trait, value] : recipe_.traits) {
        if (!chosen_.contains(trait)) throw std::invalid_argument("this body has no trait \"" + trait + "\"");
    }
    return chosen_;
}

}  // namespace sinew::datasets
