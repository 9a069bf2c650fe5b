// Where a head's mouth is.
#pragma once

#include "face/head.hpp"

namespace sinew {

/// What a mouth was found by, from the surest.
enum class MouthEvidence { cavity, teeth, marker, crease, paint, proportion };

/// In the head's space.
struct Mouth {
    Vec3 lips;   ///< The front of the lower lip's upper edge.
    Vec3 hinge;  ///< The line from here to `lips` runs through the mouth, along the top of the lower jaw.
    MouthEvidence evidence = MouthEvidence::proportion;

    [[nodiscard]] bool has_inside() const { return evidence <= MouthEvidence::teeth; }
};

/// Nothing for a head whose kind need not have a jaw, such as an insect's, unless it shows one.
std::optional<Mouth> find_mouth(const Head& head);

}  // namespace sinew
