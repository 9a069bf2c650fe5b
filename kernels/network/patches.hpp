// A surface as the network reads it. tools/train/samples.py cuts the same patches.
//
// The samples are thinned to at most one from each cell of a lattice, so that layered skin counts once. The cells have
// random ranks, and the first `network_points` are taken, so the choice depends on the shape and not on its triangles.
// Tokens are spread over those by farthest point sampling from the first, and each gets its nearest neighbours.
#pragma once

#include <span>

#include "kernels/fixed_point.hpp"
#include "kernels/keys.hpp"
#include "kernels/network/network.hpp"

namespace sinew {

inline constexpr std::uint32_t network_points = 768;

/// The lattice is fixed in the view, and wraps round where no body can reach both ends.
inline constexpr std::uint32_t thinning_side = 64, thinning_cells = thinning_side * thinning_side * thinning_side;

/// Where a sample lies in that lattice.
class ThinningPlace {
public:
    SINEW_HD ThinningPlace(const NetworkView& view, Vec3 point)
        : at_(map_vector(view.to_view, point) * cells_per_length + Vec3{margin, margin, margin}), seed_(view.seed) {}

    [[nodiscard]] SINEW_HD std::uint32_t cell() const {
        const auto along = [](float value) { return static_cast<std::uint32_t>(whole(value)) % thinning_side; };
        return along(at_.x) + thinning_side * (along(at_.y) + thinning_side * along(at_.z));
    }

    [[nodiscard]] SINEW_HD std::uint32_t rank() const { return scrambled(cell() + thinning_cells * seed_); }

    /// A cell gives its sample that is nearest to a random place in it, which has the least of these.
    [[nodiscard]] SINEW_HD Fixed key(std::uint32_t sample) const {
        const auto off = [](float value, std::uint32_t bits) {
            return value - static_cast<float>(whole(value)) - static_cast<float>(bits % 16) / 16;
        };
        const std::uint32_t bits = rank();
        return nearness_key(squared_length({off(at_.x, bits), off(at_.y, bits / 16), off(at_.z, bits / 256)}), sample);
    }

private:
    static constexpr float cells_per_length = 48, margin = 256.37F;

    SINEW_HD static int whole(float value) { return static_cast<int>(value > 0 ? (value < 1e6F ? value : 1e6F) : 0); }

    Vec3 at_;
    std::uint32_t seed_;
};

/// A sample in the network's box of ±1, which `box` is in the view.
SINEW_HD inline SurfaceSample in_network_box(const NetworkView& view, const Extent& box, const SurfaceSample& sample) {
    const float scale = 2 / fmaxf(box.longest_side(), 1e-6F);
    return {(map_vector(view.to_view, sample.point) - box.centre()) * scale, map_vector(view.to_view, sample.normal)};
}

/// A token's neighbours are the points with the least of these: a squared distance, with the index in its lowest bits.
inline constexpr std::uint32_t neighbour_index_bits = 1023;
SINEW_HD inline std::uint32_t neighbour_key(float squared_gap, std::uint32_t point) {
    return (bits_of(squared_gap) & ~neighbour_index_bits) | point;
}

SINEW_HD inline void write_neighbour(Vec3 centre, const SurfaceSample& neighbour, float* features) {
    constexpr float offset_scale = 6;  // Brings a neighbour's offset to about unit size.
    const Vec3 d = (neighbour.point - centre) * offset_scale, n = neighbour.normal;
    const auto write = [&](int first, Vec3 v) {
        features[first] = v.x;
        features[first + 1] = v.y;
        features[first + 2] = v.z;
    };
    write(0, d);
    write(3, {n.x * n.x, n.y * n.y, n.z * n.z});
    write(6, {n.y * n.z, n.x * n.z, n.x * n.y});
}

namespace cpu {

/// `network_points` of the samples, in the network's box. With too few cells, the points are repeated.
std::vector<SurfaceSample> thin_samples(std::span<const SurfaceSample> samples, const NetworkView& view, Extent& box);

SurfacePatches cut_patches(std::span<const SurfaceSample> points);

}  // namespace cpu
}  // namespace sinew
