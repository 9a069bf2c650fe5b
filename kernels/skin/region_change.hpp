// What a region trial does to one triangle, and the sums over a region. They are integers, so their order is free.
#pragma once

#include "kernels/skin/deform.hpp"

namespace sinew {

/// What the region trials read, wherever its arrays live.
struct RegionView {
    SkinnedView skin;
    const std::uint32_t* triangles;
    const JointMove* moves;
    const std::uint16_t* ranks;
};

/// A slot's weight if the move takes its joint, and otherwise 0.
SINEW_HD inline float moved_weight(const JointMove& move, std::uint32_t rank, float weight) {
    return rank - move.begin < move.end - move.begin ? weight : 0;
}

/// A triangle's corners, and its normal, which is twice its area long.
struct TrialFacet {
    Vec3 a, b, c, normal;
};

/// Skinning is linear, so each move adds its own displacement. `shares` has each corner's weight on the move. The
/// normal is carried along as a vector, to show which way the triangle ought to face.
SINEW_HD inline TrialFacet add_move(const TrialFacet& posed, const TrialFacet& rest, const Affine& transform,
                                    Vec3 shares) {
    const float mean = (shares.x + shares.y + shares.z) * (1.0F / 3);
    return {posed.a + (map_point(transform, rest.a) - rest.a) * shares.x,
            posed.b + (map_point(transform, rest.b) - rest.b) * shares.y,
            posed.c + (map_point(transform, rest.c) - rest.c) * shares.z,
            posed.normal + (map_vector(transform, rest.normal) - rest.normal) * mean};
}

/// What a triangle is measured against.
struct RestSize {
    Vec3 inverse_squares;  ///< Of its three edges' lengths.
    float area;            ///< Zero if an edge has next to no length. Such a triangle counts only for volume.
};

SINEW_HD inline RestSize rest_size(const TrialFacet& rest) {
    constexpr float least = 1e-14F;
    const Vec3 squares{squared_length(rest.b - rest.a), squared_length(rest.c - rest.a),
                       squared_length(rest.c - rest.b)};
    const float shorter = squares.x < squares.y ? squares.x : squares.y;
    const float kept = (shorter < squares.z ? shorter : squares.z) > least ? 0.5F : 0;
    constexpr float guard = least * 1e-6F;
    return {{1 / (squares.x + guard), 1 / (squares.y + guard), 1 / (squares.z + guard)}, length(rest.normal) * kept};
}

inline constexpr int ratio_bins = 200;

struct FacetChange {
    float cone;    ///< Six times the volume gained.
    float strain;  ///< Times its area.
    float facing;  ///< Below 0 if it has turned inside out.
    int stretch_bin, squash_bin;
};

/// It has no branch, so that a loop over triangles vectorises. Comparisons are such that a NaN gives a valid bin.
SINEW_HD inline FacetChange facet_change(const TrialFacet& rest, RestSize size, const TrialFacet& posed, Vec3 pivot) {
    constexpr float most_square = 1e6F;
    const Vec3 ab = posed.b - posed.a, ac = posed.c - posed.a, normal = cross(ab, ac);
    const float p = squared_length(ab) * size.inverse_squares.x, q = squared_length(ac) * size.inverse_squares.y;
    const float r = squared_length(posed.c - posed.b) * size.inverse_squares.z;
    const float longer = p > q ? p : q, shorter = p < q ? p : q;
    const float high = longer > r ? longer : r, low = shorter < r ? shorter : r;
    const float longest = sqrtf(high < most_square ? high : most_square);
    const float shortest = sqrtf(low > 1 / most_square ? low : 1 / most_square);
    const float unstretched = 1 / longest;
    // A rotation about the pivot keeps the volume of a triangle's cone from it, so only the region's cones change.
    return {dot(posed.a - pivot, normal) - dot(rest.a - pivot, rest.normal),
            size.area * ((longest - 1) * (longest - 1) + (shortest - 1) * (shortest - 1)), dot(normal, posed.normal),
            static_cast<int>(ratio_bins * (1 - (unstretched < 1 ? unstretched : 1))),
            static_cast<int>(ratio_bins * (1 - (shortest < 1 ? shortest : 1)))};
}

/// The type of CUDA's 64-bit atomics. Sums wrap, and are read as signed.
using FixedSum = unsigned long long;  // NOLINT(google-runtime-int)

inline constexpr float fixed_unit = 0x1p44F;

/// What is too large to be part of a mesh about 1 long counts for nothing.
SINEW_HD inline FixedSum to_fixed(float value) {
    return fabsf(value) < 0x1p12F ? static_cast<FixedSum>(static_cast<std::int64_t>(value * fixed_unit)) : 0;
}

SINEW_HD inline float from_fixed(FixedSum sum) {
    return static_cast<float>(static_cast<std::int64_t>(sum)) / fixed_unit;
}

/// The sums that are not histograms.
struct RegionTotals {
    FixedSum cones, strain, area, flipped_area, flipped;

    SINEW_HD void add(const FacetChange& change, FixedSum facet_area) {
        cones += to_fixed(change.cone);
        strain += to_fixed(change.strain);
        area += facet_area;
        if (!(change.facing < 0) || facet_area == 0) return;
        flipped_area += facet_area;
        ++flipped;
    }
};

/// It has no constructor, so that it can lie in a GPU's shared memory.
struct RegionSums {
    RegionTotals totals;
    FixedSum stretched[ratio_bins], squashed[ratio_bins];  ///< Areas. Bin k begins at the ratio 1 / (1 - k / bins).

    [[nodiscard]] SINEW_HD float ratio_of_worst(const FixedSum* areas) const {
        constexpr int worst_part = 20;
        int bin = ratio_bins - 1;
        for (FixedSum left = totals.area / worst_part + 1; bin > 0 && areas[bin] < left; --bin) left -= areas[bin];
        return 1 / (1 - static_cast<float>(bin) / ratio_bins);
    }

    [[nodiscard]] SINEW_HD RegionChange result() const {
        if (totals.area == 0) return {};
        return {from_fixed(totals.cones) / 6,    from_fixed(totals.strain),
                ratio_of_worst(stretched),       1 / ratio_of_worst(squashed),
                from_fixed(totals.flipped_area), static_cast<std::uint32_t>(totals.flipped)};
    }
};

}  // namespace sinew
