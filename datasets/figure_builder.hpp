// The vocabulary in which bodies are described: limbs that make both bones and surface.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/rotation.hpp"
#include "datasets/field.hpp"
#include "datasets/trait_sampler.hpp"
#include "sinew/skeleton.hpp"

namespace sinew::datasets {

struct Side {
    float sign;
    const char* suffix;

    /// A point or direction of the left side, on this side.
    Vec3 operator()(Vec3 left) const { return {left.x * sign, left.y, left.z}; }
};
inline constexpr std::array<Side, 2> both_sides = {{{1, "_l"}, {-1, "_r"}}};

/// A ball on a limb's centre line. One with a name is also a joint.
struct Knot {
    std::string name;
    Vec3 at;
    float radius = 0;
};
using Knots = std::vector<Knot>;

/// A left limb's knots, on `side` and with its suffix.
Knots on_side(Side side, Knots knots);

/// An evenly tapered run that turns steadily about one axis: a tail, a neck or a tentacle.
struct Curl {
    Vec3 start, direction;
    float length = 0;
    float first_radius = 0, last_radius = 0;
    float degrees = 0;
    Vec3 axis{1, 0, 0};
};

/// The curl with this many joints, named `stem`_1 and onward.
Knots knots_of(const Curl& curl, const std::string& stem, int joints);

/// A separate ball, set into the skin where a ray from inside the head leaves it.
struct Eye {
    Vec3 from, direction;
    float radius = 0;
};

struct Palette {
    Vec3 coat, light, dark, accent;
};
Palette palette_of(TraitSampler& sampler);

/// Joints are named; an empty name stands for none.
struct Figure {
    Skeleton skeleton;
    std::vector<Shape> shapes;
    std::vector<Eye> eyes;

    /// One part through the knots. Its joints make a chain from `parent`, and a last knot with no name is their tip.
    void limb(const std::string& parent, const Knots& knots, const Style& style);
    /// An ellipsoid.
    void blob(const std::string& joint, Vec3 centre, Vec3 radii, Style style);
    void drum(const std::string& joint, Vec3 base, float height, float base_radius, float top_radius,
              const Style& style);
    void block(Vec3 low, Vec3 high, float rounding, const Style& style);
    /// Two eyes, if the trait "eyes" says so. `direction` is the left one's.
    void pair_of_eyes(TraitSampler& sampler, Vec3 from, Vec3 direction, float radius);

    [[nodiscard]] int find(const std::string& joint) const;
};

}  // namespace sinew::datasets
