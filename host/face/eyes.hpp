// Where a figure's eyes are, and how they open. All is in the head's space.
#pragma once

#include <array>

#include "face/head.hpp"

namespace sinew {

struct Eye {
    static constexpr std::size_t sample_count = 17;

    Box opening;                                      ///< What shows of it from the front.
    std::array<float, sample_count> top{}, bottom{};  ///< The edges of the lids, evenly spaced across `opening`.
    std::vector<std::uint32_t> shells;  ///< The eyeball and what lies on it. None if it is part of the skin.
    Box ball;                           ///< Of those.
    bool lidded = false;                ///< Whether the skin hides enough of the ball to close over it.

    /// The heights of the lower and the upper lid at any x. They meet beyond the corners.
    [[nodiscard]] std::pair<float, float> lids_at(float x) const;
};

struct FaceFeatures {
    std::vector<bool> skin;  ///< Marks the shells that expressions move: the face, and brows and lashes on it.
    std::vector<Eye> eyes;   ///< The left and the right, or none.
    bool guessed = false;    ///< The eyes were placed by proportion.
};

/// From eyeballs, or else the texture, or else the markers or the bridge of the nose.
FaceFeatures find_face_features(const Head& head, Vec3 lips);

}  // namespace sinew
