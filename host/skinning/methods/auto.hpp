// The steps of the default method, shared with the program that fits its parameters.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "skinning/coarse_weights.hpp"
#include "skinning/methods/diffusion.hpp"
#include "skinning/methods/tuning.hpp"

namespace sinew {

/// The measured features. They do not depend on the tuning.
struct SkinFeatures {
    Candidates candidates;
    std::vector<Contact> contacts;
};

/// Selects the bones, builds the graph and computes the features. `coarse.values` is left empty.
SkinFeatures compute_features(Backend& backend, const Surface& surface, const Volume& volume, const Skeleton& skeleton,
                              std::size_t node_count, CoarseWeights& coarse);

/// The softmax over one node's candidates.
void bone_probabilities(std::span<const Candidate> candidates, const Tuning& tuning, std::span<float> probabilities);

/// A source for each candidate.
Csr<Source> heat_sources(const SkinGraph& graph, const SkinFeatures& measured, const Tuning& tuning);

/// A spring for each contact.
std::vector<Spring> contact_springs(const SkinGraph& graph, const SkinFeatures& measured, const Tuning& tuning);

/// A shell blends from smooth to rigid as its margin goes from minus this to plus this.
inline constexpr float rigid_band = 0.08F;

struct ShellOwner {
    std::uint32_t bone = 0;  ///< With the greatest mean weight on the shell.
    float margin = -1;       ///< That weight minus the threshold at which the shell is half rigid.
};

/// For each shell, from weights as nodes × bones.
std::vector<ShellOwner> shell_owners(const SkinGraph& graph, const SkinFeatures& measured, const Tuning& tuning,
                                     std::span<const float> values);

/// Solves for the values of `coarse`, and makes the rigid shells rigid.
void solve_weights(Backend& backend, const SkinFeatures& measured, const Tuning& tuning, CoarseWeights& coarse);

}  // namespace sinew
