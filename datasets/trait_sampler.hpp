#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>

#include "datasets/creature.hpp"

namespace sinew::datasets {

/// The choices of one body. Each depends only on the seed and its own name, so asking twice gives one answer, and
/// fixing one trait or adding another leaves the rest as they were.
class TraitSampler {
public:
    explicit TraitSampler(const Recipe& recipe) : recipe_(recipe) {}

    /// Seed 0 takes the first. Repeat a word to make it likelier.
    std::string pick(const std::string& trait, std::initializer_list<const char*> words);
    /// A trait that is "yes" or "no". Seed 0 says no.
    bool chance(const std::string& trait, float likelihood);
    /// Seed 0 takes the middle.
    float range(const std::string& trait, float least, float most);

    /// An even draw from [0, 1) that is no trait: the `index`th of the named stream.
    [[nodiscard]] float draw(const std::string& stream, std::uint64_t index = 0) const;

    /// The choices made so far. Throws if the recipe fixes a trait that nothing asked for.
    [[nodiscard]] Traits traits() const;

private:
    const Recipe& recipe_;
    Traits chosen_;
};

}  // namespace sinew::datasets
