// Where one shell lies over another, as a sleeve does over an arm.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kernels/arguments.hpp"
#include "skinning/methods/features.hpp"

namespace sinew {

enum ContactFeature : std::uint8_t {
    contact_bias,          ///< 1.
    contact_gap,           ///< The gap between the shells, over their distance to the bone.
    contact_slant,         ///< 1 − cos of the angle between their normals. A hand on a thigh has 2.
    contact_disagreement,  ///< From 0 if their nearest bones are the same, to 1 if they have none in common.
    contact_feature_count
};
using ContactFeatures = std::array<float, contact_feature_count>;

struct Contact {
    std::uint32_t node = 0;
    Blend anchor;  ///< The nearest point of another shell.
    ContactFeatures features{};
};

/// The nodes near another shell with a similar normal, ascending. The groups of `bvh` are the shells.
std::vector<Contact> find_contacts(const SkinGraph& graph, const Bvh& bvh, const Candidates& candidates);

}  // namespace sinew
