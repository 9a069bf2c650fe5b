#include "kernels/network/patches.hpp"

#include <algorithm>
#include <array>
#include <climits>

#include "kernels/cpu_surface.hpp"
#include "kernels/csr.hpp"
#include "kernels/parallel.hpp"

namespace sinew::cpu {
namespace {

using PointKeys = std::array<std::int32_t, network_points>;  // Signed, which every instruction set can compare.

/// Writes the least keys to the front, in order. Each of as many interleaved runs has one key that is no greater than
/// the greatest of their least, so only the few up to that need be sorted.
void sort_nearest(PointKeys& keys) {
    constexpr std::size_t runs = PointNetwork::neighbours;
    static_assert(network_points % runs == 0);
    std::array<std::int32_t, runs> least;
    least.fill(INT_MAX);
    for (std::size_t first = 0; first < network_points; first += runs) {
        for (std::size_t k = 0; k < runs; ++k) least[k] = std::min(least[k], keys[first + k]);
    }
    const std::int32_t bar = std::ranges::max(least);
    std::size_t count = 0;
    for (const std::int32_t key : keys) {
        keys[count] = key;
        count += key <= bar ? 1 : 0;
    }
    // Counting what lies below each key takes more steps than a sort, and no branch.
    std::array<std::int32_t, runs + 1> sorted;
    for (std::size_t k = 0; k < count; ++k) {
        std::uint32_t below = 0;
        for (std::size_t other = 0; other < count; ++other) below += keys[other] < keys[k] ? 1 : 0;
        sorted[std::min<std::size_t>(below, runs)] = keys[k];
    }
    std::copy_n(sorted.begin(), runs, keys.begin());
}

}  // namespace

std::vector<SurfaceSample> thin_samples(std::span<const SurfaceSample> samples, const NetworkView& view, Extent& box) {
    // With this many buckets, one seldom holds more than a cell or two.
    constexpr int bucket_bits = 12;
    std::vector<std::uint32_t> ranks(samples.size());
    for (std::size_t k = 0; k < samples.size(); ++k) ranks[k] = ThinningPlace(view, samples[k].point).rank();
    const Csr<std::uint32_t> buckets(1 << bucket_bits, [&](const auto& add) {
        for (std::uint32_t k = 0; k < ranks.size(); ++k) add(ranks[k] >> (32 - bucket_bits), k);
    });
    std::vector<SurfaceSample> points;
    for (std::size_t bucket = 0; bucket < buckets.size(); ++bucket) {
        for (std::uint64_t from = 0; points.size() < network_points;) {
            std::uint64_t rank = UINT64_MAX;
            for (const std::uint32_t k : buckets[bucket])
                rank = std::min<std::uint64_t>(rank, ranks[k] >= from ? ranks[k] : rank);
            if (rank == UINT64_MAX) break;
            Fixed best = ~Fixed{0};
            for (const std::uint32_t k : buckets[bucket]) {
                if (ranks[k] == rank) best = std::min(best, ThinningPlace(view, samples[k].point).key(k));
            }
            points.push_back(samples[static_cast<std::uint32_t>(best)]);
            from = rank + 1;
        }
    }
    box = Extent::none();
    for (const SurfaceSample& sample : points) box.add(map_vector(view.to_view, sample.point));
    for (SurfaceSample& sample : points) sample = in_network_box(view, box, sample);
    for (std::size_t k = 0; points.size() < network_points; ++k) points.push_back(SurfaceSample(points[k]));
    return points;
}

SurfacePatches cut_patches(std::span<const SurfaceSample> points) {
    SurfacePatches patches{};
    PointKeys keys{}, nearest{};
    std::array<float, network_points> xs{}, ys{}, zs{};
    for (std::size_t k = 0; k < network_points; ++k) {
        xs[k] = points[k].point.x;
        ys[k] = points[k].point.y;
        zs[k] = points[k].point.z;
    }
    nearest.fill(INT_MAX);
    float *centres = patches.centres.data(), *features = patches.features.data();
    for (std::uint32_t token = 0, chosen = 0; token < PointNetwork::tokens; ++token) {
        const Vec3 centre = points[chosen].point;
        std::int32_t farthest = 0;
        for (std::uint32_t k = 0; k < network_points; ++k) {
            const float squared_gap = squared_length(Vec3{xs[k], ys[k], zs[k]} - centre);
            keys[k] = static_cast<std::int32_t>(neighbour_key(squared_gap, k));
            nearest[k] = std::min(nearest[k], static_cast<std::int32_t>(bits_of(squared_gap)));
            farthest = std::max(farthest, nearest[k]);
        }
        chosen = static_cast<std::uint32_t>(std::find(nearest.begin(), nearest.end(), farthest) - nearest.begin());
        centres = std::ranges::copy(std::array{centre.x, centre.y, centre.z}, centres).out;
        sort_nearest(keys);
        for (const std::int32_t key : std::span(keys).first(PointNetwork::neighbours)) {
            write_neighbour(centre, points[key & neighbour_index_bits], features);
            features += PointNetwork::point_features;
        }
    }
    return patches;
}

Inference infer(const SimdLoops& loops, const PointNetwork& network, std::span<const SurfaceSample> samples,
                std::span<const NetworkView> views) {
    constexpr std::size_t tokens = PointNetwork::tokens;
    Inference result;
    result.outputs.resize(views.size() * tokens * network.outputs());
    result.centres.resize(views.size() * tokens);
    result.boxes.resize(views.size());
    parallel_each(views.size(), 1, [&](std::size_t view) {
        const SurfacePatches input = cut_patches(thin_samples(samples, views[view], result.boxes[view]));
        for (std::size_t token = 0; token < tokens; ++token) {
            const float* const centre = &input.centres[3 * token];
            result.centres[view * tokens + token] = {centre[0], centre[1], centre[2]};
        }
        loops.infer(network, input, &result.outputs[view * tokens * network.outputs()]);
    });
    return result;
}

}  // namespace sinew::cpu
