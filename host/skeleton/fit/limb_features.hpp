// What a traced limb is like. Every feature is a matter of degree, so no single odd feature decides.
#pragma once

#include <algorithm>

#include "skeleton/trace/figure.hpp"

namespace sinew::skeleton {

/// 0 up to `low`, 1 from `high` on, and a ramp between.
inline float rises(float value, float low, float high) {
    return std::clamp((value - low) / (high - low), 0.0F, 1.0F);
}
inline float falls(float value, float low, float high) {
    return 1 - rises(value, low, high);
}

struct Choice {
    const Pair* pair = nullptr;
    float truth = 0;
};

/// The pair with the most `truth(pair)` × `merit(limb)`, if any has some truth.
template <typename Truth, typename Merit>
Choice choose_pair(const Figure& figure, const Truth& truth, const Merit& merit) {
    Choice choice;
    float most = 0;
    for (const Pair& pair : figure.pairs) {
        const float degree = truth(pair), worth = degree * merit(pair.limb());
        if (worth <= most) continue;
        most = worth;
        choice = {&pair, degree};
    }
    return choice;
}

/// With the mirror image of its one limb for the one that it lacks.
inline Pair made_whole(const Pair& pair) {
    return pair.whole() ? pair : Pair{{pair.limb(), pair.limb()}, true};
}

/// Its volume, more or less.
inline float bulk(const Limb& limb) {
    return limb.free_length() * limb.thickness * limb.thickness;
}

/// How much more it is like an arm or a leg than like a wing, a fin or a cape.
inline float roundness(const Limb& limb) {
    return falls(limb.flatness, 1.45F, 1.9F);
}

/// How much it points straight back, as a folded wing does and an arm does not.
inline float trailing(const Limb& limb) {
    return rises(-normalized(limb.tip() - limb.root()).z, 0.6F, 0.85F);
}

/// The lowest point of the limb's outer half, where a foot would be.
Vec3 lowest_point(const Limb& limb);

/// How much like legs that the figure stands on a pair is. A tail or a tilt may lift the feet by about `leeway`.
float standing(const Figure& figure, const Pair& pair, float leeway);

/// The arc length about which the volume along a line balances.
float centre_of_mass(const Path& path);

/// The greatest depth between two arc lengths, and where it is.
PathPoint deepest(const Path& path, float from, float to);

}  // namespace sinew::skeleton
