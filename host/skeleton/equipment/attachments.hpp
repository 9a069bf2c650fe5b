// What the anatomy network takes for no part of the body.
#pragma once

#include <span>
#include <vector>

#include "skeleton/label/labels.hpp"

namespace sinew {

/// The network's tokens for a biped that stands as its skeleton does, which is in the body's space.
std::vector<skeleton::TokenLabel> tokens_of_figure(Backend& backend, const Surface& surface, const Skeleton& skeleton);

/// For each point of the surface, from 0 to 1, how surely the tokens round it are on an attachment. Where an attachment
/// is a shell of its own, each shell has one value.
std::vector<float> attachment_shares(const Surface& surface, std::span<const float> areas,
                                     std::span<const skeleton::TokenLabel> tokens);

}  // namespace sinew
