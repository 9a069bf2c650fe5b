#include "skeleton/label/patches.hpp"

#include <algorithm>
#include <bit>

#include "core/box.hpp"

namespace sinew::shape {
namespace {

/// The finaliser of MurmurHash3, which maps distinct numbers to distinct numbers.
std::uint32_t scrambled(std::uint32_t value) {
    value = (value ^ (value >> 16U)) * 0x85EBCA6BU;
    value = (value ^ (value >> 13U)) * 0xC2B2AE35U;
    return value ^ (value >> 16U);
}

}  // namespace

std::vector<SurfaceSample> thin_samples(std::span<const SurfaceSample> samples, const Affine& to_view,
                                        std::uint32_t seed) {
    // Cells in one body length. The lattice is fixed in the view, and wraps round where no body can reach both ends.
    constexpr float lattice = 48, margin = 256.37F;
    const auto in_lattice = [&](std::size_t sample) {
        return map_vector(to_view, samples[sample].point) * lattice + Vec3{margin, margin, margin};
    };
    // Each cell has a random rank. Only the first cells are wanted, so the samples are sorted a bucket at a time.
    std::array<std::vector<std::pair<std::uint32_t, std::uint32_t>>, 32> buckets;
    for (std::uint32_t k = 0; k < samples.size(); ++k) {
        const Vec3 at = in_lattice(k);
        const auto cell = [](float coordinate) { return static_cast<std::uint32_t>(coordinate) % 64; };
        const std::uint32_t rank = scrambled(cell(at.x) + 64 * (cell(at.y) + 64 * (cell(at.z) + 64 * seed)));
        buckets[rank >> 27U].emplace_back(rank, k);
    }
    std::vector<SurfaceSample> points;
    for (auto& bucket : buckets) {
        if (points.size() >= network_points) break;
        std::ranges::sort(bucket);
        float least = 0;
        for (std::size_t k = 0; k < bucket.size(); ++k) {
            // A cell gives its sample that is nearest to a random place in it.
            const auto [rank, sample] = bucket[k];
            const auto off = [](float coordinate, std::uint32_t bits) {
                return coordinate - std::floor(coordinate) - static_cast<float>(bits % 16) / 16;
            };
            const Vec3 at = in_lattice(sample);
            const float gap = squared_length({off(at.x, rank), off(at.y, rank / 16), off(at.z, rank / 256)});
            const bool first = k == 0 || rank != bucket[k - 1].first;
            if (first) points.emplace_back();
            if (!first && gap >= least) continue;
            least = gap;
            points.back() = {map_vector(to_view, samples[sample].point), map_vector(to_view, samples[sample].normal)};
        }
    }
    for (std::size_t k = 0; points.size() < network_points; ++k) points.push_back(SurfaceSample(points[k]));
    points.resize(network_points);
    return points;
}

SurfacePatches cut_patches(std::span<const SurfaceSample> points) {
    constexpr float offset_scale = 6;  // Brings a neighbour's offset to about unit size.
    constexpr std::uint32_t index_bits = 1023;
    SurfacePatches patches{};
    // Positive floats sort as their bits do, so a key is a squared distance with the point's index in its lowest bits.
    std::array<std::uint32_t, network_points> keys{}, nearest{};
    std::array<float, network_points> xs{}, ys{}, zs{};
    for (std::size_t k = 0; k < network_points; ++k) {
        xs[k] = points[k].point.x;
        ys[k] = points[k].point.y;
        zs[k] = points[k].point.z;
    }
    nearest.fill(~0U);
    float *centres = patches.centres.data(), *features = patches.features.data();
    for (std::uint32_t token = 0, chosen = 0; token < PointNetwork::tokens; ++token) {
        const Vec3 centre = points[chosen].point;
        std::uint32_t farthest = 0;
        for (std::uint32_t k = 0; k < network_points; ++k) {
            const auto bits = std::bit_cast<std::uint32_t>(squared_length(Vec3{xs[k], ys[k], zs[k]} - centre));
            keys[k] = (bits & ~index_bits) | k;
            nearest[k] = std::min(nearest[k], bits);
            farthest = std::max(farthest, nearest[k]);
        }
        chosen = static_cast<std::uint32_t>(std::ranges::find(nearest, farthest) - nearest.begin());
        centres = std::ranges::copy(std::array{centre.x, centre.y, centre.z}, centres).out;
        std::partial_sort(keys.begin(), keys.begin() + PointNetwork::neighbours, keys.end());
        for (const std::uint32_t key : std::span(keys).first(PointNetwork::neighbours)) {
            const Vec3 d = (points[key & index_bits].point - centre) * offset_scale,
                       n = points[key & index_bits].normal;
            const std::array row{d.x, d.y, d.z, n.x * n.x, n.y * n.y, n.z * n.z, n.y * n.z, n.x * n.z, n.x * n.y};
            features = std::ranges::copy(row, features).out;
        }
    }
    return patches;
}

}  // namespace sinew::shape
