// Where one shell lies over another, as a sleeve does over an arm.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "skinning/methods/features.hpp"

namespace sinew {

enum ContactCue : std::uint8_t {
    contact_one,      ///< 1.
    contact_gap,      ///< The gap between the shells, over their distance to the bone.
    contact_slant,    ///< 1 − cos of the angle between their normals. A hand on a thigh has 2.
    contact_discord,  ///< From 0 if their nearest bones are the same, to 1 if they share none.
    contact_cue_count
};
using ContactCues = std::array<float, contact_cue_count>;

struct Contact {
    std::uint32_t node = 0;
    Blend anchor;  ///< The nearest point of another shell.
    ContactCues cues{};
};

/// The nodes that lie near another shell which faces the same way, ascending. `tree` has the shells as its groups.
std::vector<Contact> find_contacts(const SkinGraph& graph, const Bvh& tree, const Candidates& candidates);

}  // namespace sinew
