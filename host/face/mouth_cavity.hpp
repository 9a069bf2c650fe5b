// The air between the jaws, whether they gape or the lips are shut in front of it.
#pragma once

#include "face/head_section.hpp"

namespace sinew {

/// In the space of the section that it was found in.
struct MouthCavity {
    Vec3 front, back;         ///< On its floor at the lips, and above its floor at the throat.
    float opening = 0;        ///< Its height at `front`.
    float low = 0, high = 0;  ///< The span in y of its front half.
    float score = 0;          ///< About the length of it that looks like a mouth.
};

/// The best run of gaps along the section's +Z, with a skull above it and a thinner jaw below.
std::optional<MouthCavity> find_cavity(const Head& head, const HeadSection& section);

}  // namespace sinew
