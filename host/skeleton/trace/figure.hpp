// A body as it looks on one guess at its up and forward: +X is then its left, +Y is up and +Z is forward.
#pragma once

#include <vector>

#include "skeleton/trace/body.hpp"
#include "skeleton/trace/cross_section.hpp"

namespace sinew::skeleton {

inline constexpr Vec3 leftward{1, 0, 0}, upward{0, 1, 0}, onward{0, 0, 1};

/// The solid, measured in other axes than its own.
struct Space {
    const Volume* volume = nullptr;
    Affine to_body;        ///< A turn about the origin,
    bool flipped = false;  ///< and a mirror as well, which makes the right side look like the left.

    [[nodiscard]] Affine from_body() const;
    [[nodiscard]] Space other_side() const;

    [[nodiscard]] float spacing() const { return volume->grid.spacing; }
    [[nodiscard]] float bulk() const {
        return static_cast<float>(volume->cells.size()) * spacing() * spacing() * spacing();
    }
    [[nodiscard]] float depth(Vec3 point) const { return volume->depth_at(map_point(to_body, point)); }

    /// How far a ray along the unit vector `direction` stays in the solid.
    [[nodiscard]] float run(Vec3 from, Vec3 direction, float limit = 2) const;

    /// The middle of the solid's chord through `point` along `direction`, looking no farther than `limit` either way.
    [[nodiscard]] Vec3 middle(Vec3 point, Vec3 direction, float limit) const;

    /// `point`, or the first place on the way from it to `refuge` that lies at least `margin` under the skin.
    [[nodiscard]] Vec3 sunk(Vec3 point, Vec3 refuge, float margin) const;
};

struct Figure {
    const Surface* surface = nullptr;
    const Body* body = nullptr;
    Space space;
    Box box;
    std::vector<Pair> pairs;  ///< Left, then right. None if the body's mirror does not stand between left and right.
    std::vector<Path> ends;

    [[nodiscard]] float floor() const { return box.low.y; }

    /// The way from the end of `stem` to the farthest end of the trunk that lies toward `direction`.
    [[nodiscard]] Path reach(const Path& stem, Vec3 direction) const;

    /// The way from the core to the trunk's point nearest to `target`.
    [[nodiscard]] Path stem_near(Vec3 target) const;
};

/// `up` and `forward` are unit vectors at right angles, in the body's space.
Figure view_body(const Surface& surface, const Volume& volume, const Body& body, Vec3 up, Vec3 forward);

}  // namespace sinew::skeleton
