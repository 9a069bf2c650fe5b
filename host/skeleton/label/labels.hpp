// What the network says of a body. tools/train/bodies.py lists its outputs in the same order.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/network/network.hpp"
#include "surface/surface.hpp"
#include "surface/surface_samples.hpp"

namespace sinew::skeleton {

enum class BodyClass : std::uint8_t {
    biped,
    quadruped,
    hexapod,
    octopod,
    avian,
    serpentine,
    aquatic,
    theropod,
    dragon,
    other,
    none
};
inline constexpr std::size_t class_count = 11;

/// A foreleg is an arm.
enum class LimbKind : std::uint8_t { leg, arm, wing };

/// A token's outputs: three offsets and a weight for each keypoint; its part; and its own opinion of the whole, which
/// only training uses. The whole has a class and a view: upright after 0 to 3 quarter turns, or toppled.
inline constexpr std::size_t keypoint_count = 2 + 6 * 4, part_count = 4 + 6 * 3, view_count = 5;
inline constexpr std::size_t whole_outputs = class_count + view_count;
inline constexpr std::size_t token_outputs = 4 * keypoint_count + part_count + whole_outputs;

struct LimbLabel {
    std::array<Vec3, 4> joints;  ///< Hip, knee, ankle and toe tip, or the same along an arm or a wing.
    float presence = 0;          ///< How many tokens lie on it beyond its second joint.
    bool stated = false;         ///< The user's landmarks put it there.
};

/// What one token takes its patch of the surface for.
struct TokenLabel {
    /// The first parts. An attachment is no part of the body: a weapon, a pack, a base.
    static constexpr std::size_t trunk = 0, head = 1, other_limb = 2, attachment = 3;
    /// The rest: segments 0 to 2 of each limb, from the body outward. Side 0 is the left.
    static constexpr std::size_t limb_part(LimbKind kind, std::size_t side, std::size_t segment) {
        return 4 + 3 * (2 * static_cast<std::size_t>(kind) + side) + segment;
    }

    Vec3 position;                            ///< On the surface, in the BODY's space, whatever the view.
    std::array<float, part_count> chances{};  ///< They sum to 1.

    void swap_sides() {
        for (std::size_t left = 4; left < part_count; left += 6)
            std::swap_ranges(&chances[left], &chances[left + 3], &chances[left + 3]);
    }
};

/// Positions are in a view's space, where +X is left, +Y is up and +Z is forward.
struct Labels {
    std::array<float, class_count> classes{};  ///< The logarithms of their chances, but for a constant.
    std::array<float, view_count> views{};     ///< Likewise.
    Vec3 head, skull;                          ///< The head's joint, and its centre.
    std::array<LimbLabel, 6> limbs;            ///< A right limb is held as its mirror image, as a traced one is.
    std::vector<TokenLabel> tokens;            ///< Those of every pass, one pass after another.
    bool head_stated = false;                  ///< The user's landmarks put the head there.

    [[nodiscard]] const LimbLabel& limb(LimbKind kind, std::size_t side) const {
        return limbs[2 * static_cast<std::size_t>(kind) + side];
    }
    [[nodiscard]] float presence(LimbKind kind) const { return limb(kind, 0).presence + limb(kind, 1).presence; }
    [[nodiscard]] bool has(LimbKind kind) const { return presence(kind) > 1.5F; }
    [[nodiscard]] BodyClass likeliest() const {
        return static_cast<BodyClass>(std::ranges::max_element(classes) - classes.begin());
    }
};

/// One look at a body: axes in its space, of about unit length, and which of several samplings of its surface.
struct Pass {
    Vec3 up, forward;
    std::uint32_t sampling = 0;  ///< Odd ones see the mirror image.

    bool operator==(const Pass&) const = default;
};

/// Runs the network on one surface, and never twice for the same pass.
class Labeller {
public:
    Labeller(Backend& backend, const PointNetwork& network, const Surface& surface);

    /// One result for each pass. New passes run side by side.
    std::vector<Labels> label(std::span<const Pass> passes);

    [[nodiscard]] std::span<const SurfaceSample> samples() const { return samples_; }

private:
    Backend& backend_;
    const PointNetwork& network_;
    std::shared_ptr<const StagedMesh> surface_;
    std::span<const SurfaceSample> samples_;
    std::vector<Pass> done_;
    std::vector<Labels> results_;
};

Labels mean_of(std::span<const Labels> labels);

}  // namespace sinew::skeleton
