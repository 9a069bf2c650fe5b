// The cut through the middle of a head, seen from the side.
#pragma once

#include <optional>
#include <vector>

#include "face/head.hpp"

namespace sinew {

/// Where a vertical line passes through the skin.
struct SkinCrossing {
    float y = 0;
    bool faces_up = false;
};

/// Its own +Z is tilted below the head's, so that it can run along a snout.
class HeadSection {
public:
    explicit HeadSection(const Head& head);

    [[nodiscard]] HeadSection tilted(float angle) const;

    /// From the top down.
    [[nodiscard]] std::vector<SkinCrossing> column(float z) const;

    /// The foremost skin at a height, or `nothing`.
    [[nodiscard]] float front(float y) const;
    static constexpr float nothing = -1;

    [[nodiscard]] Vec3 to_head(Vec3 point) const;

private:
    /// Going from `from` to `to` with x = 0, the outside is above if z rises.
    struct Edge {
        Vec3 from, to;
    };
    std::vector<Edge> edges_;
    float tilt_ = 0;
};

}  // namespace sinew
