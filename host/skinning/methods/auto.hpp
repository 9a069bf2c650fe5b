// The steps of the default method, which the fitting program also takes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "skinning/coarse_weights.hpp"
#include "skinning/methods/diffusion.hpp"
#include "skinning/methods/tuning.hpp"

namespace sinew {

/// All that the method measures. None of it depends on the tuning.
struct SkinEvidence {
    Candidates candidates;
    std::vector<Contact> contacts;
};

/// Chooses the bones, makes the graph and measures them. The weights' values are left empty.
SkinEvidence gather_evidence(Backend& backend, const Surface& surface, const Volume& volume, const Skeleton& skeleton,
                             std::size_t node_count, CoarseWeights& coarse);

/// Each candidate's share of its node, in the order of `candidates`.
void choose_bones(std::span<const Candidate> candidates, const Tuning& tuning, std::span<float> shares);

/// A source for each candidate.
Csr<Source> heat_sources(const SkinGraph& graph, const SkinEvidence& evidence, const Tuning& tuning);

/// A spring for each contact.
std::vector<Spring> contact_springs(const SkinGraph& graph, const SkinEvidence& evidence, const Tuning& tuning);

/// A shell goes from soft to rigid as its margin goes from minus this to plus this.
inline constexpr float rigid_band = 0.08F;

struct ShellOwner {
    std::uint32_t bone = 0;  ///< With the greatest mean weight on the shell.
    float margin = -1;       ///< By which that weight is above the one that makes the shell half rigid.
};

/// For each shell, from weights as nodes × bones.
std::vector<ShellOwner> shell_owners(const SkinGraph& graph, const SkinEvidence& evidence, const Tuning& tuning,
                                     std::span<const float> values);

/// Solves for the values of `coarse`, and makes the rigid shells rigid.
void solve_weights(Backend& backend, const SkinEvidence& evidence, const Tuning& tuning, CoarseWeights& coarse);

}  // namespace sinew
